#include "app/review/text_field.h"

#include "base/text.h"

TextField ss_text_field(void) {
    return (TextField){g_string_new("")};
}

void ss_text_field_free(TextField *field) {
    if (field->text)
        g_string_free(field->text, TRUE);
    *field = (TextField){0};
}

void ss_text_field_set(TextField *field, const char *text) {
    g_string_assign(field->text, text);
    field->caret = field->text->len;
}

bool ss_text_field_insert(TextField *field, const char *text) {
    g_autofree char *spaced = g_strdelimit(g_strdup(text), "\t\r\n", ' '), *line = ss_printable(spaced);
    if (field->text->len + strlen(line) > LONGEST_TYPED_TEXT)
        return false;
    g_string_insert(field->text, (gssize)field->caret, line);
    field->caret += strlen(line);
    return true;
}

static size_t end_of_line(const TextField *field, bool forwards) {
    return forwards ? field->text->len : 0;
}

/* A letter takes its accents with it. */
static size_t past_letter(const TextField *field, size_t at, bool forwards) {
    const char *text = field->text->str;
    while (at != end_of_line(field, forwards)) {
        at = (forwards ? g_utf8_next_char(text + at) : g_utf8_prev_char(text + at)) - text;
        if (!g_unichar_ismark(g_utf8_get_char(text + at)))
            break;
    }
    return at;
}

/* Past a run of letters and digits, or with `in_word` false past a run of anything else. */
static size_t past_run(const TextField *field, size_t at, bool forwards, bool in_word) {
    while (at != end_of_line(field, forwards)) {
        const size_t next = past_letter(field, at, forwards);
        if ((bool)g_unichar_isalnum(g_utf8_get_char(field->text->str + MIN(at, next))) != in_word)
            break;
        at = next;
    }
    return at;
}

static size_t after_step(const TextField *field, bool forwards, CaretStep step) {
    if (step == CARET_LINE)
        return end_of_line(field, forwards);
    if (step == CARET_LETTER)
        return past_letter(field, field->caret, forwards);
    const size_t word = past_run(field, field->caret, forwards, false);
    return past_run(field, word, forwards, true);
}

void ss_text_field_move(TextField *field, bool forwards, CaretStep step) {
    field->caret = after_step(field, forwards, step);
}

void ss_text_field_erase(TextField *field, bool forwards, CaretStep step) {
    const size_t other = after_step(field, forwards, step);
    const size_t start = MIN(field->caret, other), end = MAX(field->caret, other);
    g_string_erase(field->text, (gssize)start, (gssize)(end - start));
    field->caret = start;
}
