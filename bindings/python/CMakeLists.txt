# The Python package. One library holds the public calls and the whole command, so that neither is there twice.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(shotseg_whole SHARED $<TARGET_OBJECTS:shotseg_core> $<TARGET_OBJECTS:shotseg_tools>)
target_link_libraries(shotseg_whole PRIVATE shotseg_core ${tool_libraries})
target_include_directories(shotseg_whole INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_link_options(shotseg_whole PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

add_library(_native MODULE native.c call.c frames.c)
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(_native PRIVATE shotseg_whole Python::Module)
set_target_properties(_native PROPERTIES PREFIX "" SUFFIX .abi3.so)

add_executable(shotseg_command ${PROJECT_SOURCE_DIR}/app/main.c)
target_link_libraries(shotseg_command PRIVATE shotseg_whole)
set_target_properties(shotseg_command PROPERTIES OUTPUT_NAME shotseg)
set_target_properties(shotseg PROPERTIES EXCLUDE_FROM_ALL ON)

set(parts shotseg_whole _native shotseg_command)
if(TARGET shotseg-view)
  list(APPEND parts shotseg-view)
endif()
set_target_properties(${parts} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${parts} DESTINATION shotseg)
