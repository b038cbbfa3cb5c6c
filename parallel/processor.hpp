#pragma once

namespace kaname::parallel {

/// Ends the program with a message if the processor lacks an instruction set that it was built for. In a
/// program that calls it anywhere, it also runs before `main`.
void check_processor();

}  // namespace kaname::parallel
