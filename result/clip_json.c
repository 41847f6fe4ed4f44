#include "result/clip_json.h"

#include "base/list.h"

#include <math.h>
#include <string.h>

#define MEASURE(name, scale) \
    { #name, offsetof(shotseg_clip, name), scale }
static const struct {
    const char *name;
    size_t offset;
    double scale; /* it is rounded to a multiple of one over this */
} MEASURES[] = {
    MEASURE(motion, 1e5),         MEASURE(brightness, 1e5), MEASURE(sharpness, 1e5), MEASURE(start_confidence, 1e3),
    MEASURE(end_confidence, 1e3), MEASURE(risk, 1e4),       MEASURE(blur, 1e4),      MEASURE(movement, 1e4),
    MEASURE(overlay, 1e4)};

static json_t *box_json(const shotseg_box *box) {
    json_t *object = NULL;
    if (box)
        object = json_pack("{sf sf sf sf}", "x", box->x, "y", box->y, "width", box->width, "height", box->height);
    return object ? object : json_null();
}

void ss_add_clip_measures(json_t *object, const shotseg_clip *clip) {
    for (size_t i = 0; i < SS_COUNT(MEASURES); i++) {
        const double value = *(const double *)((const char *)clip + MEASURES[i].offset), scale = MEASURES[i].scale;
        const double rounded = round(value * scale) / scale;
        json_object_set_new(object, MEASURES[i].name, isfinite(rounded) ? json_real(rounded) : json_null());
    }
    json_object_set_new(object, "phash", *clip->phash ? json_string(clip->phash) : json_null());
    json_object_set_new(object, "content", box_json(clip->content));
}

void ss_read_clip_measures(const json_t *object, shotseg_clip *clip) {
    for (size_t i = 0; i < SS_COUNT(MEASURES); i++) {
        const json_t *value = json_object_get(object, MEASURES[i].name);
        *(double *)((char *)clip + MEASURES[i].offset) = json_is_number(value) ? json_number_value(value) : NAN;
    }
    const char *hash = json_string_value(json_object_get(object, "phash"));
    const size_t digits = sizeof clip->phash - 1;
    memset(clip->phash, 0, sizeof clip->phash);
    if (hash && strlen(hash) == digits && strspn(hash, "0123456789abcdef") == digits)
        memcpy(clip->phash, hash, digits);
}
