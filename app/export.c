#include "app/commands.h"
#include "app/outputs.h"
#include "app/source.h"
#include "app/status.h"
#include "decode/input.h"

#include <glib.h>

typedef struct {
    Source source;
    Outputs outputs;
} Export;

static error_t parse(int key, char *text, struct argp_state *state) {
    (void)text;
    Export *export = state->input;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    state->child_inputs[0] = &export->outputs;
    state->child_inputs[1] = &export->source;
    return 0;
}

static const struct argp_child CHILDREN[] = {{&OUTPUT_OPTIONS}, {&SOURCE_OPTIONS}, {0}};
static const struct argp PARSER = {NULL, parse, "RESULT\nVIDEO [--shots RESULT]",
                                   "Converts a saved result, JSON or CSV, to cut lists.\v"
                                   "Examples:\n"
                                   "  shotseg export film.json -o film.edl -o film.otio -o film.fcpxml\n"
                                   "  shotseg export film.json --format chapters\n"
                                   "  shotseg export film.mp4 --shots film-Scenes.csv -o film.edl --reel A001",
                                   CHILDREN};

/* A result may have any name, or come down a pipe. */
static bool is_video(const Source *source) {
    Input input;
    if (source->options.sequence)
        return true;
    if (!g_file_test(source->video, G_FILE_TEST_IS_REGULAR))
        return false;
    shotseg_error error;
    if (!ss_input_open(&input, source->video, NULL, &error))
        return error.status != SHOTSEG_ERROR_NOT_VIDEO;
    ss_input_close(&input);
    return true;
}

static int run(Source *source, const Outputs *outputs) {
    if (!source->shots && !is_video(source))
        source->shots = g_steal_pointer(&source->video);
    shotseg_error error;
    if (!app_outputs_check(outputs, source->video ? source->video : source->shots, &error) ||
        (source->video && source->shots && !app_outputs_check(outputs, source->shots, &error)))
        return app_failure(&error);
    const int status = app_source_read(source, false);
    if (!source->result)
        return status;
    return app_outputs_check(outputs, source->result->video.path, &error) &&
                   app_outputs_write(outputs, source->result, &error)
               ? status
               : app_failure(&error);
}

int export_command(int argc, char **argv) {
    Export export = {0};
    const int status =
        argp_parse(&PARSER, argc, argv, 0, NULL, &export) ? STATUS_FAILED : run(&export.source, &export.outputs);
    app_source_free(&export.source);
    app_outputs_free(&export.outputs);
    return status;
}
