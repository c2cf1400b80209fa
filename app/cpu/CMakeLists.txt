gridlens_part(cpu USES gridlens_model TBB::tbb)

# Each instruction rounds by itself, and its loop over lanes vectorises.
file(GLOB arithmetic CONFIGURE_DEPENDS arithmetic*.cpp)
set_source_files_properties(${arithmetic} PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fopenmp-simd")
set_source_files_properties(vector_loops.cpp PROPERTIES COMPILE_OPTIONS -O3)
