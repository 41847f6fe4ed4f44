/* The 14 calls that 1.1 added, through its own header. It must pass unchanged. */
#include "1.1/shotseg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

static int64_t read_file(void *file, void *to, size_t count) {
    return (int64_t)fread(to, 1, count, file);
}

static int64_t seek_file(void *file, int64_t offset, int whence) {
    return fseeko(file, offset, whence) == 0 ? ftello(file) : -1;
}

static bool count_clip(void *count, const shotseg_clip *clip) {
    CHECK(clip->shot == (size_t)(*(int *)count)++ && clip->parts == 1 && clip->brightness > 0);
    return true;
}

static bool count_still(void *count, const shotseg_still *still) {
    CHECK(still->shot == (size_t)(*(int *)count)++ && still->width == 64 && still->pixels && still->file_size > 0);
    return true;
}

static bool has_option(const char *name) {
    for (size_t i = 0; shotseg_option_at(i); i++)
        if (strcmp(shotseg_option_at(i)->name, name) == 0)
            return true;
    return false;
}

/* One context holds the options of all calls. */
static shotseg_context *open_context(void) {
    static const char *const OPTIONS[][2] = {{"end-frame", "100"},    {"describe", "motion"},  {"size", "64"},
                                             {"image-format", "png"}, {"preset", "ultrafast"}, {"cuts-only", "true"}};
    shotseg_error error;
    shotseg_context *context = shotseg_open(NULL, &error);
    for (size_t i = 0; i < sizeof OPTIONS / sizeof *OPTIONS; i++)
        CHECK(has_option(OPTIONS[i][0]) && shotseg_set(context, OPTIONS[i][0], OPTIONS[i][1], &error));
    CHECK(!shotseg_set(context, "sensitivity", "2", &error) && error.status == SHOTSEG_ERROR_ARGUMENT);
    CHECK(shotseg_prepare(context, &error));
    return context;
}

static void check_outputs(shotseg_context *context, const shotseg_source *source, shotseg_result *result) {
    shotseg_error error;
    int clips = 0, stills = 0;
    CHECK(strcmp(shotseg_result_scores(result), "null") == 0);
    CHECK(shotseg_measure(context, source, result, &error) && strstr(shotseg_result_scores(result), "\"cut_score\""));
    CHECK(shotseg_set(context, "max-doubt", "1", &error)); /* the upgrade step of 1.2, for one clip of each shot */
    CHECK(shotseg_clips(context, result, count_clip, &clips, &error) && clips == 2);
    CHECK(shotseg_stills(context, source, result, count_still, &stills, &error) && stills == 2);
    CHECK(shotseg_storyboard(context, source, result, "board", &error) && access("board/index.html", R_OK) == 0);
    char *manifest = shotseg_split(context, source, result, "clips", &error);
    CHECK(manifest && strstr(manifest, "sample-Scene-002.mp4") && access("clips/sample-Scene-002.mp4", R_OK) == 0);
    free(manifest);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    shotseg_quiet();
    shotseg_error error;
    shotseg_context *context = open_context();
    shotseg_source source = SHOTSEG_SOURCE_INIT;
    source.path = "sample.mp4";
    source.user = fopen(argv[1], "rb");
    source.read = read_file;
    source.seek = seek_file;
    shotseg_result *result = shotseg_run(context, &source, &error);
    CHECK(result && shotseg_result_shot_count(result) == 2 && strstr(shotseg_result_json(result), "\"camera\""));
    CHECK(shotseg_write(context, result, NULL, "saved.json", &error));
    CHECK(shotseg_write(context, result, "edl", "list", &error) && access("list", R_OK) == 0);
    shotseg_result_free(result);

    shotseg_source saved = SHOTSEG_SOURCE_INIT;
    saved.path = "saved.json";
    result = shotseg_load(&saved, &error);
    CHECK(result && shotseg_result_shot(result, 1)->start.frame == 60 && !shotseg_result_video(result)->mirrored);
    check_outputs(context, &source, result);
    shotseg_result_free(result);
    shotseg_close(context);
    CHECK(fclose(source.user) == 0);
    return 0;
}
