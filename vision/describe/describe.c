/* Shows the describers their pictures. During a detection, a small copy of every frame is held until its shot is
 * certain, so both passes pick the same frames. */
#include "vision/describe/describe.h"

#include "decode/frame_times.h"
#include "decode/picture/image.h"
#include "result/shots.h"
#include "vision/pictures.h"

#include <glib.h>
#include <libavutil/avstring.h>
#include <stdatomic.h>

extern const Describer MOTION_DESCRIBER, FACES_DESCRIBER, GROUPS_DESCRIBER;
static const Describer *const DESCRIBERS[] = {&MOTION_DESCRIBER, &FACES_DESCRIBER, &GROUPS_DESCRIBER};

enum { COUNT = SS_COUNT(DESCRIBERS), USUAL_HOLD = 768, LONGEST_HOLD = 4096 };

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
    void *states[COUNT];
    int64_t gap;
    GAsyncQueue *displays; /* idle ones, for the threads that scale */
    unsigned wanted;       /* a bit for each describer */
    atomic_uint at_once;   /* those that the detection's pass serves */
    GQueue held;
    int64_t hold, passed; /* how many frames may wait, and the one after the last that could not */
    shotseg_position first;
    json_t *described; /* for each shot as it was detected: its end frame and its fields */
} Describing;

const char *ss_describer_name(size_t index) {
    return index < COUNT ? DESCRIBERS[index]->name : NULL;
}

bool ss_describes(const DescribeSettings *settings, const char *name) {
    return av_match_list(name, settings->names, ',');
}

bool ss_describing(const DescribeSettings *settings) {
    for (size_t i = 0; i < COUNT; i++)
        if (ss_describes(settings, DESCRIBERS[i]->name))
            return true;
    return false;
}

static void stop_describers(Describing *all) {
    for (size_t i = 0; i < COUNT; i++) {
        if (all->states[i] && DESCRIBERS[i]->close)
            DESCRIBERS[i]->close(all->states[i]);
        g_clear_pointer(&all->states[i], g_free);
    }
}

static bool start_describers(Describing *all, shotseg_error *error) {
    stop_describers(all);
    for (size_t i = 0; i < COUNT; i++) {
        if (!ss_describes(all->settings, DESCRIBERS[i]->name))
            continue;
        all->wanted |= 1U << i;
        all->states[i] = g_malloc0(DESCRIBERS[i]->state_bytes);
        if (DESCRIBERS[i]->open && !DESCRIBERS[i]->open(all->states[i], all->settings, error))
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

static bool show(Describing *all, const AVFrame *frame, int side, Bitmap *picture, shotseg_error *error) {
    const shotseg_video *video = &all->job->result->video;
    AVFrame *cropped = all->job->options->crop.width ? av_frame_clone(frame) : NULL;
    if (all->job->options->crop.width && !cropped)
        return ss_out_of_memory(error);
    if (cropped) {
        const shotseg_rectangle part = ss_stored_part(all->job->options->crop, video, frame->width, frame->height);
        cropped->crop_left = part.x;
        cropped->crop_top = part.y;
        cropped->crop_right = frame->width - part.x - part.width;
        cropped->crop_bottom = frame->height - part.y - part.height;
        cropped->sample_aspect_ratio = (AVRational){video->pixel_aspect.num, video->pixel_aspect.den};
    }
    Display *display = g_async_queue_try_pop(all->displays);
    display = display ? display : g_new0(Display, 1);
    side = side ? side : SMALL_PICTURE_SIDE;
    const bool shown = (!cropped || av_frame_apply_cropping(cropped, AV_FRAME_CROP_UNALIGNED) >= 0 ||
                        ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: the crop lies outside the picture", video->path)) &&
                       ss_display_frame(display, cropped ? cropped : frame, video, side, side, picture, error);
    g_async_queue_push(all->displays, display);
    av_frame_free(&cropped);
    return shown;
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

static void map_box(json_t *box, const char *key, double from, double scale) {
    json_t *value = json_object_get(box, key);
    json_real_set(value, round((from + scale * json_real_value(value)) * 1e3) / 1e3);
}

static void uncrop_boxes(const Describing *all, json_t *value) {
    const shotseg_rectangle crop = all->job->options->crop;
    const shotseg_video *video = &all->job->result->video;
    const double width = video->rotation % 180 ? video->height : video->width,
                 height = video->rotation % 180 ? video->width : video->height;
    if (json_object_get(value, "x") && json_object_get(value, "width")) {
        const double across = fmin(crop.width, width - crop.x) / width,
                     down = fmin(crop.height, height - crop.y) / height;
        map_box(value, "x", crop.x / width, across);
        map_box(value, "y", crop.y / height, down);
        map_box(value, "width", 0, across);
        map_box(value, "height", 0, down);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        uncrop_boxes(all, json_array_get(value, i));
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
        uncrop_boxes(all, json_object_iter_value(member));
}

static json_t *end_shot(Describing *all, unsigned which) {
    json_t *fields = json_object();
    for (size_t i = 0; i < COUNT; i++)
        if (which >> i & 1)
            DESCRIBERS[i]->end_shot(all->states[i], fields);
    if (all->job->options->crop.width)
        uncrop_boxes(all, fields);
    return fields;
}

/* A second pass */

static bool read_frame(Describing *all, unsigned which, Reader *reader, shotseg_span span, int64_t frame,
                       shotseg_error *error) {
    const shotseg_result *result = all->job->result;
    Bitmap picture = {0};
    bool going = true;
    for (int i = 0, side = -1; going && i < COUNT; i++) {
        const int number = which >> i & 1 ? picture_number(all, DESCRIBERS[i], span, frame) : -1;
        if (number < 0)
            continue;
        if (side != DESCRIBERS[i]->side) {
            ss_bitmap_free(&picture);
            going = ss_progress(&all->job->watch, frame, result->video.frames, error) &&
                    ss_go_to_frame(reader, &result->log, &result->video, frame, error) &&
                    show(all, reader->frame, side = DESCRIBERS[i]->side, &picture, error);
        }
        going = going && DESCRIBERS[i]->add(
                             all->states[i],
                             &(ShotPicture){all->settings, &all->runner, &picture, reader->position, number}, error);
    }
    ss_bitmap_free(&picture);
    return going;
}

static bool read_again(Describing *all, unsigned which, shotseg_error *error) {
    shotseg_result *result = all->job->result;
    Reader reader;
    if ((!ss_log_covers(&result->log, result) && !ss_log_result_times(&result->log, result, &all->job->watch, error)) ||
        !ss_reader_open_video(&reader, &result->video, all->job->options->threads, error))
        return false;
    bool going = true;
    for (size_t i = 0; going && i < result->shots.count; i++) {
        const shotseg_span span = counted_span(result, i);
        for (int64_t frame = span.start.frame; going && frame < span.end.frame; frame++)
            going = read_frame(all, which, &reader, span, frame, error);
        going = going && (json_object_update_new(ss_shot_fields(result, i), end_shot(all, which)) == 0 ||
                          ss_out_of_memory(error));
    }
    ss_reader_close(&reader);
    return going;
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
    all->described = json_array();
    shotseg_options serial = *job->options;
    serial.threads = 1; /* the pictures are small, and the decoders have the cores */
    if (!ss_runner_open(&all->runner, &serial, false, error) || !start_describers(all, error))
        return false;
    for (size_t i = 0; i < COUNT; i++) {
        /* --fast skips frames, and leaves the others blocky. */
        const bool later = DESCRIBERS[i]->spread || DESCRIBERS[i]->side || job->options->fast;
        if (all->states[i] && later && !job->seekable)
            return needs_seeking(job->options->fast ? "with --fast" : DESCRIBERS[i]->name, error);
        all->at_once |= (unsigned)(all->states[i] && !later) << i;
    }
    return true;
}

static void close_all(void *state) {
    Describing *all = state;
    stop_describers(all);
    g_queue_clear_full(&all->held, free_held);
    g_async_queue_unref(all->displays);
    json_decref(all->described);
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
    AVBufferRef *taken = show(state, frame, 0, picture, NULL)
                             ? av_buffer_create((uint8_t *)picture, sizeof *picture, free_picture, picture, 0)
                             : NULL;
    if (!taken)
        free_picture(picture, NULL);
    return taken;
}

/* A picture is missing, or was shown as part of the wrong shot. */
static bool leave_to_second_pass(Describing *all, shotseg_error *error) {
    all->at_once = 0;
    g_queue_clear_full(&all->held, free_held);
    json_array_clear(all->described);
    return all->job->seekable ? start_describers(all, error) : needs_seeking("these shots", error);
}

static bool pass_oldest(Describing *all, shotseg_span span, shotseg_error *error) {
    HeldPicture *held = g_queue_pop_head(&all->held);
    const ShotPicture seen = {all->settings, &all->runner, (const Bitmap *)held->picture->data, held->position};
    bool going = true;
    for (size_t i = 0; going && i < COUNT; i++)
        if (all->at_once >> i & 1 && picture_number(all, DESCRIBERS[i], span, held->position.frame) >= 0)
            going = DESCRIBERS[i]->add(all->states[i], &seen, error);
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
    json_t *entry = json_pack("[Io]", (json_int_t)shot->end.frame, end_shot(all, all->at_once));
    return json_array_append_new(all->described, entry) == 0 || ss_out_of_memory(error);
}

/* Another observer may have joined or divided shots. Each then takes the fields of the one that held its middle. */
static bool finish(void *state, shotseg_error *error) {
    Describing *all = state;
    shotseg_result *result = all->job->result;
    for (size_t i = 0, old = 0; all->at_once && i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        while (old + 1 < json_array_size(all->described) &&
               json_integer_value(json_array_get(json_array_get(all->described, old), 0)) <=
                   (shot->start.frame + shot->end.frame) / 2)
            old++;
        if (json_object_update(ss_shot_fields(result, i), json_array_get(json_array_get(all->described, old), 1)) != 0)
            return ss_out_of_memory(error);
    }
    return all->wanted == all->at_once || read_again(all, all->wanted & ~all->at_once, error);
}

const Observer DESCRIBE_OBSERVER = {sizeof(Describing),    open_all, wants,    take, deliver,
                                    .shot = describe_shot, finish,   close_all};

bool ss_describe_result(const DescribeSettings *settings, const Observation *job, shotseg_error *error) {
    Describing all = {0};
    const bool described = open_all(&all, settings, job, error) && read_again(&all, all.wanted, error);
    close_all(&all);
    return described;
}
