#include "result/saved/members.h"

#include "base/error.h"
#include "result/saved/fields.h"

#include <glib.h>
#include <libavutil/parseutils.h>
#include <math.h>

void ss_refuse_member(MemberReader *reader, const char *key, const char *fault) {
    if (reader->failed)
        return;
    const char *dot = *reader->place && *key ? "." : "";
    ss_set_error(reader->error, SHOTSEG_ERROR_INPUT, "%s%s%s %s", reader->place, dot, key, fault);
    reader->failed = true;
}

void ss_check_stored(MemberReader *reader, bool stored) {
    if (stored || reader->failed)
        return;
    ss_out_of_memory(reader->error);
    reader->failed = true;
}

/* A new reference, or NULL. */
static json_t *take(json_t *object, const char *key) {
    json_t *value = json_incref(json_object_get(object, key));
    json_object_del(object, key);
    return json_is_null(value) ? NULL : value;
}

double ss_take_number(MemberReader *reader, json_t *object, const char *key, double low, double high, double fallback) {
    json_auto_t *member = take(object, key);
    if (!member && isnan(fallback)) {
        ss_refuse_member(reader, key, "is missing");
        return low;
    }
    const double value = member ? json_number_value(member) : fallback;
    if ((!member || json_is_number(member)) && value >= low && value <= high)
        return value;
    char fault[80];
    snprintf(fault, sizeof fault, "must be a number from %.12g to %.12g", low, high);
    ss_refuse_member(reader, key, fault);
    return low;
}

int64_t ss_take_whole(MemberReader *reader, json_t *object, const char *key, double low, double high, double fallback) {
    json_auto_t *member = json_incref(json_object_get(object, key));
    const double value = ss_take_number(reader, object, key, low, high, fallback);
    if (value != floor(value))
        ss_refuse_member(reader, key, "must be a whole number");
    /* A double cannot hold every timestamp. */
    return json_is_integer(member) && !reader->failed ? json_integer_value(member) : (int64_t)value;
}

bool ss_take_flag(MemberReader *reader, json_t *object, const char *key, bool fallback) {
    json_auto_t *member = take(object, key);
    if (!member)
        return fallback;
    if (!json_is_boolean(member))
        ss_refuse_member(reader, key, "must be true or false");
    return json_is_true(member);
}

/* 0/0 if it is no ratio. The pattern keeps FFmpeg from evaluating the text as a formula. */
static AVRational ratio_of(const json_t *member) {
    if (json_is_number(member))
        return av_d2q(json_number_value(member), 1000000);
    const char *text = json_string_value(member);
    if (!text || !g_regex_match_simple("^[0-9.]{1,12}([/:][0-9]{1,10})?$", text, 0, 0))
        return (AVRational){0};
    AVRational ratio;
    return av_parse_ratio(&ratio, text, INT_MAX, 0, NULL) < 0 ? (AVRational){0} : ratio;
}

shotseg_ratio ss_take_ratio(MemberReader *reader, json_t *object, const char *key, shotseg_ratio fallback) {
    json_auto_t *member = take(object, key);
    const AVRational value = member ? ratio_of(member) : (AVRational){fallback.num, fallback.den};
    if (value.num > 0 && value.den > 0)
        return (shotseg_ratio){value.num, value.den};
    ss_refuse_member(reader, key, member ? "must be a ratio such as \"25/1\"" : "is missing");
    return (shotseg_ratio){1, 1};
}

const char *ss_take_text(MemberReader *reader, json_t *object, const char *key) {
    json_auto_t *member = take(object, key);
    if (!member)
        return NULL;
    if (!json_is_string(member)) {
        ss_refuse_member(reader, key, "must be text");
        return NULL;
    }
    const char *text = ss_arena_text(reader->arena, json_string_value(member));
    ss_check_stored(reader, text);
    return text;
}

json_t *ss_take_container(MemberReader *reader, json_t *object, const char *key, json_type type) {
    json_t *member = take(object, key);
    if (!member || json_typeof(member) == type)
        return member;
    ss_refuse_member(reader, key, type == JSON_ARRAY ? "must be a list" : "must be an object");
    json_decref(member);
    return NULL;
}

const char *ss_take_rest(MemberReader *reader, const json_t *object) {
    const char *extra;
    ss_check_stored(reader, ss_load_extra(object, &extra, reader->arena));
    return extra;
}
