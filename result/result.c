#include "result/result.h"

#include "result/frame_log.h"

#include <libavutil/buffer.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const TYPE_NAMES[] = {"cut", "dissolve", "fade", "wipe", "other"};
static const char *const MOVE_NAMES[] = {NULL, "static", "pan", "tilt", "zoom", "unknown"};

static const shotseg_run_report NO_RUN = {.first_packet = -1,
                                          .chunks = -1,
                                          .dropped_chunks = -1,
                                          .nvdec_frames = -1,
                                          .skipped_frames = -1,
                                          .threads = -1,
                                          .seconds = NAN};

shotseg_result *ss_result_new(void) {
    shotseg_result *result = malloc(sizeof *result);
    if (!result)
        return NULL;
    *result = (shotseg_result){ss_arena_new(NULL), .complete = true, .settings = "{}", .run = NO_RUN};
    if (result->arena)
        return result;
    free(result);
    return NULL;
}

shotseg_result *ss_result_clone(const shotseg_result *result) {
    shotseg_result *clone = malloc(sizeof *clone);
    if (!clone)
        return NULL;
    *clone = *result;
    clone->text = NULL;
    clone->arena = ss_arena_new(result->arena);
    clone->early_stills = result->early_stills ? av_buffer_ref(result->early_stills) : NULL;
    clone->kept_frames = result->kept_frames ? av_buffer_ref(result->kept_frames) : NULL;
    /* Every list is unshared even after a failure, so that freeing the clone leaves the original whole. */
    bool copied = clone->arena != NULL;
    copied &= SS_UNSHARE(clone->shots);
    copied &= SS_UNSHARE(clone->transitions);
    copied &= SS_UNSHARE(clone->blanks);
    copied &= SS_UNSHARE(clone->near_misses.list);
    copied &= SS_UNSHARE(clone->damage);
    copied &= SS_UNSHARE(clone->warnings);
    copied &= SS_UNSHARE(clone->segments);
    copied &= SS_UNSHARE(clone->scenes);
    copied &= SS_UNSHARE(clone->dismissed);
    copied &= SS_UNSHARE(clone->log.notes);
    copied &= SS_UNSHARE(clone->log.scans);
    copied &= SS_UNSHARE(clone->log.pictures);
    copied &= SS_UNSHARE(clone->chosen);
    if (copied)
        return clone;
    shotseg_result_free(clone);
    return NULL;
}

bool ss_result_set_text(shotseg_result *result, const char **field, const char *text) {
    *field = text ? ss_arena_text(result->arena, text) : NULL;
    return *field || !text;
}

static bool copy_parts(shotseg_result *result, shotseg_video *video) {
    size_t count = 0;
    while (video->parts[count])
        count++;
    const char **parts = ss_arena_zeroed(result->arena, (count + 1) * sizeof *parts);
    if (!parts)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!ss_result_set_text(result, &parts[i], video->parts[i]))
            return false;
    video->parts = parts;
    return true;
}

bool ss_result_set_video(shotseg_result *result, const shotseg_video *video) {
    shotseg_video copy = *video;
    if (!copy.extra)
        copy.extra = result->video.extra;
    const char **texts[] = {&copy.path,  &copy.codec, &copy.timecode, &copy.reel,  &copy.fingerprint,
                            &copy.extra, &copy.title, &copy.date,     &copy.rights};
    for (size_t i = 0; i < SS_COUNT(texts); i++)
        if (!ss_result_set_text(result, texts[i], *texts[i]))
            return false;
    if (copy.parts && !copy_parts(result, &copy))
        return false;
    result->video = copy;
    return true;
}

bool ss_result_warn(shotseg_result *result, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return false;
    const char *warning = ss_arena_text(result->arena, text);
    free(text);
    if (!warning)
        return false;
    return SS_APPEND(result->warnings, warning);
}

void shotseg_result_free(shotseg_result *result) {
    if (!result)
        return;
    ss_arena_release(result->arena);
    free(result->warnings.items);
    free(result->shots.items);
    free(result->transitions.items);
    free(result->blanks.items);
    free(result->near_misses.list.items);
    free(result->damage.items);
    free(result->segments.items);
    free(result->scenes.items);
    free(result->dismissed.items);
    ss_log_free(&result->log);
    free(result->chosen.items);
    av_buffer_unref(&result->kept_frames);
    free(result->text);
    av_buffer_unref(&result->early_stills);
    free(result);
}

const shotseg_video *shotseg_result_video(const shotseg_result *result) {
    return &result->video;
}

size_t shotseg_result_shot_count(const shotseg_result *result) {
    return result->shots.count;
}

const shotseg_shot *shotseg_result_shot(const shotseg_result *result, size_t index) {
    return index < result->shots.count ? &result->shots.items[index] : NULL;
}

size_t shotseg_result_transition_count(const shotseg_result *result) {
    return result->transitions.count;
}

const shotseg_transition *shotseg_result_transition(const shotseg_result *result, size_t index) {
    return index < result->transitions.count ? &result->transitions.items[index] : NULL;
}

bool shotseg_result_complete(const shotseg_result *result) {
    return result->complete;
}

const shotseg_span *shotseg_result_damage(const shotseg_result *result, size_t index) {
    return index < result->damage.count ? &result->damage.items[index] : NULL;
}

const shotseg_span *shotseg_result_blank(const shotseg_result *result, size_t index) {
    return index < result->blanks.count ? &result->blanks.items[index] : NULL;
}

const char *shotseg_result_warning(const shotseg_result *result, size_t index) {
    return index < result->warnings.count ? result->warnings.items[index] : NULL;
}

bool shotseg_result_edited(const shotseg_result *result) {
    return result->edited;
}

const shotseg_transition *shotseg_result_near_miss(const shotseg_result *result, size_t index) {
    return index < result->near_misses.list.count ? &result->near_misses.list.items[index] : NULL;
}

const shotseg_span *shotseg_result_dismissed(const shotseg_result *result, size_t index) {
    return index < result->dismissed.count ? &result->dismissed.items[index] : NULL;
}

const shotseg_segment *shotseg_result_segment(const shotseg_result *result, size_t index) {
    return index < result->segments.count ? &result->segments.items[index] : NULL;
}

const char *shotseg_result_settings(const shotseg_result *result) {
    return result->settings;
}

const shotseg_run_report *shotseg_result_run(const shotseg_result *result) {
    return &result->run;
}

const char *shotseg_result_extra(const shotseg_result *result) {
    return result->extra;
}

const char *ss_camera_move_name(size_t move) {
    return move < SS_COUNT(MOVE_NAMES) ? MOVE_NAMES[move] : NULL;
}

const char *shotseg_transition_name(shotseg_transition_type type) {
    return TYPE_NAMES[(size_t)type < SS_COUNT(TYPE_NAMES) ? type : SHOTSEG_OTHER];
}

bool ss_transition_type_named(const char *name, shotseg_transition_type *type) {
    for (size_t i = 0; i < SS_COUNT(TYPE_NAMES); i++)
        if (strcmp(name, TYPE_NAMES[i]) == 0) {
            *type = (shotseg_transition_type)i;
            return true;
        }
    return false;
}
