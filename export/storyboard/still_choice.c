#include "export/storyboard/still_choice.h"

#include "result/shots.h"

#include <math.h>

enum { SAMPLES = 63 };

/* A frame that is not `ready` in the log must be decoded again, with all frames since its keyframe. Each of those
 * frames lowers its worth by a price. The prices are tried in order, until the stills need no more than DECODING_BUDGET
 * of the video. The penalty is capped, so that a poor frame never beats a good one just by being cheap. */
static const double DECODING_BUDGET = 0.06, HIGHEST_PENALTY = 0.5;
static const double PRICES[] = {0.001, 0.002, 0.004, 0.008, 0.016, 0.032};

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float median(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* The standard that frames are compared with: their median brightness and contrast, and their greatest sharpness. */
static FrameNote standard_of(const FrameNote *notes, size_t count) {
    float brightness[SAMPLES], contrast[SAMPLES], sharpness = 1e-6f;
    const size_t samples = SS_MIN(count, SAMPLES);
    for (size_t i = 0; i < samples; i++) {
        brightness[i] = notes[i * count / samples].brightness;
        contrast[i] = notes[i * count / samples].contrast;
    }
    for (size_t i = 0; i < count; i++)
        sharpness = fmaxf(sharpness, notes[i].sharpness);
    return (FrameNote){
        .brightness = median(brightness, samples), .contrast = median(contrast, samples), .sharpness = sharpness};
}

static double quality(const FrameNote *note, const FrameNote *standard, size_t index, size_t count) {
    const double sharp = note->sharpness / standard->sharpness;
    const double ill_exposed =
        fmax(0, 0.15 - note->brightness) + fmax(0, note->brightness - 0.85) + fmax(0, 0.04 - note->contrast);
    const double untypical =
        fabsf(note->brightness - standard->brightness) + fabsf(note->contrast - standard->contrast);
    const double off_centre = fabs(2 * ((double)index + 0.5) / (double)count - 1);
    /* A transition's ends are known only to a frame or so. */
    const bool at_edge = count > MAX_CANDIDATES && (index < 2 || index + 2 >= count);
    return 0.8 * sharp - 4 * ill_exposed - 3 * untypical - 0.4 * note->gradual_score - 0.1 * off_centre - 0.3 * at_edge;
}

FrameNote ss_part_standard(const FrameLog *log, FrameRange part) {
    return standard_of(ss_log_note(log, part.start), (size_t)(part.end - part.start));
}

double ss_frame_quality(const FrameLog *log, FrameRange part, const FrameNote *standard, int64_t frame) {
    return quality(ss_log_note(log, frame), standard, (size_t)(frame - part.start), (size_t)(part.end - part.start));
}

int ss_best_candidate(const FrameNote *notes, int count) {
    const FrameNote standard = standard_of(notes, (size_t)count);
    int best = 0;
    for (int i = 1; i < count; i++)
        if (quality(&notes[i], &standard, i, count) > quality(&notes[best], &standard, best, count))
            best = i;
    return best;
}

FrameNote ss_measure_picture(const Bitmap *picture) {
    const size_t count = (size_t)picture->width * picture->height, below = 3 * (size_t)picture->width;
    double sum = 0, squares = 0, edges = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *green = picture->pixels + 3 * i + 1;
        const double luma = (0.299 * green[-1] + 0.587 * green[0] + 0.114 * green[1]) / 255;
        sum += luma;
        squares += luma * luma;
        if ((i + 1) % picture->width && i + picture->width < count)
            edges += (green[3] - *green) * (green[3] - *green) + (green[below] - *green) * (green[below] - *green);
    }
    const double mean = sum / (double)count;
    return (FrameNote){.brightness = (float)mean,
                       .contrast = (float)sqrt(fmax(0, squares / (double)count - mean * mean)),
                       .sharpness = (float)sqrt(edges / (double)count)};
}

typedef struct {
    const FrameLog *log;
    double price;
    int64_t reached; /* the last frame chosen that needs decoding */
    int64_t decoded; /* frames that those chosen so far will cost */
} StillPlanner;

/* The penalty approaches its cap without reaching it, so that of two expensive frames the cheaper still wins. */
static double penalty(double price) {
    return HIGHEST_PENALTY * price / (HIGHEST_PENALTY + price);
}

static int64_t best_frame(StillPlanner *planner, FrameRange part) {
    const size_t count = (size_t)(part.end - part.start);
    const FrameNote *notes = ss_log_note(planner->log, part.start), standard = standard_of(notes, count);
    int64_t cost = 0, best = part.start, best_cost = 0;
    while (part.start - cost > planner->reached && !notes[-cost].keyframe)
        cost++;
    double best_worth = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (notes[i].keyframe)
            cost = 0;
        const double worth = quality(&notes[i], &standard, i, count) -
                             (notes[i].ready ? 0 : penalty(planner->price * (double)(cost + 1)));
        if (worth > best_worth) {
            best_worth = worth;
            best = part.start + (int64_t)i;
            best_cost = cost;
        }
        cost++;
    }
    if (ss_log_note(planner->log, best)->ready)
        return best;
    planner->decoded += best_cost + 1;
    planner->reached = best;
    return best;
}

FrameRange ss_part_of(FrameRange whole, int index, int parts) {
    const int64_t length = whole.end - whole.start;
    return (FrameRange){whole.start + length * index / parts, whole.start + length * (index + 1) / parts};
}

/* Spreads the candidates evenly over the part. Each moves back to a keyframe if one is near, which is quick to decode.
 */
static void spread_candidates(Still *still, const FrameLog *log, FrameRange part) {
    still->candidate_count = (int)SS_MIN(part.end - part.start, MAX_CANDIDATES);
    for (int i = 0; i < still->candidate_count; i++) {
        const FrameRange cell = ss_part_of(part, i, still->candidate_count);
        const int64_t middle = (cell.start + cell.end) / 2;
        int64_t frame = middle;
        while (frame > cell.start && !ss_log_note(log, frame)->keyframe)
            frame--;
        still->candidates[i] = frame > part.start + 1 && ss_log_note(log, frame)->keyframe ? frame : middle;
    }
}

/* The frames outside a shot's transitions. A shot that has none offers the frame where its two transitions meet. */
static FrameRange clean_frames(const shotseg_result *result, size_t shot) {
    const shotseg_span clean = ss_shot_interior(result, shot);
    const int64_t start = SS_MIN(clean.start.frame, result->shots.items[shot].end.frame - 1);
    return (FrameRange){start, SS_MAX(clean.end.frame, start + 1)};
}

static bool plan(Stills *stills, const shotseg_result *result, StillPlanner *planner, int per_shot) {
    stills->count = 0;
    for (size_t shot = 0; shot < result->shots.count; shot++) {
        const FrameRange clean = clean_frames(result, shot);
        const int parts = ss_shot_omitted(result, shot) ? 0 : (int)SS_MIN(per_shot, clean.end - clean.start);
        for (int i = 0; i < parts; i++) {
            Still still = {shot, i + 1, .candidate_count = 1};
            if (planner->log->measured)
                still.candidates[0] = best_frame(planner, ss_part_of(clean, i, parts));
            else
                spread_candidates(&still, planner->log, ss_part_of(clean, i, parts));
            if (!SS_APPEND(*stills, still))
                return false;
        }
    }
    return true;
}

bool ss_plan_stills(Stills *stills, const shotseg_result *result, const FrameLog *log, int per_shot) {
    for (size_t i = 0; i < SS_COUNT(PRICES); i++) {
        StillPlanner planner = {log, PRICES[i], .reached = log->first};
        if (!plan(stills, result, &planner, per_shot))
            return false;
        if ((double)planner.decoded <= DECODING_BUDGET * per_shot * (double)log->notes.count)
            break;
    }
    return true;
}

void ss_take_chosen_stills(Stills *stills, const shotseg_result *result) {
    for (size_t i = 0; i < stills->count; i++) {
        Still *still = &stills->items[i];
        const shotseg_shot *shot = &result->shots.items[still->shot];
        const int64_t frame = shot->still ? shot->still->frame : -1;
        if (frame < shot->start.frame || frame >= shot->end.frame)
            continue;
        /* It replaces the first still that is not before it, or else the last, which keeps them in order. */
        const bool is_last = i + 1 == stills->count || still[1].shot != still->shot;
        const bool is_taken = still->number > 1 && still[-1].candidates[still[-1].candidate_count - 1] >= frame;
        if (is_taken || (!is_last && still->candidates[still->candidate_count - 1] < frame))
            continue;
        still->candidates[0] = frame;
        still->candidate_count = 1;
    }
}
