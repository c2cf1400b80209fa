gridlens_part(analysis USES gridlens_model)
