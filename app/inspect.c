#include "app/commands.h"
#include "app/options.h"
#include "app/status.h"
#include "base/output/folder.h"
#include "export/pictures/image.h"
#include "export/pictures/stages.h"
#include "job/options/table.h"
#include "vision/pictures.h"

typedef struct {
    const char *input, *folder;
    int64_t frame;
    shotseg_profile profile;
    Bitmap pictures[STAGE_PICTURES];
} InspectCommand;

#define OPTION_TARGET InspectCommand
static const Option OPTIONS[] = {
    {{"output", "DIR", "Write the pictures in this folder"}, 0, TEXT(folder), .letter = 'o'},
    {{"profile", PROFILES, "Which profile's stages to draw"}, 0, CHOICE(profile)},
    {{"frame", "N", "Which frame of a video to draw, counted from 0"}, 0, INTEGER(frame, 0, SHOTSEG_MAX_FRAMES)},
    {{0}}};
static const Command COMMAND = {
    "VIDEO_OR_IMAGE -o DIR",
    "Shows what the detector sees in one frame. It writes a picture of each stage, and prints their names.\v"
    "Examples:\n"
    "  shotseg inspect film.mp4 --frame 120 -o stages\n"
    "  shotseg inspect scan.png --edges hybrid --profile paper -o stages",
    FOR_EDGES | FOR_OUTPUTS, OPTIONS};

static bool draw(InspectCommand *inspect, const Settings *settings, shotseg_error *error) {
    Reader reader;
    if (!ss_read_up_to(&reader, inspect->input, &settings->detect, inspect->frame, error))
        return false;
    const bool drawn = ss_draw_stages(&reader, inspect->profile, settings->edges, inspect->pictures, error);
    ss_reader_close(&reader);
    return drawn;
}

static bool stage_pictures(const InspectCommand *inspect, OutputFolder *folder, shotseg_error *error) {
    for (int i = 0; i < STAGE_PICTURES; i++) {
        if (!inspect->pictures[i].pixels)
            continue;
        if (app_stop_signal())
            return ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
        g_autoptr(GBytes) bytes = ss_encode_image(&inspect->pictures[i], IMAGE_PNG, error);
        if (!bytes)
            return false;
        if (!ss_folder_write(folder, STAGE_FILES[i], g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
            return false;
    }
    return true;
}

/* A folder without a list of its files is inspect's if it has the first two stages. */
static void adopt_stages(OutputFolder *folder, void *unused) {
    (void)unused;
    for (int i = 0; i < 2; i++) {
        g_autofree char *path = g_build_filename(folder->path, STAGE_FILES[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return;
    }
    for (int i = 0; i < STAGE_PICTURES; i++)
        ss_folder_adopt(folder, STAGE_FILES[i], NULL, NULL);
}

static bool write_pictures(const InspectCommand *inspect, bool force, shotseg_error *error) {
    const char *const inputs[] = {inspect->input, NULL};
    const OutputSet set = {"stages", .adopt = adopt_stages, .guard = {inputs, .force = force, app_show_remark}};
    OutputFolder folder;
    if (!ss_folder_open(&folder, inspect->folder, &set, error))
        return false;
    bool written = stage_pictures(inspect, &folder, error);
    if (written)
        written = ss_folder_commit(&folder, error);
    for (unsigned i = 0; written && i < folder.names->len; i++) {
        g_autofree char *path = g_build_filename(inspect->folder, g_ptr_array_index(folder.names, i), NULL);
        puts(path);
    }
    ss_folder_close(&folder);
    return written;
}

int inspect_command(int argc, char **argv) {
    InspectCommand inspect = {0};
    Settings settings = DEFAULT_SETTINGS;
    char **words = app_parse(&COMMAND, argc, argv, &settings, &inspect);
    inspect.input = words[0];
    if (!inspect.input || words[1] || !inspect.folder || !*inspect.folder)
        app_usage("name one video or image, and a folder with -o");
    app_catch_signals();
    shotseg_error error;
    bool done = draw(&inspect, &settings, &error);
    if (done)
        done = write_pictures(&inspect, settings.force, &error);
    for (int i = 0; i < STAGE_PICTURES; i++)
        ss_bitmap_free(&inspect.pictures[i]);
    return done ? STATUS_DONE : app_failure(&error);
}
