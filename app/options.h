/* A command's arguments, parsed by argp from rows of options. */
#pragma once

#include "base/list.h"
#include "base/option.h"

#include <glib.h>

typedef struct Settings Settings; /* of job/options/table.h */

typedef struct {
    const char *arguments, *doc; /* as argp takes them */
    unsigned groups;             /* of the library's options, as job/options/table.h has them */
    const Option *own;           /* ended by a zeroed row; may be NULL */
    unsigned calls;              /* in place of groups: the shotseg_calls whose options it takes */
} Command;

/* Sets the library's options in `settings`, and the command's own in `own`. Returns the other arguments, ended by NULL.
 * Wrong usage ends the program. */
char **app_parse(const Command *command, int argc, char **argv, Settings *settings, void *own);

/* The library's options as a client gets them, for shotseg_set(). */
typedef struct {
    char **values;               /* for each of shotseg_option_at(), its text or NULL */
    const char *needs_detection; /* the name of one that means nothing beside a saved result, or NULL */
} GivenOptions;

char **app_parse_given(const Command *command, int argc, char **argv, GivenOptions *given, void *own);
void app_given_free(GivenOptions *given);

/* Ends the program as wrong usage does. */
_Noreturn void app_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The parser of an option that may be repeated, into a Texts, whose items are the caller's to free. */
typedef SS_LIST(const char *) Texts;
OptionParser app_option_texts;
