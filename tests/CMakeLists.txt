find_package(Catch2 REQUIRED)

if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  add_library(test_main INTERFACE)
  target_link_libraries(test_main INTERFACE Catch2::Catch2WithMain)
else()
  add_library(test_main STATIC support/catch2_main.cpp)
  target_link_libraries(test_main PUBLIC Catch2::Catch2)
  target_compile_options(test_main PRIVATE -O0)
endif()

# One program for each folder, named after the part that it tests. Tests may use any part, so that they can
# state their input as YAML.
foreach(part units spec formats authoring engine hardware models costs workloads pricing analysis calibration report lab cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${part}/*.cpp")
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${part} ${sources})
  target_link_libraries(test_${part} PRIVATE roofcast_cli test_main nlohmann_json::nlohmann_json ZLIB::ZLIB)
  target_include_directories(test_${part} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_options(test_${part} PRIVATE -O0)
  roofcast_join_folders(test_${part})
  add_test(NAME ${part} COMMAND test_${part} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

find_program(PYTHON_PROGRAM python3)
if(PYTHON_PROGRAM)
  add_test(NAME cli_process COMMAND "${PYTHON_PROGRAM}" -B "${CMAKE_CURRENT_SOURCE_DIR}/cli/process_test.py")
  set_tests_properties(cli_process PROPERTIES ENVIRONMENT "ROOFCAST=$<TARGET_FILE:roofcast>")
endif()

add_executable(planted_race EXCLUDE_FROM_ALL threads/planted_race.cpp)
target_link_libraries(planted_race PRIVATE roofcast_engine)

add_subdirectory(install)
add_subdirectory(library)
add_subdirectory(probe)
add_subdirectory(python)
