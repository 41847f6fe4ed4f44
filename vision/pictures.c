#include "vision/pictures.h"

#include "classifier/steps/content.h"
#include "compute/arithmetic.h"
#include "omp/reduce.h"

#include <glib.h>
#include <inttypes.h>
#include <libavutil/parseutils.h>

enum { BAR_LEVEL = 4 }; /* the highest mean level of a line in a black bar */

bool ss_no_such_frame(const char *path, int64_t frames, shotseg_error *error) {
    if (!frames)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: no picture could be decoded", path);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: --frame is past the last frame, which is %" PRId64, path,
                   frames - 1);
}

static bool skip_to_frame(Reader *reader, const char *path, int64_t frame, shotseg_error *error) {
    const Progress watch = {reader->options.on_progress, reader->options.user, "frames"};
    for (int64_t read = 0; read <= frame; read++) {
        if (!ss_progress(&watch, read, frame, error))
            return false;
        if (!ss_reader_next(reader))
            return ss_no_such_frame(path, read, error);
    }
    return true;
}

bool ss_read_up_to(Reader *reader, const char *path, const shotseg_options *options, int64_t frame,
                   shotseg_error *error) {
    if (!ss_reader_open(reader, path, options, error))
        return false;
    if (!skip_to_frame(reader, path, frame, error)) {
        ss_reader_close(reader);
        return false;
    }
    return true;
}

bool ss_reader_picture(const Reader *reader, int side, Bitmap *picture, shotseg_error *error) {
    Display display = {0};
    const bool shown = ss_display_frame(&display, reader->frame, &reader->input.video, side, side, picture, error);
    ss_display_free(&display);
    return shown;
}

bool ss_read_picture(const char *path, int64_t frame, int side, Bitmap *picture, shotseg_error *error) {
    Reader reader;
    if (!ss_read_up_to(&reader, path, NULL, frame, error))
        return false;
    const bool shown = ss_reader_picture(&reader, side, picture, error);
    ss_reader_close(&reader);
    return shown;
}

/* The first picture allocates the stack and sets its size. */
static bool push_picture(Stack *stack, int capacity, const Bitmap *picture, shotseg_error *error) {
    if (!stack->pixels) {
        if (!ss_stack_new(stack, ss_extent(picture), capacity, error))
            return false;
    }
    if (picture->width != stack->size.width || picture->height != stack->size.height)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "a picture of %dx%d cannot be merged with ones of %dx%d",
                       picture->width, picture->height, stack->size.width, stack->size.height);
    memcpy(ss_stack_picture(stack, stack->count), picture->pixels, area_of(stack->size) * 3);
    stack->count++;
    return true;
}

static bool stack_frame(Stack *stack, int capacity, const Reader *reader, int side, shotseg_error *error) {
    Bitmap picture;
    if (!ss_reader_picture(reader, side, &picture, error))
        return false;
    if (stack->pixels && reader->position.frame > 0 && picture.width * picture.height != (int)area_of(stack->size)) {
        /* A broadcast capture may change its picture size midway. */
        Bitmap original = picture;
        const bool scaled = ss_bitmap_resize(&original, stack->size.width, stack->size.height, &picture, error);
        ss_bitmap_free(&original);
        if (!scaled)
            return false;
    }
    const bool pushed = push_picture(stack, capacity, &picture, error);
    if (!pushed)
        ss_name_file(error, reader->input.video.path);
    ss_bitmap_free(&picture);
    return pushed;
}

bool ss_stack_frames(Stack *stack, int count, Reader *reader, int side, shotseg_error *error) {
    const Progress watch = {reader->options.on_progress, reader->options.user, "frames merged"};
    do {
        if (!ss_progress(&watch, stack->count, count, error))
            return false;
        if (!stack_frame(stack, count, reader, side, error))
            return false;
        if (stack->count >= count)
            break;
    } while (ss_reader_next(reader));
    return true;
}

bool ss_merged_still(const shotseg_options *options, FusionSettings settings, Stack *stack, int reference,
                     Bitmap *still, shotseg_error *error) {
    if (!ss_bitmap_new(still, stack->size.width, stack->size.height, 3, error))
        return false;
    if (stack->count < LEAST_FUSED_FRAMES) {
        memcpy(still->pixels, ss_stack_picture(stack, reference), area_of(stack->size) * 3);
        return true;
    }
    Runner runner;
    const bool heavy = area_of(stack->size) * stack->count > PIXELS_WORTH_A_GPU;
    if (!ss_runner_open(&runner, options, heavy, error))
        return false;
    const bool cleaned = ss_clean_still(&runner, settings, stack, reference, still->pixels, error);
    ss_runner_close(&runner);
    return cleaned;
}

/* FFmpeg writes an Exif ratio as "1:60", padded with spaces. */
static double exposure_of(const AVFrame *frame) {
    const AVDictionaryEntry *entry = av_dict_get(frame->metadata, "ExposureTime", NULL, 0);
    if (!entry)
        entry = av_dict_get(frame->metadata, "ExifIFD/ExposureTime", NULL, 0);
    g_autofree char *text = g_strstrip(g_strdup(entry ? entry->value : ""));
    AVRational time;
    if (av_parse_ratio_quiet(&time, text, INT_MAX) < 0)
        return 0;
    return time.num > 0 && time.den > 0 ? av_q2d(time) : 0;
}

bool ss_stack_image(Stack *stack, int capacity, const char *path, double *exposure, shotseg_error *error) {
    Reader reader;
    if (!ss_read_up_to(&reader, path, NULL, 0, error))
        return false;
    if (exposure)
        *exposure = exposure_of(reader.frame);
    bool stacked = stack_frame(stack, capacity, &reader, 0, error);
    if (stacked && !reader.input.still) {
        const bool has_second_frame = ss_reader_next(&reader);
        if (has_second_frame)
            stacked = ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: is a video, where an image is needed", path);
    }
    ss_reader_close(&reader);
    return stacked;
}

static double mean_level(const Stack *stack, int index) {
    const uint8_t *pixels = ss_stack_picture(stack, index);
    uint64_t sum = 0;
    for (size_t i = 0; i < area_of(stack->size) * 3; i++)
        sum += pixels[i];
    return (double)sum / (double)(area_of(stack->size) * 3);
}

/* Times in the wrong order would give a wrong picture that looks plausible. */
bool ss_check_exposures(const Stack *stack, const double *times, char *const *paths, shotseg_error *error) {
    double levels[MAX_EXPOSURES] = {0};
    bool differ = false;
    for (int i = 0; i < stack->count; i++) {
        levels[i] = mean_level(stack, i);
        differ |= times[i] != times[0];
    }
    for (int i = 0; i < stack->count; i++)
        for (int j = 0; j < stack->count; j++)
            if (times[i] > times[j] && levels[i] < levels[j] - 1)
                return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: is darker than %s, yet its exposure time is longer",
                               paths[i], paths[j]);
    if (!differ)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: all the images have the same exposure time", paths[0]);
    return true;
}

bool ss_gray_copy(const Bitmap *picture, Bitmap *gray, shotseg_error *error) {
    if (!ss_bitmap_new(gray, picture->width, picture->height, 1, error))
        return false;
    const uint8_t *rgb = picture->pixels;
    for (size_t i = 0; i < area_of(ss_extent(picture)); i++, rgb += 3)
        gray->pixels[i] = (uint8_t)((77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8);
    return true;
}

/* The lines that lie wholly in a part of a side, or all if those are hardly any. */
static void lines_within(double start, double length, int lines, int *first, int *count) {
    static const double SLACK = 0.05; /* of a line; boxes are rounded */
    const double from = fmax(ceil(start * lines - SLACK), 0), to = fmin(floor((start + length) * lines + SLACK), lines);
    const bool usable = to - from >= 8;
    *first = usable ? (int)from : 0;
    *count = usable ? (int)(to - from) : lines;
}

void ss_crop_picture(Bitmap *picture, shotseg_box part) {
    int left, top, width, height;
    lines_within(part.x, part.width, picture->width, &left, &width);
    lines_within(part.y, part.height, picture->height, &top, &height);
    for (ptrdiff_t y = 0; y < height; y++)
        memmove(picture->pixels + 3 * y * width, picture->pixels + 3 * ((top + y) * picture->width + left),
                3 * (size_t)width);
    picture->width = width;
    picture->height = height;
}

void ss_crop_to_content(Bitmap *picture) {
    Image image = {.rgb = true};
    for (int colour = 0; colour < 3; colour++)
        image.planes[colour] =
            (Plane){picture->pixels + colour, 3 * (ptrdiff_t)picture->width, picture->width, picture->height, 3, 1};
    SmallPicture small;
    ss_reduce(&image, (PictureSize){PICTURE_WIDTH, PICTURE_HEIGHT, COARSE_WIDTH, COARSE_HEIGHT}, (uint8_t *)&small);
    ContentGatherer gatherer;
    ss_content_start(&gatherer, &small);
    Area area;
    if (!ss_content_add(&gatherer, &small, &area))
        return;
    const double width = PICTURE_WIDTH * SUBPIXELS, height = PICTURE_HEIGHT * SUBPIXELS;
    ss_crop_picture(picture, (shotseg_box){area.left / width, area.top / height, (area.right - area.left) / width,
                                           (area.bottom - area.top) / height});
}

static bool is_black_line(const uint8_t *rgb, ptrdiff_t step, int length) {
    int sum = 0;
    for (int i = 0; i < length; i++, rgb += step)
        sum += rgb[0] + rgb[1] + rgb[2];
    return sum <= 3 * BAR_LEVEL * length;
}

/* The thickness of the black bars at two opposite edges, including the line that blends into the picture. */
static int bar_thickness(const uint8_t *rgb, ptrdiff_t line_step, int lines, ptrdiff_t step, int length) {
    int thickness = 0;
    while (thickness < lines * 3 / 8 && is_black_line(rgb + thickness * line_step, step, length) &&
           is_black_line(rgb + (lines - 1 - thickness) * line_step, step, length))
        thickness++;
    return thickness + (thickness > 0 && lines > 16);
}

static bool crop_black_bars(const Bitmap *picture, Bitmap *inner, shotseg_error *error) {
    const ptrdiff_t stride = 3 * picture->width;
    const int top = bar_thickness(picture->pixels, stride, picture->height, 3, picture->width);
    const int left = bar_thickness(picture->pixels, 3, picture->width, stride, picture->height);
    if (!ss_bitmap_new(inner, picture->width - 2 * left, picture->height - 2 * top, 3, error))
        return false;
    for (ptrdiff_t y = 0; y < inner->height; y++)
        memcpy(inner->pixels + 3 * y * inner->width, picture->pixels + (top + y) * stride + 3 * left,
               3 * (size_t)inner->width);
    return true;
}

bool ss_view_picture(Runner *runner, const Bitmap *picture, int64_t frame, View *view, shotseg_error *error) {
    Bitmap inner, squeezed;
    if (!crop_black_bars(picture, &inner, error))
        return false;
    const bool resized = ss_bitmap_resize(&inner, VIEW_WIDTH, VIEW_HEIGHT, &squeezed, error);
    ss_bitmap_free(&inner);
    if (!resized)
        return false;
    const bool viewed = ss_view_of(runner, squeezed.pixels, frame, view, error);
    ss_bitmap_free(&squeezed);
    return viewed;
}
