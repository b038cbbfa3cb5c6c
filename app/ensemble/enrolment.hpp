#pragma once

#include <optional>

#include "app/ensemble/ensemble.hpp"
#include "app/ensemble/ledger.hpp"
#include "io/run/folder_lock.hpp"

namespace kaname::ensemble {

/// An ensemble's folder, made ready for its members: locked, with the mesh, the site and the ledger.
class Enrolment {
 public:
  /// Removes nothing until all input has been checked. Throws InputError and OutputError. Collective.
  Enrolment(const parallel::Communicator& comm, const cases::CaseText& written, const Request& request);

  /// Those that are still to be run, the dearest first. Their overrides are whole.
  std::vector<Member> waiting;
  /// On the root: all members, with those of earlier commands.
  std::vector<Enrolled> enrolled;
  Site site;
  std::vector<std::string> warnings;

 private:
  cases::Case case_with(double vs_factor) const;
  bool open_folder(const cases::Case& plain);
  void draw(const cases::Case& input) const;
  void read(const cases::Case& input);
  std::vector<std::string> merge_with_earlier();
  void begin(const cases::Case& input, const cases::Case& plain);
  void list_waiting(const cases::Case& input);

  parallel::Communicator comm_;
  const cases::CaseText& written_;
  const Request& request_;
  InputFiles inputs_;
  std::optional<run::FolderLock> lock_;
  std::vector<Member> members_;
  std::vector<Enrolled> earlier_;
};

}  // namespace kaname::ensemble
