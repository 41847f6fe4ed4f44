#include "tools/search/hit_outputs.h"

#include "base/text.h"
#include "export/lists/edit_list.h"
#include "job/outputs.h"
#include "result/corrections.h"
#include "result/load.h"
#include "tools/batch/digest.h"
#include "tools/search/hit_lists.h"
#include "tools/search/shots_page.h"

enum { EXCERPT_LENGTH = 140 };

const char *ss_hit_format_at(size_t index) {
    static const char *const NAMES[] = {"table", "json", "csv", "html", "edl", "otio", "mlt", "fcp7", "fcpxml"};
    return index < SS_COUNT(NAMES) ? NAMES[index] : NULL;
}

static bool is_asked_for(const shotseg_output *output, const char *name) {
    if (output->format)
        return g_ascii_strcasecmp(output->format, name) == 0;
    if (g_str_equal(name, "html"))
        return av_match_ext(output->path, "html,htm");
    if (g_str_equal(output->path, "-"))
        return g_str_equal(name, "table");
    return ss_format_of_path(output->path) == ss_format_named(name);
}

const char *ss_hit_format(const shotseg_output *output, shotseg_error *error) {
    for (size_t i = 0; ss_hit_format_at(i); i++)
        if (is_asked_for(output, ss_hit_format_at(i)))
            return ss_hit_format_at(i);
    g_autofree char *known = ss_option_names(ss_hit_format_at);
    if (output->format)
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT, "hits have no format '%s'; take %s", output->format, known);
    else
        ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                     "the name '%s' is none of %s; add --format, or for a folder of clips use --clips", output->path,
                     known);
    return NULL;
}

bool ss_hit_format_is_brief(const char *format) {
    return g_str_equal(format, "table") || g_str_equal(format, "html");
}

/* The hits of one result follow each other. Returns the place after those that start at `first`. */
static guint end_of_result(const GArray *hits, guint first) {
    guint end = first;
    while (end < hits->len && g_array_index(hits, Hit, end).result == g_array_index(hits, Hit, first).result)
        end++;
    return end;
}

/* The result of the hits that start at `first`, tied to its video, with all other shots omitted. NULL on failure. */
static shotseg_result *load_hits(const HitExport *found, guint first, bool needs_video, shotseg_error *error) {
    const GArray *hits = found->search->hits;
    const char *path = g_array_index(hits, Hit, first).result;
    AUTO_RESULT *result = ss_result_load(path, error);
    if (!result)
        return NULL;
    for (size_t i = 0; i < result->shots.count; i++)
        result->shots.items[i].omitted = true;
    for (guint i = first, end = end_of_result(hits, first); i < end; i++) {
        const Hit *hit = &g_array_index(hits, Hit, i);
        const shotseg_shot *shot = shotseg_result_shot(result, hit->shot);
        if (!shot || shot->start.frame != hit->start_frame || shot->end.frame != hit->end_frame) {
            ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s: was changed during the search", path);
            return NULL;
        }
        result->shots.items[hit->shot].omitted = false;
    }
    return ss_attached_clone(found->context, NULL, NULL, result, needs_video, error);
}

/* Its files are hardly read, so a timeline notices only a video that is missing or is another. */
static void remark_on_media(const HitExport *found, const shotseg_video *video) {
    char fingerprint[FINGERPRINT_SIZE];
    if (!video->path || !video->fingerprint)
        return;
    if (!ss_fingerprint(video, fingerprint))
        ss_log(found->context, "%s: is not there, so an editor will ask for it", video->path);
    else if (strcmp(fingerprint, video->fingerprint) != 0)
        ss_log(found->context, "%s: was replaced or changed after its shots were found", video->path);
}

static void free_result(void *result) {
    shotseg_result_free(result);
}

static bool write_reel(FILE *stream, const HitExport *found, const char *format, shotseg_error *error) {
    const GArray *hits = found->search->hits;
    if (!hits->len)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "no shot was found, so there is no timeline to write");
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(free_result);
    for (guint first = 0; first < hits->len; first = end_of_result(hits, first)) {
        shotseg_result *result = load_hits(found, first, false, error);
        if (!result)
            return false;
        g_ptr_array_add(results, result);
        remark_on_media(found, &result->video);
    }
    const shotseg_options *options = &found->context->options;
    const ExportSettings settings = {
        .title = found->typed, .on_remark = options->on_log, .cuts_only = true, .user = options->user};
    return ss_write_reel(ss_timeline_format(ss_format_named(format)), stream,
                         (const shotseg_result *const *)results->pdata, results->len, &settings, error);
}

static bool write_page(const OutputFile *file, const HitExport *found, shotseg_error *error) {
    const WordSearch *search = found->search;
    const size_t shown = SS_MIN(search->hits->len, found->brief_top);
    char *summary = shown < search->total ? g_strdup_printf("The first %zu of %zu shots", shown, search->total)
                                          : g_strdup_printf("%zu shot%s", shown, shown == 1 ? "" : "s");
    g_autoptr(GArray) sections = ss_page_sections_new();
    const PageSection *section = ss_add_page_section(sections, g_strdup(found->typed), summary);
    for (size_t i = 0; i < shown; i++) {
        const Hit *hit = &g_array_index(search->hits, Hit, i);
        const PageShot shot = {hit->result, hit->shot, hit->start_frame, -1,
                               ss_hit_excerpt(hit, search->query, EXCERPT_LENGTH)};
        g_array_append_val(section->shots, shot);
    }
    return ss_write_shots_page(file->stream, file->path ? file->path : "-", "Search", sections, found->context, error);
}

static bool write_file(OutputFile *file, const HitExport *found, const shotseg_output *output, shotseg_error *error) {
    const char *format = ss_hit_format(output, error);
    if (!format)
        return false;
    /* Any result may have been searched, whether or not it had a hit. */
    if (g_file_test(output->path, G_FILE_TEST_IS_REGULAR) && ss_claims_to_be_result(output->path))
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: is a result, which hits do not replace", output->path);
    if (!ss_file_open(file, output->path, error))
        return false;
    if (g_str_equal(format, "table"))
        ss_write_hit_table(file->stream, found->search, found->brief_top);
    else if (g_str_equal(format, "csv"))
        ss_write_hit_csv(file->stream, found->search);
    else if (g_str_equal(format, "json"))
        return ss_write_hit_json(file->stream, found->search, error);
    else if (g_str_equal(format, "html"))
        return write_page(file, found, error);
    else
        return write_reel(file->stream, found, format, error);
    return true;
}

/* The results and videos of the hits, ended by NULL. */
static GPtrArray *inputs_of(const GArray *hits) {
    GPtrArray *inputs = g_ptr_array_new();
    for (guint first = 0; first < hits->len; first = end_of_result(hits, first)) {
        g_ptr_array_add(inputs, (char *)g_array_index(hits, Hit, first).result);
        g_ptr_array_add(inputs, (char *)g_array_index(hits, Hit, first).video);
    }
    g_ptr_array_add(inputs, NULL);
    return inputs;
}

bool ss_write_hits(const HitExport *found, const shotseg_output *outputs, size_t count, shotseg_error *error) {
    g_autoptr(GPtrArray) inputs = inputs_of(found->search->hits);
    g_autofree OutputFile *files = g_new0(OutputFile, count);
    g_autofree OutputGuard *guards = g_new0(OutputGuard, count);
    bool written = true;
    for (size_t i = 0; written && i < count; i++) {
        guards[i] = ss_context_guard(found->context, (const char *const *)inputs->pdata);
        guards[i].loses_corrections = ss_json_loses_corrections;
        written = write_file(&files[i], found, &outputs[i], error);
    }
    if (written)
        written = ss_files_commit(files, guards, count, error);
    for (size_t i = 0; i < count; i++)
        ss_file_discard(&files[i]);
    return written;
}

/* Videos of one name in different folders are told apart by a mark. For g_free(). */
static char *clips_name(GHashTable *taken, const shotseg_video *video) {
    g_autofree char *stem = ss_portable_stem(video->path);
    if (g_hash_table_add(taken, g_utf8_casefold(stem, -1)))
        return g_steal_pointer(&stem);
    return g_strdup_printf("%s~%.8s", stem, ss_digest("%s", video->path).hex);
}

bool ss_split_hits(const HitExport *found, const char *folder, size_t *written, shotseg_error *error) {
    const GArray *hits = found->search->hits;
    if (!hits->len)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "no shot was found, so there are no clips to write");
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SplitSettings *settings = &found->context->settings.split;
    for (guint first = 0; first < hits->len; first = end_of_result(hits, first)) {
        AUTO_RESULT *result = load_hits(found, first, true, error);
        if (!result)
            return false;
        g_autofree char *name = clips_name(taken, &result->video);
        settings->video_name = name;
        json_auto_t *manifest = ss_make_clips(found->context, result, folder, error);
        settings->video_name = NULL;
        if (!manifest)
            return false;
        *written += json_array_size(json_object_get(manifest, "clips"));
    }
    return true;
}
