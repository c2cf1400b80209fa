gridlens_part(render USES gridlens_analysis imgui glad::glad)
target_link_libraries(gridlens_render PRIVATE glm::glm PNG::PNG GIF::GIF ${EGL_LIBRARY})
target_include_directories(gridlens_render PUBLIC ${PROJECT_SOURCE_DIR}) # C++ compiles some of shaders/ too.

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
gridlens_embed(gridlens_render shaderFiles ${shaders})
gridlens_embed(gridlens_render fontFiles ${FONT_TEXT} ${FONT_STRONG} ${FONT_CODE})
