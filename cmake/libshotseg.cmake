# The installed libraries: the code of shotseg_core, with every name hidden that shotseg.h does not declare.
set(exports ${PROJECT_SOURCE_DIR}/packaging/exports.map)

add_library(shotseg_shared SHARED $<TARGET_OBJECTS:shotseg_core>)
target_link_libraries(shotseg_shared PRIVATE shotseg_core)
target_include_directories(shotseg_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(shotseg_shared PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
set_target_properties(shotseg_shared PROPERTIES
  OUTPUT_NAME shotseg EXPORT_NAME shotseg VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${exports} INSTALL_RPATH_USE_LINK_PATH ON)

# An archive cannot hide names, so its members are first joined into one object. CUDA's runtime goes in too.
set(static_library ${PROJECT_BINARY_DIR}/libshotseg.a)
set(static_system_libraries ${OpenMP_C_LIB_NAMES} pthread m)
if(HAVE_CUDA)
  set(cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
  list(APPEND static_system_libraries stdc++ dl rt)
endif()
list(REMOVE_DUPLICATES static_system_libraries)
add_custom_command(OUTPUT ${static_library} BYPRODUCTS libshotseg.o DEPENDS shotseg_core VERBATIM
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o libshotseg.o
          --whole-archive $<TARGET_FILE:shotseg_core> --no-whole-archive ${cuda_runtime}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=shotseg_* libshotseg.o
  COMMAND ${CMAKE_AR} rcsD ${static_library} libshotseg.o)
add_custom_target(shotseg_static ALL DEPENDS ${static_library})
