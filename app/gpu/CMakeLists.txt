gridlens_part(gpu USES gridlens_model)
