# GDAL and Gmsh are optional. Each is behind a module that the program loads from ../lib/kaname when a case needs it.
option(KANAME_CITY "Build the modules that read maps and mesh cities, if their libraries are found" ON)

add_custom_target(kaname_city_modules)
add_dependencies(kaname kaname_city_modules)

# Makes kaname-NAME.so of a folder whose last part is NAME. The other arguments are pairs of a header and its library.
function(kaname_city_module folder)
  cmake_path(GET folder FILENAME name)
  while(ARGN)
    list(POP_FRONT ARGN header library)
    find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library} lib${library})
    find_library(${library}_LIBRARY ${library})
    if(NOT ${library}_INCLUDE_DIR OR NOT ${library}_LIBRARY)
      message(WARNING "The library ${library} was not found. Cases that need ${folder} will be refused.")
      return()
    endif()
    list(APPEND system_includes ${${library}_INCLUDE_DIR})
    list(APPEND libraries ${${library}_LIBRARY})
  endwhile()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(kaname_${name} MODULE ${sources})
  target_include_directories(kaname_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(kaname_${name} SYSTEM PRIVATE ${system_includes})
  target_link_libraries(kaname_${name} PRIVATE ${libraries} fmt::fmt kaname_warnings)
  set_target_properties(kaname_${name} PROPERTIES PREFIX kaname- OUTPUT_NAME ${name} INSTALL_RPATH_USE_LINK_PATH ON
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kaname)
  add_dependencies(kaname_city_modules kaname_${name})
  install(TARGETS kaname_${name} LIBRARY DESTINATION lib/kaname COMPONENT program)
endfunction()

if(KANAME_CITY AND NOT CMAKE_CROSSCOMPILING)
  kaname_city_module(io/maps gdal.h gdal geos_c.h geos_c libxml/xmlreader.h xml2)
  kaname_city_module(mesh/city/mesher gmsh.h gmsh)
endif()

if(TARGET kaname_maps)
  target_link_libraries(kaname_maps PRIVATE kaname_grids nlohmann_json::nlohmann_json)
endif()
