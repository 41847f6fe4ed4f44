/* An option as a row of a table: its name and help, how its text is read, and the field that takes the value. */
#pragma once

#include "base/error.h"
#include "base/values.h"

#include <math.h>

typedef struct Option Option;
typedef bool OptionParser(const Option *option, const char *text, void *field, shotseg_error *error);

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields stand in the order in which rows are written
struct Option {
    struct {
        const char *name, *value, *help; /* as in shotseg_option */
    } about;
    unsigned flags; /* the table's own */
    OptionParser *parse;
    size_t offset, size;
    double low, high;
    shotseg_option_type type;
    const char *unit;                      /* of a number, such as "frames"; may be NULL */
    const char *saved_as;                  /* its key in a result's settings, if that is not its name */
    char letter;                           /* of a short flag, or 0 */
    const char *(*name_at)(size_t choice); /* of choices that another table holds; NULL past the last */
};

/* A row names a field of OPTION_TARGET, a type that its file defines. */
#define PARSED(parser, field) parser, offsetof(OPTION_TARGET, field), sizeof(__typeof__(((OPTION_TARGET *)0)->field))
/* A switch whose default is true is turned off by --no-NAME. */
#define SWITCH(field) PARSED(ss_option_switch, field), .type = SHOTSEG_OPTION_SWITCH
/* The field is an int, or has 64 bits. */
#define INTEGER(field, low, high) PARSED(ss_option_integer, field), low, high, SHOTSEG_OPTION_INTEGER
#define NUMBER(field, low, high) PARSED(ss_option_number, field), low, high, SHOTSEG_OPTION_NUMBER
#define SECONDS(field, low) PARSED(ss_option_seconds, field), low, INFINITY, SHOTSEG_OPTION_SECONDS, "seconds"
#define LENGTH(field) PARSED(ss_option_length, field), .type = SHOTSEG_OPTION_LENGTH
/* The field is an enum in the order of the row's value, "a|b|c". */
#define CHOICE(field) PARSED(ss_option_choice, field), .type = SHOTSEG_OPTION_CHOICE
/* These keep the pointer. */
#define TEXT(field) PARSED(ss_option_text, field)
#define FILE_PATH(field) PARSED(ss_option_text, field), .type = SHOTSEG_OPTION_PATH

OptionParser ss_option_switch, ss_option_integer, ss_option_number, ss_option_seconds, ss_option_length,
    ss_option_choice, ss_option_text;

static inline bool ss_option_set(const Option *option, const char *text, void *target, shotseg_error *error) {
    return option->parse(option, text, (char *)target + option->offset, error);
}

/* The value of a switch, number, choice or rectangle in `target`, as the row's parser would take it. NULL for a value
 * that stands for "none", and for the other types. For g_free(). */
char *ss_option_value(const Option *option, const void *target);

/* Fails with "--NAME takes WHAT, not 'TEXT'". */
bool ss_option_refuse(const Option *option, const char *what, const char *text, shotseg_error *error);

/* The names that `name_at` gives, as "a, b or c". For g_free(). */
char *ss_option_names(const char *(*name_at)(size_t choice));
