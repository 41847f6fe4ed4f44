/* What the commands that work on one video share: VIDEO, --shots and --join, and the result that they lead to.
 *
 * These commands are clients of the library: they call shotseg.h and the option parser, and nothing else. */
#pragma once

#include "app/options.h"
#include "shotseg.h"

typedef struct {
    GivenOptions given;
    const char *video, *shots; /* either may be NULL */
    bool join;
    const char *const *parts; /* that continue the video */
    const char *output;       /* of a command that has one */
    Texts outputs;            /* of one that has several, */
    const char *format;       /* which go by their extensions unless this is set */
    void (*on_transition)(void *unused, const shotseg_transition *transition); /* may be set before opening */
    shotseg_context *context;
    shotseg_result *result;
} Source;

/* Rows for a command whose own options go into a Source, or into a struct that starts with one. */
#define SOURCE_ROW(parser, field) 0, parser, offsetof(Source, field)
#define JOIN_OPTION                                                                                          \
    {                                                                                                        \
        {"join", NULL, "Take several files as one video, such as a DVD's VOBs or a camera's spanned files"}, \
            SOURCE_ROW(ss_option_switch, join)                                                               \
    }
#define SHOTS_OPTION                                                                                                 \
    {                                                                                                                \
        {"shots", "FILE", "Detect nothing: take the shots from shotseg's JSON, or from its or PySceneDetect's CSV"}, \
            SOURCE_ROW(ss_option_text, shots)                                                                        \
    }
#define OUTPUT_OPTION(value, help) \
    { {"output", value, help}, SOURCE_ROW(ss_option_text, output), .letter = 'o' }
#define LISTS_OPTION                                                                       \
    {                                                                                      \
        {"output", "FILE", "Write here, in the format of the extension; may be repeated"}, \
            SOURCE_ROW(app_option_texts, outputs), .letter = 'o'                           \
    }
#define FORMAT_OPTION \
    { {"format", "NAME", "One of"}, SOURCE_ROW(ss_option_text, format), .letter = 'f', .name_at = shotseg_format_at }

/* Fills a zeroed source. With `saved`, a .json or .csv among the arguments is taken for --shots. */
void app_source_parse(const Command *command, int argc, char **argv, Source *source, bool saved);

/* The files of -o, or else standard output, as an array of shotseg_output. */
GArray *app_source_lists(const Source *source);

/* Opens the context, makes Ctrl-C cancel its work, and refuses outputs that could not be written. */
bool app_source_plan(Source *source, const shotseg_output *outputs, size_t count, shotseg_error *error);

/* Detects or loads the shots into source->result, and prints their warnings. With `needs_video`, the result's video can
 * then be read. */
bool app_source_read(Source *source, bool needs_video, shotseg_error *error);

/* Frees the source and gives the exit status. It prints the error unless the command is `done`. */
int app_source_end(Source *source, bool done, const shotseg_error *error);
