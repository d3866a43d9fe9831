if(HIPBLIT_BACKEND STREQUAL "host")
  message(FATAL_ERROR "The benchmarks need HIPBLIT_BACKEND=hip or cuda")
endif()

hipblit_program(hipblit_bench
  json.cpp main.cpp peers.cpp rig.cpp suites.cpp tuner.cpp with_hipblit.cpp with_naive_kernel.cpp)
target_sources(hipblit_bench PRIVATE random_workloads.cpp standard_workloads.cpp workload.cpp)

if(TARGET CUDA::nppidei)
  target_link_libraries(hipblit_bench PRIVATE CUDA::nppidei)
  target_compile_definitions(hipblit_bench PRIVATE HAVE_NPP)
endif()
