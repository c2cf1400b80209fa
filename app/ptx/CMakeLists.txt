gridlens_part(ptx USES gridlens_base)
