#pragma once

namespace kaname::parallel {

/// Has Linux move the memory that this rank has allocated so far to huge pages, which spares sweeps over
/// large arrays most of their address translation. Does nothing where the system cannot.
void use_huge_pages();

}  // namespace kaname::parallel
