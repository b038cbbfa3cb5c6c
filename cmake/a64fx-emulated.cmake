# Cross-compiles on Debian against what scripts/install-arm64 has unpacked, and runs the tests in qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET arm64 NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/arm64)
set(arm64_libraries ${arm64}/usr/lib/aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu a64fx -L ${arm64})
set(CMAKE_EXE_LINKER_FLAGS_INIT "-no-pie -Wl,-rpath-link,${arm64_libraries}:${arm64}/lib/aarch64-linux-gnu")

set(CMAKE_FIND_ROOT_PATH ${arm64})
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${arm64_libraries}/pkgconfig)

# The wrappers of MPI's and HDF5's compilers are arm64 programs.
set(HDF5_ROOT ${arm64_libraries}/hdf5/openmpi)
set(MPI_SKIP_COMPILER_WRAPPER ON)
set(MPI_CXX_HEADER_DIR ${arm64_libraries}/openmpi/include CACHE PATH "")
set(MPI_CXX_LIB_NAMES mpi CACHE STRING "")
set(MPI_mpi_LIBRARY ${arm64_libraries}/openmpi/lib/libmpi.so CACHE FILEPATH "")
