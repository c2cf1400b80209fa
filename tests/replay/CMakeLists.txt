gridlens_tests(gridlens_source gridlens_cpu gridlens_analysis)
target_compile_definitions(replay_tests PRIVATE HERE="${CMAKE_CURRENT_SOURCE_DIR}")
