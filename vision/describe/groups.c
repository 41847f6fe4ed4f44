#include "vision/describe/groups.h"

#include "base/list.h"

/* Two views show one set-up if their framing distance is below this. `scripts/vision/measure.py` scores the choice. */
static const double SAME_FRAMING = 0.52;

/* Views without sketches must instead have covariances nearer than the first, and layouts correlated above the second.
 */
static const double SAME_SET_UP = 1.5, SAME_LAYOUT = 0.7;

/* Without colour, the covariances of one film's shots are much alike. Where light and dark lie tells them apart. */
static double layout_correlation(const View *a, const View *b) {
    double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (int i = 0; i < VIEW_TILES; i++) {
        const double x = a->tiles[i], y = b->tiles[i];
        sum_a += x;
        sum_b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    const double count = VIEW_TILES;
    return (count * ab - sum_a * sum_b) / sqrt((count * aa - sum_a * sum_a) * (count * bb - sum_b * sum_b) + 1);
}

static double set_up_distance(const View *a, const View *b, double limit) {
    return layout_correlation(a, b) > SAME_LAYOUT ? ss_view_distance(a, b, limit) : INFINITY;
}

int ss_group_shot(Grouping *grouping, const Signature *signature) {
    GroupedShot shot = {.count = SS_MIN(signature->count, GROUP_VIEWS)};
    const bool sketched = shot.count && signature->views[0].sketched;
    for (int i = 0; i < shot.count; i++) {
        shot.views[i] = signature->views[i * (signature->count - 1) / SS_MAX(shot.count - 1, 1)];
        shot.framings[i] = ss_framing_of(&shot.views[i].sketch);
    }
    double least = sketched ? SAME_FRAMING : SAME_SET_UP;
    for (int i = 0; i < SS_MIN(grouping->seen, REMEMBERED_SHOTS); i++) {
        const GroupedShot *other = &grouping->shots[i];
        for (int theirs = 0; theirs < other->count; theirs++)
            for (int ours = 0; ours < shot.count; ours++) {
                const double distance = sketched
                                            ? ss_framing_distance(&shot.framings[ours], &other->framings[theirs], least)
                                            : set_up_distance(&shot.views[ours], &other->views[theirs], least);
                if (distance < least) {
                    least = distance;
                    shot.group = other->group;
                }
            }
    }
    if (!shot.group)
        shot.group = ++grouping->groups;
    grouping->shots[grouping->seen++ % REMEMBERED_SHOTS] = shot;
    return shot.group;
}
