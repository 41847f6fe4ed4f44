/* Stars, stills, scenes, the search and exporting: what each key does, and what the window says about it. */
#include "app/review/logging.h"
#include "app/viewer/viewer.h"
#include "base/walk.h"

/* A shot can be starred while it plays. */
void logging_toggle_star(Viewer *viewer, int shot) {
    const int speed = viewer->speed;
    ss_review_set_starred(&viewer->review, shot, !ss_review_starred(&viewer->review, shot));
    viewer_edited(viewer, true);
    if (speed)
        viewer_play(viewer, speed);
}

void logging_toggle_still(Viewer *viewer) {
    const int shot = viewer_shot(viewer);
    const bool chosen = ss_review_still(&viewer->review, shot) == viewer->frame;
    ss_review_set_still(&viewer->review, shot, chosen ? -1 : viewer->frame);
    viewer_edited(viewer, true);
    if (chosen)
        viewer_say(viewer, false, "shotseg will choose the still of shot %d", shot + 1);
}

void logging_toggle_scene(Viewer *viewer) {
    const int shot = viewer_shot(viewer);
    const bool starts = !ss_review_starts_scene(&viewer->review, shot);
    if (!ss_review_set_starts_scene(&viewer->review, shot, starts)) {
        viewer_say(viewer, false, "The first shot always starts a scene");
        return;
    }
    viewer_edited(viewer, true);
    viewer_say(viewer, false, "Shot %d now %s scene %d", shot + 1, starts ? "starts" : "continues",
               ss_review_scene(&viewer->review, shot) + 1);
}

void logging_search(Viewer *viewer, const char *query) {
    g_clear_pointer(&viewer->query, g_free);
    g_clear_pointer(&viewer->hits, g_array_unref);
    if (!query || !*query)
        return;
    viewer->query = g_strdup(query);
    viewer->hits = ss_review_search(&viewer->review, &viewer->clock, query);
}

/* The place among the hits, which may be past either end. */
static int hit_towards(const Viewer *viewer, int direction) {
    if (!direction)
        return 0;
    const int shot = viewer_shot(viewer), first_after = direction > 0 ? shot + 1 : shot;
    int place = 0;
    while (place < (int)viewer->hits->len && g_array_index(viewer->hits, int, place) < first_after)
        place++;
    return direction > 0 ? place : place - 1;
}

void logging_go_to_hit(Viewer *viewer, int direction) {
    const int place = hit_towards(viewer, direction);
    viewer_play(viewer, 0);
    if (!viewer->hits->len) {
        viewer_say(viewer, false, "No shot matches");
        return;
    }
    if (place < 0 || place >= (int)viewer->hits->len) {
        viewer_say(viewer, false, "There is no %s hit", place < 0 ? "earlier" : "later");
        return;
    }
    viewer_go(viewer, ss_review_shot_start(&viewer->review, g_array_index(viewer->hits, int, place)));
}

/* The window suggests the name, so a file that has it is replaced only after a second Enter. */
static bool may_write(Viewer *viewer, const char *path) {
    if (strcmp(path, "-") == 0 || ss_same_path(path, viewer->save_path)) {
        viewer_say(viewer, true, "Name another file");
        return false;
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || g_strcmp0(path, viewer->to_replace) == 0)
        return true;
    g_free(viewer->to_replace);
    viewer->to_replace = g_strdup(path);
    viewer_say(viewer, true, "That file exists. Enter replaces it");
    return false;
}

bool logging_export(Viewer *viewer, const char *path, bool starred_only) {
    if (viewer->growing) {
        viewer_say(viewer, true, "Export once the detection has finished");
        return false;
    }
    if (!may_write(viewer, path))
        return false;
    shotseg_error error;
    if (!ss_review_export(&viewer->review, viewer->context, path, starred_only, &error)) {
        viewer_say(viewer, true, "Not exported: %s", error.message);
        return false;
    }
    viewer_say(viewer, false, "Exported to %s", path);
    return true;
}
