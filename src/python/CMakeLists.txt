# The package roofcast, under python/ in the build folder. It is optional, except to setup.py.
option(ROOFCAST_PYTHON_REQUIRED "Fail where the Python module cannot be built" OFF)
set(need QUIET)
if(ROOFCAST_PYTHON_REQUIRED)
  set(need REQUIRED)
elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return() # an ordinary interpreter cannot load it
endif()

# The system's pybind11 may be too old for another Python on the PATH.
if(NOT DEFINED Python_EXECUTABLE AND EXISTS /usr/bin/python3)
  set(Python_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.9 ${need} CONFIG)
if(NOT Python_FOUND OR NOT pybind11_FOUND)
  message(STATUS "The Python module is left out: it needs pybind11, and the headers of Python 3.10 or later")
  return()
endif()

set(package "${PROJECT_BINARY_DIR}/python/roofcast")
Python_add_library(roofcast_python MODULE WITH_SOABI native.cpp)
set_target_properties(roofcast_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_link_libraries(roofcast_python PRIVATE roofcast_api pybind11::headers)
target_compile_definitions(roofcast_python PRIVATE ROOFCAST_VERSION="${PROJECT_VERSION}")
# No time is spent in it, and pybind11 is slow to optimise.
target_compile_options(roofcast_python PRIVATE -Og)

file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/roofcast/*.*")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
set(ROOFCAST_PYTHON "${Python_EXECUTABLE}" PARENT_SCOPE)
