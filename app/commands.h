/* The subcommands. Each gets "shotseg NAME" as argv[0] and returns the exit status. */
#pragma once

int detect_command(int argc, char **argv);
int export_command(int argc, char **argv);
int storyboard_command(int argc, char **argv);
int split_command(int argc, char **argv);
int view_command(int argc, char **argv);
int batch_command(int argc, char **argv);
int report_command(int argc, char **argv);
int search_command(int argc, char **argv);
int find_command(int argc, char **argv);
int inspect_command(int argc, char **argv);
int fuse_command(int argc, char **argv);
int hdr_command(int argc, char **argv);
int eval_command(int argc, char **argv);
int train_command(int argc, char **argv);
int bench_command(int argc, char **argv);

/* The whole program. In the Python package it lies in the same library as the public calls. */
__attribute__((visibility("default"))) int app_main(int argc, char **argv);
