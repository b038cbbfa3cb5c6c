#pragma once

#include <cstddef>

namespace kaname::parallel {

/// Has Linux move the memory that this rank has allocated so far to huge pages, which spares sweeps over
/// large arrays most of their address translation. Does nothing where the system cannot.
void use_huge_pages();

/// Asks for huge pages in memory of our own that has yet to be written, which spares most faults and the
/// move.
void advise_huge_pages(void* first, std::size_t bytes);

/// `use_huge_pages` acts on the whole process, so only a program that has called this gets it.
void allow_huge_pages();

}  // namespace kaname::parallel
