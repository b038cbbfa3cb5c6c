#pragma once

#include <memory>

#include "app/command.hpp"

namespace kaname::app {

/// The command that the arguments name, with its options filled in; null if they only asked for the help or
/// the version, which has then been printed. Throws InputError.
std::unique_ptr<Command> parse_arguments(int argc, const char* const* argv);

}  // namespace kaname::app
