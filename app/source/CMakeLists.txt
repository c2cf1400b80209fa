gridlens_part(source USES gridlens_model CUDA::nvrtc)
