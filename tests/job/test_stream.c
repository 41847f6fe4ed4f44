/* The public interface, through pushed frames: from host memory, or from the GPU's if the argument is "cuda". */
#include "compute/gpu.h"
#include "shotseg.h"
#include "tests/support/test.h"
#include "tools/training/edits/canvas.h"

#include <glib.h>
#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 90, FRAMES = 300, SHOT = 100, RGB_SPACING = 3 * WIDTH * HEIGHT + 5 };

static bool cuda;

typedef struct {
    int pushed, announced, longest_delay, frames_seen, cancel_at;
} StreamEvents;

static void draw(int frame, uint8_t *luma) {
    const int shot = frame / SHOT;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        luma[i] =
            (uint8_t)(30 + 30 * shot + 130 * ss_hash(shot, (i % WIDTH + frame / 2) / (9 + 4 * shot), i / WIDTH / 11));
}

static void on_transition(void *user, const shotseg_transition *transition) {
    StreamEvents *listener = user;
    listener->announced++;
    listener->longest_delay = MAX(listener->longest_delay, listener->pushed - (int)transition->end.frame);
}

static void on_frame(void *user, const shotseg_frame_stats *stats) {
    StreamEvents *listener = user;
    listener->frames_seen += stats->position.frame == listener->frames_seen;
}

static bool on_progress(void *user, const shotseg_progress *progress) {
    const StreamEvents *listener = user;
    return !listener->cancel_at || progress->frames < listener->cancel_at;
}

/* Frames are 2 ticks apart in the first shot, then 4. */
static int64_t stamp_of(int frame) {
    return 1000 + 2 * frame + 2 * MAX(frame - SHOT, 0);
}

static shotseg_result *push_all(StreamEvents *listener, shotseg_error *error) {
    const shotseg_options options = {sizeof options,
                                     .sensitivity = 0.5,
                                     .backend = cuda ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP,
                                     .user = listener,
                                     .on_transition = on_transition,
                                     .on_frame = on_frame,
                                     .on_progress = on_progress};
    shotseg_context *context = shotseg_open(&options, error);
    shotseg_stream *stream = shotseg_stream_open(context, (shotseg_ratio){25, 1}, (shotseg_ratio){1, 50}, error);
    uint8_t luma[WIDTH * HEIGHT], *device = cuda ? ss_gpu_allocate(sizeof luma) : NULL;
    bool going = stream;
    for (int i = 0; going && i < FRAMES; i++) {
        draw(i, luma);
        const shotseg_frame frame = {
            sizeof frame,       SHOTSEG_GRAY,      WIDTH, HEIGHT, .on_device = cuda, .planes = {cuda ? device : luma},
            .strides = {WIDTH}, .pts = stamp_of(i)};
        listener->pushed++;
        going = (!cuda || ss_gpu_copy(NULL, device, luma, sizeof luma)) && shotseg_stream_push(stream, &frame, error);
    }
    shotseg_result *result = going ? shotseg_stream_finish(stream, error) : NULL;
    if (cuda)
        ss_gpu_free(device);
    shotseg_stream_close(stream);
    shotseg_close(context);
    return result;
}

static void cuts_come_soon_with_their_times(void **state) {
    (void)state;
    StreamEvents listener = {0};
    shotseg_result *result = push_all(&listener, NULL);
    require(result && shotseg_result_transition_count(result) == 2);
    assert_int_equal(shotseg_result_transition(result, 0)->start.frame, SHOT);
    assert_int_equal(shotseg_result_transition(result, 1)->start.frame, 2 * SHOT);
    assert_float_equal(shotseg_result_transition(result, 1)->start.time, 12, 1e-6);
    assert_int_equal(shotseg_result_shot(result, 2)->end.frame, FRAMES);
    assert_null(shotseg_result_shot(result, 3));
    assert_true(shotseg_result_video(result)->variable_rate);
    assert_int_equal(listener.announced, 2);
    assert_int_equal(listener.frames_seen, FRAMES);
    assert_in_range(listener.longest_delay, 1, 160);
    shotseg_result_free(result);
}

/* Pushes RGB frames in batches of random sizes up to `most`, with nobody listening. */
static shotseg_result *push_batches(const uint8_t *frames, bool on_device, int threads, int most) {
    const shotseg_options options = {sizeof options, .sensitivity = 0.5, .threads = threads,
                                     .backend = on_device ? SHOTSEG_BACKEND_CUDA : SHOTSEG_BACKEND_OMP};
    shotseg_context *context = shotseg_open(&options, NULL);
    shotseg_stream *stream = shotseg_stream_open(context, (shotseg_ratio){25, 1}, (shotseg_ratio){1, 50}, NULL);
    int64_t pts[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        pts[i] = stamp_of(i);
    Random random = {(uint64_t)most};
    for (int done = 0, count; done < FRAMES; done += count) {
        count = ss_between(&random, 0, MIN(most, FRAMES - done));
        const shotseg_frame first = {sizeof first,
                                     SHOTSEG_RGB24,
                                     WIDTH,
                                     HEIGHT,
                                     .on_device = on_device,
                                     .planes = {frames + done * RGB_SPACING},
                                     .strides = {3 * WIDTH}};
        require(shotseg_stream_push_batch(stream, &first, count, RGB_SPACING, pts + done, NULL));
    }
    shotseg_result *result = shotseg_stream_finish(stream, NULL);
    shotseg_stream_close(stream);
    shotseg_close(context);
    return result;
}

static void batches_of_any_size_give_the_same_transitions(void **state) {
    (void)state;
    g_autofree uint8_t *frames = g_malloc0(FRAMES * RGB_SPACING);
    for (int frame = 0; frame < FRAMES; frame++) {
        uint8_t luma[WIDTH * HEIGHT];
        draw(frame, luma);
        for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
            frames[frame * RGB_SPACING + i] = luma[i / 3] >> i % 3;
    }
    uint8_t *on_device = cuda ? ss_gpu_allocate(FRAMES * RGB_SPACING) : NULL;
    require(!cuda || ss_gpu_copy(NULL, on_device, frames, FRAMES * RGB_SPACING));
    shotseg_result *wanted = push_batches(frames, false, 1, 1);
    require(wanted && shotseg_result_transition_count(wanted) == 2);
    assert_float_equal(shotseg_result_transition(wanted, 1)->start.time, 12, 1e-6);
    static const int largest[] = {20, 150, FRAMES};
    for (int round = 0; round < 3; round++) {
        shotseg_result *got = push_batches(cuda ? on_device : frames, cuda, 1 + 2 * round, largest[round]);
        require(got && shotseg_result_transition_count(got) == 2);
        for (size_t i = 0; i < 2; i++) {
            const shotseg_transition *ours = shotseg_result_transition(got, i);
            assert_int_equal(ours->start.pts, shotseg_result_transition(wanted, i)->start.pts);
            assert_true(ours->confidence == shotseg_result_transition(wanted, i)->confidence);
        }
        shotseg_result_free(got);
    }
    shotseg_result_free(wanted);
    if (cuda)
        ss_gpu_free(on_device);
}

static void cancelling_stops_it(void **state) {
    (void)state;
    StreamEvents listener = {.cancel_at = 40};
    shotseg_error error;
    assert_null(push_all(&listener, &error));
    assert_int_equal(error.status, SHOTSEG_ERROR_CANCELLED);
    assert_in_range(listener.pushed, 40, 60);
}

static void *push_in_thread(void *listener) {
    return push_all(listener, NULL);
}

static void contexts_are_independent(void **state) {
    (void)state;
    StreamEvents listeners[3] = {{0}};
    GThread *threads[3];
    for (int i = 0; i < 3; i++)
        threads[i] = g_thread_new(NULL, push_in_thread, &listeners[i]);
    for (int i = 0; i < 3; i++) {
        shotseg_result_free(g_thread_join(threads[i]));
        assert_int_equal(listeners[i].announced, 2);
    }
}

static void bad_frames_are_refused(void **state) {
    (void)state;
    shotseg_context *context = shotseg_open(NULL, NULL);
    shotseg_stream *stream = shotseg_stream_open(context, (shotseg_ratio){25, 1}, (shotseg_ratio){1, 25}, NULL);
    const uint8_t pixels[64] = {0};
    const shotseg_frame frames[] = {
        {sizeof *frames, SHOTSEG_GRAY, 0, 8, .planes = {pixels}, .strides = {8}},
        {sizeof *frames, SHOTSEG_GRAY, 8, 8, .planes = {pixels}, .strides = {4}},
        {sizeof *frames, SHOTSEG_NV12, 8, 4, .planes = {pixels}, .strides = {8}},
        {sizeof *frames, SHOTSEG_GRAY, 8, 8, .on_device = true, .planes = {pixels}, .strides = {8}},
        {0, SHOTSEG_GRAY, 8, 8, .planes = {pixels}, .strides = {8}}};
    shotseg_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        assert_false(shotseg_stream_push(stream, &frames[i], &error));
        assert_int_equal(error.status, SHOTSEG_ERROR_ARGUMENT);
    }
    assert_null(shotseg_stream_finish(stream, &error));
    shotseg_stream_close(stream);
    shotseg_close(context);
}

static void options_may_be_older_or_newer(void **state) {
    (void)state;
    struct {
        shotseg_options known;
        int64_t later_setting;
    } options = {SHOTSEG_OPTIONS_INIT};
    options.known.threads = -1; /* beyond the older size, so not read */
    options.known.size = offsetof(shotseg_options, backend);
    shotseg_context *older = shotseg_open(&options.known, NULL);
    options.known.threads = 0;
    options.known.size = sizeof options;
    shotseg_context *newer = shotseg_open(&options.known, NULL);
    assert_true(older && newer);
    options.later_setting = 1;
    assert_null(shotseg_open(&options.known, NULL));
    shotseg_close(older);
    shotseg_close(newer);
}

int main(int argc, char **argv) {
    cuda = argc > 1 && strcmp(argv[1], "cuda") == 0;
    if (cuda && !ss_gpu_count()) {
        puts("skipped: no GPU");
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(cuts_come_soon_with_their_times),
                                       cmocka_unit_test(batches_of_any_size_give_the_same_transitions),
                                       cmocka_unit_test(cancelling_stops_it),
                                       cmocka_unit_test(contexts_are_independent),
                                       cmocka_unit_test(bad_frames_are_refused),
                                       cmocka_unit_test(options_may_be_older_or_newer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
