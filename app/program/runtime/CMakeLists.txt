# It needs the C library alone, so that another machine's compiler can link it.
add_library(gridlens_runtime STATIC ${runtime_sources})
target_include_directories(gridlens_runtime PRIVATE ${PROJECT_SOURCE_DIR}/app)
target_include_directories(gridlens_runtime SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} include ${PROJECT_SOURCE_DIR}/app/source)
set_target_properties(gridlens_runtime PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Wno-missing-field-initializers;-Os;-g0;-fno-exceptions;-fno-sanitize=all")
