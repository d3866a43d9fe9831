enable_language(HIP)
set(CMAKE_HIP_STANDARD 11)  # the target must raise it
set_source_files_properties(main.cpp PROPERTIES LANGUAGE HIP)
add_executable(gpu_consumer main.cpp)
target_link_libraries(gpu_consumer PRIVATE hipblit::hipblit)
