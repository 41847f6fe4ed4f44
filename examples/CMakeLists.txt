# A project of its own, built against an installed shotseg.
cmake_minimum_required(VERSION 3.22)
project(shotseg_examples C)
find_package(shotseg 1.0 REQUIRED COMPONENTS static)

add_executable(list_shots list_shots.c)
target_link_libraries(list_shots PRIVATE shotseg::shotseg)

add_executable(push_frames push_frames.c)
target_link_libraries(push_frames PRIVATE shotseg::static)
