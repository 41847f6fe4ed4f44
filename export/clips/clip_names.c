/* Name templates, with PySceneDetect's fields. */
#include "base/clock_time.h"
#include "base/text.h"
#include "export/clips/clips.h"
#include "export/lists/tags.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

enum {
    VIDEO_NAME,
    TITLE,
    SCENE_NUMBER,
    PART,
    START_FRAME,
    END_FRAME,
    START_TIME,
    END_TIME,
    START_PTS,
    END_PTS,
    FIELD_COUNT
};
static const char *const FIELDS[] = {"VIDEO_NAME", "TITLE",      "SCENE_NUMBER", "PART",      "START_FRAME",
                                     "END_FRAME",  "START_TIME", "END_TIME",     "START_PTS", "END_PTS"};
static const char *const EXTENSIONS[] = {".mp4", ".mov", ".mkv"};
static const char USUAL_TEMPLATE[] = "$VIDEO_NAME-Scene-$SCENE_NUMBER";

/* The field written as $FIELD or ${FIELD} at `*text`, which is moved past it; FIELD_COUNT if there is none. */
static int take_field(const char **text) {
    const bool braced = **text == '$' && (*text)[1] == '{';
    for (int field = 0; **text == '$' && field < FIELD_COUNT; field++) {
        const char *word = *text + 1 + braced;
        if (g_str_has_prefix(word, FIELDS[field]) && (!braced || word[strlen(FIELDS[field])] == '}')) {
            *text = word + strlen(FIELDS[field]) + braced;
            return field;
        }
    }
    return FIELD_COUNT;
}

char *ss_unknown_name_field(const char *text) {
    for (text = strchr(text, '$'); text; text = strchr(text, '$'))
        if (take_field(&text) == FIELD_COUNT)
            return g_strndup(text, 1 + strspn(text + 1, G_CSET_A_2_Z G_CSET_a_2_z "_{}"));
    return NULL;
}

/* A shot without a title is called by its number. A title never makes a hidden file, or one that reads as an option. */
static void append_title(GString *name, const shotseg_result *result, size_t shot) {
    json_auto_t *text = ss_shot_text(result, shot);
    g_autofree char *title = ss_portable_name(ss_text_of(text, "title"));
    if (*title == '.' || *title == '-')
        *title = '_';
    if (*title)
        g_string_append(name, title);
    else
        g_string_append_printf(name, "Shot %0*zu", ss_digits(result->shots.count, 3), shot + 1);
}

static void append_field(GString *name, int field, const Split *split, const Clip *clip) {
    const bool end = field == END_FRAME || field == END_TIME || field == END_PTS;
    const shotseg_position position = end ? clip->wanted.end : clip->wanted.start;
    if (field == VIDEO_NAME) {
        g_autofree char *stem = ss_portable_stem(split->result->video.path);
        g_string_append(name, split->settings->video_name ? split->settings->video_name : stem);
    } else if (field == TITLE) {
        append_title(name, split->result, clip->shot);
    } else if (field == SCENE_NUMBER) {
        g_string_append_printf(name, "%0*zu", ss_digits(split->result->shots.count, 3), clip->range.shot + 1);
    } else if (field == PART) {
        g_string_append_printf(name, "%0*d", ss_digits((size_t)clip->range.parts, 2), clip->range.part);
    } else if (field == START_TIME || field == END_TIME) {
        ClockTime time = ss_clock_time(position.time);
        g_string_append(name, g_strdelimit(time.text, ":", ';'));
    } else {
        g_string_append_printf(name, "%" PRId64,
                               field <= END_FRAME ? position.frame : (int64_t)llround(position.time * 1000));
    }
}

/* The parts of a shot are numbered unless the template tells them apart. */
static char *clip_name(const Split *split, const Clip *clip) {
    const char *text = split->settings->name ? split->settings->name : USUAL_TEMPLATE;
    const char *extension = EXTENSIONS[split->settings->container];
    GString *name = g_string_new(NULL);
    bool told_apart = clip->range.parts == 1;
    while (*text && g_ascii_strcasecmp(text, extension) != 0) {
        const int field = take_field(&text);
        if (field == FIELD_COUNT)
            g_string_append_c(name, *text++);
        else
            append_field(name, field, split, clip);
        told_apart |= field >= PART && field < FIELD_COUNT;
    }
    if (!told_apart)
        append_field(g_string_append_c(name, '-'), PART, split, clip);
    if (split->series) { /* a sample's key ends at the first dot of the file's name */
        char *slash = strrchr(name->str, '/');
        g_strdelimit(slash ? slash : name->str, ".", '_');
    }
    return g_string_free(g_string_append(name, extension), FALSE);
}

static bool stays_inside(const char *name) {
    return !g_regex_match_simple("(^|/)\\.{0,2}/", name, G_REGEX_RAW, 0);
}

bool ss_name_clips(Split *split, shotseg_error *error) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < split->clips.count; i++) {
        char *name = split->clips.items[i].name = clip_name(split, &split->clips.items[i]);
        const char *slash = strrchr(name, '/');
        if (!stays_inside(name))
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the clip name '%s' is not a plain path inside the folder",
                           name);
        if (strlen(slash ? slash + 1 : name) > NAME_MAX)
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "the clip name '%s' is too long", name);
        if (!g_hash_table_add(taken, name))
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                           "two clips would be named '%s'; put $SCENE_NUMBER in the name", name);
    }
    return true;
}
