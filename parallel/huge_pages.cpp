#include "parallel/huge_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace kaname::parallel {
namespace {

const std::uintptr_t least_page = sysconf(_SC_PAGESIZE);
/// What one page of page-table entries maps: 2 MiB with pages of 4 KiB, and 512 MiB with those of 64 KiB.
const std::uintptr_t huge_page = least_page * (least_page / 8);
/// MADV_COLLAPSE of Linux 6.1, which older headers lack and older kernels refuse.
constexpr int collapse = 25;

bool huge_pages_are_allowed = false;

/// Only pages that are in use already, so that the rank's memory does not grow.
void collapse_used(std::uintptr_t first, std::uintptr_t last) {
  std::vector<unsigned char> resident(huge_page / least_page);
  for (first = (first + huge_page - 1) / huge_page * huge_page; first + huge_page <= last;
       first += huge_page) {
    void* start = reinterpret_cast<void*>(first);  // NOLINT(performance-no-int-to-ptr)
    if (mincore(start, huge_page, resident.data()) == 0 &&
        10 * std::ranges::count(resident, 1) > 9 * std::ssize(resident))
      madvise(start, huge_page, collapse);
  }
}

}  // namespace

void advise_huge_pages(void* first, std::size_t bytes) {
  if (std::align(huge_page, huge_page, first, bytes) != nullptr)
    madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

void allow_huge_pages() { huge_pages_are_allowed = true; }

void use_huge_pages() {
  if (!huge_pages_are_allowed) return;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::uintptr_t first = 0;
    std::uintptr_t last = 0;
    char dash = 0;
    std::string access, offset, device, inode;
    std::istringstream(line) >> std::hex >> first >> dash >> last >> access >> offset >> device >> inode;
    if (access == "rw-p" && inode == "0") collapse_used(first, last);
  }
}

}  // namespace kaname::parallel
