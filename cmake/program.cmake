# shotseg_tools: all of the command but its main(), so that tests and the viewer can use it too.
pkg_check_modules(TOOL_LIBS REQUIRED IMPORTED_TARGET glib-2.0)

shotseg_sources(tool_sources app export training training/edits bench)
list(FILTER tool_sources EXCLUDE REGEX "/app/main\\.c$")
add_library(shotseg_tools STATIC ${tool_sources})
target_link_libraries(shotseg_tools PUBLIC shotseg_core PkgConfig::TOOL_LIBS)

add_executable(shotseg app/main.c)
target_link_libraries(shotseg PRIVATE shotseg_tools)

# Training is the one place where speed matters more than every machine rounding alike.
set_source_files_properties(training/matrix.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
