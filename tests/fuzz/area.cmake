add_library(fuzz_targets OBJECT fuzz/targets.c)
target_link_libraries(fuzz_targets PUBLIC shotseg_tools)
target_link_libraries(fuzz.corpus PRIVATE fuzz_targets)

# scripts/fuzz links this with libFuzzer, which needs clang.
add_library(fuzz_entry OBJECT fuzz/libfuzzer.c)
target_link_libraries(fuzz_entry PUBLIC shotseg_tools)
if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets -fsanitize=fuzzer)
endif()
