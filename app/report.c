#include "app/commands.h"
#include "app/index_upkeep.h"
#include "app/options.h"
#include "app/progress.h"
#include "app/status.h"
#include "base/error.h"
#include "base/output/folder.h"
#include "job/options/table.h"
#include "tools/batch/names.h"
#include "tools/report/report_page.h"
#include "tools/report/report_table.h"
#include "tools/report/shot_data.h"

#include <inttypes.h>

typedef struct {
    const char *folder;
    OutputFolder output;
    FILE *table, *shot_data;
    Strips shot_stills;
    ReportPage content;
    double stills_time;
    Summary summary;
} Report;

#define OPTION_TARGET Report
static const Option OPTIONS[] = {{{"stills-time", "TIME",
                                   "Read videos that have no storyboard for this long to show stills of them, and as "
                                   "long again for stills of their shots (default 30s)"},
                                  0,
                                  SECONDS(stills_time, 0)},
                                 {{0}}};
static const Command COMMAND = {
    "DIR",
    "Sums up a folder that `shotseg batch` wrote: DIR/" REPORT_TABLE " lists every shot, and DIR/" REPORT_PAGE
    " has totals, what needs a look, and the videos with stills, and searches their shots.\v"
    "Examples:\n"
    "  shotseg batch archive -o results --storyboard\n"
    "  shotseg report results",
    FOR_OUTPUTS, OPTIONS};

static bool add_result(void *user, const char *name, const shotseg_result *result, shotseg_error *error) {
    Report *report = user;
    ss_report_table_add(report->table, name, result);
    const Progress watch = app_watch("results");
    const GArray *videos = report->summary.videos;
    if (!ss_report_page_add(&report->content, &g_array_index(videos, ReportRow, videos->len - 1), result, error))
        return false;
    const Progress stills_watch = app_watch("stills");
    if (!ss_write_shot_data(report->shot_data, &report->shot_stills, name, result, &stills_watch, error))
        return false;
    return ss_progress(&watch, videos->len, 0, error);
}

/* A report without a list of its files is known by its page. */
static void adopt_report(OutputFolder *folder, void *unused) {
    (void)unused;
    g_autofree char *page = g_build_filename(folder->path, REPORT_PAGE, NULL);
    if (!ss_is_report_page(page))
        return;
    ss_folder_adopt(folder, REPORT_PAGE, NULL, NULL);
    ss_folder_adopt(folder, REPORT_TABLE, NULL, NULL);
}

static bool open_output(Report *report, const OutputSet *set, shotseg_error *error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) entries = g_dir_open(report->folder, 0, &failure);
    if (!entries)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", failure->message);
    if (!ss_folder_open(&report->output, report->folder, set, error))
        return false;
    if (!ss_folder_check_name(&report->output, REPORT_PAGE, error))
        return false;
    if (!ss_folder_check_name(&report->output, REPORT_SHOTS, error))
        return false;
    return ss_folder_check_name(&report->output, REPORT_TABLE, error);
}

/* The page's rows and shots are gathered on the way. */
static bool write_table(Report *report, shotseg_error *error) {
    report->table = ss_folder_create(&report->output, REPORT_TABLE, error);
    if (!report->table)
        return false;
    ss_report_table_start(report->table);
    if (ss_summary_gather(&report->summary, report->folder, add_result, report, error))
        return ss_folder_finish(&report->output, REPORT_TABLE, report->table, error);
    fclose(report->table);
    return false;
}

static bool write_table_and_shots(Report *report, shotseg_error *error) {
    report->shot_stills = (Strips){report->folder, report->stills_time};
    report->shot_data = ss_folder_create(&report->output, REPORT_SHOTS, error);
    if (!report->shot_data)
        return false;
    if (write_table(report, error))
        return ss_folder_finish(&report->output, REPORT_SHOTS, report->shot_data, error);
    fclose(report->shot_data);
    return false;
}

static bool write_page(Report *report, shotseg_error *error) {
    g_autofree char *whole_path = g_canonicalize_filename(report->folder, NULL);
    g_autofree char *title = g_path_get_basename(whole_path);
    FILE *page = ss_folder_create(&report->output, REPORT_PAGE, error);
    if (!page)
        return false;
    if (ss_report_page_write(&report->content, page, title, &report->summary, error))
        return ss_folder_finish(&report->output, REPORT_PAGE, page, error);
    fclose(page);
    return false;
}

static bool write_report(Report *report, const OutputSet *set, shotseg_error *error) {
    if (!open_output(report, set, error))
        return false;
    report->content = ss_report_page_new(report->folder, report->stills_time);
    if (!write_table_and_shots(report, error))
        return false;
    const Summary *summary = &report->summary;
    if (!summary->videos->len && !summary->others->len && !summary->shard_count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: holds no results; `shotseg batch` makes them", report->folder);
    if (!write_page(report, error))
        return false;
    if (!ss_folder_commit(&report->output, error))
        return false;
    g_autofree char *page = g_build_filename(report->folder, REPORT_PAGE, NULL);
    app_say("%s: videos %u, shots %" PRId64 ", damaged %" PRId64 ", failed %" PRId64 "%s", page, summary->videos->len,
            summary->shots, summary->outcomes[OUTCOME_DAMAGED], summary->outcomes[OUTCOME_FAILED],
            summary->open_shards->len ? "; the batch has not ended" : "");
    if (report->content.strips.put_off && report->stills_time > 0)
        app_say("%" PRId64 " videos have no stills yet; run it again, or raise --stills-time",
                report->content.strips.put_off);
    if (report->shot_stills.put_off && report->stills_time > 0)
        app_say("some shots of %" PRId64 " videos have no stills yet; run it again, or raise --stills-time",
                report->shot_stills.put_off);
    app_refresh_index(report->folder);
    return true;
}

int report_command(int argc, char **argv) {
    Report report = {.stills_time = 30};
    Settings settings = DEFAULT_SETTINGS;
    char **words = app_parse(&COMMAND, argc, argv, &settings, &report);
    if (!words[0] || words[1])
        app_usage("takes one folder that `shotseg batch` wrote");
    report.folder = words[0];
    app_catch_signals();
    shotseg_error error;
    g_autofree char *list = g_build_filename(report.folder, STATE_FOLDER, "report.list", NULL);
    const OutputSet set = {"report", .list = list, .adopt = adopt_report,
                           .guard = {.force = settings.force, app_show_remark}};
    const int status = write_report(&report, &set, &error) ? STATUS_DONE : app_failure(&error);
    ss_folder_close(&report.output);
    ss_report_page_free(&report.content);
    ss_summary_free(&report.summary);
    return status;
}
