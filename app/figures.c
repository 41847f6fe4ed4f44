#include "app/figures.h"

#include <stdio.h>

void app_print_figures_header(void) {
    printf("%-28s %6s %5s %9s %6s %10s %9s %14s %11s %10s\n", "", "labels", "f1", "precision", "recall", "cut_recall",
           "cut_exact", "gradual_recall", "gradual_iou", "type_right");
}

void app_print_figures(const char *name, const Tally *tally) {
    const Figures figures = ss_figures(tally);
    printf("%-28s %6d %5.1f %9.1f %6.1f %10.1f %9.1f %14.1f %11.1f %10.1f\n", name, tally->cuts + tally->graduals,
           figures.f1, figures.precision, figures.recall, figures.cut_recall, figures.cut_exact, figures.gradual_recall,
           figures.gradual_iou, figures.type_right);
}
