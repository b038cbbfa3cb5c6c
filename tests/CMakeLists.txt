find_package(GTest REQUIRED)

add_library(kaname_test_support STATIC support/main.cpp)
target_link_libraries(kaname_test_support PUBLIC kaname_parallel GTest::gmock)
target_compile_definitions(kaname_test_support PUBLIC
  KANAME_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  KANAME_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kaname"
  KANAME_MPIEXEC="${MPIEXEC_EXECUTABLE}")

# Lets Open MPI run as root and with more ranks than cores, and start quickly on one node.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader)

# Each source folder has one test program. Its suites whose names start with "Parallel" also run on 3 ranks.
get_property(folders GLOBAL PROPERTY KANAME_FOLDERS)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${name} PRIVATE kaname_${name} kaname_test_support)
  if(NOT CUDA IN_LIST Kokkos_DEVICES) # nvcc has no such level.
    target_compile_options(test_${name} PRIVATE -Og)
  endif()
  add_test(NAME ${name} COMMAND test_${name})
  set(tests ${name})
  foreach(source IN LISTS sources)
    file(STRINGS ${source} parallel_suites REGEX "^TEST[_FP]*\\(Parallel")
    if(parallel_suites)
      add_test(NAME ${name}_on_3_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
               $<TARGET_FILE:test_${name}> --gtest_filter=*Parallel*)
      set_tests_properties(${name}_on_3_ranks PROPERTIES PROCESSORS 3)
      list(APPEND tests ${name}_on_3_ranks)
      break()
    endif()
  endforeach()
  set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${mpi_environment}" TIMEOUT 1200)
endforeach()

add_test(NAME kernels COMMAND kaname-kernels 0)
add_test(NAME parallel_staged_on_3_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
         $<TARGET_FILE:test_parallel> --gtest_filter=ParallelHalo*)
set_tests_properties(kernels PROPERTIES ENVIRONMENT "${mpi_environment}" TIMEOUT 1200)
set_tests_properties(parallel_staged_on_3_ranks PROPERTIES ENVIRONMENT "${mpi_environment};KANAME_HALO=staged")

add_test(NAME store_through_few_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
         $<TARGET_FILE:test_store> --gtest_filter=Parallel*:-*FailsInSpite*:*FailsOnOneRank*)
set_tests_properties(store_through_few_ranks PROPERTIES ENVIRONMENT "${mpi_environment};KANAME_FILE_RANKS=2" PROCESSORS 3)

# With the flags of the source, a kernel that captures `this` must not compile.
if(NOT CUDA IN_LIST Kokkos_DEVICES AND NOT CMAKE_CROSSCOMPILING)
  set(folders "$<FILTER:$<TARGET_PROPERTY:kaname_kokkos,INTERFACE_INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>")
  add_test(NAME captured_this COMMAND_EXPAND_LISTS COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    "$<TARGET_PROPERTY:kaname_fem,COMPILE_OPTIONS>" "-isystem;$<JOIN:${folders},;-isystem;>"
    -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/support/captured_this.cpp)
  set_tests_properties(captured_this PROPERTIES PASS_REGULAR_EXPRESSION "error: implicit capture of .+this")
endif()

# The report in a browser, the manual's commands, the packages and the examples, for a build on Debian's own libraries.
if(TARGET trilinos_kokkoscore AND NOT CMAKE_CROSSCOMPILING)
  set(product_tests report docs install bundle pytorch)
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "KANAME_VECTOR_BYTES=0")
    set(product_tests gpu_shape)
  endif()
  add_dependencies(test_app kaname-launcher)
  foreach(name IN LISTS product_tests)
    add_test(NAME product_${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/product/${name}_test.py)
    set_tests_properties(product_${name} PROPERTIES
      ENVIRONMENT "${mpi_environment};KANAME_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 1200)
  endforeach()
endif()

# The package is installed from this build as a wheel would install it, for an environment of scripts/test.
if(KANAME_PYTHON)
  set(site ${PROJECT_BINARY_DIR}/python-site)
  add_test(NAME python_install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component python --prefix ${site})
  add_test(NAME python COMMAND ${PROJECT_SOURCE_DIR}/build/test-python/bin/python -B -m unittest discover
           -s ${CMAKE_CURRENT_SOURCE_DIR}/python -p *_test.py)
  set_tests_properties(python_install PROPERTIES FIXTURES_SETUP python_package)
  set_tests_properties(python PROPERTIES FIXTURES_REQUIRED python_package TIMEOUT 1200 ENVIRONMENT
    "${mpi_environment};KANAME_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${site}:${CMAKE_CURRENT_SOURCE_DIR}/product;MPLBACKEND=Agg")
endif()

# Open MPI's jobs remove the session folder that they share, so one that is starting may lose it.
get_property(all_tests DIRECTORY PROPERTY TESTS)
foreach(test IN LISTS all_tests)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT OMPI_MCA_orte_tmpdir_base=/tmp/kaname-mpi-$ENV{USER}-${test})
endforeach()

if(COMMAND kaname_split_off_device_code)
  cmake_language(DEFER CALL kaname_split_off_device_code)
endif()

# The tests of cities and their maps start from case files, and write maps of other formats with GDAL.
file(GLOB map_tests CONFIGURE_DEPENDS io/maps/*.cpp)
target_sources(test_city PRIVATE ${map_tests})
target_link_libraries(test_city PRIVATE kaname_cases)
add_dependencies(test_city kaname_city_modules)
if(TARGET kaname_maps)
  target_include_directories(test_city SYSTEM PRIVATE ${gdal_INCLUDE_DIR})
  target_link_libraries(test_city PRIVATE ${gdal_LIBRARY})
  target_compile_definitions(test_city PRIVATE KANAME_WITH_GDAL)
endif()

if(TARGET test_app)
  add_dependencies(test_app kaname)
endif()
