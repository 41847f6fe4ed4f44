/* Where a result comes from: a detection, or a file and the video that goes with it. */
#include "job/run.h"

#include "base/walk.h"
#include "decode/bind.h"
#include "job/locate.h"
#include "job/measure.h"
#include "job/observers.h"
#include "job/options/saved.h"
#include "job/public_call.h"
#include "result/load.h"
#include "vision/measures/sampling.h"

#include <sys/stat.h>

bool ss_open_callers_source(const shotseg_source *callers, OpenedSource *opened, shotseg_video *place,
                            shotseg_error *error) {
    shotseg_source source = SHOTSEG_SOURCE_INIT;
    if (callers && !ss_copy_sized(&source, sizeof source, callers, error))
        return false;
    return ss_source_open(opened, &source, place, error);
}

shotseg_result *shotseg_run(shotseg_context *context, const shotseg_source *source, shotseg_error *error) {
    PUBLIC_CALL;
    if (!shotseg_prepare(context, error))
        return NULL;
    OpenedSource opened;
    shotseg_video place;
    if (!ss_open_callers_source(source, &opened, &place, error))
        return NULL;
    AUTO_RESULT *result = ss_detect(context, &place, error);
    if (!result)
        return NULL;
    if (!ss_note_working_folder(result)) {
        ss_out_of_memory(error);
        return NULL;
    }
    result->video.source = NULL; /* it ends with this call */
    return g_steal_pointer(&result);
}

shotseg_result *shotseg_detect(shotseg_context *context, const char *path, shotseg_error *error) {
    return shotseg_run(context, &(shotseg_source){sizeof(shotseg_source), path}, error);
}

shotseg_result *shotseg_load(const shotseg_source *saved, shotseg_error *error) {
    PUBLIC_CALL;
    OpenedSource opened;
    shotseg_video place;
    if (!ss_open_callers_source(saved, &opened, &place, error))
        return NULL;
    if (opened.given.read || place.parts) {
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT, "a result is loaded from one path, or from bytes");
        return NULL;
    }
    if (!place.source)
        return ss_result_load(place.path, error);
    shotseg_result *result = ss_result_parse(opened.given.bytes, opened.given.length, opened.given.path, error);
    if (!result)
        ss_name_file(error, place.path);
    return result;
}

static bool is_pipe(const shotseg_video *place) {
    if (place->source)
        return place->source->given.read && !place->source->given.seek;
    struct stat status;
    if (strcmp(place->path, "-") == 0)
        return true;
    return stat(place->path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool ss_check_rereadable(const shotseg_video *place, shotseg_error *error) {
    if (is_pipe(place))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "%s: this reads the video twice, so it needs a file, not a pipe",
                       place->path);
    return true;
}

static const char *name_of(const shotseg_result *result) {
    return result->origin.path ? result->origin.path : "the result";
}

static shotseg_video place_of(char **paths) {
    return (shotseg_video){.path = paths[0], .parts = paths[1] ? (const char *const *)paths + 1 : NULL};
}

/* A cut list needs only the result, and the video's place if that can be found. */
static bool do_without_video(const shotseg_context *context, shotseg_result *result, char **found,
                             shotseg_error *error) {
    const shotseg_ratio rate = context->options.frame_rate;
    const bool detected_at_rate =
        !result->origin.path && rate.num == result->video.frame_rate.num && rate.den == result->video.frame_rate.den;
    if (rate.num && !detected_at_rate)
        ss_result_retime(result, rate);
    if (result->origin.rate_assumed)
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "%s: gives no times in seconds; name the video too, or add --frame-rate", name_of(result));
    if (!found)
        return true;
    shotseg_video video = result->video;
    video.path = found[0];
    video.parts = place_of(found).parts;
    if (!ss_result_set_video(result, &video) || !ss_note_working_folder(result))
        return ss_out_of_memory(error);
    return true;
}

static bool bind_to(const shotseg_context *context, shotseg_result *result, const shotseg_video *place,
                    shotseg_error *error) {
    if (!ss_check_rereadable(place, error))
        return false;
    const Progress watch = ss_context_watch(context, "frames");
    if (!ss_result_bind(result, place, &context->options, &watch, error))
        return false;
    if (!ss_note_working_folder(result))
        return ss_out_of_memory(error);
    result->origin.video_unchecked = false;
    return true;
}

static bool attach_given(const shotseg_context *context, const shotseg_source *source, OpenedSource *opened,
                         shotseg_result *result, shotseg_error *error) {
    shotseg_video place;
    if (!ss_open_callers_source(source, opened, &place, error))
        return false;
    /* The user's other name for the recorded file changes nothing, so an absolute path stays absolute. */
    const char *recorded = result->video.path;
    if (!place.source && recorded && g_path_is_absolute(recorded) && ss_same_path(recorded, place.path))
        place.path = recorded;
    /* The first part stands for all those that the result lists. */
    g_auto(GStrv) found = result->video.parts && !place.parts && !place.source ? ss_locate_video(result) : NULL;
    if (found && ss_same_path(found[0], place.path))
        place.parts = place_of(found).parts;
    return bind_to(context, result, &place, error);
}

static bool attach(shotseg_context *context, const shotseg_source *source, OpenedSource *opened, shotseg_result *result,
                   bool needed, shotseg_error *error) {
    if (!shotseg_prepare(context, error))
        return false;
    if (source)
        return attach_given(context, source, opened, result, error);
    /* A detection's own file is not sought, so that readers notice if another has taken its name. */
    const bool is_file = result->video.fingerprint || result->video.sequence;
    if (!result->origin.video_unchecked && is_file && ss_path_still_holds(result))
        return true;
    g_auto(GStrv) found = ss_locate_video(result);
    if (!needed)
        return do_without_video(context, result, found, error);
    const char *recorded = result->video.path;
    if (!found)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot find its video%s%s; name that too", name_of(result),
                       recorded ? " " : "", recorded ? recorded : "");
    const shotseg_video place = place_of(found);
    return bind_to(context, result, &place, error);
}

shotseg_result *ss_attached_clone(shotseg_context *context, const shotseg_source *source, OpenedSource *opened,
                                  const shotseg_result *result, bool needed, shotseg_error *error) {
    if (!ss_check_given(result, error))
        return NULL;
    AUTO_RESULT *clone = ss_result_clone(result);
    if (!clone) {
        ss_out_of_memory(error);
        return NULL;
    }
    if (!attach(context, source, opened, clone, needed, error))
        return NULL;
    for (size_t i = result->warnings.count; i < clone->warnings.count; i++)
        ss_log(context, "%s: %s", clone->video.path, clone->warnings.items[i]);
    return g_steal_pointer(&clone);
}

bool ss_describe_if_asked(const shotseg_context *context, shotseg_result *result, shotseg_error *error) {
    /* Corrections, in the viewer or in the file, may have made shots that have no description yet. */
    const bool corrected = result->edited || !ss_all_described(result);
    const bool may_lack_some = corrected && !result->origin.described_since;
    /* A transcript may have arrived since the result was saved. */
    const bool may_lack_text =
        ss_describes(&context->settings, "text") && result->origin.path && !result->origin.described_since;
    Settings wanted = context->settings;
    if (ss_described_as_asked(&wanted, result) && !may_lack_some) {
        if (!may_lack_text)
            return true;
        wanted.describe.describers[0] = NULL;
    }
    result->origin.described_since = context->settings.descriptions;
    return ss_describe_saved(&wanted, &context->options, result, error);
}

bool shotseg_attach(shotseg_context *context, const shotseg_source *source, shotseg_result *result,
                    shotseg_error *error) {
    PUBLIC_CALL;
    if (!ss_check_given(result, error))
        return false;
    AUTO_RESULT *clone = ss_result_clone(result); /* so that a failure changes nothing */
    if (!clone)
        return ss_out_of_memory(error);
    OpenedSource opened;
    if (!attach(context, source, &opened, clone, true, error))
        return false;
    if (!ss_describe_if_asked(context, clone, error))
        return false;
    clone->video.source = NULL; /* it ends with this call */
    const shotseg_result before = *result;
    *result = *clone;
    *clone = before;
    return true;
}

bool shotseg_measure(shotseg_context *context, const shotseg_source *source, shotseg_result *result,
                     shotseg_error *error) {
    PUBLIC_CALL;
    if (result && result->log.measured && !ss_lacks_scans(result))
        return true;
    OpenedSource opened;
    AUTO_RESULT *attached = ss_attached_clone(context, source, &opened, result, true, error);
    if (!attached)
        return false;
    if (!ss_measure_for_clips(context, attached, false, error))
        return false;
    ss_log_free(&result->log);
    result->log = attached->log;
    attached->log = (FrameLog){0};
    const shotseg_ratio own = result->video.time_base, found = attached->video.time_base;
    for (size_t i = 0; i < result->log.notes.count; i++) {
        FrameNote *note = &result->log.notes.items[i];
        note->pts = av_rescale_q(note->pts, (AVRational){found.num, found.den}, (AVRational){own.num, own.den});
    }
    return true;
}
