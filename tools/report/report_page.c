#include "tools/report/report_page.h"

#include "base/embed.h"
#include "base/error.h"
#include "base/template.h"
#include "base/text.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/json.h"
#include "result/shots.h"
#include "tools/batch/names.h"
#include "tools/report/concerns.h"

#include <math.h>

SS_EMBED(report_template, "tools/report/page/report.html");
SS_EMBED(report_style, "tools/report/page/report.css");
SS_EMBED(report_script, "tools/report/page/report.js");
SS_EMBED(report_cards_style, "tools/search/page/cards.css");
SS_EMBED(report_words_script, "export/storyboard/page/words.js");

/* The bins double in length, from under a quarter of a second. */
enum { LENGTH_BINS = 11, BIN_OF_ONE_SECOND = 3, CONCERNS_LISTED = 100, SIGNATURE_BYTES = 64 };

typedef struct {
    FileState state;
    char *name, *reason;
} Concern;

bool ss_is_report_page(const char *path) {
    char start[SIGNATURE_BYTES];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool read = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return read && memcmp(start, report_template, sizeof start) == 0;
}

static void clear_concern(void *concern) {
    g_free(((Concern *)concern)->name);
    g_free(((Concern *)concern)->reason);
}

ReportPage ss_report_page_new(const char *folder, double strip_seconds) {
    const ReportPage page = {{folder, strip_seconds}, g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(Concern))};
    g_array_set_clear_func(page.concerns, clear_concern);
    return page;
}

void ss_report_page_free(ReportPage *page) {
    if (page->rows)
        g_string_free(g_steal_pointer(&page->rows), TRUE);
    g_clear_pointer(&page->concerns, g_array_unref);
}

/* A row is a list, as report.js takes it apart. `rest` is what follows its name, state and reason, and is released. */
static bool add_row(ReportPage *page, const char *name, FileState state, const char *reason, json_t *rest,
                    shotseg_error *error) {
    json_auto_t *tail = rest,
                *row = json_pack("[o s o]", ss_text_json(name), ss_state_name(state), ss_text_json(reason));
    if (json_array_extend(row, tail) != 0)
        return ss_out_of_memory(error);
    char *text = json_dumps(row, JSON_COMPACT | JSON_REAL_PRECISION(9));
    if (!text)
        return ss_out_of_memory(error);
    g_autoptr(GString) safe = g_string_new(text);
    free(text);
    g_string_replace(safe, "<", "\\u003c", 0);
    g_string_append_printf(page->rows, "%s\n%s", page->rows->len ? "," : "", safe->str);
    if (state < STATE_SKIPPED)
        g_array_append_vals(page->concerns, &(Concern){state, g_strdup(name), g_strdup(reason)}, 1);
    return true;
}

static json_t *length_bins(const shotseg_result *result) {
    int counts[LENGTH_BINS] = {0};
    FOR_EACH_SHOT(i, result) {
        const double length = result->shots.items[i].end.time - result->shots.items[i].start.time + 1e-6;
        counts[(int)SS_CLAMP(floor(log2(length)) + BIN_OF_ONE_SECOND, 0, LENGTH_BINS - 1)]++;
    }
    json_t *bins = json_array();
    for (int i = 0; i < LENGTH_BINS; i++)
        json_array_append_new(bins, json_integer(counts[i]));
    return bins;
}

/* The part of a row that many videos lack. Jansson ignores a member whose value is NULL. */
static json_t *optional_values(ReportPage *page, const ReportRow *row, const shotseg_result *result) {
    json_t *values = json_object();
    if (!g_utf8_validate(row->name, -1, NULL)) {
        g_autofree char *url = ss_url_of_path(row->name);
        json_object_set_new(values, "url", json_string(url));
    }
    if (row->storyboard)
        json_object_set_new(values, "storyboard", json_integer(1));
    if (row->clips)
        json_object_set_new(values, "clips", json_integer(1));
    if (result->video.reel)
        json_object_set_new(values, "reel", ss_text_json(result->video.reel));
    json_t *stills = NULL;
    if (row->storyboard)
        stills = ss_storyboard_stills(&page->strips, row->name);
    if (stills)
        json_object_set_new(values, "stills", stills);
    else
        json_object_set_new(values, "strip", ss_own_strip(&page->strips, row->name, result));
    return values;
}

bool ss_report_page_add(ReportPage *page, const ReportRow *row, const shotseg_result *result, shotseg_error *error) {
    EditClock clock;
    ss_edit_clock(&clock, &result->video, NULL, NULL);
    g_autofree char *reason = NULL;
    const FileState state = ss_judge_result(result, &reason);
    json_t *more = optional_values(page, row, result);
    return add_row(page, row->name, state, reason ? reason : "",
                   json_pack("[f I s o o]", row->seconds, (json_int_t)row->shots,
                             clock.stated ? ss_timecode(&clock, clock.origin).text : "", length_bins(result), more),
                   error);
}

static int by_seriousness(const void *a, const void *b) {
    return (int)((const Concern *)a)->state - (int)((const Concern *)b)->state;
}

static json_t *concern_values(GArray *concerns) {
    json_t *list = json_array();
    g_array_sort(concerns, by_seriousness);
    for (guint i = 0; i < MIN(concerns->len, CONCERNS_LISTED); i++) {
        const Concern *concern = &g_array_index(concerns, Concern, i);
        json_array_append_new(list, json_pack("{ss so so}", "state", ss_state_name(concern->state), "name",
                                              ss_text_json(concern->name), "reason", ss_text_json(concern->reason)));
    }
    return json_pack("{so si}", "concerns", list, "more", (int)(concerns->len - MIN(concerns->len, CONCERNS_LISTED)));
}

static json_t *total_values(const Summary *summary) {
    g_autoptr(GString) shards = g_string_new(NULL);
    for (guint i = 0; summary->shard_count > 1 && i < summary->open_shards->len; i++)
        g_string_append_printf(shards, "%s%d/%d", i ? ", " : "", g_array_index(summary->open_shards, int, i),
                               summary->shard_count);
    const int64_t *count = summary->outcomes;
    return json_pack("{sb ss si sf sI sI sI sI}", "unended", summary->open_shards->len > 0, "shards", shards->str,
                     "videos", (int)summary->videos->len, "hours", round(summary->seconds / 36) / 100, "shots",
                     (json_int_t)summary->shots, "damaged", (json_int_t)count[OUTCOME_DAMAGED], "failed",
                     (json_int_t)count[OUTCOME_FAILED], "skipped", (json_int_t)count[OUTCOME_SKIPPED]);
}

bool ss_report_page_write(ReportPage *page, FILE *stream, const char *title, const Summary *summary,
                          shotseg_error *error) {
    for (guint i = 0; i < summary->others->len; i++) {
        const ReportRow *row = &g_array_index(summary->others, ReportRow, i);
        FileState state = STATE_UNFINISHED;
        if (row->outcome == OUTCOME_FAILED)
            state = STATE_FAILED;
        else if (row->outcome == OUTCOME_SKIPPED)
            state = STATE_SKIPPED;
        if (!add_row(page, row->name, state, row->reason, json_pack("[nnnn{so}]", "source", ss_text_json(row->source)),
                     error))
            return false;
    }
    json_t *values = json_pack("{so ss ss ss ss ss ss ss}", "title", ss_text_json(title), "table", REPORT_TABLE,
                               "style", report_style, "script", report_script, "rows", page->rows->str, "cards_style",
                               report_cards_style, "words_script", report_words_script, "shot_data", REPORT_SHOTS);
    return ss_fill_template(stream, report_template,
                            ss_merged(ss_merged(values, total_values(summary)), concern_values(page->concerns)), error);
}
