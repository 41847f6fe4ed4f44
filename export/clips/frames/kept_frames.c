#include "export/clips/frames/kept_frames.h"

#include "export/clips/frames/frames.h"
#include "result/shots.h"

#include <stdatomic.h>

static const int64_t MOST_KEPT_BYTES = INT64_C(2) << 30;

typedef struct {
    int64_t frame;
    AVBufferRef *picture; /* a Bitmap; NULL if the frame was not taken */
} KeptFrame;

/* The result owns it. */
typedef struct {
    WantedSize size;
    GArray *frames; /* by rising number */
} FrameStore;

typedef struct {
    const ClipShape *shape;
    const Observation *job;
    FrameStore *store;
    GAsyncQueue *reshapers;     /* idle ones, for the threads that scale */
    _Atomic int64_t lowest_pts; /* that any decoder has seen */
    _Atomic int64_t bytes;
    KeptFrame latest; /* it waits for the next frame, which tells how long it is shown */
    double latest_time;
} FrameKeeper;

static void release_frame(void *kept) {
    av_buffer_unref(&((KeptFrame *)kept)->picture);
}

static void free_store(void *store, uint8_t *data) {
    (void)data;
    g_array_unref(((FrameStore *)store)->frames);
    g_free(store);
}

static void free_reshaper(void *reshaper) {
    ss_reshaper_free(reshaper);
    g_free(reshaper);
}

static bool open_keeper(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    FrameKeeper *keeper = state;
    *keeper = (FrameKeeper){settings, job, g_new(FrameStore, 1), g_async_queue_new_full(free_reshaper), INT64_MAX};
    *keeper->store = (FrameStore){keeper->shape->size, g_array_new(FALSE, FALSE, sizeof(KeptFrame))};
    g_array_set_clear_func(keeper->store->frames, release_frame);
    job->result->kept_frames =
        av_buffer_create((uint8_t *)keeper->store, sizeof(FrameStore), free_store, keeper->store, 0);
    if (!job->result->kept_frames) {
        free_store(keeper->store, NULL);
        return ss_out_of_memory(error);
    }
    return true;
}

static void close_keeper(void *state) {
    FrameKeeper *keeper = state;
    release_frame(&keeper->latest);
    g_async_queue_unref(keeper->reshapers);
}

/* Whether a multiple of 1 / fps lies in the time for which a frame is shown. */
static bool is_shown_on_the_beat(const FrameKeeper *keeper, double start, double end) {
    if (!keeper->shape->fps.num)
        return true;
    const double fps = ss_ratio_value(keeper->shape->fps);
    return ceil((start - TIMESTAMP_ROUNDING) * fps) < ceil((end - TIMESTAMP_ROUNDING) * fps);
}

/* Only the timeline knows a frame's time, so the decoding threads estimate it. */
static double estimated_time(FrameKeeper *keeper, int64_t pts) {
    const shotseg_options *options = keeper->job->options;
    const shotseg_video *video = &keeper->job->result->video;
    const double tick = ss_ratio_value(video->time_base);
    if (options->start_frame || options->start_time > 0)
        return (double)pts * tick - video->clock_start;
    int64_t lowest = keeper->lowest_pts;
    while (pts < lowest && !atomic_compare_exchange_weak(&keeper->lowest_pts, &lowest, pts))
        continue;
    return ((double)pts - (double)SS_MIN(lowest, pts)) * tick;
}

/* Of a video that cannot be read again, no frame may be missed. */
static bool wants(void *state, const Stamp *stamp) {
    FrameKeeper *keeper = state;
    const shotseg_video *video = &keeper->job->result->video;
    if (keeper->bytes >= MOST_KEPT_BYTES)
        return false;
    if (!keeper->job->seekable || stamp->pts == SHOTSEG_NO_PTS)
        return true;
    const double start = estimated_time(keeper, stamp->pts);
    const double length =
        fmax((double)stamp->duration * ss_ratio_value(video->time_base), 1 / ss_ratio_value(video->frame_rate));
    return is_shown_on_the_beat(keeper, start, start + length + TIMESTAMP_ROUNDING / 2);
}

static void free_picture(void *picture, uint8_t *data) {
    (void)data;
    ss_bitmap_free(picture);
    g_free(picture);
}

static AVBufferRef *take(void *state, const AVFrame *frame) {
    FrameKeeper *keeper = state;
    Reshaper *reshaper = g_async_queue_try_pop(keeper->reshapers);
    if (!reshaper)
        reshaper = g_new0(Reshaper, 1);
    Bitmap *picture = g_new0(Bitmap, 1);
    AVBufferRef *taken = NULL;
    if (ss_frame_as_rgb(reshaper, keeper->shape, &keeper->job->result->video, NULL, frame, picture, NULL))
        taken = av_buffer_create((uint8_t *)picture, sizeof *picture, free_picture, picture, 0);
    if (!taken)
        free_picture(picture, NULL);
    g_async_queue_push(keeper->reshapers, reshaper);
    return taken;
}

static void settle_latest(FrameKeeper *keeper, double end_time) {
    if (keeper->latest.picture && is_shown_on_the_beat(keeper, keeper->latest_time, end_time)) {
        const Bitmap *picture = (const Bitmap *)keeper->latest.picture->data;
        keeper->bytes += (int64_t)picture->width * picture->height * picture->channels;
        g_array_append_val(keeper->store->frames, keeper->latest);
        keeper->latest.picture = NULL;
    }
    release_frame(&keeper->latest);
}

static bool deliver(void *state, shotseg_position position, const AVBufferRef *taken, shotseg_error *error) {
    (void)error;
    FrameKeeper *keeper = state;
    settle_latest(keeper, position.time);
    keeper->latest = (KeptFrame){position.frame, taken ? av_buffer_ref(taken) : NULL};
    keeper->latest_time = position.time;
    return true;
}

static bool finish(void *state, shotseg_error *error) {
    (void)error;
    settle_latest(state, INFINITY);
    return true;
}

const Observer KEPT_FRAMES_OBSERVER = {
    .state_bytes = sizeof(FrameKeeper),
    .open = open_keeper,
    .wants = wants,
    .take = take,
    .deliver = deliver,
    .finish = finish,
    .close = close_keeper,
};

static int by_number(const void *a, const void *b) {
    const int64_t left = ((const KeptFrame *)a)->frame, right = ((const KeptFrame *)b)->frame;
    return (left > right) - (left < right);
}

const Bitmap *ss_kept_frame(const shotseg_result *result, const ClipShape *shape, int64_t frame) {
    if (!result->kept_frames || shape->aspect.num || shape->crop_to_content)
        return NULL;
    const FrameStore *store = (const FrameStore *)result->kept_frames->data;
    if (memcmp(&store->size, &shape->size, sizeof shape->size) != 0)
        return NULL;
    guint index;
    if (!g_array_binary_search(store->frames, &(KeptFrame){frame}, by_number, &index))
        return NULL;
    return (const Bitmap *)g_array_index(store->frames, KeptFrame, index).picture->data;
}
