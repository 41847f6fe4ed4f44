/* How clean the clean ranges of labelled videos are, and how well their risks hold.
 *
 *     measure-ranges LABELS NAME.json...
 *
 * The labels of a result are LABELS/NAME.txt. Results without any are passed over. */
#include "base/text.h"
#include "result/load.h"
#include "result/ranges.h"
#include "tools/training/labels.h"

#include <stdio.h>

enum { SLACK = 2 }; /* frames by which a labelled end may be off, as in `shotseg eval` */
enum { DOUBTS = 3, LENGTHS = 2, RISK_GRADES = 4 };

static const double MAX_DOUBTS[DOUBTS] = {DEFAULT_MAX_DOUBT, 0.1, 1};
static const double LEAST_SECONDS[LENGTHS] = {0, 2}, MOST_SECONDS[LENGTHS] = {0, 10};
static const double GRADE_ENDS[RISK_GRADES] = {0.01, 0.05, 0.2, 1};

typedef struct {
    int clips, bad; /* a bad one holds a transition, or part of one */
    int two_shots;  /* of those */
    double risk;
} ClipCount;

typedef struct {
    ClipCount all, by_risk[RISK_GRADES];
    int64_t kept, possible; /* frames */
} RangeTally;

/* PART is more mixed frames than the slack, and WHOLE is frames of both shots. */
typedef enum { HOLDS_NONE, HOLDS_PART, HOLDS_WHOLE } Holding;

static Holding holding(const shotseg_clip *clip, const Label *label) {
    if (label->kind == LABEL_IGNORE)
        return HOLDS_NONE;
    if (clip->start.frame <= label->last && label->first < clip->end.frame)
        return HOLDS_WHOLE;
    const int64_t mixed = MIN(clip->end.frame, label->first) - MAX(clip->start.frame, label->last + 1);
    return mixed > SLACK ? HOLDS_PART : HOLDS_NONE;
}

static void count_clip(ClipCount *count, const shotseg_clip *clip, Holding held) {
    count->clips++;
    count->bad += held != HOLDS_NONE;
    count->two_shots += held == HOLDS_WHOLE;
    count->risk += clip->risk;
}

/* The frames of the labelled shots that are long enough. */
static int64_t possible_frames(const shotseg_result *result, const GArray *labels, double least_seconds) {
    const double rate = (double)result->video.frames / result->video.duration;
    int64_t frames = 0, start = 0;
    for (size_t i = 0; i <= labels->len; i++) {
        const Label *label = i < labels->len ? ss_label(labels, i) : NULL;
        if (label && label->kind == LABEL_IGNORE)
            continue;
        const int64_t length = (label ? label->last + 1 : result->video.frames) - start;
        frames += (double)length >= least_seconds * rate ? length : 0;
        start = label ? label->first : start;
    }
    return frames;
}

static bool tally_ranges(RangeTally *tally, const shotseg_result *result, const GArray *labels, RangeLimits limits) {
    Ranges ranges = {0};
    const bool planned = ss_plan_ranges(&ranges, result, &result->log, &limits);
    for (size_t i = 0; planned && i < ranges.count; i++) {
        const shotseg_clip *clip = &ranges.items[i];
        Holding held = HOLDS_NONE;
        for (size_t j = 0; j < labels->len; j++)
            held = MAX(held, holding(clip, ss_label(labels, j)));
        int grade = 0;
        while (clip->risk > GRADE_ENDS[grade])
            grade++;
        count_clip(&tally->all, clip, held);
        count_clip(&tally->by_risk[grade], clip, held);
        tally->kept += clip->end.frame - clip->start.frame;
    }
    free(ranges.items);
    tally->possible += possible_frames(result, labels, limits.min_length.seconds);
    return planned;
}

static bool tally_video(RangeTally tallies[DOUBTS][LENGTHS], const char *folder, const char *path) {
    g_autofree char *stem = ss_stem(path), *labels_path = g_strdup_printf("%s/%s.txt", folder, stem);
    if (!g_file_test(labels_path, G_FILE_TEST_EXISTS))
        return true;
    AUTO_RESULT *result = ss_result_load(path, NULL);
    g_autoptr(GArray) labels = ss_labels_read(labels_path, NULL);
    if (!result || !labels)
        return false;
    for (int doubt = 0; doubt < DOUBTS; doubt++)
        for (int length = 0; length < LENGTHS; length++) {
            const RangeLimits limits = {.clean = true,
                                        .max_doubt = MAX_DOUBTS[doubt],
                                        .min_length.seconds = LEAST_SECONDS[length],
                                        .max_length.seconds = MOST_SECONDS[length]};
            if (!tally_ranges(&tallies[doubt][length], result, labels, limits))
                return false;
        }
    return true;
}

static void print_count(ClipCount count) {
    const double percent = 100.0 / MAX(count.clips, 1);
    printf("%d clips, %.2f%% with a whole transition, %.2f%% with at least part of one, mean risk %.2f%%\n",
           count.clips, count.two_shots * percent, count.bad * percent, count.risk * percent);
}

int main(int argc, char **argv) {
    RangeTally tallies[DOUBTS][LENGTHS] = {0};
    for (int i = 2; i < argc; i++)
        if (!tally_video(tallies, argv[1], argv[i])) {
            fprintf(stderr, "%s: the result or its labels cannot be read\n", argv[i]);
            return 1;
        }
    for (int doubt = 0; doubt < DOUBTS; doubt++)
        for (int length = 0; length < LENGTHS; length++) {
            const RangeTally *tally = &tallies[doubt][length];
            printf("--max-doubt %g, %s: %.1f%% of the frames kept; ", MAX_DOUBTS[doubt],
                   length ? "2 to 10 s" : "any length", 100.0 * (double)tally->kept / (double)MAX(tally->possible, 1));
            print_count(tally->all);
        }
    for (int grade = 0; grade < RISK_GRADES; grade++) {
        printf("--max-doubt 1, 2 to 10 s, risk up to %g: ", GRADE_ENDS[grade]);
        print_count(tallies[DOUBTS - 1][LENGTHS - 1].by_risk[grade]);
    }
    return 0;
}
