# The supported C++ library: include/roofcast over the part `api`. The parts are inside it, and hidden.
configure_file("${PROJECT_SOURCE_DIR}/include/roofcast/version.hpp.in"
               "${PROJECT_BINARY_DIR}/include/roofcast/version.hpp" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(roofcast_library SHARED ${sources})
add_library(roofcast::roofcast ALIAS roofcast_library)
set_target_properties(roofcast_library PROPERTIES
  OUTPUT_NAME roofcast EXPORT_NAME roofcast
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_include_directories(roofcast_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                   "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
target_compile_features(roofcast_library INTERFACE cxx_std_17)
target_link_libraries(roofcast_library PRIVATE roofcast_api nlohmann_json::nlohmann_json)
if(NOT APPLE)
  target_link_options(roofcast_library PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
roofcast_join_folders(roofcast_library)
