#include "result/saved/fields.h"

#include "result/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each type has one value that stands for a missing field. */
typedef enum {
    FIELD_FLAG,   /* bool; false */
    FIELD_COUNT,  /* int64_t from 1; 0 */
    FIELD_INDEX,  /* int64_t from 0; -1 */
    FIELD_NUMBER, /* double; NaN */
    FIELD_TEXT,   /* a string; NULL */
    FIELD_CHOICE, /* an enum from 1; 0 */
    FIELD_OBJECT, /* a pointer to a struct; NULL */
    FIELD_LIST    /* a pointer to structs, with their count; NULL */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset;
    const FieldTable *table; /* of an object, or of a list's items */
    size_t count_offset;
    const char *(*choice_name)(size_t choice);
} Field;

enum { MOST_FIELDS = 24 };

struct FieldTable {
    size_t size, extra_offset;
    Field fields[MOST_FIELDS + 1]; /* ended by a zeroed one */
};

static const char *blank_name(size_t blank) {
    static const char *const NAMES[] = {[SHOTSEG_BLACK] = "black", [SHOTSEG_WHITE] = "white"};
    return blank < SS_COUNT(NAMES) ? NAMES[blank] : NULL;
}

/* clang-format off */
#define TABLE(type, ...) {sizeof(type), offsetof(type, extra), {__VA_ARGS__}}
#define ROW(type, member, field_type, ...) {#member, field_type, offsetof(type, member), __VA_ARGS__}
#define BOX_ROWS \
    ROW(shotseg_box, x, FIELD_NUMBER), ROW(shotseg_box, y, FIELD_NUMBER), \
    ROW(shotseg_box, width, FIELD_NUMBER), ROW(shotseg_box, height, FIELD_NUMBER)

static const FieldTable BOX_FIELDS = TABLE(shotseg_box, BOX_ROWS);

/* A face starts with its box. */
static const FieldTable FACE_FIELDS = {sizeof(shotseg_face), offsetof(shotseg_face, box.extra),
    {BOX_ROWS, ROW(shotseg_face, frame, FIELD_INDEX)}};

static const FieldTable MOTION_FIELDS = TABLE(shotseg_motion,
    ROW(shotseg_motion, amount, FIELD_NUMBER),
    ROW(shotseg_motion, regions, FIELD_LIST, &BOX_FIELDS, offsetof(shotseg_motion, region_count)));

static const FieldTable CAMERA_FIELDS = TABLE(shotseg_camera,
    ROW(shotseg_camera, move, FIELD_CHOICE, .choice_name = ss_camera_move_name),
    ROW(shotseg_camera, pan, FIELD_NUMBER),
    ROW(shotseg_camera, tilt, FIELD_NUMBER),
    ROW(shotseg_camera, zoom, FIELD_NUMBER));

static const FieldTable VIEW_FIELDS = TABLE(shotseg_view,
    ROW(shotseg_view, frame, FIELD_INDEX),
    ROW(shotseg_view, covariances, FIELD_TEXT),
    ROW(shotseg_view, sketch, FIELD_TEXT));

static const FieldTable SIGNATURE_FIELDS = TABLE(shotseg_signature,
    ROW(shotseg_signature, version, FIELD_COUNT),
    ROW(shotseg_signature, views, FIELD_LIST, &VIEW_FIELDS, offsetof(shotseg_signature, view_count)));

static const FieldTable STILL_FIELDS = TABLE(shotseg_chosen_still, ROW(shotseg_chosen_still, frame, FIELD_INDEX));

const FieldTable SHOT_FIELDS = TABLE(shotseg_shot,
    ROW(shotseg_shot, blank, FIELD_CHOICE, .choice_name = blank_name),
    ROW(shotseg_shot, omitted, FIELD_FLAG),
    ROW(shotseg_shot, content, FIELD_OBJECT, &BOX_FIELDS),
    ROW(shotseg_shot, motion, FIELD_OBJECT, &MOTION_FIELDS),
    ROW(shotseg_shot, camera, FIELD_OBJECT, &CAMERA_FIELDS),
    ROW(shotseg_shot, group, FIELD_COUNT),
    ROW(shotseg_shot, signature, FIELD_OBJECT, &SIGNATURE_FIELDS),
    ROW(shotseg_shot, faces, FIELD_LIST, &FACE_FIELDS, offsetof(shotseg_shot, face_count)),
    ROW(shotseg_shot, text, FIELD_TEXT),
    ROW(shotseg_shot, ocr, FIELD_TEXT),
    ROW(shotseg_shot, fade_in_frames, FIELD_COUNT),
    ROW(shotseg_shot, fade_out_frames, FIELD_COUNT),
    ROW(shotseg_shot, starred, FIELD_FLAG),
    ROW(shotseg_shot, still, FIELD_OBJECT, &STILL_FIELDS),
    ROW(shotseg_shot, title, FIELD_TEXT),
    ROW(shotseg_shot, note, FIELD_TEXT));

const FieldTable RUN_FIELDS = TABLE(shotseg_run_report,
    ROW(shotseg_run_report, decoder, FIELD_TEXT),
    ROW(shotseg_run_report, first_packet, FIELD_INDEX),
    ROW(shotseg_run_report, chunks, FIELD_INDEX),
    ROW(shotseg_run_report, dropped_chunks, FIELD_INDEX),
    ROW(shotseg_run_report, nvdec_frames, FIELD_INDEX),
    ROW(shotseg_run_report, skipped_frames, FIELD_INDEX),
    ROW(shotseg_run_report, backend, FIELD_TEXT),
    ROW(shotseg_run_report, threads, FIELD_INDEX),
    ROW(shotseg_run_report, seconds, FIELD_NUMBER),
    ROW(shotseg_run_report, working_folder, FIELD_TEXT),
    ROW(shotseg_run_report, batch_key, FIELD_TEXT));
/* clang-format on */

/* The member of `item` that lies at `offset`. */
#define MEMBER(type, item, offset) (*(__typeof__(type) *)((char *)(item) + (offset)))

/* Saving */

static bool is_missing(const Field *field, const void *item) {
    switch (field->type) {
    case FIELD_FLAG:
        return !MEMBER(bool, item, field->offset);
    case FIELD_COUNT:
        return MEMBER(int64_t, item, field->offset) < 1;
    case FIELD_INDEX:
        return MEMBER(int64_t, item, field->offset) < 0;
    case FIELD_NUMBER:
        return !isfinite(MEMBER(double, item, field->offset));
    case FIELD_CHOICE:
        return MEMBER(int, item, field->offset) == 0;
    default:
        return !MEMBER(const void *, item, field->offset);
    }
}

static json_t *struct_json(const FieldTable *table, const void *item) {
    json_auto_t *object = json_object();
    return ss_save_fields(object, table, item) ? json_incref(object) : NULL;
}

static json_t *list_json(const Field *field, const void *item) {
    const char *items = MEMBER(const void *, item, field->offset);
    json_auto_t *list = json_array();
    for (size_t i = 0; i < MEMBER(size_t, item, field->count_offset); i++)
        if (json_array_append_new(list, struct_json(field->table, items + i * field->table->size)) != 0)
            return NULL;
    return json_incref(list);
}

static json_t *field_json(const Field *field, const void *item) {
    switch (field->type) {
    case FIELD_FLAG:
        return json_true();
    case FIELD_COUNT:
    case FIELD_INDEX:
        return json_integer(MEMBER(int64_t, item, field->offset));
    case FIELD_NUMBER:
        return json_real(MEMBER(double, item, field->offset));
    case FIELD_TEXT:
        return json_string(MEMBER(const char *, item, field->offset));
    case FIELD_CHOICE:
        return json_string(field->choice_name(MEMBER(int, item, field->offset)));
    case FIELD_OBJECT:
        return struct_json(field->table, MEMBER(const void *, item, field->offset));
    default:
        return list_json(field, item);
    }
}

bool ss_save_extra(json_t *object, const char *extra) {
    return !extra || json_object_update_missing_new(object, json_loads(extra, 0, NULL)) == 0;
}

bool ss_save_fields(json_t *object, const FieldTable *table, const void *item) {
    for (const Field *field = table->fields; field->name; field++) {
        if (is_missing(field, item))
            continue;
        if (json_object_set_new(object, field->name, field_json(field, item)) != 0)
            return false;
    }
    return ss_save_extra(object, MEMBER(const char *, item, table->extra_offset));
}

/* Loading */

static int choice_of(const Field *field, const json_t *value) {
    for (int choice = 1; json_is_string(value) && field->choice_name(choice); choice++)
        if (strcmp(json_string_value(value), field->choice_name(choice)) == 0)
            return choice;
    return 0;
}

static bool is_list_of_objects(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_is_object(json_array_get(value, i)))
            return false;
    return json_is_array(value);
}

/* No count of frames is larger, and sums of these cannot overflow. */
static bool is_whole(const json_t *value, json_int_t least) {
    return json_is_integer(value) && json_integer_value(value) >= least && json_integer_value(value) <= INT32_MAX;
}

static bool fits(const Field *field, const json_t *value) {
    switch (field->type) {
    case FIELD_FLAG:
        return json_is_true(value);
    case FIELD_COUNT:
        return is_whole(value, 1);
    case FIELD_INDEX:
        return is_whole(value, 0);
    case FIELD_NUMBER:
        return json_is_number(value);
    case FIELD_TEXT:
        return json_is_string(value);
    case FIELD_CHOICE:
        return choice_of(field, value) != 0;
    case FIELD_OBJECT:
        return json_is_object(value);
    default:
        return is_list_of_objects(value);
    }
}

/* An object is loaded as a list of one. NULL if memory ran out. */
static const void *load_structs(const Field *field, json_t *value, Arena *arena) {
    const bool single = field->type == FIELD_OBJECT;
    const size_t count = single ? 1 : json_array_size(value), size = field->table->size;
    char *items = ss_arena_zeroed(arena, count * size);
    for (size_t i = 0; items && i < count; i++)
        if (!ss_load_fields(single ? value : json_array_get(value, i), field->table, items + i * size, arena))
            return NULL;
    return items;
}

/* The value fits, or is NULL for a missing field. */
static bool load_field(const Field *field, json_t *value, void *item, Arena *arena) {
    const void *stored = NULL;
    switch (field->type) {
    case FIELD_FLAG:
        MEMBER(bool, item, field->offset) = value != NULL;
        return true;
    case FIELD_COUNT:
        MEMBER(int64_t, item, field->offset) = value ? json_integer_value(value) : 0;
        return true;
    case FIELD_INDEX:
        MEMBER(int64_t, item, field->offset) = value ? json_integer_value(value) : -1;
        return true;
    case FIELD_NUMBER:
        MEMBER(double, item, field->offset) = value ? json_number_value(value) : NAN;
        return true;
    case FIELD_CHOICE:
        MEMBER(int, item, field->offset) = choice_of(field, value);
        return true;
    case FIELD_TEXT:
        stored = value ? ss_arena_text(arena, json_string_value(value)) : NULL;
        break;
    case FIELD_OBJECT:
    case FIELD_LIST:
        stored = value ? load_structs(field, value, arena) : NULL;
        break;
    }
    if (field->type == FIELD_LIST)
        MEMBER(size_t, item, field->count_offset) = json_array_size(value);
    MEMBER(const void *, item, field->offset) = stored;
    return stored || !value;
}

bool ss_load_extra(const json_t *object, const char **extra, Arena *arena) {
    *extra = NULL;
    if (!json_object_size(object))
        return true;
    char *text = json_dumps(object, JSON_COMPACT);
    if (text)
        *extra = ss_arena_text(arena, text);
    free(text);
    return *extra != NULL;
}

bool ss_load_fields(json_t *object, const FieldTable *table, void *item, Arena *arena) {
    for (const Field *field = table->fields; field->name; field++) {
        json_t *value = json_object_get(object, field->name);
        const bool taken = value && fits(field, value);
        if (!load_field(field, taken ? value : NULL, item, arena))
            return false;
        if (taken)
            json_object_del(object, field->name);
    }
    return ss_load_extra(object, &MEMBER(const char *, item, table->extra_offset), arena);
}
