find_package(reproc++ REQUIRED)
gridlens_tests(gridlens_source reproc++ PNG::PNG)
target_compile_definitions(cli_tests PRIVATE GRIDLENS_PROGRAM="$<TARGET_FILE:gridlens>")
add_dependencies(cli_tests gridlens)
