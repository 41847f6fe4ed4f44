# Refuses an FFmpeg that the code cannot use, before the compiler does so less clearly.
set(oldest_avformat 59.27) # FFmpeg 5.1's
execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --modversion libavformat OUTPUT_VARIABLE avformat_version
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(avformat_version AND avformat_version VERSION_LESS oldest_avformat)
  message(FATAL_ERROR "This system's FFmpeg is too old: its libavformat is ${avformat_version}, and shotseg needs "
                      "${oldest_avformat}, from FFmpeg 5.1. Use the wheel, which brings its own FFmpeg: see "
                      "docs/install.md. Or put a newer FFmpeg's lib/pkgconfig in PKG_CONFIG_PATH.")
endif()
