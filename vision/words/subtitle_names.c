#include "vision/words/subtitle_names.h"

#include "base/text.h"
#include "decode/source/file_kind.h"

#include <glib.h>
#include <libavformat/avformat.h>
#include <sys/stat.h>

/* A folder that changed more recently may change again without a new time. */
enum { SETTLED_SECONDS = 2 };

/* A batch asks about every video of a folder, so each thread keeps the last folder that it listed. */
typedef struct {
    struct stat status;
    bool settled;
    GPtrArray *subtitles;    /* names, in order */
    GHashTable *video_stems; /* a set */
} FolderListing;

static void free_listing(void *pointer) {
    FolderListing *listing = pointer;
    g_ptr_array_unref(listing->subtitles);
    g_hash_table_unref(listing->video_stems);
    g_free(listing);
}

static GPrivate last_listing = G_PRIVATE_INIT(free_listing);

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool still_holds(const FolderListing *listing, const struct stat *now) {
    const struct stat *then = &listing->status;
    return listing->settled && then->st_dev == now->st_dev && then->st_ino == now->st_ino &&
           then->st_ctime == now->st_ctime;
}

static const FolderListing *list_folder(const char *folder) {
    struct stat status = {0};
    stat(folder, &status);
    FolderListing *listing = g_private_get(&last_listing);
    if (listing && still_holds(listing, &status))
        return listing;
    listing = g_new(FolderListing, 1);
    *listing =
        (FolderListing){status, time(NULL) - status.st_ctime > SETTLED_SECONDS, g_ptr_array_new_with_free_func(g_free),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = entries ? g_dir_read_name(entries) : NULL; name; name = g_dir_read_name(entries)) {
        if (av_match_ext(name, SUBTITLE_EXTENSIONS))
            g_ptr_array_add(listing->subtitles, g_strdup(name));
        else if (ss_named_as_video(name))
            g_hash_table_add(listing->video_stems, ss_stem(name));
    }
    g_ptr_array_sort(listing->subtitles, by_name);
    g_private_replace(&last_listing, listing);
    return listing;
}

static guint first_from(const GPtrArray *names, const char *start) {
    guint low = 0;
    for (guint high = names->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (strcmp(names->pdata[middle], start) >= 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* `name` starts with the video's stem and a dot. It may still be another video's: film.part2.srt, or film.avi.srt. */
static bool belongs_to(const FolderListing *listing, const char *name, const char *video, size_t stem_length) {
    const bool has_whole_name = g_str_has_prefix(name, video) && name[strlen(video)] == '.';
    const char *tags = name + (has_whole_name ? strlen(video) : stem_length);
    if (!g_regex_match_simple("^(\\.[a-z]+([-_][a-z0-9]+)*)+$", tags, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return false;
    for (const char *dot = strchr(tags + 1, '.'); dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *start = g_strndup(name, (size_t)(dot - name));
        if (g_hash_table_contains(listing->video_stems, start) || ss_named_as_video(start))
            return false;
    }
    return true;
}

char **ss_subtitle_files_beside(const char *video) {
    g_autofree char *folder = g_path_get_dirname(video), *name = g_path_get_basename(video), *stem = ss_stem(video);
    g_autofree char *start = g_strconcat(stem, ".", NULL);
    const FolderListing *listing = list_folder(folder);
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = first_from(listing->subtitles, start); i < listing->subtitles->len; i++) {
        const char *candidate = listing->subtitles->pdata[i];
        if (!g_str_has_prefix(candidate, start))
            break;
        if (belongs_to(listing, candidate, name, strlen(stem)))
            g_ptr_array_add(paths, g_build_filename(folder, candidate, NULL));
    }
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}

char *ss_subtitle_files_stamp(const char *video) {
    g_auto(GStrv) paths = ss_subtitle_files_beside(video);
    GString *stamp = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        struct stat status = {0};
        stat(*path, &status);
        g_string_append_printf(stamp, " %s %jd %jd.%09ld", name, (intmax_t)status.st_size,
                               (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
    return g_string_free(stamp, FALSE);
}
