cmake_minimum_required(VERSION 3.25)
project(peak_velocity LANGUAGES CXX)

find_package(kaname 0.1 REQUIRED)

add_executable(peak_velocity peak_velocity.cpp)
target_link_libraries(peak_velocity PRIVATE kaname::kaname)
