#include "app/commands.h"
#include "app/options.h"
#include "app/progress.h"
#include "app/status.h"
#include "base/error.h"
#include "base/file.h"
#include "tools/batch/names.h"
#include "tools/report/report_page.h"
#include "tools/report/report_table.h"

#include <inttypes.h>

typedef struct {
    const char *folder;
    OutputFile table, page;
    ReportPage content;
    double stills_time;
    Summary summary;
} Report;

#define OPTION_TARGET Report
static const Option OPTIONS[] = {
    {{"stills-time", "TIME", "Read videos that have no storyboard for this long, to show stills of them (default 30s)"},
     0,
     SECONDS(stills_time, 0)},
    {{0}}};
static const Command COMMAND = {"DIR",
                                "Sums up a folder that `shotseg batch` wrote: DIR/" REPORT_TABLE
                                " lists every shot, and DIR/" REPORT_PAGE
                                " has totals, what needs a look, and the videos with stills, to search and sort.\v"
                                "Examples:\n"
                                "  shotseg batch archive -o results --storyboard\n"
                                "  shotseg report results",
                                0, OPTIONS};

static bool add_result(void *user, const char *name, const shotseg_result *result, shotseg_error *error) {
    Report *report = user;
    ss_report_table_add(report->table.stream, name, result);
    const Progress watch = app_watch("results");
    const GArray *videos = report->summary.videos;
    return ss_report_page_add(&report->content, &g_array_index(videos, ReportRow, videos->len - 1), result, error) &&
           ss_progress(&watch, videos->len, 0, error);
}

static bool check_folder(const char *folder, const char *page, const char *table, shotseg_error *error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &failure);
    if (!entries)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", failure->message);
    const char *taken = g_file_test(page, G_FILE_TEST_EXISTS) ? page : table;
    return !g_file_test(taken, G_FILE_TEST_EXISTS) || ss_is_report_page(page) ||
           ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: exists and is not part of a report; move it away", taken);
}

static bool write_report(Report *report, shotseg_error *error) {
    g_autofree char *page = g_build_filename(report->folder, REPORT_PAGE, NULL);
    g_autofree char *table = g_build_filename(report->folder, REPORT_TABLE, NULL);
    g_autofree char *whole_path = g_canonicalize_filename(report->folder, NULL);
    g_autofree char *title = g_path_get_basename(whole_path);
    if (!check_folder(report->folder, page, table, error) || !ss_file_open(&report->table, table, error) ||
        !ss_file_open(&report->page, page, error))
        return false;
    report->content = ss_report_page_new(report->folder, report->stills_time);
    ss_report_table_start(report->table.stream);
    const Summary *summary = &report->summary;
    if (!ss_summary_gather(&report->summary, report->folder, add_result, report, error))
        return false;
    if (!summary->videos->len && !summary->others->len && !summary->shard_count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: holds no results; `shotseg batch` makes them", report->folder);
    if (!ss_report_page_write(&report->content, report->page.stream, title, summary, error) ||
        !ss_file_commit(&report->page, error) || !ss_file_commit(&report->table, error))
        return false;
    app_say("%s: videos %u, shots %" PRId64 ", damaged %" PRId64 ", failed %" PRId64 "%s", page, summary->videos->len,
            summary->shots, summary->outcomes[OUTCOME_DAMAGED], summary->outcomes[OUTCOME_FAILED],
            summary->open_shards->len ? "; the batch has not ended" : "");
    if (report->content.strips.put_off && report->stills_time > 0)
        app_say("%" PRId64 " videos have no stills yet; run it again, or raise --stills-time",
                report->content.strips.put_off);
    return true;
}

int report_command(int argc, char **argv) {
    Report report = {.stills_time = 30};
    char **words = app_parse(&COMMAND, argc, argv, NULL, &report);
    if (!words[0] || words[1])
        app_usage("takes one folder that `shotseg batch` wrote");
    report.folder = words[0];
    app_catch_signals();
    shotseg_error error;
    const int status = write_report(&report, &error) ? STATUS_DONE : app_failure(&error);
    ss_file_discard(&report.table);
    ss_file_discard(&report.page);
    ss_report_page_free(&report.content);
    ss_summary_free(&report.summary);
    return status;
}
