#include "tools/search/search.h"

#include "base/error.h"
#include "base/text.h"
#include "export/storyboard/storyboard.h"
#include "job/locate.h"
#include "result/corrections.h"
#include "result/load.h"
#include "tools/batch/names.h"
#include "tools/batch/store.h"
#include "tools/search/index.h"

#include <errno.h>

WordSearch ss_word_search_new(const char *typed, size_t top) {
    return (WordSearch){ss_query_new(typed), top ? top : SIZE_MAX, .hits = g_array_new(FALSE, FALSE, sizeof(Hit)),
                        .texts = g_string_chunk_new(1 << 16)};
}

void ss_word_search_free(WordSearch *search) {
    g_array_unref(search->query);
    g_array_unref(search->hits);
    g_string_chunk_free(search->texts);
}

/* The video's path from the working folder. It reads only the result's paths and fingerprint. For g_free(). */
static char *video_path(const shotseg_result *result) {
    const char *path = result->video.path ? result->video.path : "";
    if (g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(path);
    g_auto(GStrv) found = ss_locate_video(result);
    if (!found)
        return g_strdup(path);
    return g_path_is_absolute(path) ? g_strdup(found[0]) : ss_relative_path(".", found[0]);
}

/* The video is sought once, for a result's first hit. */
static void keep_hit(WordSearch *search, Hit hit, const shotseg_result *result, bool is_first) {
    if (is_first) {
        g_autofree char *video = video_path(result);
        hit.result = g_string_chunk_insert(search->texts, result->origin.path);
        hit.video = g_string_chunk_insert(search->texts, video);
    } else {
        const Hit *before = &g_array_index(search->hits, Hit, search->hits->len - 1);
        hit.result = before->result;
        hit.video = before->video;
    }
    for (int i = 0; i < WORDS_FIELDS; i++)
        hit.words[i] = *hit.words[i] ? g_string_chunk_insert(search->texts, hit.words[i]) : "";
    g_array_append_val(search->hits, hit);
}

static void search_result(WordSearch *search, const shotseg_result *result) {
    const guint before = search->hits->len;
    EditClock clock;
    ss_edit_clock(&clock, &result->video, NULL, NULL);
    search->results++;
    for (size_t i = 0; i < result->shots.count; i++) {
        if (!ss_shot_matches(result, &clock, i, search->query))
            continue;
        search->total++;
        if (search->hits->len >= search->top)
            continue;
        g_auto(ShotWords) words = ss_shot_words(result, i);
        keep_hit(search, ss_hit_of(result, &clock, i, &words), result, search->hits->len == before);
    }
}

typedef struct {
    WordSearch *search;
    const char *path;
    SearchIndex *index;       /* NULL if there is none to ask */
    GHashTable *fingerprints; /* of the videos whose results have been searched */
} FolderSearch;

static bool is_storyboards(const ResultFile *file) {
    return g_str_equal(file->name, STORYBOARD_RESULT) || g_str_has_suffix(file->name, "/" STORYBOARD_RESULT);
}

/* A storyboard holds a copy of its video's result. That counts only if it is the only one, or has been corrected. */
static bool is_mere_copy(FolderSearch *folder, const ResultFile *file, const char *fingerprint, bool edited) {
    const bool is_new = !fingerprint || g_hash_table_add(folder->fingerprints, g_strdup(fingerprint));
    return !is_new && !edited && is_storyboards(file);
}

static void read_file(FolderSearch *folder, const ResultFile *file) {
    shotseg_error error;
    AUTO_RESULT *result = ss_result_load(file->path, &error);
    if (result && !is_mere_copy(folder, file, result->video.fingerprint, ss_has_corrections(result)))
        search_result(folder->search, result);
    if (!result && ss_claims_to_be_result(file->path)) {
        folder->search->warn("%s", error.message);
        folder->search->unreadable++;
    }
}

/* On failure it leaves the search as it was. */
static bool ask_index(FolderSearch *folder, const ResultFile *file, const IndexedFile *known, shotseg_error *error) {
    WordSearch *search = folder->search;
    if (!known->is_result || is_mere_copy(folder, file, known->fingerprint, known->edited))
        return true;
    const shotseg_result paths = {.video = {.path = known->video, .fingerprint = known->fingerprint},
                                  .run.working_folder = known->working_folder,
                                  .origin.path = file->path};
    const size_t count = ss_index_hit_count(folder->index, known);
    const guint before = search->hits->len;
    for (size_t i = 0; i < count && search->hits->len < search->top; i++) {
        Hit hit;
        if (!ss_index_hit(folder->index, known, i, &hit, error)) {
            g_array_set_size(search->hits, before);
            g_hash_table_remove(folder->fingerprints, known->fingerprint ? known->fingerprint : "");
            return false;
        }
        keep_hit(search, hit, &paths, i == 0);
    }
    search->results++;
    search->total += count;
    return true;
}

static void do_without_index(FolderSearch *folder, const shotseg_error *cause) {
    folder->search->warn("reading every result, which is slower: %s", cause->message);
    g_clear_pointer(&folder->index, ss_index_close);
}

static void search_file(FolderSearch *folder, const ResultFile *file) {
    const IndexedFile *known = folder->index ? ss_indexed_file(folder->index, file) : NULL;
    shotseg_error error;
    if (known && ask_index(folder, file, known, &error))
        return;
    if (known)
        do_without_index(folder, &error);
    read_file(folder, file);
}

/* A batch leaves a video's earlier result in place when it fails on the video. */
static void warn_if_outdated(const FolderSearch *folder, const ResultFile *file) {
    g_autofree char *name = g_strndup(file->name, strlen(file->name) - strlen(RESULT_SUFFIX));
    Record record;
    if (ss_store_read(folder->path, name, &record) && record.outcome == OUTCOME_FAILED)
        folder->search->warn("%s: may be out of date, as the last batch failed on its video: %s", file->path,
                             record.reason);
}

/* Only cancelling is a failure. */
static bool prepare_index(FolderSearch *folder, const GArray *files, shotseg_error *error) {
    shotseg_error cause;
    folder->index = ss_index_open(folder->path, &cause);
    if (!folder->index) {
        do_without_index(folder, &cause);
        return true;
    }
    if (!ss_index_update(folder->index, files, &folder->search->watch, &cause)) {
        if (cause.status == SHOTSEG_ERROR_CANCELLED)
            return ss_fail(error, cause.status, "%s", cause.message);
        folder->search->warn("reading the results that have changed, as the index cannot be updated: %s",
                             cause.message);
    }
    if (!ss_index_query(folder->index, folder->search->query, &cause))
        do_without_index(folder, &cause);
    return true;
}

static bool search_files(FolderSearch *folder, const GArray *files, bool of_storyboards, shotseg_error *error) {
    for (guint i = 0; i < files->len; i++) {
        const ResultFile *file = &g_array_index(files, ResultFile, i);
        if (!ss_progress(&folder->search->watch, i, files->len, error))
            return false;
        if (is_storyboards(file) != of_storyboards)
            continue;
        const guint before = folder->search->hits->len;
        search_file(folder, file);
        if (folder->search->hits->len > before)
            warn_if_outdated(folder, file);
    }
    return true;
}

static bool search_folder(FolderSearch *folder, shotseg_error *error) {
    const char *path = folder->path;
    WordSearch *search = folder->search;
    const size_t before = search->results;
    g_autoptr(GPtrArray) unlisted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = ss_result_files(path, unlisted);
    for (guint i = 0; i < unlisted->len; i++)
        search->warn("%s", (char *)unlisted->pdata[i]);
    search->unreadable += unlisted->len;
    if (files->len && !prepare_index(folder, files, error))
        return false;
    if (!search_files(folder, files, false, error))
        return false;
    if (!search_files(folder, files, true, error))
        return false;
    if (search->results == before)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: holds no results; `shotseg batch` makes them", path);
    return true;
}

bool ss_search_in(WordSearch *search, const char *path, shotseg_error *error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        AUTO_RESULT *result = ss_result_load(path, error);
        if (result)
            search_result(search, result);
        return result;
    }
    g_autoptr(GHashTable) fingerprints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FolderSearch folder = {search, path, .fingerprints = fingerprints};
    const bool searched = search_folder(&folder, error);
    ss_index_close(folder.index);
    return searched;
}

bool ss_refresh_index(const char *folder, const Progress *watch, shotseg_error *error) {
    g_autoptr(GPtrArray) unlisted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = ss_result_files(folder, unlisted);
    if (!ss_index_is_built() || !files->len)
        return true;
    g_autoptr(SearchIndex) index = ss_index_open(folder, error);
    if (!index)
        return false;
    return ss_index_update(index, files, watch, error);
}
