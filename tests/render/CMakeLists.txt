gridlens_tests(gridlens_render gridlens_gpu gridlens_source gridlens_cpu GIF::GIF)
