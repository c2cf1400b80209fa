gridlens_part(render USES gridlens_model imgui glad::glad)
gridlens_embed(gridlens_render fontFiles ${FONT_TEXT} ${FONT_STRONG} ${FONT_CODE})
