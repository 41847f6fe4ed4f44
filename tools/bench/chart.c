#include "tools/bench/report.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum { WIDTH = 820, LEFT = 170, DECADES = 6, DECADE = 95, LINE = 18, TOP = 66 };

static void put_text(FILE *stream, double x, int y, const char *attributes, const char *text) {
    g_autofree char *printable = g_strdup(text);
    for (char *c = printable; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    fprintf(stream, "<text x=\"%.0f\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped);
}

static void put_bar(FILE *stream, int y, const json_t *variant) {
    static const char *const colours[2][2] = {{"#2f6fb3", "#a9c3de"}, {"#4d9221", "#b5d69c"}};
    const double rate = ss_number_in(variant, "frames_per_second"), length = CLAMP(log10(rate), 0.02, DECADES) * DECADE;
    const bool on_gpu = strcmp(ss_text_in(variant, "backend"), "cuda") == 0;
    const bool published = json_is_true(json_object_get(variant, "published"));
    put_text(stream, LEFT - 8, y, "text-anchor=\"end\"", ss_text_in(variant, "name"));
    fprintf(stream, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"13\" fill=\"%s\"/>\n", LEFT, y - 11, length,
            colours[on_gpu][published]);
    g_autofree char *label = g_strdup_printf("%.*f", rate < 10 ? 1 : 0, rate);
    put_text(stream, LEFT + length + 5, y, "", label);
}

void ss_write_chart(FILE *stream, const json_t *report) {
    const json_t *workloads = json_object_get(report, "workloads"), *hardware = json_object_get(report, "hardware");
    const size_t bars = json_array_size(json_object_get(json_array_get(workloads, 0), "variants"));
    const int height = TOP + (int)(json_array_size(workloads) * (bars + 2)) * LINE;
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
            "font-size=\"12\">\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n",
            WIDTH, height, WIDTH, height);
    g_autofree char *title =
        g_strdup_printf("Frames a second, decoding aside, %s profile", ss_text_in(report, "profile"));
    g_autofree char *machine =
        g_strdup_printf("CPU: %s. GPU: %s.", ss_text_in(hardware, "cpu"), ss_text_in(hardware, "gpu"));
    put_text(stream, 10, 20, "font-size=\"15\" font-weight=\"bold\"", title);
    put_text(stream, 10, 38, "fill=\"#555\"", machine);
    for (int decade = 0; decade <= DECADES; decade++) {
        g_autofree char *label = g_strdup_printf("%.0f", pow(10, decade));
        fprintf(stream, "<path d=\"M%d %dV%d\" stroke=\"#e2e2e2\"/>\n", LEFT + decade * DECADE, TOP - 4, height - 8);
        put_text(stream, LEFT + decade * DECADE, TOP - 8, "text-anchor=\"middle\" fill=\"#555\"", label);
    }
    for (size_t w = 0; w < json_array_size(workloads); w++) {
        const json_t *workload = json_array_get(workloads, w);
        const int y = TOP + (int)(w * (bars + 2) + 1) * LINE;
        g_autofree char *heading =
            g_strdup_printf("%s: %.0f contour points", ss_text_in(workload, "name"), ss_number_in(workload, "points"));
        put_text(stream, 10, y, "font-weight=\"bold\"", heading);
        for (size_t i = 0; i < bars; i++)
            put_bar(stream, y + (int)(i + 1) * LINE, json_array_get(json_object_get(workload, "variants"), i));
    }
    fputs("</svg>\n", stream);
}
