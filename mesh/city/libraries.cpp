#include "mesh/city/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include "core/error.hpp"

namespace kaname::city {
namespace {

/// The program or shared library that this code is linked into.
std::filesystem::path own_file() {
  Dl_info info;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  return std::filesystem::weakly_canonical(object && *object->l_name ? object->l_name : "/proc/self/exe");
}

/// A module's one symbol is the function `kaname_module`, which gives its implementation.
template <class Interface>
const Interface& load(std::string_view name, std::string_view need, std::string_view packages) {
  const std::string file = fmt::format("kaname-{}.so", name);
  const std::filesystem::path path = own_file().parent_path().parent_path() / "lib/kaname" / file;
  // What links the installed library has the modules' folder in its run path.
  const bool is_beside = std::filesystem::exists(path);
  void* const library = dlopen(is_beside ? path.c_str() : file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr && !is_beside) {
    throw InputError(
        "{}, which this kaname lacks: there is no {} ({}). Install it (on Debian, {}) and build again, or "
        "run `kaname mesh` on a machine that has it and give the result as mesh.file.",
        need, path.string(), dlerror(), packages);
  }
  void* const entry = library == nullptr ? nullptr : dlsym(library, "kaname_module");
  if (entry == nullptr) {
    throw InputError("{}, which does not load: {}. Install it (on Debian, {}), or build kaname again.", need,
                     dlerror(), packages);
  }
  return *reinterpret_cast<const Interface* (*)()>(entry)();
}

}  // namespace

const Maps& maps() {
  static const Maps& loaded =
      load<Maps>("maps", "footprints and grids need GDAL", "libgdal-dev, libgeos-dev and libxml2-dev");
  return loaded;
}

const Mesher& mesher() {
  static const Mesher& loaded = load<Mesher>(
      "mesher", "buildings, uneven ground, tunnels, stations and piles need Gmsh", "libgmsh-dev");
  return loaded;
}

}  // namespace kaname::city
