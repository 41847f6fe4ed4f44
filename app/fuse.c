#include "app/commands.h"
#include "app/options.h"
#include "app/status.h"
#include "job/options/table.h"
#include "result/corrections.h"
#include "vision/pictures.h"

enum { DEFAULT_COUNT = 15 };

typedef struct {
    shotseg_options options;
    FusionSettings settings;
    char **inputs;
    int input_count, count, reference;
    int64_t frame; /* -1 for the middle of the first `count` */
    const char *output;
    Stack stack;
} Fuse;

#define OPTION_TARGET Fuse
static const Option OPTIONS[] = {
    {{"output", "FILE", "Write the still here, as .png or .jpg"}, 0, TEXT(output), .letter = 'o'},
    {{"count", "N", "How many frames around --frame to merge, up to 255 (default 15)"},
     0,
     INTEGER(count, LEAST_FUSED_FRAMES, MAX_FUSED_FRAMES)},
    {{"kernel", DENSITY_KERNELS,
      "The kernel with which each pixel's most likely value is estimated (default gaussian)"},
     0,
     CHOICE(settings.kernel)},
    {{"bandwidth", "FACTOR",
      "The kernel's width; a wider one removes more grain, and a narrower one more dust (default 3)"},
     0,
     NUMBER(settings.bandwidth, 0.5, 10)},
    {{"frame", "N", "The frame that the still shows, counted from 0"}, 0, INTEGER(frame, 0, SHOTSEG_MAX_FRAMES)},
    {{0}}};
static const Command COMMAND = {"VIDEO -o FILE\nIMAGE IMAGE IMAGE... -o FILE",
                                "Merges neighbouring frames into one still without their noise and dust. Without "
                                "--frame, it merges the first frames of the video.\v"
                                "Examples:\n"
                                "  shotseg fuse film.mp4 --frame 1200 -o still.png\n"
                                "  shotseg fuse film.mp4 --frame 1200 --count 49 -o still.png\n"
                                "  shotseg fuse scan_*.tif -o still.png",
                                FOR_HARDWARE, OPTIONS};

static void check_usage(const Fuse *fuse) {
    ImageFormat format;
    if (!fuse->input_count)
        app_usage("name a video, or three or more images");
    if (!fuse->output || !ss_image_format_of_path(fuse->output, &format))
        app_usage("name the still with -o FILE.png or -o FILE.jpg");
    if (fuse->input_count > 1 && (fuse->frame >= 0 || fuse->count))
        app_usage("--frame and --count are for a video; of several images, all are merged onto the middle one");
    if (fuse->input_count > MAX_FUSED_FRAMES)
        app_usage("takes at most %d images", MAX_FUSED_FRAMES);
}

static bool read_video(Fuse *fuse, shotseg_error *error) {
    const int count = fuse->count ? fuse->count : DEFAULT_COUNT;
    const int64_t first = SS_MAX(fuse->frame - count / 2, 0);
    Reader reader;
    if (!ss_read_up_to(&reader, fuse->inputs[0], &fuse->options, first, error))
        return false;
    const bool stacked = ss_stack_frames(&fuse->stack, count, &reader, 0, error);
    ss_reader_close(&reader);
    fuse->reference = fuse->frame < 0 ? fuse->stack.count / 2 : (int)(fuse->frame - first);
    if (!stacked)
        return false;
    if (fuse->reference >= fuse->stack.count)
        return ss_no_such_frame(fuse->inputs[0], first + fuse->stack.count, error);
    return true;
}

static bool read_images(Fuse *fuse, shotseg_error *error) {
    fuse->reference = fuse->input_count / 2;
    for (int i = 0; i < fuse->input_count; i++)
        if (!ss_stack_image(&fuse->stack, fuse->input_count, fuse->inputs[i], NULL, error))
            return false;
    return true;
}

static bool write_still(Fuse *fuse, shotseg_error *error) {
    Stack *stack = &fuse->stack;
    if (stack->count < LEAST_FUSED_FRAMES)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: merging needs at least %d pictures, not %d", fuse->inputs[0],
                       LEAST_FUSED_FRAMES, stack->count);
    Bitmap still = {0};
    bool written = false;
    if (!ss_merged_still(&fuse->options, fuse->settings, stack, fuse->reference, &still, error))
        goto done;
    if (app_stop_signal()) {
        ss_set_error(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
        goto done;
    }
    written = ss_write_image(fuse->output, &still, error);
done:
    ss_bitmap_free(&still);
    return written;
}

static bool read_inputs(Fuse *fuse, shotseg_error *error) {
    if (fuse->input_count == 1)
        return read_video(fuse, error);
    return read_images(fuse, error);
}

static bool run(Fuse *fuse, shotseg_error *error) {
    if (!ss_output_check(fuse->output, (const char *const *)fuse->inputs, error))
        return false;
    if (!read_inputs(fuse, error))
        return false;
    return write_still(fuse, error);
}

int fuse_command(int argc, char **argv) {
    Fuse fuse = {SHOTSEG_OPTIONS_INIT, FUSION_DEFAULTS, .frame = -1};
    Settings settings = DEFAULT_SETTINGS;
    fuse.inputs = app_parse(&COMMAND, argc, argv, &settings, &fuse);
    fuse.input_count = (int)g_strv_length(fuse.inputs);
    fuse.options = settings.detect;
    check_usage(&fuse);
    app_catch_signals();
    shotseg_error error;
    const bool done = run(&fuse, &error);
    free(fuse.stack.pixels);
    return done ? STATUS_DONE : app_failure(&error);
}
