#include "app/commands.h"
#include "app/progress.h"
#include "app/source.h"
#include "app/status.h"

#include <jansson.h>

static const Option OPTIONS[] = {
    OUTPUT_OPTION("DIR", "Write the clips and their manifest here, or to a WebDataset shard if it ends in .tar"),
    SHOTS_OPTION,
    {{"clips", "FILE", "Write just the clips that are left in a list from `detect --format clips`"},
     SOURCE_ROW(ss_option_text, shots)},
    JOIN_OPTION,
    {{0}}};
static const Command COMMAND = {"VIDEO -o DIR",
                                "Writes a clip for each shot, exact to the frame, with its sound.\v"
                                "Examples:\n"
                                "  shotseg split film.mp4 -o clips\n"
                                "  shotseg split film.mp4 --shots film.json -o clips --copy\n"
                                "  shotseg split film.mp4 -o set --min-seconds 2 --max-seconds 10 --dry-run\n"
                                "  shotseg split film.mp4 --clips chosen.json -o set\n"
                                "  shotseg split film.mp4 -o set.tar --clean --size 832x480 --fps 16 --frames 33",
                                .own = OPTIONS, .calls = SHOTSEG_CALL_DETECT | SHOTSEG_CALL_SPLIT};

static void report(const char *text, const char *folder) {
    json_auto_t *manifest = json_loads(text, 0, NULL);
    const json_t *clips = json_object_get(manifest, "clips");
    for (size_t i = 0; i < json_array_size(clips); i++) {
        const json_t *clip = json_array_get(clips, i);
        const long long early = json_integer_value(json_object_get(clip, "early_frames"));
        const long long late = json_integer_value(json_object_get(clip, "late_frames"));
        if (early || late)
            app_say("%s: starts %lld frames early and ends %lld late", json_string_value(json_object_get(clip, "file")),
                    early, late);
    }
    const size_t count = json_array_size(clips), left_out = json_array_size(json_object_get(manifest, "left_out"));
    if (left_out)
        app_say("left out %zu shot%s as too short or blank", left_out, left_out == 1 ? "" : "s");
    const char *shard = json_string_value(json_object_get(manifest, "shard"));
    app_say("wrote %zu clip%s to %s", count, count == 1 ? "" : "s", shard ? shard : folder);
}

static bool run(Source *source, shotseg_error *error) {
    if (!app_source_plan(source, NULL, 0, error))
        return false;
    const bool dry_run = shotseg_get(source->context, "dry-run");
    if (!source->output && !dry_run)
        app_usage("name a folder with -o");
    const char *folder = source->output ? source->output : "";
    if (!app_source_plan(source, &(shotseg_output){SHOTSEG_OUTPUT_SPLIT, folder}, 1, error))
        return false;
    if (!app_source_read(source, true, error))
        return false;
    g_autofree char *manifest = shotseg_split(source->context, NULL, source->result, folder, error);
    if (!manifest)
        return false;
    app_progress_clear();
    if (dry_run)
        puts(manifest);
    else
        report(manifest, folder);
    return true;
}

int split_command(int argc, char **argv) {
    Source source = {0};
    app_source_parse(&COMMAND, argc, argv, &source, true);
    shotseg_error error;
    const bool done = run(&source, &error);
    return app_source_end(&source, done, &error);
}
