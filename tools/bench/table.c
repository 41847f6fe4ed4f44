#include "compute/backend.h"
#include "tools/bench/report.h"

#include <math.h>
#include <string.h>

void ss_print_hardware(FILE *stream, const json_t *hardware) {
    fprintf(stream, "CPU: %s, %.0f threads\nGPU: %s\n", ss_text_in(hardware, "cpu"), ss_number_in(hardware, "threads"),
            ss_text_in(hardware, "gpu"));
}

static int column_width(const json_t *variant) {
    return (int)fmax((double)strlen(ss_text_in(variant, "name")), 9) + 2;
}

/* Enough for three significant digits. */
static int decimals_for(double value) {
    if (value < 10)
        return 2;
    return value < 100 ? 1 : 0;
}

/* Prints each variant's figure `key`, which is inside the object `group` unless that is NULL. The line is left out if
 * all the figures are 0. */
static void print_line(FILE *stream, const json_t *variants, const char *title, const char *group, const char *key,
                       double scale) {
    char line[512];
    int length = snprintf(line, sizeof line, "  %-28s", title);
    double total = 0;
    size_t i;
    const json_t *variant;
    json_array_foreach(variants, i, variant) {
        const double value = scale * ss_number_in(group ? json_object_get(variant, group) : variant, key);
        char *end = line + length;
        if (value > 0)
            length += snprintf(end, sizeof line - length, "%*.*f", column_width(variant), decimals_for(value), value);
        else
            length += snprintf(end, sizeof line - length, "%*s", column_width(variant), "-");
        total += value;
    }
    if (total > 0)
        fprintf(stream, "%s\n", line);
}

void ss_print_workload(FILE *stream, const json_t *workload) {
    const json_t *variants = json_object_get(workload, "variants"), *variant;
    fprintf(stream, "\n%s: %.0f frames, %.0f contour points and %.0f pairings a frame; the backends %s\n  %-28s",
            ss_text_in(workload, "name"), ss_number_in(workload, "frames"), ss_number_in(workload, "points"),
            ss_number_in(workload, "pairings"),
            json_is_true(json_object_get(workload, "agreed")) ? "agree" : "DISAGREE", "microseconds a frame");
    size_t i;
    json_array_foreach(variants, i, variant) {
        fprintf(stream, "%*s", column_width(variant), ss_text_in(variant, "name"));
    }
    fputc('\n', stream);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        print_line(stream, variants, ss_stage_name(stage), "stage_microseconds", ss_stage_name(stage), 1);
    print_line(stream, variants, "frames a second", NULL, "frames_per_second", 1);
    print_line(stream, variants, "spread of rounds, %", NULL, "spread", 100);
    print_line(stream, variants, "speed-up", NULL, "speedup", 1);
    print_line(stream, variants, "G pairings a second", NULL, "pairings_per_second", 1e-9);
    print_line(stream, variants, "whole file, frames a second", NULL, "file_frames_per_second", 1);
}

void ss_print_companions(FILE *stream, const json_t *rows) {
    fprintf(stream, "\n  %-12s %-8s %10s  %s\n", "method", "backend", "ms", "variant");
    size_t i;
    const json_t *row;
    json_array_foreach(rows, i, row) {
        fprintf(stream, "  %-12s %-8s %10.3f  %s\n", ss_text_in(row, "method"), ss_text_in(row, "backend"),
                ss_number_in(row, "ms"), ss_text_in(row, "variant"));
    }
}

void ss_print_limits(FILE *stream, const json_t *rows) {
    fprintf(stream,
            "\nWhole files with the default profile, in frames a second, against decoding alone\n"
            "  %-8s %10s %12s %12s %7s  %s\n",
            "backend", "shotseg", "cores' limit", "NVDEC's", "share", "file");
    size_t i;
    const json_t *row;
    json_array_foreach(rows, i, row) {
        fprintf(stream, "  %-8s %10.0f %12.0f %12.0f %6.0f%%  %s\n", ss_text_in(row, "backend"),
                ss_number_in(row, "frames_per_second"), ss_number_in(row, "cores_limit"),
                ss_number_in(row, "nvdec_limit"), 100 * ss_number_in(row, "share"), ss_text_in(row, "name"));
    }
}
