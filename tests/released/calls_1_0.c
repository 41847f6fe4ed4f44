/* All 18 calls of 1.0, through its own header. It must pass unchanged. */
#include "1.0/shotseg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

typedef struct {
    int64_t frames, transitions, reports;
} Seen;

static bool on_progress(void *seen, const shotseg_progress *progress) {
    ((Seen *)seen)->reports++;
    return progress->frames >= 0;
}

static void on_transition(void *seen, const shotseg_transition *transition) {
    ((Seen *)seen)->transitions += transition->confidence > 0;
}

static void on_frame(void *seen, const shotseg_frame_stats *stats) {
    CHECK(stats->position.frame == ((Seen *)seen)->frames++ && stats->brightness >= 0 && stats->brightness <= 1);
}

static void check_file(shotseg_context *context, const char *path, const Seen *seen) {
    shotseg_error error;
    shotseg_result *result = shotseg_detect(context, path, &error);
    CHECK(result && shotseg_result_complete(result));
    const shotseg_video *video = shotseg_result_video(result);
    CHECK(video->width == 128 && video->frames == 100 && video->duration == 4 && strcmp(video->codec, "h264") == 0);
    CHECK(shotseg_result_shot_count(result) == 2 && shotseg_result_transition_count(result) == 1);
    CHECK(shotseg_result_shot(result, 1)->start.frame == 60 && !shotseg_result_shot(result, 2));
    CHECK(strcmp(shotseg_transition_name(shotseg_result_transition(result, 0)->type), "cut") == 0);
    CHECK(!shotseg_result_damage(result, 0) && !shotseg_result_warning(result, 0));
    CHECK(seen->frames == 100 && seen->transitions == 1 && seen->reports > 0);
    shotseg_result_free(result);
    CHECK(!shotseg_detect(context, "missing.mp4", &error) && error.status == SHOTSEG_ERROR_INPUT &&
          strstr(error.message, "missing.mp4"));
}

static void check_stream(shotseg_context *context) {
    static uint8_t pixels[36][64];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i / 64][i % 64] = (uint8_t)(3 * i);
    shotseg_frame frame = SHOTSEG_FRAME_INIT;
    frame.format = SHOTSEG_GRAY;
    frame.width = frame.strides[0] = 64;
    frame.height = 36;
    frame.planes[0] = pixels;
    shotseg_stream *stream = shotseg_stream_open(context, (shotseg_ratio){10, 1}, (shotseg_ratio){1, 10}, NULL);
    for (int i = 0; i < 20; i++)
        CHECK(shotseg_stream_push(stream, &frame, NULL));
    shotseg_result *result = shotseg_stream_finish(stream, NULL);
    CHECK(result && shotseg_result_shot(result, 0)->end.time == 2);
    shotseg_result_free(result);
    shotseg_stream_close(stream);
}

int main(int argc, char **argv) {
    Seen seen = {0};
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.end_frame = 100;
    options.user = &seen;
    options.on_progress = on_progress;
    options.on_transition = on_transition;
    options.on_frame = on_frame;
    shotseg_context *context = shotseg_open(&options, NULL);
    CHECK(argc == 2 && context && strncmp(shotseg_version(), "1.", 2) == 0);
    check_file(context, argv[1], &seen);
    seen = (Seen){0};
    check_stream(context);
    shotseg_close(context);
    return 0;
}
