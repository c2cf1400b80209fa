gridlens_part(render USES gridlens_model imgui glad::glad)
