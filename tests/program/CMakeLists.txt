gridlens_tests(gridlens_program nlohmann_json::nlohmann_json)
target_compile_definitions(program_tests PRIVATE GRIDLENS_PROGRAM_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
