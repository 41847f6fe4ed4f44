# shotseg_core: segmentation, with its private headers open to the program and the tests.
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(CORE_LIBS REQUIRED IMPORTED_TARGET libavformat>=58.76 libavcodec libavutil libswscale fann jansson)

shotseg_sources(core_sources core decode omp gpu classifier)
add_library(shotseg_core STATIC ${core_sources})
target_include_directories(shotseg_core PUBLIC include ${PROJECT_SOURCE_DIR})
target_compile_definitions(shotseg_core PRIVATE SHOTSEG_VERSION="${PROJECT_VERSION}")
target_link_libraries(shotseg_core PUBLIC PkgConfig::CORE_LIBS OpenMP::OpenMP_C Threads::Threads m)

set(models ${PROJECT_SOURCE_DIR}/models)
set_source_files_properties(classifier/builtin.c PROPERTIES
  COMPILE_DEFINITIONS MODELS="${models}" OBJECT_DEPENDS "${models}/default.model;${models}/paper.model")
