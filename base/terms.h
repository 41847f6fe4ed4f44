/* Text as a search compares it: a row of terms without case, accents or punctuation.
 *
 * A term is a run of letters and digits. In scripts that put no spaces between words, such as Chinese, Japanese and
 * Thai, each character is a term, so a word is found as a row of them. A symbol such as an emoji is a term too.
 * export/storyboard/page/words.js does the same in the pages. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends each term of the text, and a space after it. `text` may be NULL, and need not be valid UTF-8. */
void ss_append_terms(GString *terms, const char *text);

/* What was typed, as the parts that must all be found: each word, and each phrase between double quotes. No other
 * character has a meaning. For g_strfreev(). */
char **ss_query_parts(const char *typed);
