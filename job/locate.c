#include "job/locate.h"

#include "decode/source/bytes.h"

#include <glib.h>

static bool has_relative_path(const shotseg_video *video) {
    const bool is_file = video->fingerprint || video->sequence;
    return video->path && is_file && !video->source && !g_path_is_absolute(video->path);
}

static char *escaped_working_folder(void) {
    g_autofree char *folder = g_get_current_dir();
    return g_uri_escape_string(folder, "/ ", TRUE);
}

bool ss_note_working_folder(shotseg_result *result) {
    g_autofree char *folder = has_relative_path(&result->video) ? escaped_working_folder() : NULL;
    return ss_result_set_text(result, &result->run.working_folder, folder);
}

bool ss_path_still_holds(const shotseg_result *result) {
    g_autofree char *folder = escaped_working_folder();
    return !result->run.working_folder || strcmp(folder, result->run.working_folder) == 0;
}

/* A guess at where the files are: their recorded paths, or only their names, taken from some folder. */
typedef struct {
    char *folder; /* NULL for the working folder */
    bool by_name;
} Whereabouts;

static void clear_whereabouts(void *whereabouts) {
    g_free(((Whereabouts *)whereabouts)->folder);
}

static void add_guess(GArray *guesses, char *folder, bool by_name) {
    const Whereabouts guess = {folder, by_name};
    g_array_append_val(guesses, guess);
}

/* The likeliest first. Returns how many of them count even without the right fingerprint. */
static unsigned list_guesses(GArray *guesses, const shotseg_result *result) {
    g_autofree char *beside = g_path_get_dirname(result->origin.path ? result->origin.path : ".");
    if (!ss_path_still_holds(result))
        add_guess(guesses, g_uri_unescape_string(result->run.working_folder, NULL), false);
    add_guess(guesses, NULL, false);
    add_guess(guesses, g_strdup(beside), false);
    add_guess(guesses, g_strdup(beside), true);
    add_guess(guesses, g_build_filename(beside, "..", NULL), true);
    const unsigned near = guesses->len;
    char *folder = g_canonicalize_filename(beside, NULL);
    for (; strcmp(folder, "/") != 0; folder = g_path_get_dirname(folder))
        add_guess(guesses, folder, false);
    g_free(folder);
    return near;
}

static char *path_in(const Whereabouts *guess, const char *recorded) {
    g_autofree char *name = g_path_get_basename(recorded);
    const char *rest = guess->by_name ? name : recorded;
    if (!guess->folder || g_path_is_absolute(rest))
        return g_strdup(rest);
    g_autofree char *path = g_build_filename(guess->folder, rest, NULL);
    return g_path_is_absolute(recorded) ? g_canonicalize_filename(path, NULL) : g_steal_pointer(&path);
}

static char **paths_in(const Whereabouts *guess, const shotseg_video *video) {
    GPtrArray *paths = g_ptr_array_new();
    g_ptr_array_add(paths, path_in(guess, video->path));
    for (size_t i = 0; video->parts && video->parts[i]; i++)
        g_ptr_array_add(paths, path_in(guess, video->parts[i]));
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}

static bool has_fingerprint(char **paths, const char *wanted) {
    const shotseg_video place = {.path = paths[0], .parts = paths[1] ? (const char *const *)paths + 1 : NULL};
    char fingerprint[FINGERPRINT_SIZE];
    ss_fingerprint(&place, fingerprint);
    return strcmp(fingerprint, wanted) == 0;
}

/* A sequence may be named by a pattern, and then its folder must do. */
static bool exists(const char *path, bool sequence) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_file_test(sequence && strchr(path, '%') ? folder : path, G_FILE_TEST_EXISTS);
}

char **ss_locate_video(const shotseg_result *result) {
    const shotseg_video *video = &result->video;
    if (!video->path || !*video->path || strcmp(video->path, "-") == 0)
        return NULL;
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Whereabouts));
    g_array_set_clear_func(guesses, clear_whereabouts);
    const unsigned near = list_guesses(guesses, result);
    for (unsigned i = 0; video->fingerprint && i < guesses->len; i++) {
        g_auto(GStrv) paths = paths_in(&g_array_index(guesses, Whereabouts, i), video);
        if (has_fingerprint(paths, video->fingerprint))
            return g_steal_pointer(&paths);
    }
    for (unsigned i = 0; i < near; i++) {
        g_auto(GStrv) paths = paths_in(&g_array_index(guesses, Whereabouts, i), video);
        if (exists(paths[0], video->sequence))
            return g_steal_pointer(&paths);
    }
    return NULL;
}
