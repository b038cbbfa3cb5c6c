separate_arguments(arch_flags NATIVE_COMMAND "${KANAME_ARCH_FLAGS}")
# Results must stay IEEE (no -ffast-math): the solver's guards look for NaN and infinity.
add_compile_options(${arch_flags} -ffp-contract=fast -fno-math-errno -fno-semantic-interposition -Wno-psabi)

# A kernel that captures `this` is deprecated C++, and would fail on a GPU.
add_library(kaname_warnings INTERFACE)
target_compile_options(kaname_warnings INTERFACE
  -Wall -Wextra -Werror=deprecated -Wno-sign-compare -Wno-missing-field-initializers
  $<$<BOOL:${KANAME_WARNINGS_AS_ERRORS}>:-Werror>)
# These versions warn of their own AVX-512 headers (GCC's bug 105593).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.[012]\\.")
  target_compile_options(kaname_warnings INTERFACE -Wno-maybe-uninitialized -Wno-uninitialized)
endif()

# Makes the library kaname_NAME of a folder whose last part is NAME, linked to the other arguments.
function(kaname_module folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(sources)
    add_library(kaname_${name} STATIC ${sources})
    target_link_libraries(kaname_${name} PRIVATE $<BUILD_INTERFACE:kaname_warnings>)
    set(scope PUBLIC)
  else()
    add_library(kaname_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_link_libraries(kaname_${name} ${scope} ${ARGN})
  target_include_directories(kaname_${name} ${scope} $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_definitions(kaname_${name} ${scope} KANAME_VERSION="${PROJECT_VERSION}")
  set_property(GLOBAL APPEND PROPERTY KANAME_FOLDERS ${folder})
endfunction()
