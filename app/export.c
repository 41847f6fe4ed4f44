#include "app/commands.h"
#include "app/source.h"

#include <errno.h>
#include <sys/stat.h>

static const Option OPTIONS[] = {LISTS_OPTION, FORMAT_OPTION, SHOTS_OPTION, JOIN_OPTION, {{0}}};
static const Command COMMAND = {"RESULT\nVIDEO [--shots RESULT]",
                                "Converts a saved result, JSON or CSV, to cut lists.\v"
                                "Examples:\n"
                                "  shotseg export film.json -o film.edl -o film.otio -o film.fcpxml\n"
                                "  shotseg export film.json --format chapters\n"
                                "  shotseg export film.mp4 --shots film-Scenes.csv -o film.edl --reel A001",
                                .own = OPTIONS, .calls = SHOTSEG_CALL_DETECT | SHOTSEG_CALL_WRITE};

/* A saved result may have any name, or come down a pipe. Only a file, or a member of an archive, may be a video. */
static bool may_be_video(const Source *source) {
    if (shotseg_get(source->context, "sequence") || source->parts)
        return true;
    struct stat status;
    return stat(source->video, &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOTDIR;
}

static bool read_as_result(Source *source, const shotseg_output *outputs, size_t count, shotseg_error *error) {
    source->shots = g_steal_pointer(&source->video);
    if (!app_source_plan(source, outputs, count, error))
        return false;
    return app_source_read(source, false, error);
}

static bool read_video_or_result(Source *source, const shotseg_output *outputs, size_t count, shotseg_error *error) {
    if (!source->shots && !may_be_video(source))
        return read_as_result(source, outputs, count, error);
    if (!app_source_plan(source, outputs, count, error))
        return false;
    if (app_source_read(source, false, error))
        return true;
    if (source->shots || source->parts || error->status != SHOTSEG_ERROR_NOT_VIDEO)
        return false;
    return read_as_result(source, outputs, count, error);
}

static bool run(Source *source, shotseg_error *error) {
    g_autoptr(GArray) lists = app_source_lists(source);
    const shotseg_output *outputs = (const shotseg_output *)lists->data;
    if (!app_source_plan(source, NULL, 0, error))
        return false;
    if (!read_video_or_result(source, outputs, lists->len, error))
        return false;
    return shotseg_write_all(source->context, source->result, outputs, lists->len, error);
}

int export_command(int argc, char **argv) {
    Source source = {0};
    app_source_parse(&COMMAND, argc, argv, &source, true);
    shotseg_error error;
    const bool done = run(&source, &error);
    return app_source_end(&source, done, &error);
}
