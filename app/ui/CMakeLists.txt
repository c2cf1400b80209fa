gridlens_part(ui USES gridlens_pipeline gridlens_render glfw)
