if(HIPBLIT_BACKEND STREQUAL "host")
  message(FATAL_ERROR "The benchmarks need HIPBLIT_BACKEND=hip or cuda")
endif()

find_path(JSON_INCLUDE nlohmann/json.hpp REQUIRED)
find_path(CXXOPTS_INCLUDE cxxopts.hpp REQUIRED)

# What the portable build shares.
add_library(bench_rig OBJECT inference_workloads.cpp random_workloads.cpp standard_workloads.cpp workload.cpp)
hipblit_sources(bench_rig
  against.cpp json.cpp main.cpp overlap_growth.cpp peers.cpp rig.cpp serving.cpp suites.cpp tuner.cpp
  with_naive_kernel.cpp with_pixel_kernel.cpp)
target_include_directories(bench_rig SYSTEM PRIVATE ${JSON_INCLUDE} ${CXXOPTS_INCLUDE})

target_link_libraries(bench_rig PUBLIC hipblit_rtc)

if(TARGET CUDA::nppidei)
  target_link_libraries(bench_rig PUBLIC CUDA::nppidei)
  target_compile_definitions(bench_rig PRIVATE HAVE_NPP)
endif()

set(calls with_hipblit.cpp without_conversion.cpp)
foreach(pair RANGE 5)
  file(CONFIGURE OUTPUT pair_${pair}.cpp CONTENT "#include \"benchmarks/with_conversion.hpp\"
template bench::library_calls bench::with_conversion<${pair}>(const workload&, arenas, const hb::detail::tuning*);\n")
  list(APPEND calls ${CMAKE_CURRENT_BINARY_DIR}/pair_${pair}.cpp)
endforeach()
hipblit_program(hipblit_bench ${calls} resizing.cpp)
target_link_libraries(hipblit_bench PRIVATE bench_rig ${CMAKE_DL_LIBS})
set_target_properties(hipblit_bench PROPERTIES ENABLE_EXPORTS ON)

# The same calls from other headers, as modules whose hidden symbols cannot meet today's.
set(HIPBLIT_EARLIER "" CACHE STRING "Folders that hold the include/ of earlier commits")
foreach(folder IN LISTS HIPBLIT_EARLIER)
  cmake_path(GET folder FILENAME commit)
  add_library(${commit} MODULE)
  hipblit_sources(${commit} ${calls})
  if(EXISTS ${folder}/include/hipblit/resize.hpp)
    hipblit_sources(${commit} earlier_resize.cpp)
  endif()
  if(NOT EXISTS ${folder}/include/hipblit/pages.hpp)
    target_compile_definitions(${commit} PRIVATE BENCH_LACKS_PAGES)
  endif()
  target_include_directories(${commit} BEFORE PRIVATE ${folder}/include)
  target_compile_definitions(${commit} PRIVATE BENCH_EARLIER)
  set_target_properties(${commit} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endforeach()

if(HIPBLIT_BACKEND STREQUAL "cuda")
  hipblit_program(hipblit_bench_portable ${calls} resizing.cpp)
  target_link_libraries(hipblit_bench_portable PRIVATE bench_rig ${CMAKE_DL_LIBS})
  target_compile_definitions(hipblit_bench_portable PRIVATE HIPBLIT_PORTABLE)
  set_target_properties(hipblit_bench_portable PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
