# What export/ needs beyond FFmpeg's core, and the viewer, which is built only where SDL2 is.
pkg_check_modules(EXPORT_LIBS REQUIRED IMPORTED_TARGET libswresample libturbojpeg pangocairo)
find_library(CSV_LIBRARY csv REQUIRED)
target_link_libraries(shotseg_tools PUBLIC PkgConfig::EXPORT_LIBS ${CSV_LIBRARY})

set(page ${PROJECT_SOURCE_DIR}/export/page)
set_source_files_properties(export/storyboard_page.c PROPERTIES
  COMPILE_DEFINITIONS PAGE_FOLDER="${page}" OBJECT_DEPENDS "${page}/storyboard.css;${page}/storyboard.js")

option(SHOTSEG_VIEWER "Build shotseg-view if SDL2 is found" ON)
pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
if(SHOTSEG_VIEWER AND SDL2_FOUND)
  shotseg_sources(viewer_sources app/viewer)
  add_executable(shotseg-view ${viewer_sources})
  target_link_libraries(shotseg-view PRIVATE shotseg_tools PkgConfig::SDL2)
  add_dependencies(shotseg shotseg-view)
  install(TARGETS shotseg-view)
else()
  message(STATUS "Building without the viewer")
endif()
