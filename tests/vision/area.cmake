# The same programs again, on the GPU.
foreach(name edges stills motion faces likeness bench)
  add_test(NAME vision.${name}_cuda
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/in-scratch $<TARGET_FILE:vision.${name}> cuda)
  set_tests_properties(vision.${name}_cuda PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

# And on the narrower vectors.
foreach(name edges stills motion faces likeness)
  foreach(vectors baseline avx2)
    add_test(NAME vision.${name}_${vectors}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/in-scratch $<TARGET_FILE:vision.${name}>)
    set_tests_properties(vision.${name}_${vectors} PROPERTIES ENVIRONMENT "${test_environment};SHOTSEG_VECTORS=${vectors}")
  endforeach()
endforeach()

# For a figure in docs/scenes.md; built only when named.
add_executable(measure-scene-rule EXCLUDE_FROM_ALL vision/measure_scene_rule.c)
target_link_libraries(measure-scene-rule PRIVATE shotseg_tools)
