# A project that uses hipblit in each way that CMake offers. HOW is package, git, subdirectory or hip.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(HOW STREQUAL "git")
  include(FetchContent)
  FetchContent_Declare(hipblit GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(hipblit)
elseif(HOW STREQUAL "subdirectory")
  add_subdirectory(${FROM} hipblit)
else()
  find_package(hipblit 0.1 REQUIRED PATHS ${FROM} NO_DEFAULT_PATH)
endif()

# The GPU's language is enabled only there, and the plain target below must still configure.
if(HOW STREQUAL "hip")
  add_subdirectory(gpu)
endif()

set(CMAKE_CXX_STANDARD 11)  # the target must raise it
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE hipblit::hipblit)
