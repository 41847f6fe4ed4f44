#include "tools/report/summary.h"

#include "base/walk.h"
#include "result/load.h"
#include "tools/batch/names.h"
#include "tools/batch/outputs.h"
#include "tools/batch/store.h"

typedef struct {
    Summary *summary;
    const char *folder;
    ResultVisitor visit;
    void *user;
    shotseg_error *error;
} Gathering;

static void clear_row(void *item) {
    ReportRow *row = item;
    g_free(row->name);
    g_free(row->source);
    g_free(row->reason);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const ReportRow *)a)->name, ((const ReportRow *)b)->name);
}

static void add_other(Summary *summary, const Record *record, Outcome outcome, const char *reason) {
    const ReportRow row = {g_strdup(record->name), g_strdup(record->source), outcome, g_strdup(reason)};
    g_array_append_val(summary->others, row);
    summary->outcomes[outcome]++;
}

static void add_video(Gathering *gathering, const char *name, const shotseg_result *result) {
    Summary *summary = gathering->summary;
    const ReportRow row = {.name = g_strdup(name),
                           .source = g_strdup(result->video.path),
                           .outcome = result->complete ? OUTCOME_DONE : OUTCOME_DAMAGED,
                           .reason = g_strdup(shotseg_result_warning(result, 0)),
                           .seconds = result->video.duration,
                           .shots = result->shots.count,
                           .edited = result->edited,
                           .storyboard = ss_has_output(gathering->folder, name, STORYBOARD_SUFFIX),
                           .clips = ss_has_output(gathering->folder, name, CLIPS_SUFFIX)};
    g_array_append_val(summary->videos, row);
    summary->outcomes[row.outcome]++;
    summary->shots += (int64_t)row.shots;
    summary->seconds += row.seconds;
}

static bool has_result(const Record *record) {
    return record->outcome == OUTCOME_DONE || record->outcome == OUTCOME_DAMAGED;
}

static WalkStep visit_output(void *user, const Entry *entry) {
    Gathering *gathering = user;
    g_autofree char *own_name = g_path_get_basename(entry->relative);
    if (S_ISDIR(entry->status.st_mode))
        return ss_named_as_output(own_name) ? WALK_PAST_FOLDER : WALK_ON;
    if (!S_ISREG(entry->status.st_mode) || !g_str_has_suffix(own_name, RESULT_SUFFIX))
        return WALK_ON;
    g_autofree char *name = g_strndup(entry->relative, strlen(entry->relative) - strlen(RESULT_SUFFIX));
    Record record;
    const bool recorded = ss_store_read(gathering->folder, name, &record);
    if (recorded && !has_result(&record)) /* left from before the file changed or failed */
        return WALK_ON;
    shotseg_error error;
    shotseg_result *result = ss_result_load(entry->path, &error);
    if (!result) {
        if (recorded)
            add_other(gathering->summary, &record, OUTCOME_FAILED, error.message);
        return WALK_ON;
    }
    add_video(gathering, name, result);
    const bool going = gathering->visit(gathering->user, name, result, gathering->error);
    shotseg_result_free(result);
    return going ? WALK_ON : WALK_STOP;
}

static WalkStep visit_record(void *user, const Entry *entry) {
    Gathering *gathering = user;
    Record record;
    if (!S_ISREG(entry->status.st_mode) || strpbrk(entry->relative, "~."))
        return WALK_ON;
    if (!ss_record_read(entry->path, &record))
        return WALK_ON;
    if (record.outcome == OUTCOME_UNFINISHED)
        add_other(gathering->summary, &record, OUTCOME_UNFINISHED, "its run was stopped or is still going");
    else if (!has_result(&record))
        add_other(gathering->summary, &record, record.outcome, record.reason);
    else if (!ss_has_output(gathering->folder, record.name, RESULT_SUFFIX))
        add_other(gathering->summary, &record, OUTCOME_UNFINISHED, "its result has been removed");
    return WALK_ON;
}

bool ss_summary_gather(Summary *summary, const char *folder, ResultVisitor visit, void *user, shotseg_error *error) {
    *summary = (Summary){g_array_new(FALSE, FALSE, sizeof(ReportRow)), g_array_new(FALSE, FALSE, sizeof(ReportRow))};
    g_array_set_clear_func(summary->videos, clear_row);
    g_array_set_clear_func(summary->others, clear_row);
    summary->open_shards = ss_store_open_shards(folder, &summary->shard_count);
    Gathering gathering = {summary, folder, visit, user, error};
    g_autofree char *records = ss_store_records(folder);
    if (!ss_walk(folder, visit_output, &gathering))
        return false;
    ss_walk(records, visit_record, &gathering);
    g_array_sort(summary->others, by_name);
    return true;
}

void ss_summary_free(Summary *summary) {
    g_clear_pointer(&summary->videos, g_array_unref);
    g_clear_pointer(&summary->others, g_array_unref);
    g_clear_pointer(&summary->open_shards, g_array_unref);
}
