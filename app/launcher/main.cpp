// Starts the program of its own name from a bundle, with the bundle's loader and libraries. It is linked
// statically, so that it needs not even a shell.

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc > 1 && std::strcmp(argv[1], "scale") == 0) {
    std::fputs(
        "kaname: error: a bundle runs on one rank, and cannot scale. Build kaname on the site's MPI.\n",
        stderr);
    return 2;
  }
  std::error_code error;
  std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) own = std::filesystem::canonical(argv[0], error);
  const std::filesystem::path root = own.parent_path().parent_path();

  // Open MPI is to take nothing from the host, and to start no helper.
  setenv("OPAL_PKGDATADIR", (root / "share/openmpi").c_str(), 1);
  setenv("OPAL_SYSCONFDIR", (root / "share/openmpi").c_str(), 1);
  setenv("OMPI_MCA_mca_base_component_path", (root / "lib/openmpi").c_str(), 1);
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 1);
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self", 1);
  setenv("HWLOC_PLUGINS_PATH", "", 1);

  // A GPU's driver must be the host's.
  std::string libraries = root / "lib";
  if (const char* others = std::getenv("LD_LIBRARY_PATH"); others != nullptr && *others != '\0')
    libraries.append(":").append(others);
  std::string loader = root / "lib/ld.so";
  std::string option = "--library-path";
  std::string program = root / "libexec" / own.filename();
  std::vector<char*> arguments{loader.data(), option.data(), libraries.data(), program.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  execv(loader.c_str(), arguments.data());
  std::fprintf(stderr,
               "kaname: error: %s cannot be started: %s. Unpack the whole bundle, and link to its programs "
               "instead of copying them.\n",
               loader.c_str(), std::strerror(errno));
  return 1;
}
