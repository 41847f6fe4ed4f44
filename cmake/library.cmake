# shotseg_core: the layers up to job/, with their private headers open to the program and the tests.
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
include(cmake/ffmpeg.cmake)
pkg_check_modules(CORE_LIBS REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale libswresample
                  fann jansson glib-2.0)

shotseg_sources(kernel_sources omp vision)
shotseg_sources(core_sources base compute gpu result decode classifier export job)
include(cmake/features.cmake)
include(cmake/tesseract.cmake)
add_library(shotseg_core STATIC ${kernel_sources} ${core_sources})
target_include_directories(shotseg_core PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(shotseg_core PUBLIC PkgConfig::CORE_LIBS ${feature_libraries} OpenMP::OpenMP_C Threads::Threads
                      ${CMAKE_DL_LIBS} m)

# Lets the compiler turn comparisons of floats into vector selects. No value changes.
set_source_files_properties(${kernel_sources} classifier/networks/inputs.c classifier/networks/local_inputs.c
                            classifier/networks/network.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# A relative path starts at the library's own folder, as in the wheel.
set(SHOTSEG_CASCADE /usr/share/opencv4/haarcascades/haarcascade_frontalface_alt.xml
    CACHE STRING "The Haar cascade that finds faces unless --cascade names another")
set(SHOTSEG_FONT_SETTINGS "" CACHE STRING "A Fontconfig file to use in place of the machine's")
set_property(SOURCE vision/describe/haar.c APPEND PROPERTY COMPILE_DEFINITIONS DEFAULT_CASCADE="${SHOTSEG_CASCADE}")
set_property(SOURCE export/pictures/canvas.c APPEND PROPERTY COMPILE_DEFINITIONS FONT_SETTINGS="${SHOTSEG_FONT_SETTINGS}")
set_property(SOURCE job/context.c APPEND PROPERTY COMPILE_DEFINITIONS SHOTSEG_VERSION="${PROJECT_VERSION}")

shotseg_embed(classifier/networks/builtin.c models/*.model)
file(GLOB templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} export/lists/*.xml)
foreach(template IN LISTS templates)
  string(REPLACE .xml .c source ${template})
  shotseg_embed(${source} ${template})
endforeach()
shotseg_embed(export/storyboard/storyboard_page.c export/storyboard/page/*)

# These run for every frame on pictures of a fixed size, so no input reaches a new address in them. Sanitizers would slow
# every test tenfold; the kernels' own tests compile them again, sanitized.
set(fixed_size_kernels compaction comparison correlation displacement gaussian gradient histogram matching matrix
    orientation published suppression thumbnail)
list(TRANSFORM fixed_size_kernels REPLACE ".+" ${PROJECT_SOURCE_DIR}/omp/\\0.c)
if(SHOTSEG_SANITIZE)
  set_property(SOURCE ${fixed_size_kernels} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all -O3)
endif()
