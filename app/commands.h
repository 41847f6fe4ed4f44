/* The subcommands. Each gets "shotseg NAME" as argv[0] and returns the exit status. */
#pragma once

int detect_command(int argc, char **argv);
int export_command(int argc, char **argv) __attribute__((weak));
int storyboard_command(int argc, char **argv) __attribute__((weak));
int split_command(int argc, char **argv) __attribute__((weak));
int view_command(int argc, char **argv) __attribute__((weak));
int batch_command(int argc, char **argv) __attribute__((weak));
int report_command(int argc, char **argv) __attribute__((weak));
int find_command(int argc, char **argv) __attribute__((weak));
int inspect_command(int argc, char **argv) __attribute__((weak));
int fuse_command(int argc, char **argv) __attribute__((weak));
int hdr_command(int argc, char **argv) __attribute__((weak));
int eval_command(int argc, char **argv) __attribute__((weak));
int train_command(int argc, char **argv) __attribute__((weak));
int bench_command(int argc, char **argv) __attribute__((weak));
