#include "tools/training/labels.h"

#include "base/error.h"
#include "result/load.h"

#include <stdio.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 64 << 20, MOST_WORDS = 3 };

static int by_position(gconstpointer left, gconstpointer right) {
    const Label *a = left, *b = right;
    return a->last != b->last ? (a->last > b->last) - (a->last < b->last)
                              : (a->first > b->first) - (a->first < b->first);
}

const char *ss_label_name(int kind) {
    return kind == LABEL_IGNORE ? "ignore" : kind == LABEL_UNTYPED ? "gradual" : shotseg_transition_name(kind);
}

static bool kind_named(const char *word, int *kind) {
    g_autofree char *name = g_ascii_strdown(word, -1);
    shotseg_transition_type type;
    if (strcmp(name, "ignore") == 0)
        *kind = LABEL_IGNORE;
    else if (strcmp(name, "gradual") == 0)
        *kind = LABEL_UNTYPED;
    else if (ss_transition_type_named(name, &type))
        *kind = (int)type;
    else
        return false;
    return true;
}

/* Returns how many words the line has, or -1 if they are not two rising frame numbers and perhaps a kind. */
static int parse_line(char *line, Label *label) {
    line[strcspn(line, "#")] = '\0';
    char *words[MOST_WORDS + 1], *rest = NULL;
    int count = 0;
    for (; count <= MOST_WORDS; count++) {
        words[count] = strtok_r(count ? NULL : line, " \t,;\"", &rest);
        if (!words[count])
            break;
    }
    if (count == 0)
        return 0;
    if (count < 2 || count > MOST_WORDS)
        return -1;
    if (!g_ascii_string_to_signed(words[0], 10, -1, SHOTSEG_MAX_FRAMES, &label->last, NULL))
        return -1;
    if (!g_ascii_string_to_signed(words[1], 10, 0, SHOTSEG_MAX_FRAMES, &label->first, NULL))
        return -1;
    if (count == 2) /* a scene's first and last frame, which may be the same */
        return label->last <= label->first ? count : -1;
    if (label->last >= label->first)
        return -1;
    return kind_named(words[2], &label->kind) ? count : -1;
}

static bool scenes_to_transitions(GArray *scenes, shotseg_error *error) {
    for (size_t i = 0; i + 1 < scenes->len; i++) {
        const int64_t last = ss_label(scenes, i)->first, first = ss_label(scenes, i + 1)->last;
        if (first <= last)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "two scenes both hold frame %" G_GINT64_FORMAT, first);
        /* TransNetV2 leaves a frame or two out at some plain cuts. */
        *ss_label(scenes, i) = (Label){last, first, first - last <= 2 ? SHOTSEG_CUT : LABEL_UNTYPED};
    }
    g_array_set_size(scenes, scenes->len - 1);
    return true;
}

GArray *ss_labels_parse(const char *text, size_t size, shotseg_error *error) {
    g_autofree char *copy = g_utf8_make_valid(text, (gssize)size);
    g_autoptr(GArray) labels = ss_labels_new();
    int columns = 0, number = 0;
    for (char *line = copy + (g_str_has_prefix(copy, "\uFEFF") ? 3 : 0), *next; *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        number++;
        Label label = {0};
        const int words = parse_line(line, &label);
        if (words < 0 || (words && columns && words != columns)) {
            ss_set_error(error, SHOTSEG_ERROR_INPUT, "line %d is not %s", number,
                         columns == 2 ? "a scene's first and last frame, as `0 124`"
                                      : "two rising frame numbers and cut, dissolve, fade, wipe, other or ignore");
            return NULL;
        }
        if (words) {
            columns = words;
            g_array_append_val(labels, label);
        }
    }
    g_array_sort(labels, by_position);
    if (columns == 2 && !scenes_to_transitions(labels, error))
        return NULL;
    return g_steal_pointer(&labels);
}

GArray *ss_labels_of_result(const shotseg_result *result) {
    GArray *labels = ss_labels_new();
    for (size_t i = 0; i < result->transitions.count; i++) {
        const shotseg_transition *found = &result->transitions.items[i];
        const Label label = {found->start.frame - 1, found->end.frame, found->type, found->confidence};
        g_array_append_val(labels, label);
    }
    return labels;
}

GArray *ss_labels_read(const char *path, shotseg_error *error) {
    if (g_str_has_suffix(path, ".json") || g_str_has_suffix(path, ".csv")) {
        shotseg_result *result = ss_result_load(path, error);
        GArray *labels = result ? ss_labels_of_result(result) : NULL;
        shotseg_result_free(result);
        return labels;
    }
    struct stat status;
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    size_t size;
    GArray *labels = NULL;
    if (stat(path, &status) == 0 && (status.st_size > LARGEST_FILE || S_ISCHR(status.st_mode)))
        ss_set_error(error, SHOTSEG_ERROR_LIMIT, "not a label file: those are at most %d MB", LARGEST_FILE >> 20);
    else if (!g_file_get_contents(path, &text, &size, &failure))
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s", failure->message);
    else
        labels = ss_labels_parse(text, size, error);
    if (!labels)
        ss_name_file(error, path);
    return labels;
}

/* `detect -o NAME.txt` writes a table for a person to read, which holds no labels. */
static bool is_table(const char *path) {
    static const char HEADING[] = " shot  start";
    char start[sizeof HEADING] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    const size_t size = fread(start, 1, sizeof HEADING - 1, file);
    fclose(file);
    return size == sizeof HEADING - 1 && strcmp(start, HEADING) == 0;
}

char *ss_labels_beside(const char *video) {
    static const char *const endings[] = {".txt", ".scenes.txt", ".json"};
    const char *dot = strrchr(video, '.');
    const int lengths[] = {(int)strlen(video), dot && !strchr(dot, '/') ? (int)(dot - video) : (int)strlen(video)};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strdup_printf("%.*s%s", lengths[i % 2], video, endings[i / 2]);
        if (strcmp(path, video) != 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR) && !is_table(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}
