# One program of files that are built with different flags. Each copy of calls.cpp gets a name.

if(HIPBLIT_BACKEND STREQUAL "cuda")
  set(fast_math --use_fast_math -Xcompiler=-ffast-math)
  set(not_inlined -Xcompiler=-fno-inline)
  set(per_thread --default-stream=per-thread)
else()
  set(fast_math -ffast-math -O3)
  set(not_inlined -fno-inline)
  set(per_thread -fgpu-default-stream=per-thread)
  set(unoptimised -O0)  # hipcc optimises by default
endif()

hipblit_program(hipblit_build_tests fast_math.cpp test_optimisation.cpp)
target_link_libraries(hipblit_build_tests PRIVATE catch_main)
set_source_files_properties(fast_math.cpp PROPERTIES COMPILE_OPTIONS "${fast_math}")
target_link_options(hipblit_build_tests PRIVATE -ffast-math)  # flushes subnormal floats

# The linker keeps the first copy of anything that it merges, so the order matters.
function(add_build name type)
  add_library(${name} ${type})
  hipblit_sources(${name} calls.cpp)
  target_compile_definitions(${name} PRIVATE BUILD=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(hipblit_build_tests PRIVATE ${name})
endfunction()

add_build(unoptimised OBJECT ${unoptimised})
add_build(not_inlined OBJECT ${not_inlined})
set_target_properties(unoptimised PROPERTIES UNOPTIMISED ON)
add_test(NAME builds-on-host COMMAND hipblit_build_tests [host])
if(HIPBLIT_BACKEND STREQUAL "host")
  return()
endif()

add_build(per_thread OBJECT ${per_thread})
add_build(checking OBJECT -DHIPBLIT_CHECK_POINTERS)
add_build(first_library SHARED)
add_build(second_library SHARED)
if(HIPBLIT_BACKEND STREQUAL "cuda")
  add_build(older OBJECT)
  set_target_properties(older PROPERTIES CUDA_ARCHITECTURES 80 UNOPTIMISED ON)
endif()
hipblit_sources(hipblit_build_tests test_mixing.cpp test_pointer_check.cpp)
hipblit_gpu_test(builds-on-gpu $<TARGET_FILE:hipblit_build_tests> [gpu])

# What these test does not exist on every system. They then say so.
foreach(name pageable-memory registered-memory)
  hipblit_gpu_test(${name} $<TARGET_FILE:hipblit_build_tests> [${name}])
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endforeach()
