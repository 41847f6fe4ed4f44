#include "tools/batch/task.h"

#include "decode/source/bytes.h"
#include "decode/source/file_kind.h"
#include "decode/source/input.h"
#include "job/options/saved.h"
#include "job/outputs.h"
#include "result/corrections.h"
#include "result/load.h"
#include "tools/batch/names.h"
#include "tools/batch/outputs.h"
#include "tools/batch/resume.h"
#include "tools/batch/shared_clips.h"
#include "tools/batch/store.h"

typedef struct {
    const BatchPlan *plan;
    shotseg_context *context;
    const char *maker;
    Record *record;
    VideoOutputs outputs;
    shotseg_result *result;
    shotseg_error error;
} TaskWork;

void ss_job_end(Record *record, Outcome outcome, const char *message) {
    g_autofree char *prefix = g_strconcat(record->source, ": ", NULL);
    if (g_str_has_prefix(message, prefix))
        message += strlen(prefix);
    record->outcome = outcome;
    g_strlcpy(record->reason, message, sizeof record->reason);
}

static bool is_still(const TaskWork *work) {
    if (work->context->options.sequence)
        return false;
    Input input;
    if (!ss_input_open(&input, work->record->source, &work->context->options, NULL))
        return ss_named_as_image(work->record->source) && *work->record->fingerprint;
    const bool still = input.still;
    ss_input_close(&input);
    return still;
}

static bool skip_still(TaskWork *work) {
    return ss_fail(&work->error, SHOTSEG_ERROR_NOT_VIDEO, "a still image");
}

/* Opening a file twice would slow short clips, so only likely stills are looked at apart. */
static bool detect(TaskWork *work) {
    const char *source = work->record->source;
    if (ss_named_as_image(source) && is_still(work))
        return skip_still(work);
    work->result = shotseg_detect(work->context, source, &work->error);
    if (!work->result)
        return false;
    const shotseg_video *video = &work->result->video;
    if (video->frames == 1 && (ss_named_as_image(source) || strcmp(video->codec, "gif") == 0 || is_still(work)))
        return skip_still(work);
    return true;
}

static void note_maker(TaskWork *work) {
    g_autofree char *version = ss_saved_setting(work->result, "version"),
                    *model = ss_saved_setting(work->result, "model");
    g_snprintf(work->record->maker, sizeof work->record->maker, "%s %s", version ? version : "", model ? model : "");
    if (ss_has_corrections(work->result))
        g_strlcpy(work->record->maker, CORRECTED, sizeof work->record->maker);
}

/* The archive may have moved since the result was saved. */
static bool follow_source(TaskWork *work) {
    work->result->run.working_folder = NULL;
    if (!ss_result_set_text(work->result, &work->result->video.path, work->record->source))
        return ss_out_of_memory(&work->error);
    return true;
}

static bool forget_derived(TaskWork *work) {
    *work->record->extras = '\0';
    return ss_remove_derived(&work->outputs, &work->error);
}

static bool use_corrected(TaskWork *work) {
    const Record *record = work->record;
    const char *then = work->result->video.fingerprint;
    if (then && strcmp(then, record->fingerprint) != 0)
        return ss_fail(&work->error, SHOTSEG_ERROR_INPUT,
                       "changed after its result was corrected; remove %s to segment it again",
                       work->outputs.result_path);
    /* A record of 1.0 or 1.1 tells only whether the result had been corrected. */
    const bool corrected_since = *record->content ? strcmp(record->content, work->result->origin.digest.hex) != 0
                                                  : strcmp(record->maker, CORRECTED) != 0;
    if (corrected_since && !forget_derived(work))
        return false;
    return follow_source(work);
}

/* A result has the key of its record, so it can vouch for itself when that is lost or out of date. */
static bool still_serves(TaskWork *work) {
    note_maker(work);
    if (work->plan->redo_older && strcmp(work->record->maker, work->maker) != 0)
        return false;
    return g_strcmp0(work->result->run.batch_key, work->record->key) == 0;
}

static bool use_saved(TaskWork *work) {
    if (g_strcmp0(work->result->video.path, work->record->source) == 0)
        return true;
    *work->record->extras = '\0';
    if (!follow_source(work))
        return false;
    return ss_save_result(&work->outputs, work->result, &work->error);
}

static bool segment_anew(TaskWork *work) {
    g_clear_pointer(&work->result, shotseg_result_free);
    /* What is no video is skipped, whatever has the name of its result. */
    shotseg_error refusal;
    const bool name_is_free = ss_check_result_name(&work->outputs, &refusal);
    if (!name_is_free && ss_named_as_video(work->record->source))
        return ss_fail(&work->error, refusal.status, "%s", refusal.message);
    if (!detect(work))
        return false;
    if (!name_is_free)
        return ss_fail(&work->error, refusal.status, "%s", refusal.message);
    work->result->run.batch_key = work->record->key;
    work->result->origin.path = work->outputs.result_path; /* which its storyboard is a copy of */
    if (!forget_derived(work))
        return false;
    return ss_save_result(&work->outputs, work->result, &work->error);
}

static bool obtain_result(TaskWork *work) {
    const char *path = work->outputs.result_path;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        work->result = ss_result_load(path, &work->error);
        if (!work->result && ss_file_has_corrections(path))
            return false;
    }
    if (!ss_adopt_outputs(&work->outputs, work->result, &work->error))
        return false;
    if (!ss_record_matches_result(work->plan, work->record))
        *work->record->extras = '\0';
    if (work->result && ss_has_corrections(work->result))
        return use_corrected(work);
    if (work->result && still_serves(work))
        return use_saved(work);
    return segment_anew(work);
}

static bool make_lists(TaskWork *work) {
    const BatchPlan *plan = work->plan;
    g_autofree const Format **missing = g_new(const Format *, plan->formats.count);
    size_t count = 0;
    for (size_t i = 0; i < plan->formats.count; i++)
        if (!ss_record_has_extra(plan, work->record, ss_format_extension(plan->formats.items[i])))
            missing[count++] = plan->formats.items[i];
    if (!ss_save_lists(&work->outputs, work->result, missing, count, &work->error))
        return false;
    for (size_t i = 0; i < count; i++)
        ss_record_add_extra(plan, work->record, ss_format_extension(missing[i]));
    return true;
}

static bool make_storyboard(TaskWork *work, const char *folder) {
    return ss_make_storyboard(work->context, work->result, folder, &work->error);
}

static bool make_clips(TaskWork *work, const char *folder) {
    if (work->plan->webdataset)
        return ss_make_shared_clips(work->plan, work->context, work->record, work->result, folder, &work->error);
    json_auto_t *manifest = ss_make_clips(work->context, work->result, folder, &work->error);
    return manifest;
}

static bool make_folder(TaskWork *work, const char *suffix, bool (*make)(TaskWork *work, const char *folder)) {
    if (ss_record_has_extra(work->plan, work->record, suffix))
        return true;
    g_autofree char *folder = ss_store_output(work->plan->folder, work->record->name, suffix);
    if (!make(work, folder))
        return false;
    ss_record_add_extra(work->plan, work->record, suffix);
    return true;
}

static bool update(TaskWork *work) {
    Record *record = work->record;
    ss_remove_unfinished(work->plan->folder, record->name);
    ss_fingerprint(&(shotseg_video){.path = record->source}, record->fingerprint);
    if (!obtain_result(work))
        return false;
    note_maker(work);
    ss_record_stamp_result(work->plan, record);
    record->seconds = work->result->video.duration;
    if (!make_lists(work))
        return false;
    if (work->plan->storyboard && !make_folder(work, STORYBOARD_SUFFIX, make_storyboard))
        return false;
    if (work->plan->clips && !make_folder(work, CLIPS_SUFFIX, make_clips))
        return false;
    return true;
}

shotseg_status ss_job_do(const BatchPlan *plan, shotseg_context *context, BatchTask *job) {
    Record *record = &job->record;
    TaskWork work = {plan, context, job->maker, record, ss_video_outputs(plan, context, record)};
    const bool updated = update(&work);
    if (!updated)
        ss_job_end(record, work.error.status == SHOTSEG_ERROR_NOT_VIDEO ? OUTCOME_SKIPPED : OUTCOME_FAILED,
                   work.error.message);
    else if (work.result->complete)
        ss_job_end(record, OUTCOME_DONE, "");
    else
        ss_job_end(record, OUTCOME_DAMAGED, work.result->warnings.count ? work.result->warnings.items[0] : "damaged");
    shotseg_result_free(work.result);
    ss_video_outputs_free(&work.outputs);
    return updated ? SHOTSEG_OK : work.error.status;
}
