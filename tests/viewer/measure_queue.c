/* How many errors the review queue holds, with the doubts of all videos in one queue.
 *
 *     measure-queue LABELS NAME.json...
 *
 * The labels of a result are LABELS/NAME.txt. Results without any are passed over. */
#include "app/review/doubts.h"
#include "base/text.h"
#include "result/load.h"
#include "tools/training/scoring.h"

#include <stdio.h>

typedef struct {
    GArray *doubts;         /* of the video at hand */
    GArray *queue, *errors; /* the chances of all doubts, and of the doubt that shows each error, or 0 */
    size_t videos, transitions;
} Count;

static void note_error(void *user, Verdict verdict, const Label *label) {
    Count *count = user;
    double chance = 0;
    for (unsigned i = 0; i < count->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(count->doubts, Doubt, i);
        const int64_t last = doubt->mark.start - 1, first = doubt->mark.end;
        if (verdict == VERDICT_MISSED ? doubt->missed && last - 1 <= label->first && label->last - 1 <= first
                                      : !doubt->missed && last == label->last && first == label->first)
            chance = MAX(chance, doubt->chance);
    }
    if (verdict != VERDICT_RIGHT)
        g_array_append_val(count->errors, chance);
}

static bool count_video(Count *count, const char *folder, const char *path) {
    g_autofree char *stem = ss_stem(path);
    g_autofree char *labels_path = g_strdup_printf("%s/%s.txt", folder, stem);
    if (!g_file_test(labels_path, G_FILE_TEST_EXISTS))
        return true;
    count->videos++;
    shotseg_result *result = ss_result_load(path, NULL);
    g_autoptr(GArray) labels = ss_labels_read(labels_path, NULL);
    const bool read = result && labels;
    if (read) {
        Review review = ss_review(result, &result->log);
        g_autoptr(GArray) found = ss_labels_of_result(result), doubts = ss_doubts(&review, &result->near_misses);
        count->doubts = doubts;
        count->transitions += found->len;
        ss_tally(&(Tally){0}, labels, found, note_error, count);
        for (unsigned i = 0; i < doubts->len; i++)
            g_array_append_val(count->queue, g_array_index(doubts, Doubt, i).chance);
        ss_review_free(&review);
    }
    shotseg_result_free(result);
    return read;
}

static unsigned at_least(const GArray *chances, double least) {
    unsigned count = 0;
    for (unsigned i = 0; i < chances->len; i++)
        count += g_array_index(chances, double, i) >= least;
    return count;
}

static void print_share(const Count *count, size_t length) {
    unsigned held = 0;
    for (unsigned i = 0; i < count->errors->len; i++) {
        const double chance = g_array_index(count->errors, double, i);
        held += chance > 0 && at_least(count->queue, chance) <= length;
    }
    printf("a queue of %zu holds %u (%.0f%%)\n", length, held, 100.0 * held / MAX(count->errors->len, 1));
}

int main(int argc, char **argv) {
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(double)), errors = g_array_copy(queue);
    Count count = {NULL, queue, errors};
    for (int i = 2; i < argc; i++)
        if (!count_video(&count, argv[1], argv[i])) {
            fprintf(stderr, "%s: the result or its labels cannot be read\n", argv[i]);
            return 1;
        }
    printf("%zu videos, %zu transitions, %u errors\n", count.videos, count.transitions, errors->len);
    print_share(&count, count.transitions / 10);
    print_share(&count, count.transitions / 5);
    print_share(&count, queue->len);
    return 0;
}
