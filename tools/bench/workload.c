#include "tools/bench/workload.h"

#include "base/error.h"
#include "compute/backend.h"
#include "decode/frame_reader.h"
#include "decode/picture/image.h"
#include "omp/reduce.h"
#include "tools/training/edits/canvas.h"

#include <glib.h>

enum { WIDTH = MAX_ANALYSIS_WIDTH, HEIGHT = MAX_ANALYSIS_HEIGHT, GRAIN = 3, SHOT_FRAMES = 50 };

/* The contour points per frame of the paper's four videos, from its Table 3. */
static const struct {
    const char *name;
    int points;
} PAPER_VIDEOS[GENERATED_WORKLOADS] = {
    {"like Basket", 24902}, {"like Cycling", 10850}, {"like Drama", 21714}, {"like Movie", 2833}};

/* Noise fills a disc, whose size sets the number of contour points. */
static void draw(uint8_t *luma, int frame, float radius) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const float noise = ss_hash(frame / SHOT_FRAMES, (x + frame + y / GRAIN) / GRAIN, y / GRAIN);
            const int dx = x - WIDTH / 2, dy = y - HEIGHT / 2;
            luma[y * WIDTH + x] = (uint8_t)((float)(dx * dx + dy * dy) < radius * radius ? 16 + 219 * noise : 125);
        }
}

static bool find_radius(int points, uint8_t *luma, float *radius, shotseg_error *error) {
    Profile counting = *ss_profile(SHOTSEG_PROFILE_PAPER);
    counting.points_per_direction = 1;
    void *backend = OMP_BACKEND.open(&(BackendSettings){&counting, .threads = 1}, error);
    if (!backend)
        return false;
    bool measured = true;
    *radius = 128;
    for (int step = 128; step > 0; step /= 2) {
        Row row;
        draw(luma, 0, *radius);
        measured = OMP_BACKEND.measure(backend, 0, &(Picture){luma}, 1, &row, error);
        if (!measured)
            break;
        *radius += (float)((int)row.frame.points < points ? step : -step) / 2;
    }
    OMP_BACKEND.close(backend);
    return measured;
}

bool ss_generate_workload(Workload *workload, int which, const Profile *profile, int frames, shotseg_error *error) {
    const size_t bytes = ss_picture_bytes(profile->size);
    *workload = (Workload){PAPER_VIDEOS[which].name, NULL, frames, g_malloc(frames * bytes)};
    g_autofree uint8_t *luma = g_malloc((size_t)WIDTH * HEIGHT);
    float radius;
    if (!find_radius(PAPER_VIDEOS[which].points, luma, &radius, error))
        return false;
    for (int frame = 0; frame < frames; frame++) {
        draw(luma, frame, radius);
        ss_reduce(&(Image){{{luma, WIDTH, WIDTH, HEIGHT, 1, 1}}}, profile->size, workload->pictures + frame * bytes);
    }
    return true;
}

bool ss_read_workload(Workload *workload, const char *path, const Profile *profile, int frames, shotseg_error *error) {
    const size_t bytes = ss_picture_bytes(profile->size);
    *workload = (Workload){path, path, 0, g_malloc(frames * bytes)};
    Reader reader;
    if (!ss_reader_open(&reader, path, NULL, error))
        return false;
    Converter converter = {0};
    bool read = true;
    while (workload->frames < frames) {
        if (!ss_reader_next(&reader))
            break;
        Image image;
        read = ss_frame_image(&converter, reader.frame, (shotseg_rectangle){0}, NULL, &image, error);
        if (!read)
            break;
        ss_reduce(&image, profile->size, workload->pictures + workload->frames * bytes);
        workload->frames++;
    }
    ss_converter_free(&converter);
    ss_reader_close(&reader);
    if (read && !workload->frames)
        read = ss_fail(error, SHOTSEG_ERROR_INPUT, "no frame could be decoded");
    if (!read)
        ss_name_file(error, path);
    return read;
}
