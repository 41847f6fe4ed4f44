#include "app/commands.h"
#include "app/options.h"
#include "app/status.h"
#include "export/pictures/stages.h"
#include "job/options.h"
#include "result/load.h"
#include "vision/pictures.h"

#include <unistd.h>

typedef struct {
    const char *input, *folder;
    int64_t frame;
    shotseg_profile profile;
    Bitmap pictures[STAGE_PICTURES];
} InspectCommand;

#define OPTION_TARGET InspectCommand
static const Option OPTIONS[] = {
    {{"output", "DIR", "Write the pictures in this folder"}, 0, TEXT(folder), .letter = 'o'},
    {{"profile", PROFILES, "Whose analysis size and tables to show"}, 0, CHOICE(profile)},
    {{"frame", "N", "Which frame of a video, from 0"}, 0, INTEGER(frame, 0, SHOTSEG_MAX_FRAMES)},
    {{0}}};
static const Command COMMAND = {"VIDEO_OR_IMAGE -o DIR",
                                "Draws each stage that one frame goes through, and lists the pictures.\v"
                                "Examples:\n"
                                "  shotseg inspect film.mp4 --frame 120 -o stages\n"
                                "  shotseg inspect scan.png --edges hybrid --profile paper -o stages",
                                FOR_EDGES, OPTIONS};

static bool draw(InspectCommand *inspect, const Settings *settings, shotseg_error *error) {
    Reader reader;
    if (!ss_read_up_to(&reader, inspect->input, &settings->detect, inspect->frame, error))
        return false;
    const bool drawn = ss_draw_stages(&reader, inspect->profile, settings->edges, inspect->pictures, error);
    ss_reader_close(&reader);
    return drawn;
}

static bool check_folder(const InspectCommand *inspect, shotseg_error *error) {
    if (g_mkdir_with_parents(inspect->folder, 0777) != 0)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: %s", inspect->folder, g_strerror(errno));
    for (int i = 0; i < STAGE_PICTURES; i++) {
        g_autofree char *path = g_build_filename(inspect->folder, STAGE_FILES[i], NULL);
        if (!ss_output_check(path, (const char *[]){inspect->input, NULL}, error))
            return false;
    }
    return true;
}

/* A stage that an earlier run drew and this one lacks is removed, or it would pass for this frame's. */
static bool write_pictures(const InspectCommand *inspect, shotseg_error *error) {
    for (int i = 0; i < STAGE_PICTURES; i++) {
        g_autofree char *path = g_build_filename(inspect->folder, STAGE_FILES[i], NULL);
        if (!inspect->pictures[i].pixels)
            unlink(path);
        else if (!app_stop_signal() && ss_write_image(path, &inspect->pictures[i], error))
            puts(path);
        else
            return false;
    }
    return true;
}

int inspect_command(int argc, char **argv) {
    InspectCommand inspect = {0};
    Settings settings = DEFAULT_SETTINGS;
    char **words = app_parse(&COMMAND, argc, argv, &settings, &inspect);
    if (!(inspect.input = words[0]) || words[1] || !inspect.folder || !*inspect.folder)
        app_usage("name one video or image, and a folder with -o");
    app_catch_signals();
    shotseg_error error;
    const bool done =
        draw(&inspect, &settings, &error) && check_folder(&inspect, &error) && write_pictures(&inspect, &error);
    for (int i = 0; i < STAGE_PICTURES; i++)
        ss_bitmap_free(&inspect.pictures[i]);
    return done ? STATUS_DONE : app_failure(&error);
}
