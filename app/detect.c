#include "app/commands.h"
#include "app/progress.h"
#include "app/source.h"

#include <stdio.h>

typedef struct {
    Source source;
    const char *stats_path, *board;
} Detect;

#define OPTION_TARGET Detect
static const Option OPTIONS[] = {
    LISTS_OPTION,
    FORMAT_OPTION,
    JOIN_OPTION,
    {{"stats", "FILE", "Also write each frame's measures and scores, as CSV"}, 0, TEXT(stats_path)},
    {{"storyboard", "DIR", "Also make a storyboard, from the same decoding"}, 0, TEXT(board)},
    {{0}}};
static const Command COMMAND = {"VIDEO",
                                "Lists the shots of a video, or of standard input if VIDEO is -.\v"
                                "Examples:\n"
                                "  shotseg detect film.mp4\n"
                                "  shotseg detect film.mp4 -o film.json --start 1:30 --end 5:00\n"
                                "  shotseg detect film.mp4 -o film.json --describe motion,faces,groups\n"
                                "  shotseg detect film.mp4 --format clips --min-seconds 2 --max-seconds 10\n"
                                "  shotseg detect --join VTS_01_1.VOB VTS_01_2.VOB\n"
                                "  shotseg detect scans --sequence --frame-rate 24\n"
                                "  cat live.ts | shotseg detect - --format jsonl\n\n"
                                "Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but the video is damaged.",
                                .own = OPTIONS, .calls = SHOTSEG_CALL_DETECT | SHOTSEG_CALL_WRITE};

static void print_at_once(void *unused, const shotseg_transition *transition) {
    (void)unused;
    g_autofree char *line = shotseg_transition_json(transition);
    if (!line)
        g_error("out of memory");
    app_progress_clear();
    puts(line);
    fflush(stdout);
}

static bool run(Detect *detect, shotseg_error *error) {
    Source *source = &detect->source;
    g_autoptr(GArray) lists = app_source_lists(source);
    const bool lines = source->format && g_ascii_strcasecmp(source->format, "jsonl") == 0;
    if (lines && !source->outputs.count) {
        source->on_transition = print_at_once;
        g_array_set_size(lists, 0);
    }
    if (detect->stats_path)
        g_array_append_vals(lists, &(shotseg_output){"stats", detect->stats_path}, 1);
    const shotseg_output *outputs = (const shotseg_output *)lists->data;
    if (!app_source_plan(source, outputs, lists->len, error))
        return false;
    if (lines && shotseg_get(source->context, "describe"))
        app_usage("jsonl holds no shots to describe; use --format json");
    if (detect->board &&
        !app_source_plan(source, &(shotseg_output){SHOTSEG_OUTPUT_STORYBOARD, detect->board}, 1, error))
        return false;

    if (!app_source_read(source, false, error))
        return false;
    if (detect->board && !shotseg_storyboard(source->context, NULL, source->result, detect->board, error))
        return false;
    app_progress_clear();
    return shotseg_write_all(source->context, source->result, outputs, lists->len, error);
}

int detect_command(int argc, char **argv) {
    Detect detect = {0};
    app_source_parse(&COMMAND, argc, argv, &detect.source, false);
    shotseg_error error;
    const bool done = run(&detect, &error);
    return app_source_end(&detect.source, done, &error);
}
