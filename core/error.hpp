#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace kaname {

enum class ExitStatus { done = 0, other = 1, bad_input = 2, solution_failed = 3, stopped = 4 };

/// A failure whose message is meant for the user: place, value and remedy.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

template <ExitStatus Status>
class ErrorOf : public Error {
 public:
  template <class... Values>
  explicit ErrorOf(fmt::format_string<Values...> text, Values&&... values)
      : Error(Status, fmt::format(text, std::forward<Values>(values)...)) {}
};

using InputError = ErrorOf<ExitStatus::bad_input>;
using SolutionError = ErrorOf<ExitStatus::solution_failed>;
using OutputError = ErrorOf<ExitStatus::other>;

}  // namespace kaname
