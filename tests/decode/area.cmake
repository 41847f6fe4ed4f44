add_test(NAME decode.chunks.cuda COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/in-scratch
                                         bash ${CMAKE_CURRENT_LIST_DIR}/test_chunks.sh cuda)
set_tests_properties(decode.chunks.cuda PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${test_environment}")
