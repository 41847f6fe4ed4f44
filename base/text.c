#include "base/text.h"

#include <glib.h>
#include <stdbool.h>

enum { LONGEST_STEM = 200 }; /* leaves room for numbers in a file name */

char *ss_printable(const char *bytes) {
    g_autofree char *valid = g_utf8_make_valid(bytes ? bytes : "", -1);
    GString *line = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        const gunichar letter = g_utf8_get_char(c);
        const bool ends_line = letter == 0x2028 || letter == 0x2029, not_xml = letter == 0xfffe || letter == 0xffff;
        g_string_append_unichar(line, g_unichar_iscntrl(letter) || ends_line || not_xml ? 0xfffd : letter);
    }
    return g_string_free(line, FALSE);
}

char *ss_markup(const char *bytes) {
    g_autofree char *line = ss_printable(bytes);
    return g_markup_escape_text(line, -1);
}

char *ss_escaped_path(const char *path) {
    return !path || g_utf8_validate(path, -1, NULL) ? NULL : ss_url_of_path(path);
}

/* Apostrophes in front count too, so that the reader can tell ours from the text's own. */
static bool looks_like_formula(const char *text) {
    text += strspn(text, "'");
    text += strspn(text, " \t\r\n");
    return *text && strchr("=+-@", *text);
}

const char *ss_csv_cell_text(const char *cell) {
    return cell && *cell == '\'' && looks_like_formula(cell) ? cell + 1 : cell;
}

void ss_write_csv_cell(FILE *stream, const char *bytes) {
    const char *rest = bytes ? bytes : "";
    g_autoptr(GString) cell = g_string_new(looks_like_formula(rest) ? "'" : "");
    for (const char *fault; !g_utf8_validate(rest, -1, &fault); rest = fault + 1)
        g_string_append_printf(g_string_append_len(cell, rest, fault - rest), "%%%02X", (unsigned char)*fault);
    g_string_append(cell, rest);
    if (!strpbrk(cell->str, ",;\" \t\r\n")) {
        fputs(cell->str, stream);
        return;
    }
    g_auto(GStrv) between_quotes = g_strsplit(cell->str, "\"", -1);
    g_autofree char *doubled = g_strjoinv("\"\"", between_quotes);
    fprintf(stream, "\"%s\"", doubled);
}

char *ss_url_of_path(const char *path) {
    return g_uri_escape_string(path, "/", FALSE);
}

char *ss_file_url(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL), *escaped = ss_url_of_path(absolute);
    return g_strconcat("file://", escaped, NULL);
}

static char **steps_from_root(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_strsplit(absolute + 1, "/", -1);
}

char *ss_relative_path(const char *folder, const char *path) {
    g_auto(GStrv) from = steps_from_root(folder), to = steps_from_root(path);
    size_t shared = 0;
    while (from[shared] && to[shared] && strcmp(from[shared], to[shared]) == 0)
        shared++;
    GString *way = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        g_string_append(way, "../");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    return g_string_free(g_string_append(way, rest), FALSE);
}

char *ss_stem(const char *path) {
    char *name = g_path_get_basename(
        path && *path && strcmp(path, "-") != 0 && !g_pattern_match_simple("<*>", path) ? path : "video");
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return name;
}

char *ss_portable_name(const char *text) {
    char *name = g_strdelimit(ss_printable(text), "/\\:*?\"<>|", '_');
    if (strlen(name) > LONGEST_STEM)
        *g_utf8_find_prev_char(name, name + LONGEST_STEM) = '\0';
    return name;
}

char *ss_portable_stem(const char *path) {
    g_autofree char *stem = ss_stem(path);
    return ss_portable_name(stem);
}

int ss_digits(size_t largest, int least) {
    return MAX(snprintf(NULL, 0, "%zu", largest), least);
}

char *ss_decode_text(const char *bytes, size_t size) {
    const bool wide = size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    char *text = wide ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL) : NULL;
    const size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return text ? text : g_utf8_make_valid(size ? bytes + mark : "", (gssize)(size - mark));
}
