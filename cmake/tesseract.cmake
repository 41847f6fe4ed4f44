# Tesseract reads the words in pictures. It is used if its headers are found. It is loaded when it is asked for, so
# nothing links to it. This changes kernel_sources and all_stubs.
option(SHOTSEG_TESSERACT "Build --describe ocr if Tesseract is found" ON)
set(tesseract_source ${PROJECT_SOURCE_DIR}/vision/words/tesseract.c)
set(tesseract_stub ${PROJECT_SOURCE_DIR}/vision/words/without_tesseract.c)
list(APPEND all_stubs ${tesseract_stub})
if(SHOTSEG_TESSERACT)
  pkg_check_modules(TESSERACT QUIET tesseract>=4)
endif()
if(SHOTSEG_TESSERACT AND TESSERACT_FOUND)
  string(REGEX MATCH "^[0-9]+" tesseract_major ${TESSERACT_VERSION})
  list(REMOVE_ITEM kernel_sources ${tesseract_stub})
  set_source_files_properties(${tesseract_source} PROPERTIES INCLUDE_DIRECTORIES "${TESSERACT_INCLUDE_DIRS}"
                              COMPILE_DEFINITIONS TESSERACT_LIBRARY="libtesseract.so.${tesseract_major}")
else()
  message(STATUS "Building without --describe ocr")
  list(REMOVE_ITEM kernel_sources ${tesseract_source})
endif()
