add_library(arithmetic_cases STATIC recorder/cases.cpp)
target_include_directories(arithmetic_cases PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(arithmetic_cases PUBLIC gridlens_cpu)
target_compile_options(arithmetic_cases PUBLIC -fopenmp-simd) # For the pragma in arithmetic_forms.hpp.

# On a machine with a GPU of compute capability 9.0 or more: arithmetic_recorder > tests/arithmetic/gpu_results.txt
add_executable(arithmetic_recorder recorder/main.cpp recorder/kernel_text.cpp)
target_include_directories(arithmetic_recorder SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(arithmetic_recorder PRIVATE arithmetic_cases ${CMAKE_DL_LIBS})

gridlens_tests(arithmetic_cases gridlens_source)
target_compile_definitions(arithmetic_tests PRIVATE GPU_RESULTS="${CMAKE_CURRENT_SOURCE_DIR}/gpu_results.txt")
