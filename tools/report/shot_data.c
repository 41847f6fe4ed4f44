#include "tools/report/shot_data.h"

#include "base/cpus.h"
#include "base/output/file.h"
#include "base/text.h"
#include "export/storyboard/board.h"
#include "result/json.h"
#include "result/shots.h"
#include "tools/batch/names.h"
#include "tools/batch/store.h"
#include "tools/search/hit.h"
#include "tools/search/storyboard_stills.h"

enum { STILL_SIDE = 320 };

/* The stills that the report draws of one video. */
typedef struct {
    const shotseg_result *result;
    char *folder;
    GHashTable *names; /* a set of those that it has */
    int64_t deadline;  /* by the monotonic clock */
} OwnStills;

/* It says which frames the still is of, so that no correction can give a shot another's. For g_free(). */
static char *own_still_name(const shotseg_shot *shot) {
    const int64_t first = shot->still ? shot->still->frame : shot->start.frame;
    return g_strdup_printf("%" PRId64 "-%" PRId64 ".jpg", first, shot->still ? first + 1 : shot->end.frame);
}

static GHashTable *names_in(const char *folder) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = listing ? g_dir_read_name(listing) : NULL; name; name = g_dir_read_name(listing))
        g_hash_table_add(names, g_strdup(name));
    return names;
}

static bool keep_still(void *user, const shotseg_still *still) {
    OwnStills *own = user;
    g_autofree char *name = own_still_name(&own->result->shots.items[still->shot]);
    g_autofree char *path = g_build_filename(own->folder, name, NULL);
    OutputFile file;
    if (g_mkdir_with_parents(own->folder, 0777) != 0 || !ss_file_open(&file, path, NULL))
        return false;
    file.unsynced = true;
    fwrite(still->file, 1, still->file_size, file.stream);
    if (!ss_file_commit(&file, NULL))
        return false;
    g_hash_table_add(own->names, g_steal_pointer(&name));
    return g_get_monotonic_time() < own->deadline;
}

/* Draws the shots of the view that are not omitted, while there is time. A video that cannot be read gets none. */
static void draw_stills(OwnStills *own, const shotseg_result *view, Strips *stills, const Progress *watch) {
    if (ss_next_shot(view, 0) == view->shots.count || !ss_may_be_readable(&view->video))
        return;
    const int64_t start = g_get_monotonic_time();
    bool drawn = false;
    if (stills->seconds_left > 0) {
        own->deadline = start + (int64_t)(stills->seconds_left * G_USEC_PER_SEC);
        const StoryboardSettings settings = {
            .stills = 1, .size = STILL_SIDE, .hardware.threads = ss_usable_cpus(), .watch = *watch};
        drawn = ss_each_still(view, &settings, true, keep_still, own, NULL);
        stills->seconds_left -= (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    }
    stills->put_off += !drawn && stills->seconds_left <= 0;
}

/* A row is a list, as report.js takes it apart. NULL for a shot that no search could find. */
static json_t *shot_row(const shotseg_result *result, const EditClock *clock, size_t index) {
    g_auto(ShotWords) words = ss_shot_words(result, index);
    const Hit hit = ss_hit_of(result, clock, index, &words);
    json_auto_t *fields = json_array();
    for (int i = 0; i < WORDS_FIELDS; i++)
        if (*words.fields[i])
            json_array_append_new(fields, ss_text_json(words.fields[i]));
    if (!json_array_size(fields) && !clock->stated)
        return NULL;
    const double player_time = (double)ss_first_millisecond(&result->video, result->shots.items[index].start) / 1e3;
    return json_pack("[I s s s f O]", (json_int_t)index + 1, ss_hit_start(&hit).text, hit.end_timecode.text,
                     ss_spoken_length(hit.end_time - hit.start_time).text, player_time, fields);
}

/* Each row gets the name of the storyboard's still, and else that of the report's own. */
static void add_stills(json_t *rows, const GPtrArray *in_storyboard, const OwnStills *own) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const size_t index = (size_t)json_integer_value(json_array_get(row, 0)) - 1;
        g_autofree char *name = own_still_name(&own->result->shots.items[index]);
        g_autofree char *address = ss_url_of_path(in_storyboard->pdata[index] ? in_storyboard->pdata[index] : "");
        json_array_append_new(row, json_string(address));
        if (!*address && g_hash_table_contains(own->names, name))
            json_array_append_new(row, json_string(name));
    }
}

/* It leaves in the view only the shots that have a row and no still. */
static json_t *shot_rows(shotseg_result *view, const GPtrArray *in_storyboard, const OwnStills *own) {
    json_t *rows = json_array();
    EditClock clock;
    ss_edit_clock(&clock, &view->video, NULL, NULL);
    FOR_EACH_SHOT(i, own->result) {
        json_t *row = shot_row(own->result, &clock, i);
        g_autofree char *name = own_still_name(&view->shots.items[i]);
        view->shots.items[i].omitted = !row || in_storyboard->pdata[i] || g_hash_table_contains(own->names, name);
        if (row)
            json_array_append_new(rows, row);
    }
    return rows;
}

bool ss_write_shot_data(FILE *stream, Strips *stills, const char *name, const shotseg_result *result,
                        const Progress *watch, shotseg_error *error) {
    const shotseg_video *video = &result->video;
    AUTO_VIEW view;
    if (!ss_leave_out(&view, result, NULL, error))
        return false;
    const Digest digest = ss_digest("%s %s", name, video->fingerprint ? video->fingerprint : "");
    g_autofree char *address = g_strdup_printf(STATE_FOLDER "/stills/%.2s/%.14s/", digest.hex, digest.hex + 2);
    g_autofree char *folder = g_build_filename(stills->folder, address, NULL);
    g_autoptr(GHashTable) names = names_in(folder);
    OwnStills own = {result, folder, names};
    g_autofree char *storyboard = ss_store_output(stills->folder, name, STORYBOARD_SUFFIX);
    g_autoptr(GPtrArray) in_storyboard = ss_storyboard_still_names(storyboard, result);
    json_auto_t *rows = shot_rows(&view, in_storyboard, &own);
    if (!json_array_size(rows))
        return true;
    draw_stills(&own, &view, stills, watch);
    add_stills(rows, in_storyboard, &own);
    g_autofree char *way = ss_relative_path(stills->folder, video->path ? video->path : name);
    g_autofree char *url = ss_url_of_path(name), *video_url = ss_url_of_path(way);
    fputs("addShots(", stream);
    if (!ss_print_json(stream, json_pack("[o s s s O]", ss_text_json(name), url, video_url, address, rows),
                       JSON_COMPACT | JSON_REAL_PRECISION(10), error))
        return false;
    fputs(");", stream);
    return true;
}
