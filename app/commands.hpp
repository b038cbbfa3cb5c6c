#pragma once

#include <array>
#include <memory>

#include "app/command.hpp"

namespace kaname::app {

std::unique_ptr<Command> make_init();
std::unique_ptr<Command> make_run();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_mesh();
std::unique_ptr<Command> make_inspect();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_train();
std::unique_ptr<Command> make_bench();
std::unique_ptr<Command> make_report();
std::unique_ptr<Command> make_scale();
std::unique_ptr<Command> make_ensemble();
std::unique_ptr<Command> make_learn();
std::unique_ptr<Command> make_predict();

/// In the order of `kaname --help`.
inline constexpr std::array command_makers{make_init,     make_run,   make_check,  make_mesh,  make_inspect,
                                           make_export,   make_train, make_bench,  make_scale, make_report,
                                           make_ensemble, make_learn, make_predict};

}  // namespace kaname::app
