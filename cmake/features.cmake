# Libraries that are not needed to find a cut. Each is required unless its option is turned off. Then a stub takes the
# place of the sources that use it, and fails with a message that names the library.
#
# This changes core_sources, and sets feature_libraries, feature_link_flags and all_stubs.

# shotseg_feature(NAME PURPOSE [MODULES pkg-config names | LIBRARY name] SOURCES patterns STUB files)
macro(shotseg_feature name purpose)
  cmake_parse_arguments(feature "" "LIBRARY" "MODULES;SOURCES;STUB" ${ARGN})
  option(SHOTSEG_${name} "Build with what is needed for ${purpose}" ON)
  list(TRANSFORM feature_STUB PREPEND ${PROJECT_SOURCE_DIR}/)
  list(APPEND all_stubs ${feature_STUB})
  if(SHOTSEG_${name})
    if(feature_MODULES)
      pkg_check_modules(${name} IMPORTED_TARGET ${feature_MODULES})
      list(APPEND feature_libraries PkgConfig::${name})
      list(APPEND feature_link_flags ${${name}_LDFLAGS})
    else()
      find_library(${name}_FOUND ${feature_LIBRARY})
      list(APPEND feature_libraries ${${name}_FOUND})
      list(APPEND feature_link_flags -l${feature_LIBRARY})
    endif()
    if(NOT ${name}_FOUND)
      list(JOIN feature_MODULES " and " wanted)
      message(FATAL_ERROR "Install the development files of ${wanted}${feature_LIBRARY}, or configure with "
                          "-DSHOTSEG_${name}=OFF to do without ${purpose}.")
    endif()
    list(REMOVE_ITEM core_sources ${feature_STUB})
  else()
    message(STATUS "Building without ${purpose}")
    file(GLOB left_out ${feature_SOURCES})
    list(REMOVE_ITEM left_out ${feature_STUB})
    list(REMOVE_ITEM core_sources ${left_out})
  endif()
endmacro()

shotseg_feature(PANGO "storyboards and the viewer" MODULES pangocairo fontconfig
  SOURCES export/pictures/canvas.c export/storyboard/contact_sheet.c STUB export/storyboard/without_pango.c)
shotseg_feature(TURBOJPEG "writing JPEG" MODULES libturbojpeg
  SOURCES export/pictures/jpeg.c STUB export/pictures/without_turbojpeg.c)
shotseg_feature(WEBP "writing WebP" MODULES libwebp
  SOURCES export/pictures/webp.c STUB export/pictures/without_webp.c)
shotseg_feature(LIBARCHIVE "reading tar and zip files, and writing WebDataset shards" MODULES libarchive
  SOURCES decode/archive/*.c export/clips/shards/*.c
  STUB decode/archive/without_libarchive.c export/clips/shards/without_libarchive.c)
shotseg_feature(LIBCSV "reading CSV" LIBRARY csv
  SOURCES result/saved/csv_columns.c result/saved/load_csv.c STUB result/saved/without_libcsv.c)

# NVDECODE's headers only make short files faster, so they are used if found. The driver is loaded when it is needed.
pkg_check_modules(FFNVCODEC IMPORTED_TARGET ffnvcodec)
set(kept_stub ${PROJECT_SOURCE_DIR}/decode/kept/without_ffnvcodec.c)
list(APPEND all_stubs ${kept_stub})
list(REMOVE_ITEM core_sources ${kept_stub})
if(FFNVCODEC_FOUND)
  list(APPEND feature_libraries PkgConfig::FFNVCODEC)
else()
  message(STATUS "Building without NVDEC decoders that are kept from file to file")
  list(FILTER core_sources EXCLUDE REGEX /decode/kept/)
  list(APPEND core_sources ${kept_stub})
endif()
