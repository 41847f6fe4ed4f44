# A program that loads a sanitized library must be sanitized too.
set_property(TEST docs.c_examples APPEND PROPERTY ENVIRONMENT
             "EXAMPLE_COMPILER=${CMAKE_C_COMPILER} $<$<BOOL:${SHOTSEG_SANITIZE}>:-fsanitize=address,undefined>")
