#include "export/lists/tags.h"

#include "base/text.h"

#include <glib.h>

enum { LETTERS = 26 };

/* Less than this, in picture widths or as a change of size, is no way at all. */
static const double LEAST_WAY = 0.01;

shotseg_camera_move ss_known_move(const shotseg_shot *shot) {
    const bool known = shot->camera && shot->camera->move != SHOTSEG_MOVE_UNKNOWN;
    return known ? shot->camera->move : SHOTSEG_MOVE_UNSTATED;
}

static const char *way_between(double net, const char *below, const char *above) {
    if (net < -LEAST_WAY)
        return below;
    return net > LEAST_WAY ? above : "";
}

static const char *way_of(const shotseg_camera *camera) {
    switch (camera->move) {
    case SHOTSEG_MOVE_PAN:
        return way_between(camera->pan, " left", " right");
    case SHOTSEG_MOVE_TILT:
        return way_between(camera->tilt, " down", " up");
    case SHOTSEG_MOVE_ZOOM:
        return way_between(camera->zoom - 1, " out", " in");
    default:
        return "";
    }
}

GroupName ss_group_name(int group) {
    GroupName name = {""};
    for (size_t i = 0; group > 0; group = (group - 1) / LETTERS)
        name.text[i++] = (char)('A' + (group - 1) % LETTERS);
    g_strreverse(name.text);
    return name;
}

const char *ss_text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static char *one_line(const char *text) {
    g_autofree char *copy = g_strdup(text ? text : "");
    return ss_printable(g_strstrip(g_strdelimit(copy, "\t\r\n", ' ')));
}

json_t *ss_shot_text(const shotseg_result *result, size_t shot) {
    const shotseg_shot *own = &result->shots.items[shot];
    json_t *words = json_array();
    if (own->group)
        json_array_append_new(words, json_sprintf("set-up %s", ss_group_name((int)own->group).text));
    if (ss_known_move(own))
        json_array_append_new(words, json_sprintf("%s%s", ss_camera_move_name(own->camera->move), way_of(own->camera)));
    if (own->face_count)
        json_array_append_new(words, json_sprintf("%zu face%s", own->face_count, own->face_count == 1 ? "" : "s"));
    g_autoptr(GString) description = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(words); i++)
        g_string_append_printf(description, "%s%s", i ? ", " : "", json_string_value(json_array_get(words, i)));
    g_autofree char *title = one_line(own->title), *note = one_line(own->note);
    return json_pack("{sI so ss ss ss so so}", "number", (json_int_t)shot + 1, "name",
                     *title ? json_string(title) : json_sprintf("Shot %zu", shot + 1), "title", title, "note", note,
                     "description", description->str, "tags", words, "comment",
                     json_sprintf("%s%s%s", note, *note && description->len ? "; " : "", description->str));
}

void ss_write_text_cells(FILE *stream, const shotseg_result *result, size_t shot) {
    const shotseg_shot *own = &result->shots.items[shot];
    const bool described = own->group || own->camera || own->face_count;
    json_auto_t *text = described ? ss_shot_text(result, shot) : NULL;
    const char *const cells[] = {own->title, own->note, ss_text_of(text, "description")};
    for (size_t i = 0; i < SS_COUNT(cells); i++) {
        fputc(',', stream);
        ss_write_csv_cell(stream, cells[i]);
    }
}
