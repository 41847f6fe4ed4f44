/* What a search finds a shot by, and the search itself for one result. The index in tools/search and the pages give the
 * same answers.
 *
 * A shot is found if it has every part of the query (see base/terms.h). A part that is written as a timecode is also
 * found in the shot that holds that frame. */
#pragma once

#include "export/lists/timecode.h"
#include "result/result.h"

#include <glib.h>

typedef enum { WORDS_TITLE, WORDS_NOTE, WORDS_TEXT, WORDS_OCR, WORDS_DESCRIPTION, WORDS_FIELDS } WordsField;

/* Each field is "" if the shot has none. */
typedef struct {
    const char *fields[WORDS_FIELDS];
    char *description; /* such as "set-up B, pan left, 2 faces, slate, starred" */
} ShotWords;

/* As in JSON: "title", "note", "text", "ocr" and "description". */
const char *ss_words_field_name(WordsField field);

ShotWords ss_shot_words(const shotseg_result *result, size_t shot);
void ss_shot_words_free(ShotWords *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShotWords, ss_shot_words_free)

/* The terms of all the fields, each between spaces. Fields are set apart by a term that no query can have. */
char *ss_shot_terms(const ShotWords *words);

typedef struct {
    char *terms;   /* in a row, each between spaces */
    long timecode; /* as ss_timecode_order() gives it; -1 if the part is none */
} QueryPart;

/* An array of QueryPart, which leaves out parts that are only punctuation. An empty one finds nothing. */
GArray *ss_query_new(const char *typed);

/* `clock` is the video's own. */
bool ss_shot_matches(const shotseg_result *result, const EditClock *clock, size_t shot, const GArray *query);
