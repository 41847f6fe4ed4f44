#include "app/commands.h"
#include "app/progress.h"
#include "app/source.h"
#include "app/status.h"
#include "base/file.h"
#include "result/json.h"

#include <inttypes.h>

typedef struct {
    Source source;
    const char *stats_path, *board;
    OutputFile stats;
} Detect;

#define OPTION_TARGET Detect
static const Option OPTIONS[] = {
    LISTS_OPTION,
    FORMAT_OPTION,
    JOIN_OPTION,
    {{"stats", "FILE", "Write each frame's metrics and scores as CSV"}, 0, TEXT(stats_path)},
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
                                FOR_DETECTING | FOR_DESCRIBING | FOR_LISTS | FOR_RANGES, OPTIONS};

static void write_stats_row(void *user, const shotseg_frame_stats *stats) {
    fprintf(((Detect *)user)->stats.stream, "%" PRId64 ",%.6f,%.6f,%.6f,%.4f,%.4f,%.4f,%.4f,%.4f\n",
            stats->position.frame, stats->position.time, stats->cbm, stats->lbm, stats->brightness, stats->contrast,
            stats->sharpness, stats->cut_score, stats->gradual_score);
}

static bool start_stats(Detect *detect, shotseg_error *error) {
    if (!app_output_check(&detect->source, detect->stats_path, error) ||
        !ss_file_open(&detect->stats, detect->stats_path, error))
        return false;
    fputs("frame,time,cbm,lbm,brightness,contrast,sharpness,cut_score,gradual_score\n", detect->stats.stream);
    detect->source.settings.detect.on_frame = write_stats_row;
    return true;
}

static void print_at_once(void *user, const shotseg_transition *transition) {
    (void)user;
    app_progress_clear();
    ss_print_json(stdout, ss_transition_json(transition), 0, NULL);
    fflush(stdout);
}

static int run(Detect *detect) {
    Source *source = &detect->source;
    Settings *settings = &source->settings;
    const bool lines = source->format == ss_format_named("jsonl"), live = lines && !source->outputs.count;
    if (lines && settings->descriptions)
        app_usage("jsonl holds no shots to describe; use --format json");
    settings->detect.user = detect;
    settings->detect.on_transition = live ? print_at_once : NULL;
    settings->early_stills = detect->board;
    shotseg_error error;
    if (!app_lists_check(source, &error) ||
        (detect->board && !ss_storyboard_check(detect->board, false, false, &error)) ||
        (detect->stats_path && !start_stats(detect, &error)))
        return app_failure(&error);
    const int status = app_source_read(source, detect->board);
    if (!source->result)
        return status;
    OutputFile printed;
    const bool written =
        (!detect->stats_path || ss_file_flush(&detect->stats, &error)) &&
        (!detect->board || ss_make_storyboard(source->context, source->result, detect->board, &error)) &&
        (live ? ss_file_open(&printed, NULL, &error) && ss_file_commit(&printed, &error)
              : app_lists_write(source, &error)) &&
        (!detect->stats_path || ss_file_commit(&detect->stats, &error));
    return written ? status : app_failure(&error);
}

int detect_command(int argc, char **argv) {
    Detect detect = {0};
    app_source_parse(&COMMAND, argc, argv, &detect.source, false);
    const int status = run(&detect);
    ss_file_discard(&detect.stats);
    return app_source_end(&detect.source, status);
}
