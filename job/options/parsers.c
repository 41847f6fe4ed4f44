#include "job/options/parsers.h"

#include "export/clips/split.h"
#include "export/lists/format.h"
#include "export/lists/timecode.h"
#include "result/leave_out.h"

#include <glib.h>
#include <libavutil/rational.h>

bool ss_option_min_shot(const Option *option, const char *text, void *field, shotseg_error *error) {
    const bool only_digits = !text[strspn(text, "0123456789")];
    if (only_digits && strcmp(text, "0") != 0)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--min-shot needs a unit: %sf for frames or %ss for seconds",
                       text, text);
    Length length;
    if (!ss_option_length(option, text, &length, error))
        return false;
    shotseg_options *options = (shotseg_options *)((char *)field - offsetof(shotseg_options, min_shot_frames));
    if (g_str_has_suffix(text, "f"))
        options->min_shot_frames = length.frames;
    else
        options->min_shot_seconds = length.seconds;
    return true;
}

bool ss_option_crop(const Option *option, const char *text, void *field, shotseg_error *error) {
    static const char FORM[] = "WIDTH:HEIGHT:X:Y in pixels, as 1280:540:0:90";
    enum { WIDTH, HEIGHT, X, Y, NUMBERS };
    g_auto(GStrv) parts = g_strsplit_set(text, ":x+", -1);
    if (g_strv_length(parts) != NUMBERS)
        return ss_option_refuse(option, FORM, text, error);
    int64_t values[NUMBERS];
    for (int i = 0; i < NUMBERS; i++)
        if (!ss_parse_integer(parts[i], i <= HEIGHT ? 1 : 0, SHOTSEG_MAX_SIDE, &values[i]))
            return ss_option_refuse(option, FORM, text, error);
    *(shotseg_rectangle *)field =
        (shotseg_rectangle){(int)values[X], (int)values[Y], (int)values[WIDTH], (int)values[HEIGHT]};
    return true;
}

bool ss_option_rate(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_parse_rate(text, field))
        return ss_option_refuse(option, "a rate such as 24, 29.97 or 30000/1001", text, error);
    return true;
}

static bool parse_side(const char *text, int least, int *side) {
    int64_t value;
    if (!ss_parse_integer(text, least, SHOTSEG_MAX_SIDE, &value))
        return false;
    *side = (int)value;
    return true;
}

/* Python joins the two numbers of a tuple with a comma. */
static bool parse_size(const char *text, WantedSize *size) {
    *size = (WantedSize){0};
    if (g_str_has_suffix(text, "p")) {
        g_autofree char *number = g_strndup(text, strlen(text) - 1);
        return parse_side(number, 1, &size->shorter_side);
    }
    g_auto(GStrv) parts = g_strsplit_set(text, "x,", 2);
    if (g_strv_length(parts) < 2)
        return parse_side(text, 0, &size->longer_side);
    if (!parse_side(parts[0], 1, &size->width) || !parse_side(parts[1], 1, &size->height))
        return false;
    return (int64_t)size->width * size->height <= SHOTSEG_MAX_PIXELS;
}

bool ss_option_size(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!parse_size(text, field))
        return ss_option_refuse(option, "a longer side such as 640, a shorter one such as 480p, or both as 832x480",
                                text, error);
    return true;
}

bool ss_option_aspect(const Option *option, const char *text, void *field, shotseg_error *error) {
    enum { MOST_OBLONG = 100 };
    g_auto(GStrv) parts = g_strsplit_set(text, ":/,", 2);
    double width, height = 1;
    bool valid = parts[0] && ss_parse_number(parts[0], 1e-3, 1e6, &width);
    if (valid && parts[1])
        valid = ss_parse_number(parts[1], 1e-3, 1e6, &height);
    if (!valid || width > MOST_OBLONG * height || height > MOST_OBLONG * width)
        return ss_option_refuse(option, "a shape such as 16:9 or 2.39", text, error);
    const AVRational aspect = av_d2q(width / height, UINT16_MAX);
    *(shotseg_ratio *)field = (shotseg_ratio){aspect.num, aspect.den};
    return true;
}

bool ss_option_fps(const Option *option, const char *text, void *field, shotseg_error *error) {
    enum { MOST_FPS = 1000 };
    const shotseg_ratio *rate = field;
    if (!ss_option_rate(option, text, field, error))
        return false;
    if (rate->num > (int64_t)MOST_FPS * rate->den)
        return ss_option_refuse(option, "at most 1000 frames a second", text, error);
    return true;
}

bool ss_option_duration(const Option *option, const char *text, void *field, shotseg_error *error) {
    Length *length = field;
    if (!ss_option_length(option, text, length, error))
        return false;
    if (!length->frames && length->seconds <= 0)
        return ss_option_refuse(option, "more than 0", text, error);
    return true;
}

bool ss_option_names_list(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_autofree char *known = ss_option_names(option->name_at);
    if (!*text)
        return ss_option_refuse(option, known, text, error);
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        g_strstrip(*name);
        size_t i = 0;
        while (option->name_at(i) && g_ascii_strcasecmp(option->name_at(i), *name) != 0)
            i++;
        if (!option->name_at(i))
            return ss_option_refuse(option, known, *name, error);
        *(unsigned *)field |= 1U << i;
    }
    return true;
}

bool ss_option_timecode(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_is_timecode(text))
        return ss_option_refuse(option, "HH:MM:SS:FF, or HH:MM:SS;FF for drop-frame", text, error);
    return ss_option_text(option, text, field, error);
}

bool ss_option_reel(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!g_regex_match_simple("^(?!BL$)[A-Za-z0-9_]{1,8}$", text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return ss_option_refuse(option, "up to 8 letters, digits and underscores other than BL", text, error);
    return ss_option_text(option, text, field, error);
}

bool ss_option_leave_out(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_check_leave_out(text, error))
        return false;
    return ss_option_text(option, text, field, error);
}

bool ss_option_select(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_check_shot_list(text, error))
        return false;
    return ss_option_text(option, text, field, error);
}

bool ss_option_encoding(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_autofree char *converted = *text ? g_convert("", 0, "UTF-8", text, NULL, NULL, NULL) : NULL;
    if (!converted)
        return ss_option_refuse(option, "an encoding that `iconv -l` lists, such as windows-1251 or GBK", text, error);
    return ss_option_text(option, text, field, error);
}

bool ss_option_image_format(const Option *option, const char *text, void *field, shotseg_error *error) {
    return ss_option_choice(option, g_ascii_strcasecmp(text, "jpeg") == 0 ? "jpg" : text, field, error);
}

bool ss_option_clip_name(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_autofree char *unknown = ss_unknown_name_field(text);
    if (unknown)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--%s has no field %s; there are " CLIP_NAME_FIELDS,
                       option->about.name, unknown);
    return ss_option_text(option, text, field, error);
}

bool ss_option_format(const Option *option, const char *text, void *field, shotseg_error *error) {
    (void)option;
    const Format *format = ss_format_named(text);
    if (!format) {
        g_autofree char *known = ss_option_names(shotseg_format_at);
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "there is no format '%s'; take %s", text, known);
    }
    *(const Format **)field = format;
    return true;
}
