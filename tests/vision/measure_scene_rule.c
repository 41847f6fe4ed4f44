/* Runs the rule that groups shots into scenes on histograms from elsewhere. Standard input has a line for each shot:
 * its start and its length in seconds, and then the histogram's counts. The output is each shot's strength. */
#include "base/list.h"
#include "vision/scenes/rule.h"

#include <stdio.h>
#include <stdlib.h>

static SceneShot shot_of_line(char *line) {
    SceneShot shot = {0};
    shot.start = strtod(line, &line);
    shot.seconds = strtod(line, &line);
    ColourCounts counts = {0};
    for (int i = 0; i < PALETTE_COLOURS; i++)
        counts.counts[i] = strtoll(line, &line, 10);
    shot.palette = ss_palette_of(&counts);
    return shot;
}

int main(void) {
    SS_LIST(SceneShot) shots = {0};
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0)
        if (!SS_APPEND(shots, shot_of_line(line)))
            abort();
    ss_group_into_scenes(shots.items, shots.count);
    for (size_t i = 0; i < shots.count; i++)
        printf("%g\n", shots.items[i].strength);
    free(line);
    free(shots.items);
    return 0;
}
