find_package(reproc++ REQUIRED)
gridlens_tests(gridlens_source gridlens_cpu gridlens_gpu reproc++)
find_program(PTXAS ptxas HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
target_compile_definitions(engines_tests PRIVATE PTXAS="${PTXAS}")
