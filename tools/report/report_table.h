/* shots.csv: a row for every shot of every result. */
#pragma once

#include "result/result.h"

#include <stdio.h>

void ss_report_table_start(FILE *stream);
void ss_report_table_add(FILE *stream, const char *name, const shotseg_result *result);
