#include "vision/words/subtitle_file.h"

#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

enum { LARGEST_FILE_MIB = 64 };

static const char USUAL_ENCODING[] = "windows-1252";

/* Hours, minutes, seconds and a fraction. Word processors turn the arrow's hyphens into a dash. */
#define TIME "(?:(\\d{1,4}):)?(\\d{1,2}):(\\d{1,2})(?:[,.:](\\d{1,9}))?"
static const char TIMING[] = "^" TIME "\\s*(?:-{1,3}|\u2013|\u2014)\\s?>\\s*" TIME "(?:\\s|$)";

/* `--format vtt` writes a cue for each shot, which is no subtitle. */
static const char OWN_CHAPTER[] = "\\AWEBVTT\\n[\\s\\S]{0,4000}?^(\\d+)\\n.* --> .*\\n(Shot|Scene) \\1$";

typedef struct {
    Cues *cues;
    bool webvtt;
    double start, end; /* of the open cue; NaN if there is none */
    GString *text;
    gssize last_line; /* where that starts in the text, if it may turn out to be the next cue's name; otherwise -1 */
    bool after_gap;   /* the line before was empty */
    size_t first_bad_line;
} CueParser;

static double group_value(const GMatchInfo *match, int group, const char *prefix) {
    g_autofree char *digits = g_match_info_fetch(match, group), *number = g_strconcat(prefix, digits, NULL);
    return g_ascii_strtod(number, NULL);
}

static double time_value(const GMatchInfo *match, int first_group) {
    double seconds = 0;
    for (int i = 0; i < 3; i++)
        seconds = 60 * seconds + group_value(match, first_group + i, "0");
    return seconds + group_value(match, first_group + 3, "0.");
}

static void close_cue(CueParser *parser) {
    if (!isnan(parser->start))
        ss_cues_add(parser->cues, parser->start, fmax(parser->start, parser->end), parser->text->str);
    parser->start = NAN;
    parser->last_line = -1;
    g_string_truncate(parser->text, 0);
}

static void close_before_timing(CueParser *parser) {
    if (parser->last_line >= 0)
        g_string_truncate(parser->text, (gsize)parser->last_line);
    close_cue(parser);
}

static bool starts_other_block(const char *line) {
    return g_str_equal(line, "NOTE") || g_str_has_prefix(line, "NOTE ") || g_str_equal(line, "STYLE") ||
           g_str_equal(line, "REGION");
}

/* A cue's text runs up to the next timing, so that empty lines may be missing or too many. */
static void add_text(CueParser *parser, const char *line) {
    if (parser->webvtt && parser->after_gap && starts_other_block(line))
        close_cue(parser);
    const bool is_number = !line[strspn(line, G_CSET_DIGITS)];
    const bool is_first = parser->text->len == 0;
    const bool may_be_name = parser->after_gap ? is_number || parser->webvtt : is_number && !is_first;
    parser->last_line = may_be_name ? (gssize)parser->text->len : -1;
    g_string_append_printf(parser->text, "%s\n", line);
}

static void parse_line(CueParser *parser, const GRegex *timing, const char *line, size_t number) {
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(timing, line, 0, &match)) {
        close_before_timing(parser);
        parser->start = time_value(match, 1);
        parser->end = time_value(match, 5);
    } else if (strstr(line, "-->") && strchr(line, ':') && (g_ascii_isdigit(*line) || *line == '-')) {
        close_before_timing(parser);
        if (!parser->first_bad_line)
            parser->first_bad_line = number;
    } else if (*line) {
        add_text(parser, line);
    }
}

/* Returns the number of the first line whose times make no sense, or 0. */
static size_t parse_cues(char *text, Cues *cues) {
    g_autoptr(GRegex) timing = g_regex_new(TIMING, G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) cue_text = g_string_new(NULL);
    CueParser parser = {cues, g_str_has_prefix(g_strchug(text), "WEBVTT"), NAN, NAN, cue_text, -1};
    if (!strchr(text, '\n'))
        g_strdelimit(text, "\r", '\n');
    for (size_t number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        /* Automatic captions have a line of one space inside their cues. */
        const bool is_gap = line[strspn(line, parser.webvtt ? "\r" : "\r \t")] == '\0';
        g_strstrip(line);
        parse_line(&parser, timing, line + (g_str_has_prefix(line, "\ufeff") ? strlen("\ufeff") : 0), number);
        parser.after_gap = is_gap;
    }
    close_cue(&parser);
    return parser.first_bad_line;
}

/* NULL on failure, with a cause for g_free(). */
static char *read_bytes(const char *path, gsize *size, char **cause) {
    struct stat status;
    g_autoptr(GError) failure = NULL;
    char *bytes = NULL;
    if (stat(path, &status) != 0)
        *cause = g_strdup(g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        *cause = g_strdup("it is no regular file");
    else if (status.st_size > LARGEST_FILE_MIB << 20)
        *cause = g_strdup_printf("it is past the limit of %d MiB", LARGEST_FILE_MIB);
    else if (!g_file_get_contents(path, &bytes, size, &failure))
        *cause = g_strdup(failure->message);
    return bytes;
}

static bool is_utf16(const char *bytes) {
    return g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff");
}

/* A NUL would end the text. Returns the new size. */
static gsize remove_nuls(char *bytes, gsize size) {
    gsize kept = 0;
    for (gsize i = 0; i < size; i++)
        if (bytes[i])
            bytes[kept++] = bytes[i];
    bytes[kept] = '\0';
    return kept;
}

static bool parse_file(const char *name, char *text, Cues *cues, shotseg_result *result) {
    if (g_regex_match_simple(OWN_CHAPTER, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        return true;
    const guint before = cues->lines->len;
    ss_cues_begin_source(cues, false);
    const size_t bad_line = parse_cues(text, cues);
    if (bad_line)
        return ss_result_warn(result,
                              "subtitles: %s has times that make no sense, first in line %zu; those cues are left out",
                              name, bad_line);
    if (cues->lines->len == before)
        return ss_result_warn(result, "subtitles: %s has no cue in SubRip's or WebVTT's form", name);
    return true;
}

bool ss_read_subtitle_file(const char *path, const char *encoding, Cues *cues, shotseg_result *result) {
    g_autofree char *name = g_filename_display_basename(path), *cause = NULL;
    gsize size = 0;
    g_autofree char *bytes = read_bytes(path, &size, &cause);
    if (!bytes)
        return ss_result_warn(result, "subtitles: %s cannot be read: %s", name, cause);
    const bool wide = is_utf16(bytes) || (encoding && g_ascii_strncasecmp(encoding, "UTF-16", strlen("UTF-16")) == 0);
    if (!wide)
        size = remove_nuls(bytes, size);
    const bool unicode = is_utf16(bytes) || g_str_has_prefix(bytes, "\ufeff") || g_utf8_validate_len(bytes, size, NULL);
    const char *used = encoding ? encoding : USUAL_ENCODING;
    g_autofree char *text =
        unicode ? ss_decode_text(bytes, size) : g_convert(bytes, (gssize)size, "UTF-8", used, NULL, NULL, NULL);
    if (!text)
        return ss_result_warn(
            result, "subtitles: %s is neither Unicode nor %s; name its encoding with --subtitle-encoding", name, used);
    if (!parse_file(name, text, cues, result))
        return false;
    if (unicode || encoding)
        return true;
    return ss_result_warn(result, "subtitles: %s is not Unicode, and was read as %s; --subtitle-encoding names another",
                          name, used);
}
