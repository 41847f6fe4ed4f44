#include "base/terms.h"

/* The accents of Latin, Greek and Cyrillic letters, and the marks that choose an emoji's style. */
static bool is_ignored(gunichar character) {
    return (character >= 0x300 && character <= 0x36f) || (character >= 0xfe00 && character <= 0xfe0f);
}

static bool stands_alone(gunichar character) {
    if (character < 0x80)
        return false;
    switch (g_unichar_get_script(character)) {
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
    case G_UNICODE_SCRIPT_THAI:
    case G_UNICODE_SCRIPT_LAO:
    case G_UNICODE_SCRIPT_KHMER:
    case G_UNICODE_SCRIPT_MYANMAR:
        return true;
    default:
        return g_unichar_type(character) == G_UNICODE_OTHER_SYMBOL;
    }
}

static char *without_case_and_accents(const char *text) {
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1), *apart = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKD);
    g_autofree char *folded = g_utf8_casefold(apart, -1);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at))
        if (!is_ignored(g_utf8_get_char(at)))
            g_string_append_unichar(plain, g_utf8_get_char(at));
    return g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFC);
}

static void end_term(GString *terms) {
    if (terms->len && terms->str[terms->len - 1] != ' ')
        g_string_append_c(terms, ' ');
}

void ss_append_terms(GString *terms, const char *text) {
    g_autofree char *plain = without_case_and_accents(text ? text : "");
    for (const char *at = plain; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool alone = stands_alone(character);
        const bool in_word = !alone && (g_unichar_isalnum(character) || g_unichar_ismark(character));
        if (!in_word)
            end_term(terms);
        if (in_word || alone)
            g_string_append_unichar(terms, character);
        if (alone)
            end_term(terms);
    }
    end_term(terms);
}

char **ss_query_parts(const char *typed) {
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autoptr(GRegex) part = g_regex_new("[\"\u201c]([^\"\u201c\u201d]*)[\"\u201d]|(\\S+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *parts = g_ptr_array_new();
    for (g_regex_match(part, valid, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(parts, g_match_info_fetch(match, g_match_info_get_match_count(match) - 1));
    g_ptr_array_add(parts, NULL);
    return (char **)g_ptr_array_free(parts, FALSE);
}
