#include "base/option.h"

#include <glib.h>
#include <inttypes.h>

bool ss_option_refuse(const Option *option, const char *what, const char *text, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--%s takes %s, not '%s'", option->about.name, what, text);
}

char *ss_option_names(const char *(*name_at)(size_t choice)) {
    GString *names = g_string_new(name_at(0));
    for (size_t i = 1; name_at(i); i++)
        g_string_append_printf(names, "%s%s", name_at(i + 1) ? ", " : " or ", name_at(i));
    return g_string_free(names, FALSE);
}

bool ss_option_switch(const Option *option, const char *text, void *field, shotseg_error *error) {
    const bool on = g_ascii_strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    const bool off = g_ascii_strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
    if (!on && !off)
        return ss_option_refuse(option, "true or false", text, error);
    *(bool *)field = on;
    return true;
}

bool ss_option_integer(const Option *option, const char *text, void *field, shotseg_error *error) {
    const int64_t low = (int64_t)option->low, high = option->high < 0x1p63 ? (int64_t)option->high : INT64_MAX;
    g_autofree char *what = g_strdup_printf("a whole number from %" PRId64 " to %" PRId64, low, high);
    int64_t value;
    if (!ss_parse_integer(text, low, high, &value))
        return ss_option_refuse(option, what, text, error);
    if (option->size == sizeof value)
        *(int64_t *)field = value;
    else
        *(int *)field = (int)value;
    return true;
}

bool ss_option_number(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_autofree char *what = g_strdup_printf("a number from %g to %g", option->low, option->high);
    if (!ss_parse_number(text, option->low, option->high, field))
        return ss_option_refuse(option, what, text, error);
    return true;
}

bool ss_option_seconds(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_parse_seconds(text, field))
        return ss_option_refuse(option, "seconds (90, 90.5s) or a time (1:30, 00:01:30.500)", text, error);
    if (*(double *)field < option->low)
        return ss_option_refuse(option, "more than 0", text, error);
    return true;
}

bool ss_option_length(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_parse_length(text, field))
        return ss_option_refuse(option, "seconds (2, 1.5s, 1:30) or frames (50f)", text, error);
    return true;
}

bool ss_option_choice(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_auto(GStrv) names = g_strsplit(option->about.value, "|", -1);
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], text) == 0) {
            *(int *)field = i;
            return true;
        }
    return ss_option_refuse(option, option->about.value, text, error);
}

bool ss_option_text(const Option *option, const char *text, void *field, shotseg_error *error) {
    (void)option;
    (void)error;
    *(const char **)field = text;
    return true;
}

static char *choice_value(const Option *option, int choice) {
    g_auto(GStrv) names = g_strsplit(option->about.value, "|", -1);
    return g_strdup(names[choice]);
}

static char *rectangle_value(shotseg_rectangle box) {
    return box.width ? g_strdup_printf("%d:%d:%d:%d", box.width, box.height, box.x, box.y) : NULL;
}

static char *number_value(const Option *option, double number) {
    return number >= option->low ? g_strdup_printf("%.15g", number) : NULL;
}

char *ss_option_value(const Option *option, const void *target) {
    const void *field = (const char *)target + option->offset;
    switch (option->type) {
    case SHOTSEG_OPTION_SWITCH:
        return g_strdup(*(const bool *)field ? "true" : "false");
    case SHOTSEG_OPTION_INTEGER:
        return number_value(option,
                            option->size == sizeof(int64_t) ? (double)*(const int64_t *)field : *(const int *)field);
    case SHOTSEG_OPTION_NUMBER:
    case SHOTSEG_OPTION_SECONDS:
        return number_value(option, *(const double *)field);
    case SHOTSEG_OPTION_CHOICE:
        return choice_value(option, *(const int *)field);
    case SHOTSEG_OPTION_RECTANGLE:
        return rectangle_value(*(const shotseg_rectangle *)field);
    default:
        return NULL;
    }
}
