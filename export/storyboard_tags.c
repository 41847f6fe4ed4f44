#include "export/storyboard_tags.h"

#include "export/shots.h"

enum { NO_MOVE = -1, LETTERS = 26 };

/* The way of each move when its number is below or above `still`. */
static const struct {
    const char *name, *below, *above;
    double still;
} MOVES[] = {{"static", "", ""}, {"pan", " left", " right"}, {"tilt", " down", " up"}, {"zoom", " out", " in", 1}};

/* A saved result may hold anything in these fields, so only numbers and known words are taken from it. */
typedef struct {
    int group; /* 0 for none */
    int move;
    const char *way;
    const json_t *faces; /* NULL if they were not looked for */
} Tags;

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static Tags tags_of(const shotseg_result *result, size_t shot) {
    const json_t *fields = json_array_get(result->shot_fields, shot), *camera = json_object_get(fields, "camera");
    Tags tags = {(int)SS_CLAMP(number(fields, "group"), 0, SHOTSEG_MAX_FRAMES), NO_MOVE, "",
                 json_object_get(fields, "faces")};
    for (int i = 0; i < (int)SS_COUNT(MOVES); i++)
        if (g_strcmp0(json_string_value(json_object_get(camera, "move")), MOVES[i].name) == 0) {
            const double net = number(camera, MOVES[i].name) - MOVES[i].still;
            tags.move = i;
            tags.way = net < -0.01 ? MOVES[i].below : net > 0.01 ? MOVES[i].above : "";
        }
    return tags;
}

/* A to Z, then AA and so on. */
static void write_group_name(FILE *page, int group) {
    if (group > LETTERS)
        write_group_name(page, (group - 1) / LETTERS);
    fputc('A' + (group - 1) % LETTERS, page);
}

static int write_group_option(void *group, void *count, void *page) {
    fprintf(page, "<option value=\"%d\">", GPOINTER_TO_INT(group));
    write_group_name(page, GPOINTER_TO_INT(group));
    fprintf(page, " (%d)</option>", GPOINTER_TO_INT(count));
    return FALSE;
}

static int by_number(const void *a, const void *b) {
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

static void start_menu(FILE *page, const char *label, const char *key) {
    fprintf(page, "<label>%s <select name=\"%s\"><option value=\"\">any</option>", label, key);
}

static void write_options(FILE *page, const char *label, const char *key, const char *const *names, const int *counts,
                          int count) {
    bool started = false;
    for (int i = 0; i < count; i++) {
        if (counts[i] && !started)
            start_menu(page, label, key);
        if (counts[i])
            fprintf(page, "<option value=\"%s\">%s (%d)</option>", names[i], names[i], counts[i]);
        started |= counts[i] > 0;
    }
    fputs(started ? "</select></label>" : "", page);
}

void ss_write_filters(FILE *page, const shotseg_result *result) {
    g_autoptr(GTree) groups = g_tree_new(by_number);
    int moves[SS_COUNT(MOVES)] = {0}, faces[2] = {0};
    bool described = false;
    for (size_t i = 0; i < result->shots.count; i++) {
        const Tags tags = ss_shot_omitted(result, i) ? (Tags){0, NO_MOVE} : tags_of(result, i);
        void *group = GINT_TO_POINTER(tags.group); // NOLINT(performance-no-int-to-ptr)
        if (tags.group)
            g_tree_insert(groups, group,
                          GINT_TO_POINTER(GPOINTER_TO_INT(g_tree_lookup(groups, group)) +
                                          1)); // NOLINT(performance-no-int-to-ptr)
        if (tags.move != NO_MOVE)
            moves[tags.move]++;
        if (tags.faces)
            faces[json_array_size(tags.faces) == 0]++;
        described |= tags.group || tags.move != NO_MOVE || tags.faces;
    }
    if (!described)
        return;
    fputs("<form id=\"filters\" autocomplete=\"off\" hidden>", page);
    if (g_tree_nnodes(groups)) {
        start_menu(page, "Set-up", "group");
        g_tree_foreach(groups, write_group_option, page);
        fputs("</select></label>", page);
    }
    write_options(page, "Camera", "camera",
                  (const char *[]){MOVES[0].name, MOVES[1].name, MOVES[2].name, MOVES[3].name}, moves, SS_COUNT(moves));
    write_options(page, "Faces", "faces", (const char *[]){"with", "without"}, faces, SS_COUNT(faces));
    fputs("<output></output></form>\n", page);
}

void ss_write_filter_keys(FILE *page, const shotseg_result *result, size_t shot) {
    const Tags tags = tags_of(result, shot);
    if (tags.group)
        fprintf(page, " data-group=\"%d\"", tags.group);
    if (tags.move != NO_MOVE)
        fprintf(page, " data-camera=\"%s\"", MOVES[tags.move].name);
    if (tags.faces)
        fprintf(page, " data-faces=\"%s\"", json_array_size(tags.faces) ? "with" : "without");
}

void ss_write_tags(FILE *page, const shotseg_result *result, size_t shot) {
    const Tags tags = tags_of(result, shot);
    const size_t faces = json_array_size(tags.faces);
    if (!tags.group && tags.move == NO_MOVE && !faces)
        return;
    fputs("<span class=\"tags\">", page);
    if (tags.group) { /* steps of the golden angle keep neighbouring groups' colours apart */
        fprintf(page, "<span class=\"group\" title=\"Camera set-up\" style=\"--hue: %d\">",
                tags.group % 360 * 137 % 360);
        write_group_name(page, tags.group);
        fputs("</span>", page);
    }
    if (tags.move != NO_MOVE)
        fprintf(page, "<span>%s%s</span>", MOVES[tags.move].name, tags.way);
    if (faces)
        fprintf(page, "<span>%zu face%s</span>", faces, faces == 1 ? "" : "s");
    fputs("</span>", page);
}

void ss_write_face_boxes(FILE *page, const shotseg_result *result, const Still *still) {
    const json_t *faces = tags_of(result, still->shot).faces, *face;
    size_t i;
    json_array_foreach(faces, i, face) {
        if (number(face, "frame") == (double)still->position.frame)
            fprintf(page, "<i class=\"face\" style=\"left: %.1f%%; top: %.1f%%; width: %.1f%%; height: %.1f%%\"></i>",
                    100 * number(face, "x"), 100 * number(face, "y"), 100 * number(face, "width"),
                    100 * number(face, "height"));
    }
}

static int64_t frames_from(const Still *still, int64_t frame) {
    return llabs(still->candidates[still->candidate_count / 2] - frame);
}

void ss_prefer_faces(Stills *stills, const shotseg_result *result) {
    for (Still *still = stills->items, *end = still + stills->count; still < end;) {
        const size_t shot = still->shot;
        const json_t *found = json_object_get(json_array_get(tags_of(result, shot).faces, 0), "frame");
        const int64_t frame = SS_CLAMP(json_integer_value(found), 0, SHOTSEG_MAX_FRAMES);
        Still *nearest = still;
        for (; still < end && still->shot == shot; still++)
            nearest = frames_from(still, frame) < frames_from(nearest, frame) ? still : nearest;
        if (found && frame >= result->shots.items[shot].start.frame && frame < result->shots.items[shot].end.frame) {
            nearest->candidates[0] = frame;
            nearest->candidate_count = 1;
        }
    }
}
