#include "vision/find/find.h"
#include "app/commands.h"
#include "app/options.h"
#include "app/status.h"
#include "base/clock_time.h"
#include "base/text.h"
#include "base/walk.h"
#include "export/pictures/image.h"
#include "job/locate.h"
#include "job/options/table.h"
#include "result/corrections.h"
#include "result/json.h"
#include "tools/search/shots_page.h"
#include "vision/pictures.h"

#include <unistd.h>

enum { USUAL_TOP = 10, LARGEST_TOP = 10000 };

typedef struct {
    Search search;
    int json;
    const char *page;
} Find;

#define OPTION_TARGET Find
static const Option OPTIONS[] = {
    {{"top", "N", "How many shots or labels to list (default 10)"}, 0, INTEGER(search.top, 1, LARGEST_TOP)},
    {{"format", "table|json", "Print a table or JSON (default table)"}, 0, CHOICE(json), .letter = 'f'},
    {{"output", "FILE.html", "Also write a page with a still of each shot"}, 0, TEXT(page), .letter = 'o'},
    {{"method", PROFILES, "With paper, use only the published method, region covariances"},
     0,
     CHOICE(search.as_published)},
    {{"frame", "N", "If IMAGE is a video, look for this frame of it (default 0)"},
     0,
     INTEGER(search.frame, 0, SHOTSEG_MAX_FRAMES)},
    {{0}}};
static const Command COMMAND = {"IMAGE... DIR",
                                "Lists the shots that look most like a picture. DIR is a folder of results made with "
                                "--describe groups, or one such "
                                "result. If DIR instead has a subfolder of example pictures for each of several "
                                "labels, find says which label fits the "
                                "picture's texture.\v"
                                "Examples:\n"
                                "  shotseg batch archive -o results --describe groups\n"
                                "  shotseg find still.jpg results -o similar.html\n"
                                "  shotseg find film.mp4 --frame 1200 results --top 3 --format json\n"
                                "  shotseg find swatch.png fabrics",
                                FOR_HARDWARE, OPTIONS};

static WalkStep list_file(void *search, const Entry *entry) {
    if (*entry->relative == '.' || strstr(entry->relative, "/."))
        return WALK_PAST_FOLDER;
    if (entry->failure)
        app_warn("%s: %s", entry->path, g_strerror(entry->failure));
    else if (S_ISREG(entry->status.st_mode))
        g_ptr_array_add(((Search *)search)->files, g_strdup(entry->path));
    return WALK_ON;
}

static bool list_files(Search *search, shotseg_error *error) {
    if (access(search->folder, R_OK) != 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: %s", search->folder, g_strerror(errno));
    return ss_walk(search->folder, list_file, search);
}

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_table(FILE *stream, const json_t *answer) {
    const json_t *shots = json_object_get(answer, "shots"), *row;
    size_t i;
    if (json_is_false(json_object_get(answer, "matched")))
        fputs("Nothing matches. The nearest shots are:\n", stream);
    fputs(shots ? "distance   shot  start           frame  video\n" : "share  label\n", stream);
    json_array_foreach(shots, i, row) {
        g_autofree char *video = ss_printable(string(row, "video"));
        fprintf(stream, "%8.2f  %5.0f  %s  %7.0f  %s\n", number(row, "distance"), number(row, "shot"),
                ss_clock_time(number(row, "start_time")).text, number(row, "frame"), video);
    }
    json_array_foreach(json_object_get(answer, "labels"), i, row) {
        fprintf(stream, "%4.0f%%  %s\n", 100 * number(row, "share"), string(row, "label"));
    }
}

static bool print_answers(const Find *find, shotseg_error *error) {
    json_t *answers = find->search.answers;
    if (find->json)
        return ss_print_json(stdout, json_pack("{ss sO}", "format", "shotseg-find/1", "images", answers),
                             JSON_INDENT(2), error);
    for (size_t i = 0; i < json_array_size(answers); i++) {
        g_autofree char *image = ss_printable(find->search.images[i]);
        if (json_array_size(answers) > 1)
            printf("%s%s:\n", i ? "\n" : "", image);
        print_table(stdout, json_array_get(answers, i));
    }
    return true;
}

static bool add_section(GArray *sections, const Search *search, int image, GStringChunk *paths, shotseg_error *error) {
    const json_t *answer = json_array_get(search->answers, (size_t)image), *shots = json_object_get(answer, "shots");
    const bool matched = json_is_true(json_object_get(answer, "matched"));
    PageSection *section =
        ss_add_page_section(sections, g_path_get_basename(search->images[image]),
                            g_strdup(matched ? "The nearest shots" : "Nothing matches. These shots are the nearest"));
    for (size_t i = 0; i < json_array_size(shots); i++) {
        const json_t *row = json_array_get(shots, i);
        const char *escaped = string(row, "result_escaped");
        g_autofree char *result = escaped ? g_uri_unescape_string(escaped, NULL) : g_strdup(string(row, "result"));
        char *remark =
            g_strdup_printf("%sdistance %.2f", json_is_true(json_object_get(row, "matches")) ? "Matches, " : "",
                            number(row, "distance"));
        const PageShot shot = {g_string_chunk_insert(paths, result), (size_t)number(row, "shot") - 1,
                               (int64_t)number(row, "start_frame"), (int64_t)number(row, "frame"), remark};
        g_array_append_val(section->shots, shot);
    }
    Bitmap picture;
    if (!ss_read_picture(search->images[image], search->frame, PAGE_STILL_SIDE, &picture, error))
        return false;
    section->picture = ss_encode_image(&picture, IMAGE_JPEG, error);
    ss_bitmap_free(&picture);
    return section->picture;
}

static bool write_page(const Find *find, const Settings *settings, shotseg_error *error) {
    g_autoptr(GArray) sections = ss_page_sections_new();
    g_autoptr(GStringChunk) paths = g_string_chunk_new(PATH_MAX);
    for (int i = 0; i < find->search.image_count; i++)
        if (!add_section(sections, &find->search, i, paths, error))
            return false;
    shotseg_context *context = ss_context_open(settings, error);
    if (!context)
        return false;
    OutputFile file = {0};
    bool written = ss_file_open(&file, find->page, error);
    if (written)
        written = ss_write_shots_page(file.stream, find->page, "Shots that look like", sections, context, error);
    if (written)
        written = ss_file_commit(&file, error);
    ss_file_discard(&file);
    shotseg_close(context);
    return written;
}

static bool run(Find *find, const Settings *settings, shotseg_error *error) {
    Search *search = &find->search;
    if (find->page && !ss_output_check(find->page, (const char *const *)search->images, error))
        return false;
    if (!ss_runner_open(&search->runner, &settings->detect, false, error))
        return false;
    if (!list_files(search, error))
        return false;
    if (!ss_find_shots(search, error))
        return false;
    const bool folder_has_results = json_object_get(json_array_get(search->answers, 0), "shots") != NULL;
    if (find->page && !folder_has_results)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: holds no results, so there are no shots for a page",
                       search->folder);
    if (find->page && !write_page(find, settings, error))
        return false;
    if (!folder_has_results) {
        if (!ss_find_texture(search, error))
            return false;
    }
    return print_answers(find, error);
}

int find_command(int argc, char **argv) {
    Find find = {{.top = USUAL_TOP, .warn = app_warn, .locate = ss_locate_video}};
    Settings settings = DEFAULT_SETTINGS;
    Search *search = &find.search;
    search->images = app_parse(&COMMAND, argc, argv, &settings, &find);
    search->image_count = (int)g_strv_length(search->images) - 1;
    if (search->image_count < 1)
        app_usage("name a picture, and then a folder to search");
    if (find.page && !av_match_ext(find.page, "html,htm"))
        app_usage("-o takes the name of a page, which ends in .html");
    settings.detect.on_log = app_show_remark;
    search->folder = search->images[search->image_count];
    search->files = g_ptr_array_new_with_free_func(g_free);
    search->answers = json_array();
    for (int i = 0; i < search->image_count; i++)
        json_array_append_new(search->answers, ss_set_path(json_object(), "image", search->images[i]));
    shotseg_error error;
    const bool done = run(&find, &settings, &error);
    ss_runner_close(&search->runner);
    json_decref(search->answers);
    g_ptr_array_unref(search->files);
    return done ? STATUS_DONE : app_failure(&error);
}
