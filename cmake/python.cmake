# The Python package, as the component "python". It is laid out like an installed prefix, so that the program
# and the extension both find the city's modules in ../lib/kaname.
function(kaname_python_module folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  pybind11_add_module(kaname_python NO_EXTRAS ${sources})
  target_link_libraries(kaname_python PRIVATE ${ARGN} kaname_warnings)
endfunction()

kaname_python_module(python/native kaname_run)
add_dependencies(kaname_python kaname)
target_compile_definitions(kaname_python PRIVATE KANAME_MPIEXEC="${MPIEXEC_EXECUTABLE}")
target_compile_options(kaname_python PRIVATE -O1) # It only passes values on.
# Its copies of the libraries must not stand in for those of another extension.
target_link_options(kaname_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(kaname_python PROPERTIES OUTPUT_NAME native INSTALL_RPATH_USE_LINK_PATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY python/kaname DESTINATION . ${in_package} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY cases DESTINATION kaname ${in_package})
install(TARGETS kaname DESTINATION kaname/bin ${in_package})
install(TARGETS kaname_python DESTINATION kaname/lib ${in_package})
foreach(module kaname_maps kaname_mesher)
  if(TARGET ${module})
    install(TARGETS ${module} DESTINATION kaname/lib/kaname ${in_package})
  endif()
endforeach()
