find_package(reproc++ REQUIRED)
gridlens_tests(gridlens_ui reproc++ PNG::PNG)
add_dependencies(window_tests gridlens)
