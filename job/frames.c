/* shotseg_frames: those that the detection kept, and the others from the video. */
#include "export/clips/frames/frames.h"
#include "export/clips/frames/kept_frames.h"
#include "job/public_call.h"
#include "job/run.h"
#include "result/shots.h"

#include <inttypes.h>

typedef struct {
    shotseg_context *context;
    const shotseg_source *source;
    const shotseg_result *result;
    int width, height; /* of the first frame given */

    /* The video is sought only once a frame is missing. */
    OpenedSource opened;
    shotseg_result *attached;
    FrameFetcher fetcher;
} FramesCall;

static bool open_video(FramesCall *call, shotseg_error *error) {
    call->attached = ss_attached_clone(call->context, call->source, &call->opened, call->result, true, error);
    if (!call->attached)
        return false;
    const Progress watch = ss_context_watch(call->context, "frames");
    return ss_fetcher_open(&call->fetcher, call->attached, call->context->options.threads, &watch, error);
}

static bool fits_first(const FramesCall *call, const Bitmap *picture) {
    return !call->width || (picture->width == call->width && picture->height == call->height);
}

/* A video may change its size midway, and each shot has its own content. Such a frame is made to fill the first's size.
 */
static bool read_frame(FramesCall *call, int64_t frame, Bitmap *picture, shotseg_error *error) {
    if (!call->attached && !open_video(call, error))
        return false;
    ClipShape shape = call->context->settings.split.shape;
    if (!ss_fetch_frame(&call->fetcher, &shape, frame, picture, error))
        return false;
    if (fits_first(call, picture))
        return true;
    ss_bitmap_free(picture);
    shape.size = (WantedSize){call->width, call->height};
    return ss_fetch_frame(&call->fetcher, &shape, frame, picture, error);
}

static bool give_frame(FramesCall *call, int64_t frame, bool (*on_frame)(void *, const shotseg_still *), void *user,
                       shotseg_error *error) {
    const Bitmap *picture = ss_kept_frame(call->result, &call->context->settings.split.shape, frame);
    Bitmap read = {0};
    if (!picture || !fits_first(call, picture)) {
        if (!read_frame(call, frame, &read, error))
            return false;
        picture = &read;
    }
    call->width = picture->width;
    call->height = picture->height;
    const shotseg_result *timed = call->attached ? call->attached : call->result;
    const shotseg_still still = {ss_log_position(&timed->log, &timed->video, frame), ss_shot_at(timed, frame),
                                 picture->width, picture->height, picture->pixels};
    const bool going = on_frame(user, &still);
    ss_bitmap_free(&read);
    if (!going)
        return ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
    return true;
}

static bool check_numbers(const shotseg_result *result, const int64_t *frames, size_t count, shotseg_error *error) {
    const shotseg_span span = ss_result_span(result);
    for (size_t i = 0; i < count; i++)
        if (frames[i] < span.start.frame || frames[i] >= span.end.frame)
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                           "there is no frame %" PRId64 " in the shots, which hold %" PRId64 " to %" PRId64, frames[i],
                           span.start.frame, span.end.frame - 1);
    return true;
}

bool shotseg_frames(shotseg_context *context, const shotseg_source *source, const shotseg_result *result,
                    const int64_t *frames, size_t count, bool (*on_frame)(void *user, const shotseg_still *frame),
                    void *user, shotseg_error *error) {
    PUBLIC_CALL;
    if (!result || !on_frame || (count && !frames))
        return ss_check_given(NULL, error);
    if (!shotseg_prepare(context, error))
        return false;
    if (!check_numbers(result, frames, count, error))
        return false;
    FramesCall call = {context, source, result};
    const Progress watch = ss_context_watch(context, "frames");
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        going = ss_progress(&watch, (int64_t)i, (int64_t)count, error);
        if (going)
            going = give_frame(&call, frames[i], on_frame, user, error);
    }
    ss_fetcher_close(&call.fetcher);
    shotseg_result_free(call.attached);
    return going;
}
