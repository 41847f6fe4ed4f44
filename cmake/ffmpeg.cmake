# Refuses an FFmpeg that the code cannot use. scripts/run runs this file alone first, as a system with an old FFmpeg may
# also have a CMake that is too old to get this far.
set(oldest_avformat 59.27) # FFmpeg 5.1's
find_program(PKG_CONFIG_EXECUTABLE pkg-config)
execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --modversion libavformat OUTPUT_VARIABLE avformat_version
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(avformat_version AND avformat_version VERSION_LESS oldest_avformat)
  message(FATAL_ERROR "This system's FFmpeg is too old: it has libavformat ${avformat_version}, and shotseg needs "
                      "${oldest_avformat} (FFmpeg 5.1) or later. Use the wheel, which brings its own FFmpeg; "
                      "docs/install.md says how. Or put a newer FFmpeg's lib/pkgconfig in PKG_CONFIG_PATH.")
endif()
