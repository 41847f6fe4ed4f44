/* index.html: totals, what needs a look, shot lengths, and a list of the videos to search and sort. */
#pragma once

#include "tools/report/strip.h"
#include "tools/report/summary.h"

#include <stdio.h>

typedef struct {
    Strips strips;
    GString *rows; /* as JSON that is safe inside a script element */
    GArray *concerns;
} ReportPage;

/* `strip_seconds` is how long it may spend on stills of videos that have no storyboard. */
ReportPage ss_report_page_new(const char *folder, double strip_seconds);
/* Safe on a zeroed one. */
void ss_report_page_free(ReportPage *page);

/* For each result, with its row of the summary. */
bool ss_report_page_add(ReportPage *page, const ReportRow *row, const shotseg_result *result, shotseg_error *error);

bool ss_report_page_write(ReportPage *page, FILE *stream, const char *title, const Summary *summary,
                          shotseg_error *error);

/* Whether the file is such a page, and so may be replaced. */
bool ss_is_report_page(const char *path);
