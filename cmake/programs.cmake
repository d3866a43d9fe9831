# How the project's own programs are built. Users of the library see none of this.

set(HIPBLIT_BACKEND host CACHE STRING "What builds the programs: host, hip or cuda")
set(HIPBLIT_ARCHITECTURES "" CACHE STRING "GPUs to build for, such as gfx90a or 90")
option(HIPBLIT_SANITIZE "Build the host's tests with ASan and UBSan" OFF)
option(HIPBLIT_EMULATE "Run the hip back end's tests on the emulator" OFF)
option(HIPBLIT_WERROR "Make warnings errors" OFF)

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
find_package(Threads REQUIRED)

add_library(hipblit_programs INTERFACE)
target_link_libraries(hipblit_programs INTERFACE hipblit::hipblit Threads::Threads)
target_include_directories(hipblit_programs INTERFACE ${PROJECT_SOURCE_DIR})
set(warnings -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${HIPBLIT_WERROR}>:-Werror>)
target_compile_options(hipblit_programs INTERFACE
  $<$<NOT:$<BOOL:$<TARGET_PROPERTY:UNOPTIMISED>>>:-O2> "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")

# For programs that compile kernels at run time, and for those that also load them themselves.
add_library(hipblit_rtc INTERFACE)
add_library(hipblit_modules INTERFACE)
target_link_libraries(hipblit_modules INTERFACE hipblit_rtc)

if(HIPBLIT_BACKEND STREQUAL "hip")
  if(NOT CMAKE_CXX_COMPILER MATCHES "hipcc")
    message(FATAL_ERROR "The hip back end needs -DCMAKE_CXX_COMPILER=hipcc; try --preset hip")
  endif()
  if(NOT HIPBLIT_ARCHITECTURES)
    set(HIPBLIT_ARCHITECTURES gfx90a)
  endif()
  list(TRANSFORM HIPBLIT_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE offload)
  if(HIPBLIT_EMULATE)
    # Only the suite runs on more than the first.
    set(other_offloads ${offload})
    list(POP_FRONT other_offloads offload)
    # The host's code takes longer to optimise than to run. hipcc would take -O0 for the device too.
    target_compile_options(hipblit_programs INTERFACE "SHELL:-Xarch_host --optimize=0")
  endif()
  target_compile_options(hipblit_programs INTERFACE ${offload})
  target_link_options(hipblit_programs INTERFACE ${offload})
  # Before ROCm 6, hipRTC is part of the runtime.
  find_library(HIPRTC_LIBRARY hiprtc HINTS $ENV{ROCM_PATH}/lib /opt/rocm/lib)
  if(HIPRTC_LIBRARY)
    target_link_libraries(hipblit_rtc INTERFACE ${HIPRTC_LIBRARY})
  endif()
elseif(HIPBLIT_BACKEND STREQUAL "cuda")
  if(NOT HIPBLIT_ARCHITECTURES)
    set(HIPBLIT_ARCHITECTURES 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${HIPBLIT_ARCHITECTURES})
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 17)
  find_package(CUDAToolkit REQUIRED)
  target_include_directories(hipblit_programs INTERFACE ${PROJECT_SOURCE_DIR}/support/hip_on_cuda)
  set(cuda_warnings -Xcompiler=-Wall,-Wextra,-Wshadow $<$<BOOL:${HIPBLIT_WERROR}>:-Werror=all-warnings>)
  target_compile_options(hipblit_programs INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings}>")
  target_link_libraries(hipblit_rtc INTERFACE CUDA::nvrtc)
  target_link_libraries(hipblit_modules INTERFACE CUDA::cuda_driver)
elseif(NOT HIPBLIT_BACKEND STREQUAL "host")
  message(FATAL_ERROR "HIPBLIT_BACKEND is '${HIPBLIT_BACKEND}', but it must be host, hip or cuda")
endif()

# Gives `sources` to a target, through the back end's compiler.
function(hipblit_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE hipblit_programs)
  if(HIPBLIT_BACKEND STREQUAL "cuda")
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()

function(hipblit_program name)
  add_executable(${name})
  hipblit_sources(${name} ${ARGN})
endfunction()

# A test that needs a GPU, and is reported as skipped without one. The emulator plays the first
# architecture.
function(hipblit_gpu_test name)
  if(HIPBLIT_EMULATE)
    list(GET HIPBLIT_ARCHITECTURES 0 first)
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/emulate ${first} ${ARGN})
  else()
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/if-gpu ${HIPBLIT_BACKEND} ${ARGN})
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu)
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The same for a program, as NAME-on-gpu, or as NAME-on-ARCHITECTURE for each one that is emulated.
# There each of the library's kernels in the program must be launched.
function(hipblit_test_on_each_gpu name program)
  if(NOT HIPBLIT_EMULATE)
    hipblit_gpu_test(${name}-on-gpu $<TARGET_FILE:${program}> ${ARGN})
    return()
  endif()
  target_compile_options(${program} PRIVATE ${other_offloads})
  target_link_options(${program} PRIVATE ${other_offloads})
  foreach(HIPBLIT_ARCHITECTURES IN LISTS HIPBLIT_ARCHITECTURES)
    hipblit_gpu_test(${name}-on-${HIPBLIT_ARCHITECTURES} $<TARGET_FILE:${program}> ${ARGN})
    # HIP otherwise loads only the files whose kernels are used.
    set_tests_properties(${name}-on-${HIPBLIT_ARCHITECTURES} PROPERTIES ENVIRONMENT
      "HIPBLIT_EMULATOR_MUST_LAUNCH=hipblit;HIP_ENABLE_DEFERRED_LOADING=0")
  endforeach()
endfunction()

# A test that cannot be built here, and says why.
function(hipblit_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endfunction()
