#include "tools/batch/task.h"

#include "base/error.h"
#include "decode/source/bytes.h"
#include "decode/source/file_kind.h"
#include "decode/source/input.h"
#include "job/run.h"
#include "job/saved_settings.h"
#include "result/load.h"
#include "tools/batch/names.h"
#include "tools/batch/resume.h"
#include "tools/batch/store.h"

#include <errno.h>

typedef struct {
    const BatchPlan *plan;
    shotseg_context *context;
    const char *maker;
    Record *record;
    char *result_path, *staging;
    shotseg_result *result;
    shotseg_error error;
} Work;

void ss_job_end(Record *record, Outcome outcome, const char *message) {
    g_autofree char *prefix = g_strconcat(record->source, ": ", NULL);
    record->outcome = outcome;
    g_strlcpy(record->reason, message + (g_str_has_prefix(message, prefix) ? strlen(prefix) : 0),
              sizeof record->reason);
}

static bool cannot_write(Work *work, const char *path) {
    return ss_fail(&work->error, SHOTSEG_ERROR_OUTPUT, "%s: cannot write: %s", path, strerror(errno));
}

static bool open_staging(Work *work) {
    return (ss_store_clear_staging(work->staging) && g_mkdir_with_parents(work->staging, 0777) == 0) ||
           cannot_write(work, work->result_path);
}

/* Gives a finished file or folder its final name. A folder cannot replace another, so the old one steps aside. */
static bool publish(Work *work, const char *made, const char *path) {
    g_autofree char *bin = ss_store_old(work->staging);
    const bool folders = g_file_test(made, G_FILE_TEST_IS_DIR) && g_file_test(path, G_FILE_TEST_IS_DIR);
    return ((!folders || rename(path, bin) == 0) && rename(made, path) == 0) || cannot_write(work, path);
}

/* A message about a file in the staging should name the output that the user asked for. */
static bool name_output(Work *work, const char *made, const char *path) {
    g_autoptr(GString) message = g_string_new(work->error.message);
    g_string_replace(message, made, path, 1);
    return ss_fail(&work->error, work->error.status, "%s", message->str);
}

static bool load_edited(Work *work) {
    shotseg_result_free(work->result);
    work->result = ss_result_load(work->result_path, &work->error);
    if (!work->result)
        return false;
    const char *then = work->result->video.fingerprint;
    if (then && strcmp(then, work->record->fingerprint) != 0)
        return ss_fail(&work->error, SHOTSEG_ERROR_INPUT,
                       "changed after its result was corrected; remove %s to segment it again", work->result_path);
    return true;
}

static bool save(Work *work) {
    g_autofree char *made = g_build_filename(work->staging, "result", NULL);
    work->result->run.batch_key = work->record->key;
    if (!open_staging(work))
        return false;
    if (!ss_export(ss_format_named("json"), made, work->result, &work->error))
        return name_output(work, made, work->result_path);
    *work->record->extras = '\0';
    return ss_holds_edits(work->result_path) ? load_edited(work) : publish(work, made, work->result_path);
}

static bool is_still(Work *work) {
    Input input;
    if (work->context->options.sequence)
        return false;
    if (!ss_input_open(&input, work->record->source, &work->context->options, NULL))
        return ss_named_as_image(work->record->source) && *work->record->fingerprint;
    const bool still = input.still;
    ss_input_close(&input);
    return still;
}

/* Opening a file twice would slow short clips, so only likely stills are looked at apart. */
static bool detect(Work *work) {
    const char *source = work->record->source;
    bool still = ss_named_as_image(source) && is_still(work);
    if (!still) {
        if (!(work->result = shotseg_detect(work->context, source, &work->error)))
            return false;
        still = work->result->video.frames == 1 &&
                (ss_named_as_image(source) || strcmp(work->result->video.codec, "gif") == 0 || is_still(work));
    }
    return !still || ss_fail(&work->error, SHOTSEG_ERROR_NOT_VIDEO, "a still image");
}

static bool follow_source(Work *work) {
    shotseg_video video = work->result->video;
    video.path = work->record->source;
    return ss_result_set_video(work->result, &video) || ss_out_of_memory(&work->error);
}

static void note_maker(Work *work) {
    g_autofree char *version = ss_saved_setting(work->result, "version"),
                    *model = ss_saved_setting(work->result, "model");
    g_snprintf(work->record->maker, sizeof work->record->maker, "%s %s", version ? version : "", model ? model : "");
    if (work->result->edited)
        g_strlcpy(work->record->maker, CORRECTED, sizeof work->record->maker);
}

static bool still_serves(Work *work) {
    note_maker(work);
    return !g_strcmp0(work->result->run.batch_key, work->record->key) &&
           (!work->plan->redo_older || strcmp(work->record->maker, work->maker) == 0);
}

static bool obtain_result(Work *work) {
    if (!ss_record_matches_result(work->plan, work->record))
        *work->record->extras = '\0';
    if (ss_holds_edits(work->result_path))
        return load_edited(work) && follow_source(work);
    if ((work->result = ss_result_load(work->result_path, NULL)) && still_serves(work))
        return !g_strcmp0(work->result->video.path, work->record->source) || (follow_source(work) && save(work));
    g_clear_pointer(&work->result, shotseg_result_free);
    return detect(work) && save(work);
}

static bool write_extra(Work *work, size_t index, const char *path) {
    const BatchPlan *plan = work->plan;
    if (index < plan->formats.count)
        return ss_write_outputs(work->context, work->result, &(Output){path, plan->formats.items[index]}, 1,
                                &work->error);
    if (plan->storyboard && index == plan->formats.count)
        return ss_make_storyboard(work->context, work->result, path, &work->error);
    json_auto_t *manifest = ss_make_clips(work->context, work->result, path, &work->error);
    return manifest != NULL;
}

static bool make_extra(Work *work, size_t index, const char *suffix) {
    g_autofree char *path = ss_store_output(work->plan->folder, work->record->name, suffix);
    g_autofree char *inner_result = g_build_filename(path, "shots.json", NULL);
    if (ss_holds_edits(inner_result))
        return ss_fail(&work->error, SHOTSEG_ERROR_OUTPUT, "%s holds corrections; move it to %s to keep them",
                       inner_result, work->result_path);
    /* A folder is made at its final depth, so that relative links in it stay right. */
    g_autofree char *made = g_strconcat(work->staging, index < work->plan->formats.count ? "/extra" : "", NULL);
    if (!open_staging(work))
        return false;
    if (!write_extra(work, index, made))
        return name_output(work, made, path);
    return publish(work, made, path);
}

static bool make_extras(Work *work) {
    const char *suffix;
    for (size_t i = 0; (suffix = ss_extra_suffix(work->plan, i)); i++) {
        if (!ss_record_has_extra(work->plan, work->record, suffix) && !make_extra(work, i, suffix))
            return false;
        ss_record_add_extra(work->plan, work->record, suffix);
    }
    return true;
}

static bool update(Work *work) {
    Record *record = work->record;
    char fingerprint[33] = "";
    ss_fingerprint(&(shotseg_video){.path = record->source}, fingerprint);
    memcpy(record->fingerprint, fingerprint, sizeof fingerprint);
    if (!obtain_result(work))
        return false;
    note_maker(work);
    ss_record_stamp_result(work->plan, record);
    record->seconds = work->result->video.duration;
    return make_extras(work);
}

shotseg_status ss_job_do(const BatchPlan *plan, shotseg_context *context, BatchTask *job) {
    Record *record = &job->record;
    g_autofree char *result_path = ss_store_output(plan->folder, record->name, RESULT_SUFFIX);
    g_autofree char *staging = ss_store_staging(plan->folder, record->name);
    Work work = {plan, context, job->maker, record, result_path, staging};
    const bool updated = update(&work);
    if (!updated)
        ss_job_end(record, work.error.status == SHOTSEG_ERROR_NOT_VIDEO ? OUTCOME_SKIPPED : OUTCOME_FAILED,
                   work.error.message);
    else if (work.result->complete)
        ss_job_end(record, OUTCOME_DONE, "");
    else
        ss_job_end(record, OUTCOME_DAMAGED, work.result->warnings.count ? work.result->warnings.items[0] : "damaged");
    shotseg_result_free(work.result);
    return updated ? SHOTSEG_OK : work.error.status;
}
