find_package(reproc++ REQUIRED)
gridlens_tests(gridlens_source gridlens_cpu gridlens_gpu reproc++)
target_compile_definitions(engines_tests PRIVATE PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")
