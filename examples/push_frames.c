/* Segments raw frames from standard input, and prints each transition as soon as it is certain:
 *
 *     ffmpeg -i film.mp4 -s 320x180 -pix_fmt rgb24 -f rawvideo - | push_frames
 */
#include <inttypes.h>
#include <shotseg.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 180, RATE = 25 };

static void print_transition(void *user, const shotseg_transition *transition) {
    (void)user;
    printf("%s %" PRId64 "\n", shotseg_transition_name(transition->type), transition->start.frame);
    fflush(stdout);
}

static bool push_all(shotseg_stream *stream, shotseg_error *error) {
    static unsigned char pixels[HEIGHT][WIDTH][3];
    shotseg_frame frame = SHOTSEG_FRAME_INIT;
    frame.format = SHOTSEG_RGB24;
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.planes[0] = pixels;
    frame.strides[0] = sizeof pixels[0];
    while (fread(pixels, sizeof pixels, 1, stdin) == 1)
        if (!shotseg_stream_push(stream, &frame, error))
            return false;
    return true;
}

int main(void) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.on_transition = print_transition;
    shotseg_error error;
    shotseg_context *context = shotseg_open(&options, &error);
    shotseg_stream *stream = NULL;
    shotseg_result *result = NULL;
    if (!context)
        goto done;
    stream = shotseg_stream_open(context, (shotseg_ratio){RATE, 1}, (shotseg_ratio){1, RATE}, &error);
    if (!stream)
        goto done;
    if (!push_all(stream, &error))
        goto done;
    result = shotseg_stream_finish(stream, &error);
done:
    if (!result)
        fprintf(stderr, "%s\n", error.message);
    const bool finished = result;
    shotseg_result_free(result);
    shotseg_stream_close(stream);
    shotseg_close(context);
    return !finished;
}
