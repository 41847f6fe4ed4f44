#include "vision/describe/camera.h"

#include <stdlib.h>
#include <string.h>

enum { ZOOM_STEPS = 8 }; /* tried in each direction; one step moves the outer zones by a pixel */

static const double QUIET_VOTES = 30;     /* a zone whose peak has fewer votes gets less weight */
static const double LEAST_SUPPORT = 1.2;  /* 1 is the support of one zone with a clear peak */
static const double LEAST_SPEED = 0.02;   /* of a move, in picture widths a second */
static const double LEAST_TRAVEL = 0.015; /* of a move, in picture widths */
static const double SURE_TRAVEL = 0.25;   /* a net travel of this many widths is a move, however slow it is */

/* A shift with this share of the peak's support explains the votes just as well. */
static const float AS_GOOD = 0.8f;

/* Shifts that are as good and this many pixels apart make a ridge, and not one broad peak. */
static const double SHORTEST_RIDGE = 8;

/* A peak must be this many times the median size of its table's entries. The highest chance peak in pure noise is
 * about 6 times that. */
static const float LEAST_PROMINENCE = 8;

typedef float ShiftTable[SHIFT_SIDE][SHIFT_SIDE];

typedef struct {
    float scores[ZONES][SHIFT_SIDE][SHIFT_SIDE]; /* votes above chance; near 1 at a clear peak */
    double x[ZONES], y[ZONES];                   /* from the picture's centre */
} Zones;

/* A point at x, y from the centre moves by shift + zoom (x, y). */
typedef struct {
    double x, y, zoom, support;
} Flow;

/* Every zone gets the same weight, so that a detailed figure in front does not outvote a plain background. */
static void weigh_zone(Zones *zones, const MotionCounts *counts, Extent size, int zone) {
    const uint16_t *votes = (const uint16_t *)counts->votes[zone];
    int sum = 0, most = 0;
    for (int i = 0; i < SHIFT_SIDE * SHIFT_SIDE; i++) {
        sum += votes[i];
        if (votes[i] > most)
            most = votes[i];
    }
    const float chance = (float)sum / (SHIFT_SIDE * SHIFT_SIDE), scale = (float)(1 / (most + QUIET_VOTES));
    for (int i = 0; i < SHIFT_SIDE * SHIFT_SIDE; i++)
        zones->scores[zone][i / SHIFT_SIDE][i % SHIFT_SIDE] = ((float)votes[i] - chance) * scale;
    const Box box = zone_box(size, zone);
    zones->x[zone] = box.x + (box.width - size.width) / 2.0;
    zones->y[zone] = box.y + (box.height - size.height) / 2.0;
}

static bool in_table(int index) {
    return index >= 0 && index < SHIFT_SIDE;
}

/* Adds up the zones' tables, each moved by what the zoom does there. */
static void sum_zones(const Zones *zones, double zoom, ShiftTable total) {
    memset(total, 0, sizeof(ShiftTable));
    for (int zone = 0; zone < ZONES; zone++) {
        const int dx = (int)lround(zoom * zones->x[zone]), dy = (int)lround(zoom * zones->y[zone]);
        const int first_x = dx < 0 ? -dx : 0, end_x = dx > 0 ? SHIFT_SIDE - dx : SHIFT_SIDE;
        for (int y = 0; y < SHIFT_SIDE; y++) {
            if (!in_table(y + dy))
                continue;
            for (int x = first_x; x < end_x; x++)
                total[y][x] += zones->scores[zone][y + dy][x + dx];
        }
    }
}

static Flow best_shift(const Zones *zones, double zoom) {
    ShiftTable total;
    sum_zones(zones, zoom, total);
    Flow best = {0, 0, zoom, total[SHIFT_REACH][SHIFT_REACH]};
    for (int y = 0; y < SHIFT_SIDE; y++)
        for (int x = 0; x < SHIFT_SIDE; x++)
            if (total[y][x] > best.support)
                best = (Flow){x - SHIFT_REACH, y - SHIFT_REACH, zoom, total[y][x]};
    return best;
}

/* False if the peak is no higher than chance makes one, as in snow. */
static bool is_prominent(ShiftTable total, Flow peak) {
    int small_entries = 0;
    for (int y = 0; y < SHIFT_SIDE; y++)
        for (int x = 0; x < SHIFT_SIDE; x++)
            small_entries += LEAST_PROMINENCE * fabsf(total[y][x]) < peak.support;
    return 2 * small_entries > SHIFT_SIDE * SHIFT_SIDE;
}

/* Stripes, such as colour bars, look the same after any shift along them. Their votes form a ridge, whose highest
 * point is set by noise. This takes the smallest shift on such a ridge. A true peak's own neighbours do not count. */
static Flow smallest_equal_shift(ShiftTable total, Flow peak) {
    Flow smallest = peak;
    bool is_ridge = false;
    for (int y = -SHIFT_REACH; y < SHIFT_REACH; y++)
        for (int x = -SHIFT_REACH; x < SHIFT_REACH; x++) {
            if (total[SHIFT_REACH + y][SHIFT_REACH + x] < AS_GOOD * peak.support)
                continue;
            is_ridge |= hypot(x - peak.x, y - peak.y) >= SHORTEST_RIDGE;
            if (hypot(x, y) < hypot(smallest.x, smallest.y))
                smallest = (Flow){x, y, peak.zoom, peak.support};
        }
    return is_ridge ? smallest : peak;
}

/* Sums for a weighted straight line through the zones' shifts along one axis. */
typedef struct {
    double weight, place, shift, place_place, place_shift;
} LineFit;

/* A shift of a fraction of a pixel splits the votes between two entries in that proportion. */
static void add_peak(LineFit *line, const float profile[3], int shift, double place) {
    const double floor = lesser(lesser(profile[0], profile[1]), profile[2]);
    const double height = profile[0] + profile[1] + profile[2] - 3 * floor;
    if (height <= 0)
        return;
    const double exact = shift + (profile[2] - profile[0]) / height, weight = height * height;
    line->weight += weight;
    line->place += weight * place;
    line->shift += weight * exact;
    line->place_place += weight * place * place;
    line->place_shift += weight * place * exact;
}

/* Refines a flow to fractions of a pixel, by fitting a line through the zones' own peaks. */
static Flow refine(const Zones *zones, Flow flow) {
    LineFit lines[2] = {0};
    for (int zone = 0; zone < ZONES; zone++) {
        const int x = SHIFT_REACH + (int)lround(flow.x + flow.zoom * zones->x[zone]);
        const int y = SHIFT_REACH + (int)lround(flow.y + flow.zoom * zones->y[zone]);
        if (!in_table(x - 1) || !in_table(x + 1) || !in_table(y - 1) || !in_table(y + 1))
            continue;
        float columns[3] = {0}, rows[3] = {0};
        for (int i = 0; i < 9; i++) {
            columns[i % 3] += zones->scores[zone][y - 1 + i / 3][x - 1 + i % 3];
            rows[i / 3] += zones->scores[zone][y - 1 + i / 3][x - 1 + i % 3];
        }
        add_peak(&lines[0], columns, x - SHIFT_REACH, zones->x[zone]);
        add_peak(&lines[1], rows, y - SHIFT_REACH, zones->y[zone]);
    }
    if (lines[0].weight <= 0 || lines[1].weight <= 0)
        return flow;
    /* These starting values keep the zoom unchanged if only one zone has a peak. */
    double spread = 100, slope = flow.zoom * spread;
    for (int i = 0; i < 2; i++) {
        spread += lines[i].place_place - lines[i].place * lines[i].place / lines[i].weight;
        slope += lines[i].place_shift - lines[i].place * lines[i].shift / lines[i].weight;
    }
    const double zoom = slope / spread;
    return (Flow){(lines[0].shift - zoom * lines[0].place) / lines[0].weight,
                  (lines[1].shift - zoom * lines[1].place) / lines[1].weight, zoom, flow.support};
}

bool ss_camera_step(const MotionCounts *counts, Extent size, bool as_published, CameraStep *step) {
    Zones zones;
    for (int zone = 0; zone < ZONES; zone++)
        weigh_zone(&zones, counts, size, zone);
    const double zoom_step = 1 / fmax(zones.x[ZONES - 1], zones.y[ZONES - 1]);
    Flow best = best_shift(&zones, 0);
    for (int i = -ZOOM_STEPS; i <= ZOOM_STEPS; i++) {
        if (i == 0)
            continue;
        const Flow flow = best_shift(&zones, i * zoom_step);
        if (flow.support > best.support)
            best = flow;
    }
    if (!as_published) {
        ShiftTable total;
        sum_zones(&zones, best.zoom, total);
        if (!is_prominent(total, best))
            return false;
        best = smallest_equal_shift(total, best);
    }
    best = refine(&zones, best);
    *step = (CameraStep){{-best.x / size.width, best.y / size.height, log1p(best.zoom)}};
    return best.support >= LEAST_SUPPORT;
}

void ss_camera_add(CameraPath *path, CameraStep step, double seconds) {
    const bool restart = path->recent_seconds >= 1;
    for (int axis = 0; axis < AXES; axis++) {
        const double before = restart ? 0 : path->recent.along[axis];
        path->recent.along[axis] = before + step.along[axis];
        path->travel.along[axis] += fabs(path->recent.along[axis]) - fabs(before);
        path->net.along[axis] += step.along[axis];
    }
    path->recent_seconds = (restart ? 0 : path->recent_seconds) + seconds;
    path->seconds += seconds;
}

shotseg_camera_move ss_camera_move(const CameraPath *path, Extent size) {
    static const shotseg_camera_move MOVES[AXES] = {SHOTSEG_MOVE_PAN, SHOTSEG_MOVE_TILT, SHOTSEG_MOVE_ZOOM};
    const double to_widths[AXES] = {1, (double)size.height / size.width, 0.5};
    if (path->seconds <= path->lost_seconds)
        return SHOTSEG_MOVE_UNKNOWN;
    shotseg_camera_move move = SHOTSEG_MOVE_STATIC;
    double most = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const double travel = path->travel.along[axis] * to_widths[axis];
        const bool moved = travel > fmax(LEAST_TRAVEL, LEAST_SPEED * path->seconds) ||
                           fabs(path->net.along[axis]) * to_widths[axis] > SURE_TRAVEL;
        if (moved && travel > most) {
            most = travel;
            move = MOVES[axis];
        }
    }
    return move;
}
