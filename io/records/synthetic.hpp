#pragma once

#include "io/records/motion.hpp"
#include "io/records/record.hpp"

namespace kaname::records {

/// Three channels along x, y and z in m/s2. Throws InputError for settings that describe no motion.
Record synthesise(const Synthetic& settings);

}  // namespace kaname::records
