# These tests share one build, made from a clone and installed into the build folder's packaging/.
set_tests_properties(packaging.build PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(packaging.abi packaging.deb packaging.installed packaging.keywords packaging.library
                     packaging.python PROPERTIES FIXTURES_REQUIRED installed)
set_tests_properties(packaging.python PROPERTIES FIXTURES_SETUP pip)
set_tests_properties(packaging.manual packaging.ray packaging.tensors PROPERTIES FIXTURES_REQUIRED pip)
get_directory_property(packaging_tests TESTS)
list(FILTER packaging_tests INCLUDE REGEX "^packaging\\.")
set_tests_properties(${packaging_tests} PROPERTIES LABELS packaging)

# The tests build these outside this project. This target, never built, tells the linters how to read them.
file(GLOB outside_sources ${PROJECT_SOURCE_DIR}/examples/*.c ${PROJECT_SOURCE_DIR}/bindings/python/*.c)
pkg_check_modules(PYTHON_HEADERS QUIET python3)
add_library(outside_code OBJECT EXCLUDE_FROM_ALL ${outside_sources} ${all_stubs})
target_include_directories(outside_code SYSTEM PRIVATE ${PYTHON_HEADERS_INCLUDE_DIRS})
target_link_libraries(outside_code PRIVATE shotseg_core)
