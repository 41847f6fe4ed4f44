# shotseg_tools: all of the command but its main(), so that tests and the viewer can use it too.
shotseg_sources(tool_sources app tools)
list(FILTER tool_sources EXCLUDE REGEX "/app/(main\\.c$|viewer/)")

# Without SQLite there is no index, and a search reads every result.
option(SHOTSEG_SQLITE "Build the search index if SQLite is found" ON)
set(sqlite_stub ${PROJECT_SOURCE_DIR}/tools/search/without_sqlite.c)
list(APPEND all_stubs ${sqlite_stub})
pkg_check_modules(SQLITE QUIET IMPORTED_TARGET sqlite3>=3.32)
if(SHOTSEG_SQLITE AND SQLITE_FOUND)
  list(REMOVE_ITEM tool_sources ${sqlite_stub})
  set(tool_libraries PkgConfig::SQLITE)
else()
  message(STATUS "Building without the search index")
  list(FILTER tool_sources EXCLUDE REGEX "/tools/search/index[a-z_]*\\.c$")
endif()

add_library(shotseg_tools STATIC ${tool_sources})
target_link_libraries(shotseg_tools PUBLIC shotseg_core ${tool_libraries})
shotseg_embed(tools/report/report_page.c tools/report/page/* tools/search/page/cards.css export/storyboard/page/words.js)
shotseg_embed(tools/search/shots_page.c tools/search/page/*)

file(GLOB drawing_sources tools/training/edits/*.c tools/training/backprop.c tools/training/fit_network.c)
set_source_files_properties(${drawing_sources} PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# Training is the one place where speed matters more than every machine rounding alike.
set_source_files_properties(tools/training/matrix.c PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-sanitize=all")

add_executable(shotseg app/main.c)
target_link_libraries(shotseg PRIVATE shotseg_tools)

option(SHOTSEG_VIEWER "Build shotseg-view if SDL2 is found" ON)
pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
if(SHOTSEG_VIEWER AND SHOTSEG_PANGO AND SDL2_FOUND)
  shotseg_sources(viewer_sources app/viewer)
  add_executable(shotseg-view ${viewer_sources})
  target_link_libraries(shotseg-view PRIVATE shotseg_tools PkgConfig::SDL2)
  add_dependencies(shotseg shotseg-view)
else()
  message(STATUS "Building without the viewer")
endif()
