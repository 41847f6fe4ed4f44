#include "base/error.h"
#include "base/text.h"
#include "result/json.h"
#include "result/load.h"
#include "vision/find/find.h"
#include "vision/pictures.h"

/* A shot matches an image if their sketches correlate above the first. Without sketches, it matches if the distance
 * between their covariances is below the second. */
static const double SAME_SKETCH = 0.75, SAME_COVARIANCES = 0.8;

typedef struct {
    Search *search;
    View *views; /* of the images */
    bool monochrome_wanted;
    GHashTable *videos; /* those seen, as a storyboard's folder repeats its video's result */
    int results, described;
} Ranking;

static double distance_of(const json_t *shots, size_t place) {
    const json_t *match = json_array_get(shots, place);
    return match ? json_real_value(json_object_get(match, "distance")) : INFINITY;
}

static json_t *match_json(const char *path, const shotseg_result *result, size_t index, int64_t frame,
                          double distance) {
    const shotseg_shot *shot = &result->shots.items[index];
    json_t *match =
        ss_set_path(json_pack("{sf}", "distance", distance), "video", result->video.path ? result->video.path : "");
    json_object_update_new(ss_set_path(match, "result", path),
                           json_pack("{sI sI sI sf sf sI}", "shot", (json_int_t)index + 1, "start_frame",
                                     (json_int_t)shot->start.frame, "end_frame", (json_int_t)shot->end.frame,
                                     "start_time", round(shot->start.time * 1e6) / 1e6, "end_time",
                                     round(shot->end.time * 1e6) / 1e6, "frame", (json_int_t)frame));
    return match;
}

static bool is_monochrome(const View *sought) {
    return sought->sketched && ss_sketch_monochrome(&sought->sketch);
}

static bool is_match(const View *sought, const View *view, double distance) {
    return sought->sketched && view->sketched ? ss_view_likeness(sought, view) > SAME_SKETCH
                                              : distance < SAME_COVARIANCES;
}

static void rank_shot(Ranking *ranking, const char *path, const shotseg_result *result, size_t index,
                      const Signature *coloured) {
    const size_t top = ranking->search->top;
    Signature gray = *coloured;
    for (int i = 0; ranking->monochrome_wanted && i < gray.count; i++)
        ss_view_drop_colour(&gray.views[i]);
    for (int i = 0; i < ranking->search->image_count; i++) {
        json_t *shots = json_object_get(json_array_get(ranking->search->answers, i), "shots");
        const View *sought = &ranking->views[i];
        const Signature *signature = is_monochrome(sought) ? &gray : coloured;
        const double limit = distance_of(shots, top - 1);
        int nearest;
        const double distance = round(ss_signature_distance(signature, sought, limit, &nearest) * 1e4) / 1e4;
        if (distance >= limit)
            continue;
        size_t place = json_array_size(shots);
        while (place > 0 && distance_of(shots, place - 1) > distance)
            place--;
        const View *view = &signature->views[nearest];
        json_t *match = match_json(path, result, index, view->frame, distance);
        json_object_set_new(match, "matches", json_boolean(is_match(sought, view, distance)));
        json_array_insert_new(shots, place, match);
        json_array_remove(shots, top);
    }
}

/* A relative path may start at another folder, as a storyboard's does. Matches name the video from the working one. */
static void rebase_video_path(const Search *search, shotseg_result *result) {
    if (!result->video.path || g_path_is_absolute(result->video.path))
        return;
    g_auto(GStrv) found = search->locate(result);
    if (!found)
        return;
    g_autofree char *path = ss_relative_path(".", found[0]);
    ss_result_set_text(result, &result->video.path, path);
}

static void rank_result(Ranking *ranking, const char *path, shotseg_result *result) {
    ranking->results++;
    size_t described = 0, unreadable = 0;
    for (size_t i = 0; i < result->shots.count; i++)
        described += result->shots.items[i].signature != NULL;
    if (!described)
        return;
    ranking->described++;
    rebase_video_path(ranking->search, result);
    const shotseg_video *video = &result->video;
    if (video->path && video->fingerprint) {
        const bool is_new = g_hash_table_add(ranking->videos, g_strconcat(video->fingerprint, video->path, NULL));
        if (!is_new)
            return;
    }
    for (size_t i = 0; i < result->shots.count; i++) {
        Signature signature;
        if (ss_signature_read(result->shots.items[i].signature, &signature))
            rank_shot(ranking, path, result, i, &signature);
        else
            unreadable++;
    }
    if (unreadable)
        ranking->search->warn("%s: %zu of its shots have no signature that this version reads", path, unreadable);
}

static void rank_file(Ranking *ranking, const char *path) {
    shotseg_error error;
    shotseg_result *result = ss_result_load(path, &error);
    if (result)
        rank_result(ranking, path, result);
    else if (ss_claims_to_be_result(path))
        ranking->search->warn("%s", error.message);
    shotseg_result_free(result);
}

static bool view_images(Ranking *ranking, shotseg_error *error) {
    Search *search = ranking->search;
    for (int i = 0; i < search->image_count; i++) {
        View *view = &ranking->views[i];
        Bitmap picture;
        if (!ss_read_picture(search->images[i], search->frame, SMALL_PICTURE_SIDE, &picture, error))
            return false;
        if (!search->as_published) /* as the shots' pictures were */
            ss_crop_to_content(&picture);
        const bool viewed = ss_view_picture(&search->runner, &picture, search->frame, view, error);
        ss_bitmap_free(&picture);
        if (!viewed)
            return false;
        view->sketched = !search->as_published;
        if (is_monochrome(view)) {
            ss_view_drop_colour(view);
            ranking->monochrome_wanted = true;
        }
        json_object_set_new(json_array_get(search->answers, i), "shots", json_array());
    }
    return true;
}

static void conclude(json_t *answer, int results) {
    const json_t *shots = json_object_get(answer, "shots");
    bool matched = false;
    for (size_t i = 0; i < json_array_size(shots); i++)
        matched |= json_is_true(json_object_get(json_array_get(shots, i), "matches"));
    if (results)
        json_object_set_new(answer, "matched", json_boolean(matched));
    else
        json_object_del(answer, "shots");
}

bool ss_find_shots(Search *search, shotseg_error *error) {
    Ranking ranking = {search, g_new(View, search->image_count),
                       .videos = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    const bool viewed = view_images(&ranking, error);
    for (guint i = 0; viewed && i < search->files->len; i++)
        if (g_str_has_suffix(search->files->pdata[i], ".json"))
            rank_file(&ranking, search->files->pdata[i]);
    g_free(ranking.views);
    g_hash_table_unref(ranking.videos);
    if (!viewed)
        return false;
    for (int i = 0; i < search->image_count; i++)
        conclude(json_array_get(search->answers, i), ranking.results);
    if (ranking.results && !ranking.described)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: its results were made without --describe groups",
                       search->folder);
    if (ranking.described < ranking.results)
        search->warn("%s: %d of %d results were made without --describe groups, and are left out", search->folder,
                     ranking.results - ranking.described, ranking.results);
    return true;
}
