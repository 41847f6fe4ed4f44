#include "decode/fast/bisection.h"

#include "decode/fast/in_between.h"

/* A stretch is calm if motion leaves at most ALIKE of the contrast unexplained. It may leave up to STEADY if that is at
 * most STEADY_RISE times as much as in the stretch beside it. */
static const double ALIKE = 0.15, STEADY = 0.3, STEADY_RISE = 1.3;

static bool is_calm(const PictureMatch *stretch, const PictureMatch *beside) {
    if (stretch->unexplained <= ALIKE)
        return true;
    return stretch->unexplained <= STEADY && stretch->unexplained <= STEADY_RISE * beside->unexplained;
}

static bool make_frames_between(const Bisection *bisection, int first, int last, const PictureMatch *match) {
    for (int frame = first + 1; frame < last; frame++) {
        uint8_t *picture = bisection->make_room(bisection->user, frame);
        if (!picture)
            return false;
        ss_picture_between(match, frame - first, last - first, picture);
    }
    return true;
}

bool ss_bisect(const Bisection *bisection, int first, int last) {
    const int ends[] = {first, (first + last) / 2, last};
    const uint8_t *pictures[3];
    for (int i = 0; i < 3; i++) {
        pictures[i] = bisection->decode(bisection->user, ends[i]);
        if (!pictures[i])
            return false;
    }
    if (last - first <= 2)
        return true;
    PictureMatch halves[2];
    for (int i = 0; i < 2; i++)
        ss_match_pictures(&halves[i], pictures[i], pictures[i + 1], bisection->size);
    for (int i = 0; i < 2; i++) {
        bool calm = is_calm(&halves[i], &halves[1 - i]);
        if (calm && bisection->may_hide_something)
            calm = !bisection->may_hide_something(bisection->user, ends[i], ends[i + 1]);
        if (calm && !make_frames_between(bisection, ends[i], ends[i + 1], &halves[i]))
            return false;
        if (!calm && !ss_bisect(bisection, ends[i], ends[i + 1]))
            return false;
    }
    return true;
}
