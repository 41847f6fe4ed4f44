#include "app/commands.h"
#include "app/progress.h"
#include "app/status.h"
#include "base/cpus.h"
#include "base/list.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} COMMANDS[] = {
    {"detect", detect_command, "list the shots of a video"},
    {"export", export_command, "convert a saved result to a cut list"},
    {"storyboard", storyboard_command, "make a page of stills"},
    {"split", split_command, "write a clip per shot"},
    {"view", view_command, "review and correct transitions in a window"},
    {"batch", batch_command, "segment whole folders, resumably"},
    {"report", report_command, "sum up a batch folder"},
    {"search", search_command, "find shots by their words or timecode"},
    {"find", find_command, "rank shots by likeness to a picture"},
    {"inspect", inspect_command, "draw each stage of the method for one frame"},
    {"fuse", fuse_command, "merge frames into a clean still"},
    {"hdr", hdr_command, "merge bracketed exposures"},
    {"eval", eval_command, "score results against labels"},
    {"train", train_command, "train a model"},
    {"bench", bench_command, "compare the GPU with CPU cores"},
};

static void print_help(FILE *stream) {
    fputs("Usage: shotseg COMMAND [OPTION...]\nSplits video into shots: cuts, dissolves, fades and wipes.\n\n", stream);
    for (size_t i = 0; i < SS_COUNT(COMMANDS); i++)
        fprintf(stream, "  %-12s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\nExamples:\n"
          "  shotseg detect film.mp4\n"
          "  shotseg detect film.mp4 -o film.json -o film.edl\n"
          "  shotseg storyboard film.mp4 -o board\n"
          "  shotseg batch archive -o results\n\n"
          "`shotseg COMMAND --help` lists a command's options; `shotseg --version` prints the version.\n",
          stream);
}

static int run(int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        printf("shotseg %s\n", shotseg_version());
        return STATUS_DONE;
    }
    for (size_t i = 0; i < SS_COUNT(COMMANDS); i++)
        if (strcmp(word, COMMANDS[i].name) == 0) {
            static char name[32];
            snprintf(name, sizeof name, "shotseg %s", word);
            argv[1] = name;
            return COMMANDS[i].run(argc - 1, argv + 1);
        }
    if (argc > 1)
        fprintf(stderr, "shotseg: '%s' is not a command; for a video, try `shotseg detect VIDEO`\n\n", word);
    print_help(stderr);
    return STATUS_USAGE;
}

int app_main(int argc, char **argv) {
    ss_unbind_thread();

    shotseg_quiet();
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    const int status = run(argc, argv);
    app_progress_clear();
    if ((fflush(stdout) == 0 && !ferror(stdout)) || (status != STATUS_DONE && status != STATUS_DAMAGED))
        return status;
    app_say("standard output: cannot write: %s", strerror(errno));
    return STATUS_FAILED;
}
