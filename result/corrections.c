#include "result/corrections.h"

#include "base/text.h"
#include "result/load.h"

#include <glib.h>

static bool is_typed(const char *text) {
    return text && *text;
}

static bool has_scene_titles(const shotseg_result *result) {
    for (size_t i = 0; i < result->scenes.count; i++)
        if (is_typed(result->scenes.items[i].title))
            return true;
    return false;
}

bool ss_has_own_scenes(const shotseg_result *result) {
    return has_scene_titles(result) || (result->edited && result->scenes.count);
}

bool ss_has_corrections(const shotseg_result *result) {
    for (size_t i = 0; i < result->shots.count; i++)
        if (is_typed(result->shots.items[i].title) || is_typed(result->shots.items[i].note))
            return true;
    return result->edited || has_scene_titles(result);
}

/* Whether a file's text has a match. Looking for words first spares most files from being parsed. */
static bool file_matches(const char *path, const char *pattern) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (!size || size > MAX_RESULT_BYTES)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    const bool may_be_utf16 = size <= MAX_LIST_BYTES && memchr(bytes, 0, SS_MIN(size, 8));
    g_autofree char *decoded = may_be_utf16 ? ss_decode_text(bytes, size) : NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    if (decoded)
        return g_regex_match(regex, decoded, 0, NULL);
    return g_regex_match_full(regex, bytes, (gssize)size, 0, 0, NULL, NULL);
}

/* The shots of `result` that share frames with `shot` are looked through, from `*next` on. Joining shots joins their
 * texts, so it is enough that one contains the old text. */
static bool texts_live_on(const shotseg_shot *shot, const shotseg_result *result, size_t *next) {
    bool title = !is_typed(shot->title), note = !is_typed(shot->note);
    while (*next < result->shots.count && result->shots.items[*next].end.frame <= shot->start.frame)
        ++*next;
    for (size_t i = *next; i < result->shots.count && result->shots.items[i].start.frame < shot->end.frame; i++) {
        const shotseg_shot *other = &result->shots.items[i];
        title = title || (other->title && strstr(other->title, shot->title));
        note = note || (other->note && strstr(other->note, shot->note));
    }
    return title && note;
}

static bool has_all_texts(const shotseg_result *result, const shotseg_result *old) {
    size_t next = 0;
    for (size_t i = 0; i < old->shots.count; i++)
        if (!texts_live_on(&old->shots.items[i], result, &next))
            return false;
    return true;
}

static bool has_all_scenes(const shotseg_result *result, const shotseg_result *old) {
    if (result->scenes.count != old->scenes.count)
        return false;
    for (size_t i = 0; i < old->scenes.count; i++) {
        const shotseg_scene *kept = &result->scenes.items[i], *scene = &old->scenes.items[i];
        if (kept->start.frame != scene->start.frame)
            return false;
        if (is_typed(scene->title) && g_strcmp0(kept->title, scene->title) != 0)
            return false;
    }
    return true;
}

static bool has_star_and_still(const shotseg_shot *shot, const shotseg_shot *old) {
    if (old->starred && !shot->starred)
        return false;
    return !old->still || (shot->still && shot->still->frame == old->still->frame);
}

static bool has_same_cuts(const shotseg_result *result, const shotseg_result *old) {
    if (result->shots.count != old->shots.count || result->dismissed.count < old->dismissed.count)
        return false;
    for (size_t i = 0; i < old->shots.count; i++) {
        const shotseg_shot *a = &result->shots.items[i], *b = &old->shots.items[i];
        if (a->start.frame != b->start.frame || a->end.frame != b->end.frame || a->omitted != b->omitted)
            return false;
        if (!has_star_and_still(a, b))
            return false;
    }
    for (size_t i = 0; i < old->transitions.count; i++) {
        const shotseg_transition *a = &result->transitions.items[i], *b = &old->transitions.items[i];
        if (a->start.frame != b->start.frame || a->end.frame != b->end.frame || a->type != b->type)
            return false;
    }
    return true;
}

#define EDITED_MARK "\"edited\"\\s*:\\s*\"?true"

static bool loses(const shotseg_result *replacement, bool keeps_cuts, const char *path) {
    if (!file_matches(path, EDITED_MARK "|\\b(title|note)\\b"))
        return false;
    g_autofree char *file = g_canonicalize_filename(path, NULL); /* and so never standard input */
    AUTO_RESULT *old = ss_result_load(file, NULL);
    if (!old)
        return file_matches(path, EDITED_MARK "|\"shotseg/1\"");
    if (!ss_has_corrections(old))
        return false;
    if (!replacement)
        return true;
    if (keeps_cuts && ss_same_digest(old->origin.digest, replacement->origin.digest))
        return false; /* the replacement was made from it */
    if (old->edited && !(keeps_cuts && replacement->edited && has_same_cuts(replacement, old)))
        return true;
    if (ss_has_own_scenes(old) && !(keeps_cuts && has_all_scenes(replacement, old)))
        return true;
    return !has_all_texts(replacement, old);
}

bool ss_file_has_corrections(const char *path) {
    return loses(NULL, false, path);
}

bool ss_json_loses_corrections(const void *replacement, const char *path) {
    return loses(replacement, true, path);
}

bool ss_csv_loses_corrections(const void *replacement, const char *path) {
    return loses(replacement, false, path);
}

bool ss_output_check(const char *path, const char *const *inputs, shotseg_error *error) {
    return ss_file_check(path, &(OutputGuard){inputs, ss_json_loses_corrections}, error);
}
