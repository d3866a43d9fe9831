# A project of its own, built once with the host's compiler for all the builds that run on it.
cmake_minimum_required(VERSION 3.22)
project(emulator LANGUAGES CXX)

option(HIPBLIT_WERROR "Make warnings errors" OFF)
find_package(Threads REQUIRED)

add_library(emulator SHARED
  allocations.cpp code_object.cpp decoder.cpp dispatch.cpp report.cpp
  comparison_instructions.cpp control_instructions.cpp float8_instructions.cpp float_instructions.cpp
  memory_instructions.cpp scalar_instructions.cpp vector_instructions.cpp
  hsa/agents.cpp hsa/executables.cpp hsa/memory.cpp hsa/queues.cpp)
target_compile_features(emulator PRIVATE cxx_std_17)
target_include_directories(emulator PRIVATE ../..)
target_link_libraries(emulator PRIVATE Threads::Threads)

# Lanes are loops for the vectoriser. Floats round after each step, as the instructions do.
target_compile_options(emulator PRIVATE
  -O2 -fvect-cost-model=dynamic -march=native -ffp-contract=off -fno-trapping-math
  -fno-semantic-interposition -fno-strict-aliasing
  -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers $<$<BOOL:${HIPBLIT_WERROR}>:-Werror>)
# Neither the program nor this library may get the other's copy of a template.
target_link_options(emulator PRIVATE -Wl,-Bsymbolic)
