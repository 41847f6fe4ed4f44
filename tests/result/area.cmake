# A measurement, and no test: docs/accuracy.md says how to run it.
add_executable(measure-ranges EXCLUDE_FROM_ALL result/measure_ranges.c)
target_link_libraries(measure-ranges PRIVATE shotseg_tools)
