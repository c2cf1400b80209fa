gridlens_part(cpu USES gridlens_model TBB::tbb)
