#include "export/storyboard/storyboard_tags.h"

#include "export/lists/shot_words.h"
#include "export/lists/tags.h"
#include "result/json.h"
#include "result/segments.h"
#include "result/shots.h"

#include <math.h>

enum { GROUP, CAMERA, FACES, MENUS };
enum { WITH_FACES = 1, WITHOUT_FACES };
static const char *const KEYS[MENUS] = {"group", "camera", "faces"}, *const LABELS[MENUS] = {"Set-up", "Camera",
                                                                                             "Faces"};

/* A shot's place in a menu, from 1; 0 for none. */
static int choice_of(const shotseg_shot *shot, int menu) {
    if (menu == GROUP)
        return (int)shot->group;
    if (menu == CAMERA)
        return ss_known_move(shot);
    if (!shot->faces)
        return 0;
    return shot->face_count ? WITH_FACES : WITHOUT_FACES;
}

static json_t *choice_value(int menu, int choice) {
    if (menu == GROUP)
        return json_integer(choice);
    if (menu == CAMERA)
        return json_string(ss_camera_move_name(choice));
    return json_string(choice == WITH_FACES ? "with" : "without");
}

static int by_number(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static json_t *menu_options(const shotseg_result *result, int menu) {
    g_autoptr(GArray) choices = g_array_new(TRUE, FALSE, sizeof(int));
    FOR_EACH_SHOT(i, result) {
        const int choice = choice_of(&result->shots.items[i], menu);
        if (choice > 0)
            g_array_append_val(choices, choice);
    }
    g_array_sort(choices, by_number);
    json_t *options = json_array();
    for (const int *run = (const int *)choices->data, *end = run; *run; run = end) {
        while (*end == *run)
            end++;
        json_t *words = menu == GROUP ? json_string(ss_group_name(*run).text) : choice_value(menu, *run);
        json_array_append_new(options, json_pack("{so so si}", "value", choice_value(menu, *run), "words", words,
                                                 "count", (int)(end - run)));
    }
    return options;
}

json_t *ss_filter_values(const shotseg_result *result) {
    json_auto_t *menus = json_array();
    for (int menu = 0; menu < MENUS; menu++) {
        json_auto_t *options = menu_options(result, menu);
        if (json_array_size(options))
            json_array_append_new(
                menus, json_pack("{ss ss sO}", "label", LABELS[menu], "key", KEYS[menu], "options", options));
    }
    if (!json_array_size(menus))
        return NULL;
    return json_pack("{sO}", "menus", menus);
}

json_t *ss_tag_values(const shotseg_result *result, size_t shot) {
    const shotseg_shot *own = &result->shots.items[shot];
    const int group = (int)own->group;
    json_auto_t *keys = json_array(), *text = ss_shot_text(result, shot);
    for (int menu = 0; menu < MENUS; menu++)
        if (choice_of(own, menu))
            json_array_append_new(
                keys, json_pack("{ss so}", "key", KEYS[menu], "value", choice_value(menu, choice_of(own, menu))));
    json_t *words = json_object_get(text, "tags");
    if (group) /* it is shown in colour instead */
        json_array_remove(words, 0);
    const shotseg_segment *segment = ss_segment_at(result, (own->start.frame + own->end.frame) / 2);
    if (segment)
        json_array_append_new(words, json_string(shotseg_segment_name(segment->type)));
    /* Steps of the golden angle keep neighbouring groups' colours apart. */
    const int hue = group % 360 * 137 % 360;
    json_t *marks = NULL;
    if (group || json_array_size(words))
        marks = json_pack("{ss si sO}", "group", ss_group_name(group).text, "hue", hue, "words", words);
    return json_pack("{sO so*}", "keys", keys, "marks", marks);
}

static json_t *lines_of(const char *text) {
    g_auto(GStrv) texts = g_strsplit(text, "\n", -1);
    json_t *lines = json_array();
    for (char **line = texts; *line; line++)
        json_array_append_new(lines, ss_text_json(*line));
    return json_pack("{so}", "lines", lines);
}

json_t *ss_search_values(const Board *board, size_t shot) {
    const shotseg_shot *own = &board->result->shots.items[shot];
    g_auto(ShotWords) words = ss_shot_words(board->result, shot);
    const char *text = words.fields[WORDS_TEXT], *ocr = words.fields[WORDS_OCR];
    return json_pack("{ss ss ss so* so*}", "from", ss_timecode_at(&board->clock, own->start).text, "to",
                     ss_timecode_at(&board->clock, own->end).text, "described", words.description, "spoken",
                     *text ? lines_of(text) : NULL, "written", *ocr ? lines_of(ocr) : NULL);
}

static double percent(double share) {
    return isnan(share) ? 0 : round(1000 * SS_CLAMP(share, -1, 1)) / 10;
}

json_t *ss_face_boxes(const shotseg_result *result, const Still *still) {
    const shotseg_shot *shot = &result->shots.items[still->shot];
    json_t *boxes = json_array();
    for (size_t i = 0; i < shot->face_count; i++) {
        const shotseg_box box = shot->faces[i].box;
        if (shot->faces[i].frame == still->position.frame)
            json_array_append_new(boxes, json_pack("{sf sf sf sf}", "left", percent(box.x), "top", percent(box.y),
                                                   "wide", percent(box.width), "high", percent(box.height)));
    }
    return boxes;
}

static int64_t frames_from(const Still *still, int64_t frame) {
    return llabs(still->candidates[still->candidate_count / 2] - frame);
}

void ss_prefer_faces(Stills *stills, const shotseg_result *result) {
    for (Still *still = stills->items, *end = still + stills->count; still < end;) {
        const size_t shot = still->shot;
        const shotseg_shot *own = &result->shots.items[shot];
        const int64_t frame = own->face_count ? own->faces[0].frame : -1;
        Still *nearest = still;
        for (; still < end && still->shot == shot; still++)
            if (frames_from(still, frame) < frames_from(nearest, frame))
                nearest = still;
        if (frame >= own->start.frame && frame < own->end.frame) {
            nearest->candidates[0] = frame;
            nearest->candidate_count = 1;
        }
    }
}
