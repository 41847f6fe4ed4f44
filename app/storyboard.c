#include "app/commands.h"
#include "app/source.h"
#include "app/status.h"

static const Option OPTIONS[] = {
    OUTPUT_OPTION("DIR", "Write index.html, stills/, sheets/ and shots.json here"), SHOTS_OPTION, JOIN_OPTION, {{0}}};
static const Command COMMAND = {"VIDEO -o DIR",
                                "Makes a page with the best frame of each shot, and contact sheets.\v"
                                "Examples:\n"
                                "  shotseg storyboard film.mp4 -o board\n"
                                "  shotseg storyboard film.mp4 --shots film.json -o board --stills 3\n"
                                "  shotseg storyboard film.mp4 -o board --describe motion,faces,groups --denoise 15",
                                .own = OPTIONS, .calls = SHOTSEG_CALL_DETECT | SHOTSEG_CALL_STORYBOARD};

static bool run(Source *source, shotseg_error *error) {
    if (!app_source_plan(source, &(shotseg_output){SHOTSEG_OUTPUT_STORYBOARD, source->output}, 1, error))
        return false;
    if (!app_source_read(source, true, error))
        return false;
    if (!shotseg_storyboard(source->context, NULL, source->result, source->output, error))
        return false;
    g_autofree char *page = g_build_filename(source->output, "index.html", NULL);
    app_say("wrote %s", page);
    return true;
}

int storyboard_command(int argc, char **argv) {
    Source source = {0};
    app_source_parse(&COMMAND, argc, argv, &source, true);
    if (!source.output)
        app_usage("name a folder with -o");
    shotseg_error error;
    const bool done = run(&source, &error);
    return app_source_end(&source, done, &error);
}
