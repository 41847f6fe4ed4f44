/* A page that shows some shots of any results, each with its still, its time and a link to it. `search` and `find`
 * write it. The stills are inside the page, so it can be sent on as one file. */
#pragma once

#include "job/context.h"

#include <stdio.h>

typedef struct {
    const char *result; /* its path */
    size_t shot;        /* from 0 */
    int64_t start_frame;
    int64_t still_frame; /* -1 for the shot's best */
    char *remark;        /* under the still */
} PageShot;

typedef struct {
    char *heading, *summary;
    GBytes *picture; /* a JPEG that the shots are compared with, or NULL */
    GArray *shots;   /* of PageShot */
} PageSection;

/* An empty array of PageSection, which owns what they and their shots hold but the results' paths. */
GArray *ss_page_sections_new(void);
/* Takes the texts. */
PageSection *ss_add_page_section(GArray *sections, char *heading, char *summary);

enum { PAGE_STILL_SIDE = 400 };

/* Links start from the folder of `path`. A video that cannot be read draws a remark, and its shots have no stills. */
bool ss_write_shots_page(FILE *stream, const char *path, const char *kind, const GArray *sections,
                         shotseg_context *context, shotseg_error *error);
