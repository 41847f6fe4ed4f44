# Each AREA/test_NAME.c (cmocka), .py (unittest) or .sh is a test named AREA.NAME.
# They run in an empty folder of their own, with the variables below. Status 77 means skipped.
shotseg_sources(support_sources tests/support tests/reference)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC shotseg_tools PkgConfig::CMOCKA)

set(test_environment
    SHOTSEG=$<TARGET_FILE:shotseg>
    SHOTSEG_SOURCE=${PROJECT_SOURCE_DIR}
    SHOTSEG_BUILD=${PROJECT_BINARY_DIR}
    SHOTSEG_SHARED=${PROJECT_SOURCE_DIR}/../shared
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${PROJECT_SOURCE_DIR}/scripts/vision)

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.py */test_*.sh)
foreach(file IN LISTS test_files)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.[a-z]+$" "\\1.\\2" name ${file})
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    target_link_libraries(${name} PRIVATE test_support)
    set(command $<TARGET_FILE:${name}>)
  elseif(file MATCHES "^vision/")
    # These compare with Debian's OpenCV, since PyPI's OpenCV 5 has no cascades.
    set(command /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  elseif(file MATCHES "\\.py$")
    set(command python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  else()
    set(command bash ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endif()
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/in-scratch ${command})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${test_environment}")
endforeach()

# An area that needs more says so in AREA/area.cmake.
file(GLOB areas CONFIGURE_DEPENDS */area.cmake)
foreach(area IN LISTS areas)
  include(${area})
endforeach()
