cmake_minimum_required(VERSION 3.25)
project(kaname VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(KANAME_TESTS "Build the tests" ON)
option(KANAME_WARNINGS_AS_ERRORS "Fail the build on a warning in the source" OFF)
set(KANAME_ARCH_FLAGS "-march=native" CACHE STRING "Compiler flags that choose the processor")
set(KANAME_BACKEND "" CACHE STRING "A backend that Kokkos must have: OPENMP or CUDA")

include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# One target per folder. A folder may use only those above it.
kaname_module(core fmt::fmt)
kaname_module(precision kaname_core kaname_kokkos)
kaname_module(parallel kaname_precision MPI::MPI_CXX)
kaname_module(store kaname_parallel HDF5::HDF5)
kaname_module(signal kaname_core Eigen3::Eigen)
kaname_module(mesh kaname_parallel METIS::METIS)
kaname_module(ann kaname_store Eigen3::Eigen)
kaname_module(solver/fem kaname_mesh Eigen3::Eigen)
kaname_module(solver/linear kaname_fem)
kaname_module(solver/region kaname_linear kaname_ann)
kaname_module(solver/dynamics kaname_region kaname_signal)
kaname_module(checker kaname_dynamics)
kaname_module(city kaname_fem ${CMAKE_DL_LIBS})
kaname_module(io/records kaname_signal kaname_mseed)
kaname_module(io/meshes kaname_mesh kaname_store)
kaname_module(io/cases kaname_city kaname_dynamics kaname_records kaname_meshes tomlplusplus::tomlplusplus
              nlohmann_json::nlohmann_json)
kaname_module(io/results kaname_cases nlohmann_json::nlohmann_json)
kaname_module(io/report kaname_results)
target_link_libraries(kaname_report PRIVATE PNG::PNG)
kaname_module(io/checkpoints kaname_results)
kaname_module(study kaname_report)
kaname_module(app kaname_checkpoints kaname_study CLI11::CLI11)

add_executable(kaname app/main.cpp)
target_link_libraries(kaname PRIVATE kaname_app kaname_warnings)
add_executable(kaname-kernels checker/main.cpp)
target_link_libraries(kaname-kernels PRIVATE kaname_checker kaname_warnings)
include(cmake/city.cmake)

# The kernels are in lanes already. GCC would also vectorise their address arithmetic, at twice the cost.
target_compile_options(kaname_fem PRIVATE -fno-tree-slp-vectorize)
target_compile_options(kaname_linear PRIVATE -fno-tree-slp-vectorize)

include(cmake/install.cmake)

if(KANAME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
