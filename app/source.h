/* What the commands that work on one video share: VIDEO, --shots and --join, and the result that they lead to. */
#pragma once

#include "app/options.h"
#include "job/option_parsers.h"
#include "job/run.h"

typedef struct {
    Settings settings;
    const char *video, *shots; /* either may be NULL */
    bool join;
    const char *const *parts; /* that continue the video */
    const char *output;       /* of a command that has one */
    Texts outputs;            /* of one that has several, */
    const Format *format;     /* which go by their extensions unless this is set */
    shotseg_context *context;
    shotseg_result *result;
} Source;

/* Rows for a command whose own options go into a Source, or into a struct that starts with one. */
#define SOURCE_ROW(parser, field) 0, parser, offsetof(Source, field)
#define JOIN_OPTION                                                                                     \
    {                                                                                                   \
        {"join", NULL, "Take several files as one video, as a DVD's VOBs or a camera's spanned files"}, \
            SOURCE_ROW(ss_option_switch, join)                                                          \
    }
#define SHOTS_OPTION                                                                            \
    {                                                                                           \
        {"shots", "FILE", "Take the shots from shotseg's JSON, or its or PySceneDetect's CSV"}, \
            SOURCE_ROW(ss_option_text, shots)                                                   \
    }
#define OUTPUT_OPTION(value, help) \
    { {"output", value, help}, SOURCE_ROW(ss_option_text, output), .letter = 'o' }
#define LISTS_OPTION                                                                       \
    {                                                                                      \
        {"output", "FILE", "Write here, in the format of its extension; may be repeated"}, \
            SOURCE_ROW(app_option_texts, outputs), .letter = 'o'                           \
    }
#define FORMAT_OPTION \
    { {"format", "NAME", "One of"}, SOURCE_ROW(ss_option_format, format), .letter = 'f', .name_at = ss_format_name }

/* Fills a zeroed source. With `saved`, a .json or .csv among the arguments is taken for --shots. */
void app_source_parse(const Command *command, int argc, char **argv, Source *source, bool saved);

/* Opens the context, unless that is done, and makes Ctrl-C cancel its work. */
bool app_source_open(Source *source, shotseg_error *error);

/* Detects or loads the shots and returns the exit status, having printed any error. Sets source->result if that is
 * STATUS_DONE or STATUS_DAMAGED. With `needs_video`, its video can then be read. */
int app_source_read(Source *source, bool needs_video);

/* Refuses a file that cannot be written or would replace an input or corrections. */
bool app_output_check(const Source *source, const char *path, shotseg_error *error);

/* The same for each of `outputs`, before any long work. Without any, they become standard output. */
bool app_lists_check(Source *source, shotseg_error *error);
bool app_lists_write(Source *source, shotseg_error *error);

/* Frees it, and returns `status`. */
int app_source_end(Source *source, int status);
