/* One line of text that is being typed, with a caret. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { LONGEST_TYPED_TEXT = 4000 }; /* in bytes */

typedef struct {
    GString *text; /* valid UTF-8 */
    size_t caret;  /* in bytes; never inside a character, nor between a letter and its accents */
} TextField;

typedef enum { CARET_LETTER, CARET_WORD, CARET_LINE } CaretStep;

TextField ss_text_field(void);
/* Safe on a zeroed one. */
void ss_text_field_free(TextField *field);

/* Puts the caret at the end. */
void ss_text_field_set(TextField *field, const char *text);
/* Line breaks and tabs become spaces. False, and nothing is inserted, if the text would grow too long. */
bool ss_text_field_insert(TextField *field, const char *text);

void ss_text_field_move(TextField *field, bool forwards, CaretStep step);
/* Erases what that move would pass over. */
void ss_text_field_erase(TextField *field, bool forwards, CaretStep step);
