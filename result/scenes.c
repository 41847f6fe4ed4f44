#include "result/scenes.h"

#include "base/error.h"
#include "base/text.h"

#include <glib.h>

const shotseg_scene *shotseg_result_scene(const shotseg_result *result, size_t index) {
    return index < result->scenes.count ? &result->scenes.items[index] : NULL;
}

/* The search begins at the shot `from`. */
static size_t shot_starting_nearest(const shotseg_result *result, int64_t frame, size_t from) {
    const shotseg_shot *shots = result->shots.items;
    while (from + 1 < result->shots.count && 2 * frame > shots[from].start.frame + shots[from + 1].start.frame)
        from++;
    return from;
}

static bool add_title(shotseg_result *result, shotseg_scene *scene, const char *title) {
    if (!title || !*title)
        return true;
    if (!scene->title || !*scene->title) {
        scene->title = title;
        return true;
    }
    g_autofree char *both = g_strconcat(scene->title, "; ", title, NULL);
    return ss_result_set_text(result, &scene->title, both);
}

bool ss_fit_scenes(shotseg_result *result) {
    shotseg_scene *scenes = result->scenes.items;
    size_t kept = 0;
    for (size_t i = 0; i < result->scenes.count; i++) {
        shotseg_scene scene = scenes[i];
        scene.first_shot = kept ? shot_starting_nearest(result, scene.start.frame, scenes[kept - 1].first_shot) : 0;
        if (!kept || scene.first_shot > scenes[kept - 1].first_shot)
            scenes[kept++] = scene;
        else if (!add_title(result, &scenes[kept - 1], scene.title))
            return false;
    }
    result->scenes.count = kept;
    for (size_t i = 0; i < kept; i++) {
        scenes[i].last_shot = (i + 1 < kept ? scenes[i + 1].first_shot : result->shots.count) - 1;
        scenes[i].start = result->shots.items[scenes[i].first_shot].start;
        scenes[i].end = result->shots.items[scenes[i].last_shot].end;
    }
    return true;
}

size_t ss_scene_of_shot(const shotseg_result *result, size_t shot) {
    size_t low = 0, high = result->scenes.count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (result->scenes.items[middle].last_shot < shot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

shotseg_span ss_scene_span(const shotseg_result *result, size_t scene) {
    const shotseg_shot *shots = result->shots.items;
    size_t first = result->scenes.items[scene].first_shot, last = result->scenes.items[scene].last_shot;
    while (first <= last && shots[first].omitted)
        first++;
    if (first > last)
        return (shotseg_span){0};
    while (shots[last].omitted)
        last--;
    return (shotseg_span){shots[first].start, shots[last].end};
}

char *ss_scene_name(const shotseg_result *result, size_t scene) {
    g_autofree char *title = g_strdup(result->scenes.items[scene].title ? result->scenes.items[scene].title : "");
    g_strstrip(g_strdelimit(title, "\t\r\n", ' '));
    return *title ? ss_printable(title) : g_strdup_printf("Scene %zu", scene + 1);
}

static bool is_same_content(const shotseg_box *a, const shotseg_box *b) {
    return a && b && a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height;
}

static shotseg_shot shot_of_scene(const shotseg_result *result, size_t index) {
    const shotseg_scene *scene = &result->scenes.items[index];
    const shotseg_shot *first = &result->shots.items[scene->first_shot], *last = &result->shots.items[scene->last_shot];
    const shotseg_span span = ss_scene_span(result, index);
    if (span.start.frame == span.end.frame)
        return (shotseg_shot){scene->start, scene->end, .omitted = true};
    shotseg_shot whole = {span.start, span.end, first->blank, .title = scene->title, .content = first->content};
    whole.fade_in_frames = first->fade_in_frames;
    whole.fade_out_frames = last->fade_out_frames;
    for (const shotseg_shot *shot = first; shot <= last; shot++) {
        whole.starred |= shot->starred;
        if (shot->blank != whole.blank)
            whole.blank = SHOTSEG_NOT_BLANK;
        if (!is_same_content(shot->content, whole.content))
            whole.content = NULL;
    }
    return whole;
}

shotseg_result *ss_scenes_as_shots(const shotseg_result *result, bool always_named, shotseg_error *error) {
    if (!result->scenes.count) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT,
                     "the result has no scenes; make it with `shotseg detect --describe scenes`");
        return NULL;
    }
    AUTO_RESULT *joined = ss_result_clone(result);
    if (!joined)
        goto no_memory;
    joined->scenes.count = 0;
    joined->shots.count = result->scenes.count;
    joined->transitions.count = result->scenes.count - 1;
    for (size_t i = 0; i < result->scenes.count; i++) {
        joined->shots.items[i] = shot_of_scene(result, i);
        if (i)
            joined->transitions.items[i - 1] = result->transitions.items[result->scenes.items[i].first_shot - 1];
        g_autofree char *name = ss_scene_name(result, i);
        if (always_named && !ss_result_set_text(joined, &joined->shots.items[i].title, name))
            goto no_memory;
    }
    return g_steal_pointer(&joined);
no_memory:
    ss_out_of_memory(error);
    return NULL;
}
