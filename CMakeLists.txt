cmake_minimum_required(VERSION 3.22)

file(STRINGS include/hipblit/version.hpp version_lines REGEX "define HIPBLIT_VERSION_[A-Z]+ [0-9]+")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)

# No language: installing the headers needs no compiler.
project(hipblit VERSION ${version} DESCRIPTION "GPU tensor copies at the speed of memcpy" LANGUAGES NONE)

add_library(hipblit INTERFACE)
add_library(hipblit::hipblit ALIAS hipblit)
target_include_directories(hipblit INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# A language's feature is asked for only in directories that have enabled the language.
target_compile_features(hipblit INTERFACE
  $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>
  $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>
  $<$<BOOL:$<HIP_COMPILER_ID>>:hip_std_17>)

option(HIPBLIT_INSTALL "Install the headers and the package files" ${PROJECT_IS_TOP_LEVEL})
option(HIPBLIT_BUILD_TESTS "Build the tests" OFF)
option(HIPBLIT_BUILD_EXAMPLES "Build the examples and the demo" OFF)
option(HIPBLIT_BUILD_BENCHMARKS "Build the benchmarks, which need a GPU back end" OFF)

if(HIPBLIT_INSTALL)
  include(cmake/install.cmake)
endif()

if(HIPBLIT_BUILD_TESTS OR HIPBLIT_BUILD_EXAMPLES OR HIPBLIT_BUILD_BENCHMARKS)
  include(cmake/programs.cmake)
  enable_testing()
endif()
foreach(folder tests examples benchmarks)
  string(TOUPPER ${folder} name)
  if(HIPBLIT_BUILD_${name})
    add_subdirectory(${folder})
  endif()
endforeach()
