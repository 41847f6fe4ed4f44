# `cmake --install`. Nothing installed holds the prefix, so it may be chosen at that time and moved afterwards.
include(CMakePackageConfigHelpers)

set(programs shotseg)
if(TARGET shotseg-view)
  list(APPEND programs shotseg-view)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs})
install(TARGETS shotseg_shared EXPORT shotseg-targets)
install(FILES ${static_library} TYPE LIB)
install(FILES include/shotseg.h TYPE INCLUDE)

set(private_libraries ${static_system_libraries})
list(TRANSFORM private_libraries PREPEND -l)
list(PREPEND private_libraries ${CORE_LIBS_LDFLAGS} ${feature_link_flags})
list(REMOVE_DUPLICATES private_libraries)
list(JOIN private_libraries " " pc_private_libraries)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/shotseg.pc.in shotseg.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/shotseg.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shotseg)
configure_package_config_file(packaging/shotseg-config.cmake.in shotseg-config.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(shotseg-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT shotseg-targets NAMESPACE shotseg:: DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/shotseg-config.cmake ${PROJECT_BINARY_DIR}/shotseg-config-version.cmake
        DESTINATION ${config_folder})

install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME shotseg)
install(PROGRAMS packaging/slurm/submit packaging/slurm/task.sbatch
        DESTINATION ${CMAKE_INSTALL_DATADIR}/shotseg/slurm)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CONTRIBUTING.md TYPE DOC)
install(FILES models/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/models)
install(FILES LICENSE TYPE DOC RENAME copyright)

find_program(HELP2MAN help2man)
if(HELP2MAN AND NOT CMAKE_CROSSCOMPILING)
  set(man_writer ${PROJECT_SOURCE_DIR}/packaging/write-man-pages)
  add_custom_command(OUTPUT man1/shotseg.1.gz DEPENDS ${programs} ${man_writer} VERBATIM
    COMMAND ${man_writer} $<TARGET_FILE:shotseg> man1)
  add_custom_target(shotseg_man ALL DEPENDS man1/shotseg.1.gz)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
else()
  message(STATUS "Building without man pages, which need help2man")
endif()
