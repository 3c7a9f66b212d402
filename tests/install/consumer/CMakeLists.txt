cmake_minimum_required(VERSION 3.22)
project(what_if LANGUAGES CXX)

find_package(roofcast 0.1 REQUIRED)
add_executable(what_if what_if.cpp)
target_link_libraries(what_if PRIVATE roofcast::roofcast)
