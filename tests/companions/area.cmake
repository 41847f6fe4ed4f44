# The same programs again, on the GPU.
foreach(name edges stills motion faces likeness bench)
  add_test(NAME companions.${name}_cuda
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/in-scratch $<TARGET_FILE:companions.${name}> cuda)
  set_tests_properties(companions.${name}_cuda PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
