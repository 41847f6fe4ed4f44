#include "tools/search/storyboard_stills.h"

#include "export/storyboard/storyboard.h"
#include "result/load.h"
#include "tools/batch/names.h"

char *ss_storyboard_beside(const char *result_path) {
    const size_t suffix = g_str_has_suffix(result_path, RESULT_SUFFIX) ? strlen(RESULT_SUFFIX) : 0;
    return g_strdup_printf("%.*s" STORYBOARD_SUFFIX, (int)(strlen(result_path) - suffix), result_path);
}

static bool is_other_video(const shotseg_video *a, const shotseg_video *b) {
    return a->fingerprint && b->fingerprint && strcmp(a->fingerprint, b->fingerprint) != 0;
}

static bool is_same_shot(const shotseg_result *a, const shotseg_result *b, size_t index) {
    const shotseg_shot *first = shotseg_result_shot(a, index), *second = shotseg_result_shot(b, index);
    return first && second && first->start.frame == second->start.frame && first->end.frame == second->end.frame;
}

/* The number in a name such as film-Scene-012-01.jpg; 0 unless it is a shot's first still. */
static size_t shot_number_in(const char *name) {
    const char *mark = g_strrstr(name, "-Scene-");
    if (!mark)
        return 0;
    char *rest;
    const size_t number = strtoul(mark + strlen("-Scene-"), &rest, 10);
    return g_str_has_prefix(rest, "-01.") && ss_image_format_of_path(name, &(ImageFormat){0}) ? number : 0;
}

GPtrArray *ss_storyboard_still_names(const char *storyboard, const shotseg_result *result) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (int)result->shots.count);
    g_autofree char *stills = g_build_filename(storyboard, "stills", NULL);
    g_autofree char *copy_path = g_build_filename(storyboard, STORYBOARD_RESULT, NULL);
    g_autoptr(GDir) listing = g_dir_open(stills, 0, NULL);
    AUTO_RESULT *copy = listing ? ss_result_load(copy_path, NULL) : NULL;
    if (!copy || is_other_video(&copy->video, &result->video))
        return names;
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        const size_t number = shot_number_in(name);
        if (number && is_same_shot(copy, result, number - 1) && !names->pdata[number - 1])
            names->pdata[number - 1] = g_strdup(name);
    }
    return names;
}
