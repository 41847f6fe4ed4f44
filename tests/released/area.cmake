# Each is built with the header of its release, and run with today's shared library.
# That does not export the command's own exception for Fontconfig, whose caches LeakSanitizer cannot follow.
set(known_leaks ${CMAKE_CURRENT_BINARY_DIR}/released-leaks)
file(WRITE ${known_leaks} "leak:libfontconfig\n")
foreach(name calls_1_0 calls_1_1)
  add_executable(released.${name} released/${name}.c)
  target_link_libraries(released.${name} PRIVATE shotseg_shared)
  add_test(NAME released.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/in-scratch $<TARGET_FILE:released.${name}>
                                         ${CMAKE_CURRENT_LIST_DIR}/1.0/sample.mp4)
  set_tests_properties(released.${name} PROPERTIES ENVIRONMENT LSAN_OPTIONS=suppressions=${known_leaks})
endforeach()
