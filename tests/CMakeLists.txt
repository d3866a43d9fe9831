find_package(Catch2 REQUIRED)
option(HIPBLIT_TEST_BUILDS "Also test files with different flags in one program" ON)

add_library(catch_main OBJECT)
hipblit_sources(catch_main main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0,-O0>)

add_executable(hipblit_tests)
target_link_libraries(hipblit_tests PRIVATE catch_main)
if(HIPBLIT_TEST_BUILDS)
  add_subdirectory(builds)
endif()

# Files are compiled in groups, so that each group compiles the kernels once.
function(add_test_group program group)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"tests/test_\\1.cpp\"\n")
  list(JOIN ARGN "" text)
  file(CONFIGURE OUTPUT ${group}.cpp CONTENT "${text}")
  hipblit_sources(${program} ${CMAKE_CURRENT_BINARY_DIR}/${group}.cpp)
endfunction()

if(HIPBLIT_BACKEND STREQUAL "host")
  # First, so that the linker keeps its optimised copies of what the groups share.
  add_test_group(hipblit_tests audited audit overlap)
  set(own_tests choices launch_limits structure)
else()
  set(own_tests runtime specializer stream_order)
  set(own_type_tests specialized_types)
  target_link_libraries(catch_main PUBLIC hipblit_rtc)
endif()
add_test_group(hipblit_tests operations border convert copy defaults indexed join kernel_args known_failures mdspan random refusals resize vec4 view
  ${own_tests})
add_test(NAME suite-on-host COMMAND hipblit_tests [host])
hipblit_test_on_each_gpu(suite hipblit_tests [gpu])

# A program of its own, so that its many kernels are built for just one emulated architecture.
add_executable(hipblit_type_tests)
add_test_group(hipblit_type_tests types types quantize caches ${own_type_tests})
target_link_libraries(hipblit_type_tests PRIVATE catch_main)
add_test(NAME types-on-host COMMAND hipblit_type_tests [host])
hipblit_gpu_test(types-on-gpu $<TARGET_FILE:hipblit_type_tests> [gpu])

if(HIPBLIT_EMULATE)
  hipblit_skipped_test(large-on-gpu "the tests of several gigabytes, which would take the emulator too long")
  hipblit_gpu_test(planted-faults ${CMAKE_CURRENT_SOURCE_DIR}/emulator/check $<TARGET_FILE:hipblit_tests>)
else()
  hipblit_gpu_test(large-on-gpu $<TARGET_FILE:hipblit_tests> [large-gpu])
  hipblit_gpu_test(every-code-on-gpu $<TARGET_FILE:hipblit_type_tests> [large-gpu])
endif()

if(NOT HIPBLIT_BACKEND STREQUAL "host")
  return()
endif()

# The rest needs no GPU compiler, and is built once.

hipblit_program(hipblit_heap_test test_heap.cpp)
set_target_properties(hipblit_heap_test PROPERTIES UNOPTIMISED ON)
add_test(NAME heap COMMAND hipblit_heap_test)

hipblit_program(hipblit_plan_test test_drawn_plans.cpp ../benchmarks/inference_workloads.cpp ../benchmarks/random_workloads.cpp ../benchmarks/workload.cpp)
set_source_files_properties(test_drawn_plans.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(hipblit_plan_test PRIVATE catch_main)
add_test(NAME drawn-plans COMMAND hipblit_plan_test)

if(HIPBLIT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  set_property(TARGET hipblit_tests hipblit_type_tests APPEND PROPERTY LINK_OPTIONS ${sanitizers})
endif()

find_path(OPENCV_INCLUDE opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE opencv_core)
if(OPENCV_INCLUDE AND OPENCV_CORE)
  list(APPEND optional opencv)
  target_include_directories(hipblit_tests SYSTEM PRIVATE ${OPENCV_INCLUDE})
  target_link_libraries(hipblit_tests PRIVATE ${OPENCV_CORE})
endif()

find_path(ONNX_NODE_DATA test_concat_1d_axis_0 PATHS /usr/share/libonnx-testdata/data/node)
find_library(ONNX_PROTO onnx_proto)
find_library(PROTOBUF protobuf)
if(ONNX_NODE_DATA AND ONNX_PROTO AND PROTOBUF)
  list(APPEND optional onnx)
  target_compile_definitions(hipblit_tests PRIVATE ONNX_ML ONNX_NAMESPACE=onnx ONNX_NODE_DATA="${ONNX_NODE_DATA}")
  target_link_libraries(hipblit_tests PRIVATE ${ONNX_PROTO} ${PROTOBUF})
endif()

find_path(DLPACK_INCLUDE dlpack/dlpack.h)
if(DLPACK_INCLUDE)
  list(APPEND optional dlpack)
endif()

add_test_group(hipblit_tests optional ${optional})
foreach(name opencv onnx dlpack)
  if(name IN_LIST optional)
    add_test(NAME ${name} COMMAND hipblit_tests [${name}])
  else()
    hipblit_skipped_test(${name} "${name} is not installed")
  endif()
endforeach()

get_target_property(sources hipblit_tests SOURCES)
# Only the audit runs for longer than it takes to optimise.
set_source_files_properties(${sources} ${CMAKE_CURRENT_BINARY_DIR}/types.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g1;${sanitizers}")
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/audited.cpp PROPERTIES COMPILE_OPTIONS "-O1;-g1;${sanitizers}")

# Each header alone, as C++17 and as C++20, and all of those linked into one program.
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(FILTER headers EXCLUDE REGEX "launch_kernel|specializer|specialize/(executor|store)|backend/(module|runtime_compiler)|interop/(opencv|dlpack)")
file(CONFIGURE OUTPUT headers/main.cpp CONTENT "int main() {}\n")
add_executable(hipblit_headers ${CMAKE_CURRENT_BINARY_DIR}/headers/main.cpp)
foreach(standard 17 20)
  add_library(headers_${standard} OBJECT)
  set_target_properties(headers_${standard} PROPERTIES CXX_STANDARD ${standard} UNOPTIMISED ON)
  target_compile_options(headers_${standard} PRIVATE -fno-exceptions)
  foreach(header ${headers})
    file(CONFIGURE OUTPUT headers/${header}.cpp CONTENT "#include <${header}>\n")
    hipblit_sources(headers_${standard} ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.cpp)
  endforeach()
  target_link_libraries(hipblit_headers PRIVATE headers_${standard})
endforeach()
