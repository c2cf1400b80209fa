gridlens_part(base USES fmt::fmt)
