# Installs the program, and the solver as a library for find_package(kaname); CPack makes a package of each.
include(CMakePackageConfigHelpers)

# Finds at run time the libraries that it was linked to, wherever a site keeps them.
set_target_properties(kaname kaname-kernels PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kaname DESTINATION bin)
install(TARGETS kaname-kernels DESTINATION bin OPTIONAL)
install(DIRECTORY cases DESTINATION share/kaname)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/kaname)
install(DIRECTORY docs DESTINATION share/doc/kaname)

add_library(kaname_library INTERFACE)
set_target_properties(kaname_library PROPERTIES EXPORT_NAME kaname)
target_link_libraries(kaname_library INTERFACE $<LINK_ONLY:kaname_cases> fmt::fmt MPI::MPI_CXX)
target_include_directories(kaname_library INTERFACE $<INSTALL_INTERFACE:include/kaname>)
target_compile_features(kaname_library INTERFACE cxx_std_20)
# Whatever links the library finds the city modules, wherever it is put.
target_link_options(kaname_library INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/lib/kaname>)

# The library is every target of the project that kaname_library leads to.
set(exported kaname_library)
set(pending kaname_library)
while(pending)
  list(POP_FRONT pending target)
  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM links REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  list(FILTER links INCLUDE REGEX "^kaname_")
  list(REMOVE_ITEM links ${exported})
  list(APPEND exported ${links})
  list(APPEND pending ${links})
endwhile()
install(TARGETS ${exported} EXPORT kaname DESTINATION lib/kaname COMPONENT library)
install(EXPORT kaname NAMESPACE kaname:: FILE kaname-targets.cmake DESTINATION lib/cmake/kaname COMPONENT library)

# The interface is these headers, and what they include.
set(pending core/error.hpp io/cases/locate.hpp io/cases/problem.hpp parallel/environment.hpp
            solver/dynamics/simulation.hpp)
set(headers ${pending})
while(pending)
  list(POP_FRONT pending header)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/kaname/${folder} COMPONENT library)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} included REGEX "^#include \"")
  list(TRANSFORM included REPLACE "^#include \"(.*)\"" "\\1")
  list(REMOVE_ITEM included ${headers})
  list(APPEND headers ${included})
  list(APPEND pending ${included})
endwhile()
install(DIRECTORY examples DESTINATION share/kaname COMPONENT library)

configure_file(cmake/kaname-config.cmake.in kaname-config.cmake @ONLY)
write_basic_package_version_file(kaname-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/kaname-config.cmake ${PROJECT_BINARY_DIR}/kaname-config-version.cmake
        DESTINATION lib/cmake/kaname COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL program library)
set(CPACK_PACKAGE_CONTACT "The kaname project" CACHE STRING "The maintainer that Debian packages name")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Earthquake simulation of ground, tunnels and buildings")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_ENABLE_COMPONENT_DEPENDS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME kaname)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, compiled with ${KANAME_ARCH_FLAGS}.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS openmpi-bin)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME kaname-dev)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The solver as a C++ library, compiled with ${KANAME_ARCH_FLAGS}.")
set(CPACK_COMPONENT_LIBRARY_DEPENDS program)
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  libtrilinos-kokkos-dev libopenmpi-dev libhdf5-openmpi-dev libmetis-dev libeigen3-dev libfmt-dev
  libtomlplusplus-dev nlohmann-json3-dev libmseed-dev libpng-dev)
include(CPack)
