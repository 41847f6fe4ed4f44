#include "vision/describe/face_votes.h"

#include <stdlib.h>

enum {
    MOST_VOTES_OF_ONE = 8, /* a sighting has a vote for each of its windows, up to this many */
    VOTES_A_FRAME = 4,     /* a face needs this many votes for each frame that was searched */
    STRONG_WINDOWS = 20,   /* and this many windows in one frame; logos and furniture on real footage reach 17 */
    LEAST_FRAMES = 2,      /* and sightings in this many frames, if as many were searched */
};

bool ss_is_same_face(Box a, Box b) {
    const double centre_distance =
        hypot(2 * (a.x - b.x) + a.width - b.width, 2 * (a.y - b.y) + a.height - b.height) / 2;
    const int larger = SS_MAX(a.width, b.width), smaller = SS_MIN(a.width, b.width);
    return centre_distance < larger / 2.0 && larger < 1.6 * smaller;
}

/* What all the sightings say for a face in one box. */
typedef struct {
    int votes;
    int frames;       /* in which it was sighted */
    int most_windows; /* in any one of them */
} FaceEvidence;

/* The sightings of one frame follow each other. */
static FaceEvidence evidence_for(const Sightings *sightings, Box box) {
    FaceEvidence evidence = {0};
    int64_t frame = -1;
    int windows = 0; /* in that frame */
    for (size_t i = 0; i < sightings->count; i++) {
        const Sighting *sighting = &sightings->items[i];
        if (!ss_is_same_face(box, sighting->box))
            continue;
        if (sighting->frame != frame) {
            frame = sighting->frame;
            windows = 0;
            evidence.frames++;
        }
        windows += sighting->windows;
        evidence.most_windows = SS_MAX(evidence.most_windows, windows);
        evidence.votes += SS_MIN(sighting->windows, MOST_VOTES_OF_ONE);
    }
    return evidence;
}

/* A passing pattern fails for being in one frame only. A pattern that stays put fails for being weak in all. */
static bool is_convincing(FaceEvidence evidence, int frames_searched) {
    return evidence.votes >= VOTES_A_FRAME * frames_searched && evidence.most_windows >= STRONG_WINDOWS &&
           evidence.frames >= SS_MIN(LEAST_FRAMES, frames_searched);
}

/* Two boxes are on one head if they share a quarter of the smaller one. Heads side by side share less. */
static bool overlap(Box a, Box b) {
    const int width = SS_MIN(a.x + a.width, b.x + b.width) - SS_MAX(a.x, b.x);
    const int height = SS_MIN(a.y + a.height, b.y + b.height) - SS_MAX(a.y, b.y);
    return width > 0 && height > 0 && 4 * width * height >= SS_MIN(a.width * a.height, b.width * b.height);
}

static bool overlaps_any(Box box, const Boxes *others) {
    for (size_t i = 0; i < others->count; i++)
        if (overlap(box, others->items[i]))
            return true;
    return false;
}

/* The frontal search comes first among the sightings, so a face keeps that search's box, which fits it best. */
double ss_voted_faces(const Sightings *sightings, int64_t frame, int frames, Boxes *faces) {
    double weight = 0;
    faces->count = 0;
    for (size_t i = 0; i < sightings->count; i++) {
        if (sightings->items[i].frame != frame)
            continue;
        const Box box = sightings->items[i].box;
        const FaceEvidence evidence = evidence_for(sightings, box);
        if (!is_convincing(evidence, frames) || overlaps_any(box, faces))
            continue;
        if (!SS_APPEND(*faces, box))
            return -1;
        weight += box.width * SS_MIN(evidence.votes, 2 * VOTES_A_FRAME * frames);
    }
    if (faces->count)
        qsort(faces->items, faces->count, sizeof(Box), larger_box_first);
    return weight;
}
