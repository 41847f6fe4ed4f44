find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(_native MODULE native.c convert.c)
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(_native PRIVATE shotseg_core Python::Module)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES PREFIX "" SUFFIX .abi3.so INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native DESTINATION shotseg)
