#include "vision/stills/hdr.h"
#include "app/commands.h"
#include "app/options.h"
#include "app/status.h"
#include "base/output/file.h"
#include "export/pictures/radiance.h"
#include "job/options/table.h"
#include "result/corrections.h"
#include "vision/pictures.h"

static const double SHORTEST_TIME = 1e-9, LONGEST_TIME = 1e9;

typedef struct {
    shotseg_options options;
    char **inputs;
    int input_count, time_count;
    double times[MAX_EXPOSURES];
    Texts outputs;
    const char *response_path;
    Stack stack;
    Response response;
    float *radiance;
} Hdr;

/* A number or a fraction, with or without an "s" after it. */
static bool parse_time(char *text, double *seconds) {
    g_strstrip(text);
    if (g_str_has_suffix(text, "s"))
        text[strlen(text) - 1] = '\0';
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    if (!parts[0])
        return false;
    if (!ss_parse_number(parts[0], SHORTEST_TIME, LONGEST_TIME, seconds))
        return false;
    if (parts[1]) {
        double denominator;
        if (!ss_parse_number(parts[1], 1, 1 / SHORTEST_TIME, &denominator))
            return false;
        *seconds /= denominator;
    }
    return *seconds >= SHORTEST_TIME;
}

static bool parse_times(const Option *option, const char *text, void *target, shotseg_error *error) {
    Hdr *hdr = target;
    g_auto(GStrv) items = g_strsplit(text, ",", MAX_EXPOSURES);
    for (hdr->time_count = 0; items[hdr->time_count]; hdr->time_count++)
        if (!parse_time(items[hdr->time_count], &hdr->times[hdr->time_count]))
            return ss_option_refuse(option, "seconds, as 1/250,1/60,0.5", text, error);
    return true;
}

#define OPTION_TARGET Hdr
static const Option OPTIONS[] = {
    {{"output", "FILE",
      "Write the radiance as .exr or .hdr, or a tone-mapped picture as .png or .jpg; may be repeated"},
     0,
     PARSED(app_option_texts, outputs),
     .letter = 'o'},
    {{"times", "T,T,...", "Each image's exposure in seconds (default: from its Exif data)"}, 0, parse_times},
    {{"response", "FILE", "Write the recovered response curve as CSV"}, 0, TEXT(response_path)},
    {{0}}};
static const Command COMMAND = {"IMAGE IMAGE... -o FILE",
                                "Merges several exposures of a still scene into one picture of high dynamic range.\v"
                                "Examples:\n"
                                "  shotseg hdr dark.jpg mid.jpg light.jpg -o scene.exr -o scene.png\n"
                                "  shotseg hdr a.tif b.tif c.tif --times 1/250,1/60,1/15 -o scene.hdr",
                                FOR_HARDWARE, OPTIONS};

static void check_usage(const Hdr *hdr) {
    ImageFormat format;
    for (size_t i = 0; i < hdr->outputs.count; i++)
        if (!ss_is_radiance_path(hdr->outputs.items[i]) && !ss_image_format_of_path(hdr->outputs.items[i], &format))
            app_usage("'%s' must end in .exr, .hdr, .png or .jpg", hdr->outputs.items[i]);
    if (hdr->input_count < 2 || hdr->input_count > MAX_EXPOSURES)
        app_usage("name from 2 to %d exposures", MAX_EXPOSURES);
    if (hdr->time_count && hdr->time_count != hdr->input_count)
        app_usage("--times gives %d times for %d images", hdr->time_count, hdr->input_count);
    if (!hdr->outputs.count)
        app_usage("name an output with -o");
}

static bool check_outputs(const Hdr *hdr, shotseg_error *error) {
    for (size_t i = 0; i < hdr->outputs.count; i++)
        if (!ss_output_check(hdr->outputs.items[i], (const char *const *)hdr->inputs, error))
            return false;
    if (!hdr->response_path)
        return true;
    return ss_output_check(hdr->response_path, (const char *const *)hdr->inputs, error);
}

static bool read_exposures(Hdr *hdr, shotseg_error *error) {
    for (int i = 0; i < hdr->input_count; i++) {
        if (!ss_stack_image(&hdr->stack, hdr->input_count, hdr->inputs[i], hdr->time_count ? NULL : &hdr->times[i],
                            error))
            return false;
        if (hdr->times[i] == 0)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has no exposure time; give them all with --times",
                           hdr->inputs[i]);
    }
    return true;
}

static bool merge(Hdr *hdr, shotseg_error *error) {
    if (!ss_recover_response(&hdr->stack, hdr->times, &hdr->response, error)) {
        ss_name_file(error, hdr->inputs[0]);
        return false;
    }
    hdr->radiance = malloc(area_of(hdr->stack.size) * 3 * sizeof(float));
    if (!hdr->radiance)
        return ss_out_of_memory(error);
    Runner runner;
    if (!ss_runner_open(&runner, &hdr->options, false, error))
        return false;
    const bool merged = ss_merge_exposures(&runner, &hdr->stack, hdr->times, &hdr->response, hdr->radiance, error);
    ss_runner_close(&runner);
    return merged;
}

static bool write_response(const Hdr *hdr, shotseg_error *error) {
    OutputFile file;
    if (!ss_file_open(&file, hdr->response_path, error))
        return false;
    fputs("level,red,green,blue\n", file.stream);
    const __auto_type curves = hdr->response.log_exposure;
    for (int level = 0; level < BYTE_LEVELS; level++)
        fprintf(file.stream, "%d,%.6g,%.6g,%.6g\n", level, expf(curves[0][level]), expf(curves[1][level]),
                expf(curves[2][level]));
    return ss_file_commit(&file, error);
}

static bool write_output(const Hdr *hdr, const char *path, shotseg_error *error) {
    const Extent size = hdr->stack.size;
    if (ss_is_radiance_path(path))
        return ss_write_radiance(path, hdr->radiance, size.width, size.height, error);
    Bitmap picture;
    if (!ss_bitmap_new(&picture, size.width, size.height, 3, error))
        return false;
    ss_tone_map_radiance(hdr->radiance, size, picture.pixels);
    const bool written = ss_write_image(path, &picture, error);
    ss_bitmap_free(&picture);
    return written;
}

static bool run(Hdr *hdr, shotseg_error *error) {
    if (!check_outputs(hdr, error))
        return false;
    if (!read_exposures(hdr, error))
        return false;
    if (!ss_check_exposures(&hdr->stack, hdr->times, hdr->inputs, error))
        return false;
    if (!merge(hdr, error))
        return false;
    if (hdr->response_path) {
        if (!write_response(hdr, error))
            return false;
    }
    for (size_t i = 0; i < hdr->outputs.count; i++) {
        if (app_stop_signal())
            return ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
        if (!write_output(hdr, hdr->outputs.items[i], error))
            return false;
    }
    return true;
}

int hdr_command(int argc, char **argv) {
    Hdr hdr = {SHOTSEG_OPTIONS_INIT};
    Settings settings = DEFAULT_SETTINGS;
    hdr.inputs = app_parse(&COMMAND, argc, argv, &settings, &hdr);
    hdr.input_count = (int)g_strv_length(hdr.inputs);
    hdr.options = settings.detect;
    check_usage(&hdr);
    app_catch_signals();
    shotseg_error error;
    const bool done = run(&hdr, &error);
    free(hdr.outputs.items);
    free(hdr.stack.pixels);
    free(hdr.radiance);
    return done ? STATUS_DONE : app_failure(&error);
}
