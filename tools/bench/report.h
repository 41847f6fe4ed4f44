/* Prints a benchmark's JSON as tables, or draws it as a chart. */
#pragma once

#include <jansson.h>
#include <stdio.h>

void ss_print_hardware(FILE *stream, const json_t *hardware);
void ss_print_workload(FILE *stream, const json_t *workload);
void ss_print_limits(FILE *stream, const json_t *rows);
void ss_print_companions(FILE *stream, const json_t *rows);

/* SVG: frames a second of every workload and variant, on a log scale. */
void ss_write_chart(FILE *stream, const json_t *report);

static inline double ss_number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline const char *ss_text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "none";
}
