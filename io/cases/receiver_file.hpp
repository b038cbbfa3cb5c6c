#pragma once

#include "io/cases/case.hpp"
#include "io/keys/section.hpp"

namespace kaname::cases {

/// Adds the receivers of the table that `output.receivers` names. Throws InputError.
void read_receiver_file(const keys::Section& output, Case& input);

}  // namespace kaname::cases
