#include "tools/training/scoring.h"

#include <stdlib.h>

static bool near(const Label *a, const Label *b) {
    return a->last - 1 <= b->first && b->last - 1 <= a->first;
}

/* Negative for spans that are apart. */
static double overlap(const Label *a, const Label *b) {
    return (double)(MIN(a->first, b->first) - MAX(a->last, b->last)) /
           (double)(MAX(a->first, b->first) - MIN(a->last, b->last));
}

static void count_hit(Tally *tally, const Label *truth, const Label *hit) {
    if (truth->kind == SHOTSEG_CUT) {
        tally->cuts_found++;
        tally->cuts_exact += hit->kind == SHOTSEG_CUT && truth->last < hit->first && hit->first <= truth->first;
        return;
    }
    const Label snapped = {llabs(hit->last - truth->last) <= 2 ? truth->last : hit->last,
                           llabs(hit->first - truth->first) <= 2 ? truth->first : hit->first};
    tally->graduals_found++;
    tally->overlap += MAX(overlap(&snapped, truth), 0);
    if (truth->kind == SHOTSEG_DISSOLVE || truth->kind == SHOTSEG_FADE || truth->kind == SHOTSEG_WIPE) {
        tally->typed++;
        tally->typed_right += hit->kind == truth->kind;
    }
}

/* Both arrays are sorted, so what ends before one label is of no use to the later ones. */
static size_t skip_earlier(const GArray *spans, size_t from, const Label *label) {
    while (from < spans->len && ss_label(spans, from)->first < label->last - 1)
        from++;
    return from;
}

/* An `ignore` excuses any number of detections; a fade one, since out and in may be reported as two. */
static bool excused(const GArray *labels, size_t from, bool *spent, const Label *detection) {
    for (size_t i = from; i < labels->len && ss_label(labels, i)->last - 1 <= detection->first; i++) {
        const Label *label = ss_label(labels, i);
        if (near(label, detection) && (label->kind == LABEL_IGNORE || (label->kind == SHOTSEG_FADE && !spent[i]))) {
            spent[i] = true;
            return true;
        }
    }
    return false;
}

void ss_tally(Tally *tally, const GArray *labels, const GArray *found, VerdictCallback *callback, void *user) {
    g_autofree bool *matched = g_new0(bool, found->len + 1), *spent = g_new0(bool, labels->len + 1);
    for (size_t i = 0, from = 0; i < labels->len; i++) {
        const Label *truth = ss_label(labels, i), *hit = NULL;
        if (truth->kind == LABEL_IGNORE)
            continue;
        tally->cuts += truth->kind == SHOTSEG_CUT;
        tally->graduals += truth->kind != SHOTSEG_CUT;
        from = skip_earlier(found, from, truth);
        for (size_t j = from; j < found->len && ss_label(found, j)->last - 1 <= truth->first; j++) {
            const Label *detection = ss_label(found, j);
            if (!matched[j] && near(detection, truth) && (!hit || overlap(detection, truth) > overlap(hit, truth)))
                hit = detection;
        }
        if (hit) {
            matched[hit - ss_label(found, 0)] = true;
            count_hit(tally, truth, hit);
        }
        if (callback)
            callback(user, hit ? VERDICT_RIGHT : VERDICT_MISSED, hit ? hit : truth);
    }
    for (size_t j = 0, from = 0; j < found->len; j++) {
        from = skip_earlier(labels, from, ss_label(found, j));
        if (matched[j] || excused(labels, from, spent, ss_label(found, j)))
            continue;
        tally->false_alarms++;
        if (callback)
            callback(user, VERDICT_FALSE, ss_label(found, j));
    }
}

static double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

Figures ss_figures(const Tally *tally) {
    const int truths = tally->cuts + tally->graduals, hits = tally->cuts_found + tally->graduals_found;
    return (Figures){.f1 = percent(2 * hits, truths + hits + tally->false_alarms),
                     .precision = percent(hits, hits + tally->false_alarms),
                     .recall = percent(hits, truths),
                     .cut_recall = percent(tally->cuts_found, tally->cuts),
                     .cut_exact = percent(tally->cuts_exact, tally->cuts_found),
                     .gradual_recall = percent(tally->graduals_found, tally->graduals),
                     .gradual_iou = percent(tally->overlap, tally->graduals_found),
                     .type_right = percent(tally->typed_right, tally->typed)};
}
