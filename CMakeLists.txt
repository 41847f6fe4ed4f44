cmake_minimum_required(VERSION 3.22)
project(shotseg VERSION 1.0.0 DESCRIPTION "Splits video into shots" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SHOTSEG_CUDA "Build the CUDA backend if nvcc is found" ON)
option(SHOTSEG_TESTS "Build the tests if cmocka is found" ON)
option(SHOTSEG_WERROR "Treat warnings as errors" OFF)
option(SHOTSEG_SANITIZE "Build with ASan and UBSan" OFF)

include(cmake/compilers.cmake)
include(cmake/library.cmake)
if(SKBUILD) # pip is building the Python module, which needs nothing more
  add_subdirectory(bindings/python)
  return()
endif()
include(GNUInstallDirs)
include(cmake/libshotseg.cmake)
include(cmake/program.cmake)

# Parts that the program can do without, each in a file of its own.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

include(cmake/install.cmake)
include(cmake/package.cmake)

if(SHOTSEG_TESTS)
  pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
  if(CMOCKA_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
