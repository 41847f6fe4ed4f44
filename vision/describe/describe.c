/* Feeds pictures to the describers. During a detection, a small copy of every frame is held until its shot is certain.
 * Describers that need larger pictures, or that must know a shot's length, get theirs from a second pass over the
 * video. Both passes pick the same frames, so they give the same results. */
#include "vision/describe/describe.h"

#include "decode/frame_times.h"
#include "decode/picture/image.h"
#include "result/shots.h"
#include "vision/pictures.h"

#include <glib.h>
#include <stdatomic.h>

/* Frames that wait for their shot to be certain: a few more than the classifier's longest delay, and the limit.
 * Above 60 frames a second that delay grows with the rate. */
enum { USUAL_HOLD = 768, LONGEST_HOLD = 4096 };

/* Time between measured frames: long enough for a slow move to show, and short enough to follow a fast one. */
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
    int64_t gap;                     /* frames from one picture to the next */
    GAsyncQueue *displays;           /* idle ones, for the threads that scale */
    unsigned wanted;                 /* a bit for each describer */
    atomic_uint in_first_pass;       /* the bits of those that the detection's own pass serves */
    GQueue held;                     /* of HeldPicture, oldest first */
    int64_t hold_limit;              /* how many frames may wait */
    int64_t released_until;          /* frames before this one were described before their shot was certain */
    shotseg_position first;          /* the video's first frame */
    SS_LIST(shotseg_shot) described; /* the shots as they were detected, with their descriptions */
} DescribeRun;

static bool has_describer(unsigned bits, int index) {
    return bits >> index & 1;
}

static void stop_describers(DescribeRun *run) {
    for (int i = 0; i < run->count; i++) {
        if (run->states[i] && run->describers[i]->close)
            run->describers[i]->close(run->states[i]);
        g_clear_pointer(&run->states[i], g_free);
    }
}

static bool start_describers(DescribeRun *run, shotseg_error *error) {
    stop_describers(run);
    run->describers = run->settings->describers;
    run->count = 0;
    while (run->count < MOST_DESCRIBERS && run->describers[run->count])
        run->count++;
    run->wanted = (1U << run->count) - 1;
    for (int i = 0; i < run->count; i++) {
        run->states[i] = g_malloc0(run->describers[i]->state_bytes);
        if (!run->describers[i]->open)
            continue;
        if (!run->describers[i]->open(run->states[i], run->settings, error))
            return false;
    }
    return true;
}

bool ss_describe_check(const DescribeSettings *settings, shotseg_error *error) {
    DescribeRun run = {settings};
    const bool usable = start_describers(&run, error);
    stop_describers(&run);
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

static bool make_picture(DescribeRun *run, const AVFrame *frame, int side, Bitmap *picture, shotseg_error *error) {
    AVFrame *cropped = NULL;
    if (run->job->options->crop.width) {
        cropped = cropped_frame(run->job, frame, error);
        if (!cropped)
            return false;
        frame = cropped;
    }
    Display *display = g_async_queue_try_pop(run->displays);
    if (!display)
        display = g_new0(Display, 1);
    if (!side)
        side = SMALL_PICTURE_SIDE;
    const bool made = ss_display_frame(display, frame, &run->job->result->video, side, side, picture, error);
    g_async_queue_push(run->displays, display);
    av_frame_free(&cropped);
    return made;
}

/* The mixed frames of gradual transitions are left out, unless the shot has no others. */
static shotseg_span counted_span(const shotseg_result *result, size_t index) {
    const shotseg_span span = ss_shot_interior(result, index);
    const shotseg_shot *shot = &result->shots.items[index];
    return span.end.frame > span.start.frame ? span : (shotseg_span){shot->start, shot->end};
}

/* The ShotPicture.number that a frame has for a describer, or -1 if the describer does not want that frame. */
static int picture_number(const DescribeRun *run, const Describer *describer, shotseg_span span, int64_t frame) {
    const int64_t at = frame - span.start.frame, length = span.end.frame - span.start.frame;
    if (at < 0 || at >= length)
        return -1;
    if (!describer->spread) {
        const bool ends_short_shot = at == length - 1 && length <= run->gap;
        return at % run->gap == 0 || ends_short_shot ? 0 : -1;
    }
    int64_t count = describer->spread;
    if (describer->spread_seconds > 0)
        count = SS_MAX(count, SS_MIN(llround((span.end.time - span.start.time) / describer->spread_seconds), length));
    /* Picture i lies in the middle of part i of the shot. This is the last that lies at the frame or before it. */
    const int64_t part = ((2 * at + 2) * count - 1) / length, number = (part - 1) / 2;
    return part > 0 && at == (2 * number + 1) * length / (2 * count) ? (int)number : -1;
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
static bool end_shot(DescribeRun *run, unsigned which, shotseg_shot *shot, shotseg_error *error) {
    const ShotStore store = {shot, run->job->result->arena, seen_part(run->job)};
    for (int i = 0; i < run->count; i++) {
        if (!has_describer(which, i))
            continue;
        if (!run->describers[i]->end_shot(run->states[i], &store))
            return ss_out_of_memory(error);
    }
    return true;
}

/* A second pass */

static bool read_picture(DescribeRun *run, Reader *reader, int64_t frame, int side, Bitmap *picture,
                         shotseg_error *error) {
    const shotseg_result *result = run->job->result;
    ss_bitmap_free(picture);
    if (!ss_progress(&run->job->watch, frame, result->video.frames, error))
        return false;
    if (!ss_go_to_frame(reader, &result->log, &result->video, frame, error))
        return false;
    return make_picture(run, reader->frame, side, picture, error);
}

/* The frame is decoded only if a describer wants it. Describers that want the same size share one picture. */
static bool describe_frame(DescribeRun *run, unsigned which, Reader *reader, shotseg_span span, int64_t frame,
                           shotseg_error *error) {
    Bitmap picture = {0};
    int side = -1; /* of that picture */
    bool described = false;
    for (int i = 0; i < run->count; i++) {
        const Describer *describer = run->describers[i];
        const int number = picture_number(run, describer, span, frame);
        if (!has_describer(which, i) || number < 0)
            continue;
        if (side != describer->side) {
            side = describer->side;
            if (!read_picture(run, reader, frame, side, &picture, error))
                goto done;
        }
        const ShotPicture shot_picture = {run->settings, &run->runner, &picture, reader->position, number};
        if (!describer->add(run->states[i], &shot_picture, error))
            goto done;
    }
    described = true;
done:
    ss_bitmap_free(&picture);
    return described;
}

static bool describe_every_shot(DescribeRun *run, unsigned which, Reader *reader, shotseg_error *error) {
    shotseg_result *result = run->job->result;
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_span span = counted_span(result, i);
        for (int64_t frame = span.start.frame; frame < span.end.frame; frame++)
            if (!describe_frame(run, which, reader, span, frame, error))
                return false;
        if (!end_shot(run, which, &result->shots.items[i], error))
            return false;
    }
    return true;
}

static bool describe_in_second_pass(DescribeRun *run, unsigned which, shotseg_error *error) {
    shotseg_result *result = run->job->result;
    if (!ss_log_covers(&result->log, result)) {
        if (!ss_log_result_times(&result->log, result, &run->job->watch, error))
            return false;
    }
    Reader reader;
    if (!ss_reader_open_video(&reader, &result->video, run->job->options->threads, error))
        return false;
    const bool read = describe_every_shot(run, which, &reader, error);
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

static bool open_run(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    DescribeRun *run = state;
    const double rate = ss_ratio_value(job->result->video.frame_rate);
    const double shortest = fmax((double)job->options->min_shot_frames, job->options->min_shot_seconds * rate);
    run->settings = settings;
    run->job = job;
    run->gap = SS_MAX(llround(SAMPLE_SECONDS * rate), 1);
    run->hold_limit = (int64_t)fmin(USUAL_HOLD * fmax(rate / 60, 1) + 2 * shortest, LONGEST_HOLD);
    run->displays = g_async_queue_new_full(free_display);
    shotseg_options serial = *job->options;
    serial.threads = 1; /* the pictures are small, and the decoders have the cores */
    if (!ss_runner_open(&run->runner, &serial, false, error))
        return false;
    if (!start_describers(run, error))
        return false;
    for (int i = 0; i < run->count; i++) {
        /* --fast skips frames, and leaves the others blocky. */
        const bool needs_second_pass = run->describers[i]->spread || run->describers[i]->side || job->options->fast;
        if (needs_second_pass && !job->seekable)
            return needs_seeking(job->options->fast ? "with --fast" : "faces or ocr", error);
        if (!needs_second_pass)
            run->in_first_pass |= 1U << i;
    }
    return true;
}

static void close_run(void *state) {
    DescribeRun *run = state;
    stop_describers(run);
    g_queue_clear_full(&run->held, free_held);
    g_async_queue_unref(run->displays);
    free(run->described.items);
    ss_runner_close(&run->runner);
}

static bool wants(void *state, const Stamp *stamp) {
    (void)stamp;
    return ((DescribeRun *)state)->in_first_pass;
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

/* Gives up on the first pass, because a picture is missing or was described as part of the wrong shot. */
static bool leave_to_second_pass(DescribeRun *run, shotseg_error *error) {
    run->in_first_pass = 0;
    g_queue_clear_full(&run->held, free_held);
    run->described.count = 0;
    if (!run->job->seekable)
        return needs_seeking("these shots", error);
    return start_describers(run, error);
}

static bool describe_oldest(DescribeRun *run, shotseg_span span, shotseg_error *error) {
    HeldPicture *held = g_queue_pop_head(&run->held);
    const ShotPicture shot_picture = {run->settings, &run->runner, (const Bitmap *)held->picture->data, held->position};
    bool added = true;
    for (int i = 0; added && i < run->count; i++)
        if (has_describer(run->in_first_pass, i) &&
            picture_number(run, run->describers[i], span, held->position.frame) >= 0)
            added = run->describers[i]->add(run->states[i], &shot_picture, error);
    free_held(held);
    return added;
}

static bool deliver(void *state, shotseg_position position, const AVBufferRef *taken, shotseg_error *error) {
    DescribeRun *run = state;
    if (!run->in_first_pass)
        return true;
    HeldPicture held = {.position = position};
    if (taken)
        held.picture = av_buffer_ref(taken);
    if (!held.picture)
        return leave_to_second_pass(run, error);
    g_queue_push_tail(&run->held, g_memdup2(&held, sizeof held));
    if (run->held.length <= run->hold_limit)
        return true;
    /* No transition has come for so long that the oldest picture must belong to the current shot. */
    const shotseg_result *result = run->job->result;
    const shotseg_transition *opening = ss_shot_opening(result, result->transitions.count);
    if (!run->released_until)
        run->first = ((HeldPicture *)g_queue_peek_head(&run->held))->position;
    run->released_until = position.frame - run->hold_limit + 1;
    return describe_oldest(run, (shotseg_span){opening ? opening->end : run->first, {INT64_MAX}}, error);
}

static bool describe_shot(void *state, size_t index, shotseg_error *error) {
    DescribeRun *run = state;
    const shotseg_shot *shot = &run->job->result->shots.items[index];
    if (!run->in_first_pass)
        return true;
    if (run->released_until > shot->start.frame &&
        run->released_until >= ss_shot_interior(run->job->result, index).end.frame)
        return leave_to_second_pass(run, error);
    while (!g_queue_is_empty(&run->held)) {
        const HeldPicture *oldest = g_queue_peek_head(&run->held);
        if (oldest->position.frame >= shot->end.frame)
            break;
        if (!describe_oldest(run, counted_span(run->job->result, index), error))
            return false;
    }
    shotseg_shot described = *shot;
    if (!end_shot(run, run->in_first_pass, &described, error))
        return false;
    if (!SS_APPEND(run->described, described))
        return ss_out_of_memory(error);
    return true;
}

/* Another observer may have joined or divided shots. Each then takes the fields of the one that held its middle. */
static bool finish(void *state, shotseg_error *error) {
    DescribeRun *run = state;
    shotseg_result *result = run->job->result;
    size_t old = 0;
    for (size_t i = 0; run->described.count && i < result->shots.count; i++) {
        shotseg_shot *shot = &result->shots.items[i];
        const int64_t middle = (shot->start.frame + shot->end.frame) / 2;
        while (old + 1 < run->described.count && run->described.items[old].end.frame <= middle)
            old++;
        ss_copy_descriptions(shot, &run->described.items[old]);
    }
    if (run->wanted == run->in_first_pass)
        return true;
    return describe_in_second_pass(run, run->wanted & ~run->in_first_pass, error);
}

const Observer DESCRIBE_OBSERVER = {
    .state_bytes = sizeof(DescribeRun),
    .open = open_run,
    .wants = wants,
    .take = take,
    .deliver = deliver,
    .shot = describe_shot,
    .finish = finish,
    .close = close_run,
};

bool ss_describe_result(const DescribeSettings *settings, const Observation *job, shotseg_error *error) {
    DescribeRun run = {0};
    bool described = open_run(&run, settings, job, error);
    if (described)
        described = describe_in_second_pass(&run, run.wanted, error);
    close_run(&run);
    return described;
}
