# What export/ needs beyond FFmpeg's core, and the viewer, which is built only where SDL2 is.
pkg_check_modules(EXPORT_LIBS REQUIRED IMPORTED_TARGET libswresample pangocairo)
find_library(CSV_LIBRARY csv REQUIRED)
target_link_libraries(shotseg_tools PUBLIC PkgConfig::EXPORT_LIBS ${CSV_LIBRARY})

set(page ${PROJECT_SOURCE_DIR}/export/page)
set_source_files_properties(export/storyboard_page.c PROPERTIES
  COMPILE_DEFINITIONS PAGE_FOLDER="${page}" OBJECT_DEPENDS "${page}/storyboard.css;${page}/storyboard.js")
