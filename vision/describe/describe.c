/* Shows the describers their pictures. During a detection, a small copy of every frame is held until its shot is
 * certain, so both passes pick the same frames. */
#include "vision/describe/describe.h"

#include "decode/frame_times.h"
#include "decode/picture/image.h"
#include "result/shots.h"
#include "vision/pictures.h"

#include <glib.h>
#include <stdatomic.h>

/* Frames that wait for their shot to be certain: a few more than the classifier's longest delay, and the limit. */
enum { USUAL_HOLD = 768, LONGEST_HOLD = 4096 };

/* Between the frames that are measured: long enough for a slow move to show, short enough to follow a fast one. */
static const double SAMPLE_SECONDS = 0.12;

typedef struct {
    shotseg_position position;
    AVBufferRef *picture; /* a Bitmap */
} HeldPicture;

typedef struct {
    const DescribeSettings *settings;
    const Observation *job;
    Runner runner;
    const Describer *const *describers;
    int count;
    void *states[MOST_DESCRIBERS];
    int64_t gap;           /* frames from one picture to the next */
    GAsyncQueue *displays; /* idle ones, for the threads that scale */
    unsigned wanted;       /* a bit for each describer */
    atomic_uint at_once;   /* those that the detection's pass serves */
    GQueue held;
    int64_t hold, passed; /* how many frames may wait, and the one after the last that could not */
    shotseg_position first;
    SS_LIST(shotseg_shot) described; /* the shots as they were detected, with their descriptions */
} Describing;

static void stop_describers(Describing *all) {
    for (int i = 0; i < all->count; i++) {
        if (all->states[i] && all->describers[i]->close)
            all->describers[i]->close(all->states[i]);
        g_clear_pointer(&all->states[i], g_free);
    }
}

static bool start_describers(Describing *all, shotseg_error *error) {
    stop_describers(all);
    all->describers = all->settings->describers;
    all->count = 0;
    while (all->count < MOST_DESCRIBERS && all->describers[all->count])
        all->count++;
    all->wanted = (1U << all->count) - 1;
    for (int i = 0; i < all->count; i++) {
        all->states[i] = g_malloc0(all->describers[i]->state_bytes);
        if (all->describers[i]->open && !all->describers[i]->open(all->states[i], all->settings, error))
            return false;
    }
    return true;
}

bool ss_describe_check(const DescribeSettings *settings, shotseg_error *error) {
    Describing all = {settings};
    const bool usable = start_describers(&all, error);
    stop_describers(&all);
    return usable;
}

/* A new reference to the part of a frame that --crop leaves. NULL on failure. */
static AVFrame *cropped_frame(const Observation *job, const AVFrame *frame, shotseg_error *error) {
    const shotseg_video *video = &job->result->video;
    AVFrame *cropped = av_frame_clone(frame);
    if (!cropped) {
        ss_out_of_memory(error);
        return NULL;
    }
    const shotseg_rectangle part = ss_stored_part(job->options->crop, video, frame->width, frame->height);
    cropped->crop_left = part.x;
    cropped->crop_top = part.y;
    cropped->crop_right = frame->width - part.x - part.width;
    cropped->crop_bottom = frame->height - part.y - part.height;
    cropped->sample_aspect_ratio = (AVRational){video->pixel_aspect.num, video->pixel_aspect.den};
    if (av_frame_apply_cropping(cropped, AV_FRAME_CROP_UNALIGNED) < 0) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s: the crop lies outside the picture", video->path);
        av_frame_free(&cropped);
    }
    return cropped;
}

static bool make_picture(Describing *all, const AVFrame *frame, int side, Bitmap *picture, shotseg_error *error) {
    AVFrame *cropped = NULL;
    if (all->job->options->crop.width) {
        cropped = cropped_frame(all->job, frame, error);
        if (!cropped)
            return false;
        frame = cropped;
    }
    Display *display = g_async_queue_try_pop(all->displays);
    if (!display)
        display = g_new0(Display, 1);
    if (!side)
        side = SMALL_PICTURE_SIDE;
    const bool made = ss_display_frame(display, frame, &all->job->result->video, side, side, picture, error);
    g_async_queue_push(all->displays, display);
    av_frame_free(&cropped);
    return made;
}

/* The mixed frames of gradual transitions are left out, unless the shot has no others. */
static shotseg_span counted_span(const shotseg_result *result, size_t index) {
    const shotseg_span span = ss_shot_interior(result, index);
    const shotseg_shot *shot = &result->shots.items[index];
    return span.end.frame > span.start.frame ? span : (shotseg_span){shot->start, shot->end};
}

/* Which of a describer's pictures a frame is, or -1. */
static int picture_number(const Describing *all, const Describer *describer, shotseg_span span, int64_t frame) {
    const int64_t at = frame - span.start.frame, length = span.end.frame - span.start.frame;
    if (at < 0 || at >= length)
        return -1;
    for (int i = describer->spread; i-- > 0;)
        if (at == (2 * i + 1) * length / (2 * describer->spread))
            return i;
    return !describer->spread && (at % all->gap == 0 || (at == length - 1 && length <= all->gap)) ? 0 : -1;
}

static shotseg_box seen_part(const Observation *job) {
    const shotseg_rectangle crop = job->options->crop;
    if (!crop.width)
        return (shotseg_box){0, 0, 1, 1};
    const shotseg_video *video = &job->result->video;
    const bool sideways = video->rotation % 180;
    const double width = sideways ? video->height : video->width, height = sideways ? video->width : video->height;
    return (shotseg_box){crop.x / width, crop.y / height, fmin(crop.width, width - crop.x) / width,
                         fmin(crop.height, height - crop.y) / height};
}

/* `which` has a bit for each describer that takes part. */
static bool end_shot(Describing *all, unsigned which, shotseg_shot *shot, shotseg_error *error) {
    const ShotStore store = {shot, all->job->result->arena, seen_part(all->job)};
    for (int i = 0; i < all->count; i++)
        if (which >> i & 1 && !all->describers[i]->end_shot(all->states[i], &store))
            return ss_out_of_memory(error);
    return true;
}

/* A second pass */

static bool read_picture(Describing *all, Reader *reader, int64_t frame, int side, Bitmap *picture,
                         shotseg_error *error) {
    const shotseg_result *result = all->job->result;
    ss_bitmap_free(picture);
    if (!ss_progress(&all->job->watch, frame, result->video.frames, error))
        return false;
    if (!ss_go_to_frame(reader, &result->log, &result->video, frame, error))
        return false;
    return make_picture(all, reader->frame, side, picture, error);
}

static bool read_frame(Describing *all, unsigned which, Reader *reader, shotseg_span span, int64_t frame,
                       shotseg_error *error) {
    Bitmap picture = {0};
    int side = -1; /* of that picture */
    bool going = true;
    for (int i = 0; going && i < all->count; i++) {
        const Describer *describer = all->describers[i];
        const int number = which >> i & 1 ? picture_number(all, describer, span, frame) : -1;
        if (number < 0)
            continue;
        if (side != describer->side)
            going = read_picture(all, reader, frame, describer->side, &picture, error);
        side = describer->side;
        const ShotPicture seen = {all->settings, &all->runner, &picture, reader->position, number};
        if (going)
            going = describer->add(all->states[i], &seen, error);
    }
    ss_bitmap_free(&picture);
    return going;
}

static bool read_shots(Describing *all, unsigned which, Reader *reader, shotseg_error *error) {
    shotseg_result *result = all->job->result;
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_span span = counted_span(result, i);
        for (int64_t frame = span.start.frame; frame < span.end.frame; frame++)
            if (!read_frame(all, which, reader, span, frame, error))
                return false;
        if (!end_shot(all, which, &result->shots.items[i], error))
            return false;
    }
    return true;
}

static bool read_again(Describing *all, unsigned which, shotseg_error *error) {
    shotseg_result *result = all->job->result;
    if (!ss_log_covers(&result->log, result) && !ss_log_result_times(&result->log, result, &all->job->watch, error))
        return false;
    Reader reader;
    if (!ss_reader_open_video(&reader, &result->video, all->job->options->threads, error))
        return false;
    const bool read = read_shots(all, which, &reader, error);
    ss_reader_close(&reader);
    return read;
}

/* The detection's own pass */

static void free_display(void *display) {
    ss_display_free(display);
    g_free(display);
}

static void free_held(void *held) {
    av_buffer_unref(&((HeldPicture *)held)->picture);
    g_free(held);
}

static bool needs_seeking(const char *what, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                   "describing %s reads the video twice, so it cannot be a pipe or pushed frames", what);
}

static bool open_all(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    Describing *all = state;
    const double rate = ss_ratio_value(job->result->video.frame_rate);
    const double shortest = fmax((double)job->options->min_shot_frames, job->options->min_shot_seconds * rate);
    all->settings = settings;
    all->job = job;
    all->gap = SS_MAX(llround(SAMPLE_SECONDS * rate), 1);
    all->hold = (int64_t)fmin(USUAL_HOLD + 2 * shortest, LONGEST_HOLD);
    all->displays = g_async_queue_new_full(free_display);
    shotseg_options serial = *job->options;
    serial.threads = 1; /* the pictures are small, and the decoders have the cores */
    if (!ss_runner_open(&all->runner, &serial, false, error))
        return false;
    if (!start_describers(all, error))
        return false;
    for (int i = 0; i < all->count; i++) {
        /* --fast skips frames, and leaves the others blocky. */
        const bool later = all->describers[i]->spread || all->describers[i]->side || job->options->fast;
        if (later && !job->seekable)
            return needs_seeking(job->options->fast ? "with --fast" : "faces", error);
        if (!later)
            all->at_once |= 1U << i;
    }
    return true;
}

static void close_all(void *state) {
    Describing *all = state;
    stop_describers(all);
    g_queue_clear_full(&all->held, free_held);
    g_async_queue_unref(all->displays);
    free(all->described.items);
    ss_runner_close(&all->runner);
}

static bool wants(void *state, const Stamp *stamp) {
    (void)stamp;
    return ((Describing *)state)->at_once;
}

static void free_picture(void *picture, uint8_t *data) {
    (void)data;
    ss_bitmap_free(picture);
    g_free(picture);
}

static AVBufferRef *take(void *state, const AVFrame *frame) {
    Bitmap *picture = g_new0(Bitmap, 1);
    AVBufferRef *taken = NULL;
    if (make_picture(state, frame, 0, picture, NULL))
        taken = av_buffer_create((uint8_t *)picture, sizeof *picture, free_picture, picture, 0);
    if (!taken)
        free_picture(picture, NULL);
    return taken;
}

/* A picture is missing, or was shown as part of the wrong shot. */
static bool leave_to_second_pass(Describing *all, shotseg_error *error) {
    all->at_once = 0;
    g_queue_clear_full(&all->held, free_held);
    all->described.count = 0;
    if (!all->job->seekable)
        return needs_seeking("these shots", error);
    return start_describers(all, error);
}

static bool pass_oldest(Describing *all, shotseg_span span, shotseg_error *error) {
    HeldPicture *held = g_queue_pop_head(&all->held);
    const ShotPicture seen = {all->settings, &all->runner, (const Bitmap *)held->picture->data, held->position};
    bool going = true;
    for (int i = 0; going && i < all->count; i++)
        if (all->at_once >> i & 1 && picture_number(all, all->describers[i], span, held->position.frame) >= 0)
            going = all->describers[i]->add(all->states[i], &seen, error);
    free_held(held);
    return going;
}

static bool deliver(void *state, shotseg_position position, const AVBufferRef *taken, shotseg_error *error) {
    Describing *all = state;
    if (!all->at_once)
        return true;
    const HeldPicture held = {position, taken ? av_buffer_ref(taken) : NULL};
    if (!held.picture)
        return leave_to_second_pass(all, error);
    g_queue_push_tail(&all->held, g_memdup2(&held, sizeof held));
    if (all->held.length <= all->hold)
        return true;
    /* No transition has come for so long that the oldest must belong to the open shot. */
    const shotseg_result *result = all->job->result;
    const shotseg_transition *opening = ss_shot_opening(result, result->transitions.count);
    if (!all->passed)
        all->first = ((HeldPicture *)g_queue_peek_head(&all->held))->position;
    all->passed = position.frame - all->hold + 1;
    return pass_oldest(all, (shotseg_span){opening ? opening->end : all->first, {INT64_MAX}}, error);
}

static bool describe_shot(void *state, size_t index, shotseg_error *error) {
    Describing *all = state;
    const shotseg_shot *shot = &all->job->result->shots.items[index];
    if (!all->at_once)
        return true;
    if (all->passed > shot->start.frame && all->passed >= ss_shot_interior(all->job->result, index).end.frame)
        return leave_to_second_pass(all, error);
    for (const HeldPicture *held; (held = g_queue_peek_head(&all->held)) && held->position.frame < shot->end.frame;)
        if (!pass_oldest(all, counted_span(all->job->result, index), error))
            return false;
    shotseg_shot described = *shot;
    if (!end_shot(all, all->at_once, &described, error))
        return false;
    if (!SS_APPEND(all->described, described))
        return ss_out_of_memory(error);
    return true;
}

/* Another observer may have joined or divided shots. Each then takes the fields of the one that held its middle. */
static bool finish(void *state, shotseg_error *error) {
    Describing *all = state;
    shotseg_result *result = all->job->result;
    size_t old = 0;
    for (size_t i = 0; all->described.count && i < result->shots.count; i++) {
        shotseg_shot *shot = &result->shots.items[i];
        const int64_t middle = (shot->start.frame + shot->end.frame) / 2;
        while (old + 1 < all->described.count && all->described.items[old].end.frame <= middle)
            old++;
        ss_copy_descriptions(shot, &all->described.items[old]);
    }
    if (all->wanted == all->at_once)
        return true;
    return read_again(all, all->wanted & ~all->at_once, error);
}

const Observer DESCRIBE_OBSERVER = {sizeof(Describing),    open_all, wants,    take, deliver,
                                    .shot = describe_shot, finish,   close_all};

bool ss_describe_result(const DescribeSettings *settings, const Observation *job, shotseg_error *error) {
    Describing all = {0};
    bool described = open_all(&all, settings, job, error);
    if (described)
        described = read_again(&all, all.wanted, error);
    close_all(&all);
    return described;
}
