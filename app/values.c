#include "app/values.h"

#include <glib.h>
#include <inttypes.h>
#include <libavutil/rational.h>
#include <math.h>

static const double LONGEST_SECONDS = 1e9;

bool app_parse_integer(const char *text, int64_t low, int64_t high, int64_t *value) {
    return g_ascii_string_to_signed(text, 10, low, high, value, NULL);
}

bool app_parse_number(const char *text, double low, double high, double *value) {
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end > text && !*end && !text[strspn(text, "+-.0123456789eE")] && *value >= low && *value <= high;
}

bool app_parse_seconds(const char *text, double *seconds) {
    if (!g_regex_match_simple("^(\\d+(:[0-5]?\\d){1,2}(\\.\\d+)?|(\\d+\\.?\\d*|\\.\\d+)s?)$", text,
                              G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return false;
    *seconds = 0;
    for (char *end;; text = end + 1) {
        *seconds = *seconds * 60 + g_ascii_strtod(text, &end);
        if (*end != ':')
            return *seconds <= LONGEST_SECONDS;
    }
}

bool app_parse_rate(const char *text, shotseg_ratio *rate) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    double above, below = 1;
    if (!parts[0] || !app_parse_number(parts[0], 1e-3, 1e9, &above) ||
        (parts[1] && !app_parse_number(parts[1], 1e-3, 1e9, &below)))
        return false;
    const double value = above / below, whole = round(value);
    const bool ntsc = !parts[1] && fmod(whole, 6) == 0 && whole >= 24 && fabs(value - whole / 1.001) < 0.005;
    if (value < 1e-3 || value > 1e5)
        return false;
    const AVRational exact = ntsc ? (AVRational){(int)whole * 1000, 1001} : av_d2q(value, 1000000);
    *rate = (shotseg_ratio){exact.num, exact.den};
    return true;
}

int64_t app_integer(struct argp_state *state, const char *option, const char *text, int64_t low, int64_t high) {
    int64_t value = 0;
    if (!app_parse_integer(text, low, high, &value))
        argp_error(state, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option, low, high, text);
    return value;
}

double app_number(struct argp_state *state, const char *option, const char *text, double low, double high) {
    double value;
    if (!app_parse_number(text, low, high, &value))
        argp_error(state, "%s takes a number from %g to %g, not '%s'", option, low, high, text);
    return value;
}

double app_seconds(struct argp_state *state, const char *option, const char *text) {
    double seconds = 0;
    if (!app_parse_seconds(text, &seconds))
        argp_error(state, "%s takes seconds (90, 90.5s) or a time (1:30, 00:01:30.500), not '%s'", option, text);
    return seconds;
}

int app_choice(struct argp_state *state, const char *option, const char *text, const char *choices) {
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], text) == 0)
            return i;
    argp_error(state, "%s takes %s, not '%s'", option, choices, text);
    return 0;
}
