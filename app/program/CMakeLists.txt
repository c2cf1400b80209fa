gridlens_part(program USES gridlens_pipeline)
