#include "classifier/classifier.h"

#include "classifier/blanks.h"
#include "classifier/networks/network.h"
#include "classifier/networks/paper.h"
#include "classifier/shots.h"
#include "compute/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In milliseconds. A frame that stays this long is no blend between two shots. */
enum { SHORTEST_SHOWING = 150 };
/* That of a turned slide, unless the networks give it more. */
static const float PAGE_TURN_CONFIDENCE = 0.65f;
/* How much of its confidence a candidate keeps if the second look finds one picture on both its sides. */
static const float ONE_PICTURE_TRUST = 0.1f;
enum { BLACK_LEVEL = 16, LUMA_RANGE = 219 };

struct Classifier {
    const Scorer *scorer;
    void *scorer_state;
    Rows scorer_rows; /* these may be ahead of `rows`; only ss_classifier_score touches the three */

    Rows rows;
    bool context[KEPT_ROWS]; /* for each of the rows */
    int64_t scored_rows, scored_steps;
    double last_time;

    /* The frames whose scores have not come, from index `reported` on. */
    SS_LIST(FrameFacts) frames;
    size_t reported;

    Track track;
    CandidateSearch search;
    CandidateList candidates;
    SecondLook look;
    Grammar grammar;
    BoundaryList boundaries;
    ShotList shots;
};

Classifier *ss_classifier_open(const Model *model, const shotseg_options *options, shotseg_result *result) {
    Classifier *classifier = calloc(1, sizeof *classifier);
    if (!classifier)
        return NULL;
    const float least_confidence = (float)SS_CLAMP(1 - options->sensitivity, 0.02, 0.98);
    classifier->scorer = model->profile == SHOTSEG_PROFILE_PAPER ? &PAPER_SCORER : &NETWORK_SCORER;
    classifier->rows.profile = classifier->scorer_rows.profile = ss_model_profile(model);
    classifier->track.time_base = result->video.time_base;
    classifier->search = (CandidateSearch){model, least_confidence};
    classifier->grammar = (Grammar){&classifier->track, least_confidence};
    classifier->shots = (ShotList){options, result, &classifier->track};
    classifier->scorer_state = classifier->scorer->open(model);
    if (!classifier->scorer_state) {
        free(classifier);
        return NULL;
    }
    return classifier;
}

/* A step's comparisons and its cut score go to its first frame, where its change lies. */
static shotseg_frame_stats frame_stats(const Classifier *classifier, const FrameFacts *frame, bool first_of_step,
                                       const Scores *scores) {
    const Rows *rows = &classifier->rows;
    const PictureSize size = rows->profile->size;
    const Likeness likeness = first_of_step ? ss_likeness(rows, classifier->scored_rows, 0) : (Likeness){1, 1};
    return (shotseg_frame_stats){
        .position = frame->position,
        .cbm = likeness.cbm,
        .lbm = likeness.lbm,
        .brightness = SS_CLAMP((frame->luminance.mean - BLACK_LEVEL) / LUMA_RANGE, 0, 1),
        .contrast = frame->luminance.deviation / LUMA_RANGE,
        .sharpness = (double)ss_row(rows, classifier->scored_rows)->frame.points / size.width / size.height,
        .cut_score = first_of_step ? scores->cut : 0,
        .gradual_score = scores->gradual,
        .keyframe = frame->keyframe,
        .motion = rows->profile->thumbnails ? frame->change / ((double)LUMA_RANGE * THUMB_WIDTH * THUMB_HEIGHT) : NAN};
}

static void report_frames(Classifier *classifier, const Scores *scores) {
    const shotseg_options *options = classifier->shots.options;
    const int64_t step = classifier->scored_steps;
    const int64_t count = ss_step_start(&classifier->track, step + 1) - ss_step_start(&classifier->track, step);
    for (int64_t i = 0; i < count; i++) {
        const FrameFacts *frame = &classifier->frames.items[classifier->reported++];
        if (!options->on_frame || frame->side != WITHIN_RANGE)
            continue;
        const shotseg_frame_stats stats = frame_stats(classifier, frame, i == 0, scores);
        options->on_frame(options->user, &stats);
    }
    if (2 * classifier->reported > classifier->frames.count) {
        classifier->frames.count -= classifier->reported;
        memmove(classifier->frames.items, classifier->frames.items + classifier->reported,
                classifier->frames.count * sizeof(FrameFacts));
        classifier->reported = 0;
    }
}

/* A candidate goes to the grammar, unless the second look makes a near miss of it. */
static bool take_candidate(Classifier *classifier, Candidate candidate) {
    if (!ss_shows_one_picture(&classifier->look, &candidate))
        return SS_APPEND(classifier->grammar.candidates, candidate);
    candidate.confidence *= ONE_PICTURE_TRUST;
    return ss_note_candidate(&classifier->shots.near_misses, &classifier->track, candidate);
}

static bool take_candidates(Classifier *classifier, const Scores *scores) {
    CandidateList *sure = &classifier->candidates, *weak = &classifier->search.weak;
    sure->count = weak->count = 0;
    if (!ss_candidates_add(&classifier->search, scores, sure))
        return false;
    for (size_t i = 0; i < sure->count; i++)
        if (!take_candidate(classifier, sure->items[i]))
            return false;
    for (size_t i = 0; i < weak->count; i++)
        if (!ss_note_candidate(&classifier->shots.near_misses, &classifier->track, weak->items[i]))
            return false;
    return true;
}

/* Takes the next step's scores, or NULL at the end, as far towards shots as they can go. */
static bool pass_on(Classifier *classifier, const Scores *scores) {
    Grammar *grammar = &classifier->grammar;
    if (!take_candidates(classifier, scores))
        return false;
    const int64_t settled = classifier->search.first;
    classifier->boundaries.count = 0;
    if (!ss_grammar_read(grammar, settled, &classifier->boundaries))
        return false;
    for (size_t i = 0; i < classifier->boundaries.count; i++)
        if (!ss_shots_add(&classifier->shots, classifier->boundaries.items[i]))
            return false;
    return ss_shots_settle(&classifier->shots, ss_grammar_settled(grammar, settled));
}

static void collect_scores(Classifier *classifier, ReadyScores *ready) {
    for (ready->count = 0; ready->count < MOST_READY_SCORES; ready->count++)
        if (!classifier->scorer->next(classifier->scorer_state, &classifier->scorer_rows, &ready->items[ready->count]))
            return;
}

static void fill_scores(Classifier *classifier, Team *team) {
    if (classifier->scorer->fill)
        classifier->scorer->fill(classifier->scorer_state, team);
}

void ss_classifier_score(Classifier *classifier, const Row *rows, const StepFacts *steps, int count, Team *team,
                         ReadyScores *ready) {
    for (int i = 0; i < count; i++) {
        ss_rows_add(&classifier->scorer_rows, &rows[i])->frame.milliseconds = steps[i].milliseconds;
        collect_scores(classifier, &ready[i]);
    }
    fill_scores(classifier, team);
}

static bool read_scores(Classifier *classifier, const ReadyScores *ready) {
    for (int i = 0; i < ready->count; i++, classifier->scored_rows++) {
        Scores scores = ready->items[i];
        if (classifier->context[classifier->scored_rows % KEPT_ROWS])
            continue;
        report_frames(classifier, &scores);
        scores.lasting = ss_row(&classifier->rows, classifier->scored_rows + 1)->frame.milliseconds >= SHORTEST_SHOWING;
        /* The networks count steps, but how long a blank may last within a fade is a matter of seconds. */
        if (ss_in_long_blank(&classifier->track, classifier->scored_steps))
            scores.gradual = 0;
        if (ss_turns_page(&classifier->look, &classifier->track, classifier->scored_steps))
            scores.cut = fmaxf(scores.cut, ss_cut_score_for(classifier->search.model, PAGE_TURN_CONFIDENCE));
        classifier->scored_steps++;
        if (!ss_note_scores(&classifier->shots.near_misses, &scores))
            return false;
        if (!pass_on(classifier, &scores))
            return false;
    }
    return true;
}

bool ss_classifier_add_frame(Classifier *classifier, const FrameFacts *frame) {
    const int64_t index = (int64_t)classifier->track.pts.count;
    if (index == 0)
        classifier->track.first_frame = frame->position.frame;
    if (frame->side == BEFORE_RANGE)
        classifier->shots.from = index + 1;
    if (frame->side == AFTER_RANGE && !classifier->shots.to)
        classifier->shots.to = index;
    if (!SS_APPEND(classifier->frames, *frame))
        return false;
    return ss_track_add_frame(&classifier->track, frame->position.pts);
}

bool ss_classifier_add_step(Classifier *classifier, const Row *row, const StepFacts *step, const ReadyScores *ready) {
    Track *track = &classifier->track;
    const bool after_context = classifier->context[(classifier->rows.count + KEPT_ROWS - 1) % KEPT_ROWS];
    classifier->context[classifier->rows.count % KEPT_ROWS] = step->context;
    ss_rows_add(&classifier->rows, row)->frame.milliseconds = step->milliseconds;
    if (step->context)
        return read_scores(classifier, ready);
    if (step->thumbnail)
        ss_second_look_add(&classifier->look, step->thumbnail, after_context);
    if (!ss_track_add_step(track, step->first_frame - track->first_frame, step->shade, step->margins))
        return false;
    return read_scores(classifier, ready);
}

bool ss_classifier_add(Classifier *classifier, const Row *row, shotseg_position position, bool keyframe,
                       RangeSide side) {
    const Luminance luminance = ss_frame_luminance(&row->frame, classifier->rows.profile->size);
    const uint32_t milliseconds = classifier->rows.count ? ss_milliseconds(position.time - classifier->last_time) : 0;
    classifier->last_time = position.time;
    if (!ss_classifier_add_frame(classifier, &(FrameFacts){position, side, keyframe, luminance, row->pairs[0].luma}))
        return false;
    const StepFacts step = {position.frame, milliseconds, .shade = ss_shade(luminance)};
    ReadyScores ready;
    ss_classifier_score(classifier, row, &step, 1, NULL, &ready);
    return ss_classifier_add_step(classifier, row, &step, &ready);
}

bool ss_classifier_finish(Classifier *classifier, shotseg_position end) {
    classifier->rows.ended = classifier->scorer_rows.ended = true;
    if (!classifier->shots.to)
        classifier->shots.to = (int64_t)classifier->track.pts.count;
    if (!ss_track_end(&classifier->track, end.pts))
        return false;
    ReadyScores ready;
    do {
        collect_scores(classifier, &ready);
        fill_scores(classifier, NULL);
        if (!read_scores(classifier, &ready))
            return false;
    } while (ready.count);
    if (!pass_on(classifier, NULL))
        return false;
    return ss_shots_finish(&classifier->shots);
}

void ss_classifier_close(Classifier *classifier) {
    if (!classifier)
        return;
    classifier->scorer->close(classifier->scorer_state);
    ss_track_free(&classifier->track);
    free(classifier->frames.items);
    free(classifier->search.stretch.items);
    free(classifier->search.weak.items);
    free(classifier->candidates.items);
    free(classifier->grammar.candidates.items);
    free(classifier->boundaries.items);
    ss_near_miss_search_free(&classifier->shots.near_misses);
    free(classifier);
}
