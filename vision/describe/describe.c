/* Feeds pictures to the describers. During a detection, a small copy of every frame is held until its shot is certain.
 * Describers that need larger pictures, or that must know a shot's length, get theirs from a second pass over the
 * video. Both passes pick the same frames, so they give the same results. */
#include "vision/describe/describe.h"

#include "classifier/steps/pace.h"
#include "decode/frame_times.h"
#include "decode/picture/image.h"
#include "result/shots.h"
#include "vision/describe/small_frame.h"

#include <glib.h>
#include <stdatomic.h>

/* What waits for its shot to be certain: a few more steps than a detection has under way (three batches, and what the
 * classifier looks ahead), and the limit in frames. At a high rate, a step is several frames. */
enum { HELD_STEPS = 768, LONGEST_HOLD = 8192 };

/* A shot's pictures wait for its end, which tells where its content lies. A shot with more is described whole. */
enum { MOST_CROPPED_PICTURES = 512 };

/* Time between measured frames: long enough for a slow move to show, and short enough to follow a fast one. */
static const double SAMPLE_SECONDS = 0.12;

typedef struct {
    shotseg_position position;
    AVBufferRef *picture; /* a small frame */
} HeldPicture;

typedef struct {
    const DescribeSettings *settings;
    const Observation *job;
    Runner runner;
    const Describer *describers[MOST_DESCRIBERS];
    int count;
    void *states[MOST_DESCRIBERS];
    int64_t gap; /* frames from one picture to the next */
    Display display, small_display;
    unsigned wanted;                 /* a bit for each describer */
    atomic_uint in_first_pass;       /* the bits of those that the detection's own pass serves */
    GQueue held;                     /* of HeldPicture, oldest first */
    GQueue picked;                   /* those of the current shot that the describers are to get */
    bool too_long;                   /* that shot has too many to crop */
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
    for (run->count = 0; run->count < MOST_DESCRIBERS && run->settings->describers[run->count]; run->count++) {
        const Describer *asked = run->settings->describers[run->count];
        run->describers[run->count] = run->settings->as_published && asked->published ? asked->published : asked;
    }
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
    const bool made = ss_display_frame(&run->display, frame, &run->job->result->video, side, side, picture, error);
    av_frame_free(&cropped);
    return made;
}

/* The mixed frames of gradual transitions are left out, unless the shot has no others. */
static shotseg_span counted_span(const shotseg_result *result, size_t index) {
    const shotseg_span span = ss_shot_interior(result, index);
    const shotseg_shot *shot = &result->shots.items[index];
    return span.end.frame > span.start.frame ? span : (shotseg_span){shot->start, shot->end};
}

/* Whether the describers without a `spread` get a frame. */
static bool is_on_the_grid(const DescribeRun *run, shotseg_span span, int64_t frame) {
    const int64_t at = frame - span.start.frame, length = span.end.frame - span.start.frame;
    if (at < 0 || at >= length)
        return false;
    const bool ends_short_shot = at == length - 1 && length <= run->gap;
    return at % run->gap == 0 || ends_short_shot;
}

/* The ShotPicture.number that a frame of the span has for a describer, or -1 if the describer does not want it. */
static int picture_number(const DescribeRun *run, const Describer *describer, shotseg_span span, int64_t frame) {
    if (!describer->spread)
        return is_on_the_grid(run, span, frame) ? 0 : -1;
    const int64_t at = frame - span.start.frame, length = span.end.frame - span.start.frame;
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

/* The part of the whole picture that small pictures show: the shot's content, since bars would make any two shots
 * alike. `shot` may be NULL. */
static shotseg_box small_part(const DescribeRun *run, const shotseg_shot *shot) {
    const shotseg_box *content = shot ? shot->content : NULL;
    const bool known = content && isfinite(content->x + content->y + content->width + content->height);
    return known && !run->too_long && !run->settings->as_published ? *content : seen_part(run->job);
}

static bool make_small_picture(DescribeRun *run, const AVBufferRef *small_frame, const shotseg_shot *shot,
                               Bitmap *picture, shotseg_error *error) {
    const shotseg_box seen = seen_part(run->job), part = small_part(run, shot);
    const shotseg_box within_seen = {(part.x - seen.x) / seen.width, (part.y - seen.y) / seen.height,
                                     part.width / seen.width, part.height / seen.height};
    return ss_small_picture(&run->small_display, small_frame, &run->job->result->video, within_seen, picture, error);
}

/* `which` has a bit for each describer that takes part. */
static bool end_shot(DescribeRun *run, unsigned which, shotseg_shot *shot, shotseg_error *error) {
    for (int i = 0; i < run->count; i++) {
        if (!has_describer(which, i))
            continue;
        const shotseg_box seen = run->describers[i]->side ? seen_part(run->job) : small_part(run, shot);
        const ShotStore store = {shot, run->job->result->arena, seen};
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
    if (side)
        return make_picture(run, reader->frame, side, picture, error);
    AVBufferRef *small_frame = ss_small_frame(reader->frame, &result->video, run->job->options->crop, error);
    if (!small_frame)
        return false;
    const bool made =
        make_small_picture(run, small_frame, &result->shots.items[ss_shot_at(result, frame)], picture, error);
    av_buffer_unref(&small_frame);
    return made;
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
        run->too_long = span.end.frame - span.start.frame > MOST_CROPPED_PICTURES * run->gap;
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
    run->hold_limit = (int64_t)fmin(HELD_STEPS * ss_stride(rate) + 2 * shortest, LONGEST_HOLD);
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
            return needs_seeking(job->options->fast ? "with --fast" : "ocr, or faces as published,", error);
        if (!needs_second_pass)
            run->in_first_pass |= 1U << i;
    }
    return true;
}

static void close_run(void *state) {
    DescribeRun *run = state;
    stop_describers(run);
    g_queue_clear_full(&run->held, free_held);
    g_queue_clear_full(&run->picked, free_held);
    ss_display_free(&run->display);
    ss_display_free(&run->small_display);
    free(run->described.items);
    ss_runner_close(&run->runner);
}

static bool wants(void *state, const Stamp *stamp) {
    (void)stamp;
    return ((DescribeRun *)state)->in_first_pass;
}

static AVBufferRef *take(void *state, const AVFrame *frame) {
    const Observation *job = ((DescribeRun *)state)->job;
    return ss_small_frame(frame, &job->result->video, job->options->crop, NULL);
}

/* Gives up on the first pass, because a picture is missing or was described as part of the wrong shot. */
static bool leave_to_second_pass(DescribeRun *run, shotseg_error *error) {
    run->in_first_pass = 0;
    g_queue_clear_full(&run->held, free_held);
    g_queue_clear_full(&run->picked, free_held);
    run->described.count = 0;
    if (!run->job->seekable)
        return needs_seeking("these shots", error);
    return start_describers(run, error);
}

static bool describe_held(DescribeRun *run, const HeldPicture *held, const shotseg_shot *shot, shotseg_error *error) {
    Bitmap picture;
    if (!make_small_picture(run, held->picture, shot, &picture, error))
        return false;
    const ShotPicture shot_picture = {run->settings, &run->runner, &picture, held->position};
    bool added = true;
    for (int i = 0; added && i < run->count; i++)
        if (has_describer(run->in_first_pass, i))
            added = run->describers[i]->add(run->states[i], &shot_picture, error);
    ss_bitmap_free(&picture);
    return added;
}

/* `shot` is NULL before its end. */
static bool describe_picked(DescribeRun *run, const shotseg_shot *shot, shotseg_error *error) {
    bool added = true;
    while (added && !g_queue_is_empty(&run->picked)) {
        HeldPicture *held = g_queue_pop_head(&run->picked);
        added = describe_held(run, held, shot, error);
        free_held(held);
    }
    return added;
}

/* The oldest picture is known to lie in the shot of that span, or in a transition beside it. */
static bool release_oldest(DescribeRun *run, shotseg_span span, shotseg_error *error) {
    HeldPicture *held = g_queue_pop_head(&run->held);
    if (!is_on_the_grid(run, span, held->position.frame)) {
        free_held(held);
        return true;
    }
    g_queue_push_tail(&run->picked, held);
    run->too_long |= run->picked.length > MOST_CROPPED_PICTURES;
    return run->too_long ? describe_picked(run, NULL, error) : true;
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
    return release_oldest(run, (shotseg_span){opening ? opening->end : run->first, {INT64_MAX}}, error);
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
        if (!release_oldest(run, counted_span(run->job->result, index), error))
            return false;
    }
    if (!describe_picked(run, shot, error))
        return false;
    shotseg_shot described = *shot;
    if (!end_shot(run, run->in_first_pass, &described, error))
        return false;
    run->too_long = false;
    if (!SS_APPEND(run->described, described))
        return ss_out_of_memory(error);
    return true;
}

static bool finish_describers(DescribeRun *run, shotseg_error *error) {
    for (int i = 0; i < run->count; i++)
        if (run->describers[i]->finish && !run->describers[i]->finish(run->states[i], run->job, error))
            return false;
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
    const unsigned left = run->wanted & ~run->in_first_pass;
    if (left && !describe_in_second_pass(run, left, error))
        return false;
    return finish_describers(run, error);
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
    if (described)
        described = finish_describers(&run, error);
    close_run(&run);
    return described;
}
