# shotseg_companions: edges for noisy footage, clean stills, motion, faces and likeness. Segmentation needs none of it.
set(SHOTSEG_CASCADE /usr/share/opencv4/haarcascades/haarcascade_frontalface_alt.xml
    CACHE FILEPATH "The Haar cascade that finds faces unless --cascade names another")

shotseg_sources(companion_sources companions companions/omp companions/gpu)
add_library(shotseg_companions STATIC ${companion_sources})
target_link_libraries(shotseg_companions PUBLIC shotseg_core PRIVATE PkgConfig::TOOL_LIBS)
target_compile_definitions(shotseg_companions PRIVATE DEFAULT_CASCADE="${SHOTSEG_CASCADE}")
# Lets the compiler turn comparisons of floats into vector selects. No value changes.
target_compile_options(shotseg_companions PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-trapping-math>)
target_link_libraries(shotseg_tools PUBLIC shotseg_companions)
