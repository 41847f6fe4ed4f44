#include "classifier/candidates.h"

#include <string.h>

/* Below these scores nothing is going on. */
static const float LEAST_CUT = 0.005f, LEAST_GRADUAL = 0.15f, LEAST_FADE_BESIDE_CUT = 0.1f;
/* A single mixed frame with this much of a cut score beside it is a blended cut. */
static const float LEAST_BLENDED_CUT = 0.16f;
/* A fainter cut gets no share of the gradual score. */
static const float LEAST_SHARING_CUT = 0.08f;
/* A candidate of less confidence is not even worth noting as a near miss. */
static const float LEAST_NEAR_MISS = 0.005f;
/* No transition lasts this long, and a stretch must end so that memory and delay stay bounded. */
enum { LONGEST_STRETCH = 1200 };

void ss_drop_first_candidate(CandidateList *list) {
    list->count--;
    memmove(list->items, list->items + 1, list->count * sizeof *list->items);
}

static float calibrated(Calibration calibration, float score) {
    return ss_logistic(calibration.slope * ss_logit(score) + calibration.offset);
}

float ss_cut_score_for(const Model *model, float confidence) {
    const Calibration calibration = model->calibrations[CUT_FAMILY];
    return ss_logistic((ss_logit(confidence) - calibration.offset) / calibration.slope);
}

static float cut_score(const CandidateSearch *search, int index) {
    return index >= 0 && index < (int)search->stretch.count ? search->stretch.items[index].cut : 0;
}

static float gradual_score(const CandidateSearch *search, int index) {
    return index >= 0 && index < (int)search->stretch.count ? search->stretch.items[index].gradual : 0;
}

/* By how much the frames at a cut seem more mixed than those around them. */
static float brief_gradual_score(const CandidateSearch *search, int index) {
    const float within = fmaxf(gradual_score(search, index - 1), gradual_score(search, index));
    return fmaxf(within - fmaxf(gradual_score(search, index - 3), gradual_score(search, index + 2)), 0);
}

/* Whether frames `first` and the next are mixed, so that the cuts on their two sides are one, smeared. */
static bool smeared(const CandidateSearch *search, int first) {
    return cut_score(search, first + 1) + gradual_score(search, first) + gradual_score(search, first + 1) >
           LEAST_GRADUAL;
}

/* A cut with a blended frame shares its score between two frames, and with the reading as a very short dissolve. */
static float cut_confidence(const CandidateSearch *search, int index) {
    const Scores *scores = search->stretch.items;
    const bool follows_lasting = index > 0 && scores[index - 1].lasting, lasting = scores[index].lasting;
    const float own = scores[index].cut;
    const float before = follows_lasting ? 0 : cut_score(search, index - 1);
    const float after = lasting ? 0 : cut_score(search, index + 1);
    const bool peak = own > before && own >= after && own > LEAST_CUT;
    if (!peak || search->first + index == 0)
        return 0;
    const bool echoes_earlier = own <= cut_score(search, index - 2) && smeared(search, index - 2);
    const bool echoes_later = own < cut_score(search, index + 2) && smeared(search, index);
    if (!lasting && (echoes_earlier || echoes_later))
        return 0;
    const float mixed = own >= LEAST_SHARING_CUT ? brief_gradual_score(search, index) : 0;
    return calibrated(search->model->calibrations[CUT_FAMILY], own + fmaxf(before, after) + mixed);
}

static bool add_cuts(CandidateSearch *search, int from, int to, CandidateList *found) {
    for (int i = from; i < to; i++) {
        const Candidate cut = {search->first + i, search->first + i, SHOTSEG_CUT, cut_confidence(search, i)};
        CandidateList *list = cut.confidence >= search->least_confidence ? found : &search->weak;
        if (cut.confidence >= LEAST_NEAR_MISS && !SS_APPEND(*list, cut))
            return false;
    }
    return true;
}

/* The mixed frames are those, between `from` and `to`, whose score is at least half the peak. */
static Candidate gradual_between(const CandidateSearch *search, int from, int to) {
    const Scores *scores = search->stretch.items;
    float peak = 0, total = 0, types[GRADUAL_TYPES] = {0};
    for (int i = from; i < to; i++)
        peak = fmaxf(peak, scores[i].gradual);
    while (scores[from].gradual < peak / 2)
        from++;
    while (scores[to - 1].gradual < peak / 2)
        to--;
    int moving = 0, best = 0;
    for (int i = from; i < to; i++) {
        total += scores[i].gradual;
        moving += scores[i].camera_moves;
        for (int type = 0; type < GRADUAL_TYPES; type++)
            types[type] += scores[i].gradual * scores[i].types[type];
    }
    for (int type = 1; type < GRADUAL_TYPES; type++)
        best = types[type] > types[best] ? type : best;
    const shotseg_transition_type type = SHOTSEG_DISSOLVE + best;
    const float confidence =
        calibrated(search->model->calibrations[ss_family(type, to - from)], (peak + total / (float)(to - from)) / 2);
    const bool camera_move = 3 * moving > to - from;
    return (Candidate){search->first + from, search->first + to, type, camera_move ? 0 : confidence};
}

/* A cut within a gradual transition, or at its edge, is part of it, unless the cut is the surer reading of a short one.
 */
static bool outweighed_by_cut(const CandidateSearch *search, const Candidate *gradual) {
    const int from = (int)(gradual->start - search->first), to = (int)(gradual->end - search->first);
    if (gradual->type == SHOTSEG_FADE && to - from > 2)
        return false;
    float strongest = 0, peak = 0;
    for (int i = from; i <= to; i++) {
        strongest = fmaxf(strongest, cut_score(search, i) + cut_score(search, i + 1));
        peak = fmaxf(peak, gradual_score(search, i));
    }
    return strongest > (to - from < 2 ? LEAST_BLENDED_CUT : peak);
}

/* Where a fade ends in a cut, there is surely a transition, and only its type is in doubt. */
static void borrow_from_cut(const CandidateSearch *search, Candidate *fade) {
    if (fade->type != SHOTSEG_FADE || fade->confidence < LEAST_FADE_BESIDE_CUT)
        return;
    for (int i = (int)(fade->start - search->first); i <= fade->end - search->first && i < (int)search->stretch.count;
         i++)
        fade->confidence = fmaxf(fade->confidence, cut_confidence(search, i));
}

/* Turns the stretch into candidates: each run of mixed frames that is sure enough, and the cuts between those. */
static bool resolve(CandidateSearch *search, CandidateList *found) {
    const int count = (int)search->stretch.count;
    int settled = 0;
    for (int from = 0, to; from < count; from = to + 1) {
        for (to = from; to < count && search->stretch.items[to].gradual > LEAST_GRADUAL;)
            to++;
        if (to == from)
            continue;
        Candidate gradual = gradual_between(search, from, to);
        borrow_from_cut(search, &gradual);
        if (gradual.confidence < LEAST_NEAR_MISS || outweighed_by_cut(search, &gradual))
            continue;
        if (gradual.confidence < search->least_confidence) {
            if (!SS_APPEND(search->weak, gradual))
                return false;
            continue;
        }
        if (!add_cuts(search, settled, (int)(gradual.start - search->first), found))
            return false;
        if (!SS_APPEND(*found, gradual))
            return false;
        settled = (int)(gradual.end - search->first) + 1;
    }
    return add_cuts(search, settled, count, found);
}

bool ss_candidates_add(CandidateSearch *search, const Scores *scores, CandidateList *found) {
    const bool active = scores && (scores->cut > LEAST_CUT || scores->gradual > LEAST_GRADUAL);
    if (active && !SS_APPEND(search->stretch, *scores))
        return false;
    if (active && search->stretch.count < LONGEST_STRETCH)
        return true;
    const bool resolved = resolve(search, found);
    search->first += (int64_t)search->stretch.count + !active;
    search->stretch.count = 0;
    return resolved;
}
