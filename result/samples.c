#include "result/samples.h"

#include "result/frame_log.h"
#include "result/shots.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A scan's overlay looks this many seconds back, so those at the start of a clip have seen the shot before it. */
static const double OVERLAY_MEMORY = 0.6;

enum { HASH_BITS = 64 };

/* The indices of some samples. */
typedef struct {
    size_t first, end;
} SampleRange;

/* Both kinds of sample start with their frame. */
static size_t samples_before(const void *samples, size_t count, size_t size, int64_t frame) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (*(const uint32_t *)((const char *)samples + middle * size) < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define SAMPLES_BEFORE(list, frame) samples_before((list).items, (list).count, sizeof *(list).items, frame)
#define SAMPLES_WITHIN(list, start, end) ((SampleRange){SAMPLES_BEFORE(list, start), SAMPLES_BEFORE(list, end)})

bool ss_has_scan(const FrameLog *log, int64_t start, int64_t end) {
    return SAMPLES_BEFORE(log->scans, start) < SAMPLES_BEFORE(log->scans, end);
}

bool ss_insert_scan(FrameLog *log, ScanSample sample) {
    const size_t place = SAMPLES_BEFORE(log->scans, sample.frame);
    if (!SS_APPEND(log->scans, sample))
        return false;
    ScanSample *at = log->scans.items + place;
    memmove(at + 1, at, (log->scans.count - 1 - place) * sizeof *at);
    *at = sample;
    return true;
}

/* A clip's measures */

/* A clip without samples of its own takes those on each side of it that lie in its shot. */
static SampleRange own_or_nearest(SampleRange own, SampleRange of_shot) {
    if (own.first < own.end)
        return own;
    const size_t before = own.first > 0 ? own.first - 1 : 0;
    return (SampleRange){SS_MAX(before, of_shot.first), SS_MIN(own.end + 1, of_shot.end)};
}

static void measure_scans(shotseg_clip *clip, const FrameLog *log, SampleRange scans, const shotseg_video *video) {
    double blur = 0, overlay = 0;
    int overlays = 0;
    for (size_t i = scans.first; i < scans.end; i++) {
        const ScanSample *scan = &log->scans.items[i];
        blur += scan->blur;
        if (i + 1 == scans.end || ss_log_position(log, video, scan->frame).time >= clip->start.time + OVERLAY_MEMORY) {
            overlay += scan->overlay;
            overlays++;
        }
    }
    clip->blur = blur / (double)(scans.end - scans.first) / SAMPLE_UNITS;
    clip->overlay = overlay / overlays / SAMPLE_UNITS;
}

/* The first sample's distance is from a frame outside, so it does not count. */
static double speed(const FrameLog *log, SampleRange pictures, const shotseg_video *video) {
    const PictureSample *samples = log->pictures.items;
    double distance = 0;
    for (size_t i = pictures.first + 1; i < pictures.end; i++)
        distance += samples[i].distance;
    const double seconds = ss_log_position(log, video, samples[pictures.end - 1].frame).time -
                           ss_log_position(log, video, samples[pictures.first].frame).time;
    return seconds > 0 ? distance / SAMPLE_UNITS / seconds : NAN;
}

/* Each bit is that of most samples, so it hardly matters which frames were sampled. */
static uint64_t majority_hash(const FrameLog *log, SampleRange pictures) {
    uint64_t hash = 0;
    for (int bit = 0; bit < HASH_BITS; bit++) {
        size_t ones = 0;
        for (size_t i = pictures.first; i < pictures.end; i++)
            ones += log->pictures.items[i].hash >> bit & 1;
        hash |= (uint64_t)(2 * ones > pictures.end - pictures.first) << bit;
    }
    return hash;
}

void ss_measure_from_samples(shotseg_clip *clip, const shotseg_result *result, const FrameLog *log) {
    clip->blur = clip->movement = clip->overlay = NAN;
    clip->phash[0] = '\0';
    if (!log)
        return;
    const shotseg_span shot = ss_shot_interior(result, clip->shot);
    const SampleRange scans = own_or_nearest(SAMPLES_WITHIN(log->scans, clip->start.frame, clip->end.frame),
                                             SAMPLES_WITHIN(log->scans, shot.start.frame, shot.end.frame));
    if (scans.first < scans.end)
        measure_scans(clip, log, scans, &result->video);
    const SampleRange pictures = own_or_nearest(SAMPLES_WITHIN(log->pictures, clip->start.frame, clip->end.frame),
                                                SAMPLES_WITHIN(log->pictures, shot.start.frame, shot.end.frame));
    if (pictures.first >= pictures.end)
        return;
    /* A single frame that is held, as in a recording of a screen, does not move. */
    const bool one_frame = clip->end.frame - clip->start.frame == 1;
    clip->movement = one_frame ? 0 : speed(log, pictures, &result->video);
    snprintf(clip->phash, sizeof clip->phash, "%016" PRIx64, majority_hash(log, pictures));
}

/* As JSON, each sample is a list of its members. */

bool ss_save_samples(json_t *scores, const FrameLog *log) {
    json_t *scans = json_array(), *pictures = json_array();
    int failures = 0;
    for (size_t i = 0; i < log->scans.count; i++) {
        const ScanSample *scan = &log->scans.items[i];
        failures |= json_array_append_new(scans, json_pack("[iii]", (int)scan->frame, scan->blur, scan->overlay));
    }
    for (size_t i = 0; i < log->pictures.count; i++) {
        const PictureSample *picture = &log->pictures.items[i];
        failures |= json_array_append_new(
            pictures, json_pack("[iiI]", (int)picture->frame, picture->distance, (json_int_t)picture->hash));
    }
    failures |= json_object_set_new(scores, "scans", scans);
    failures |= json_object_set_new(scores, "pictures", pictures);
    return !failures;
}

/* Reads the next sample of a list. `members[0]` is the frame of the one before, and becomes this one's. */
static bool read_members(const FrameLog *log, json_t *sample, json_int_t members[3]) {
    const json_int_t previous = members[0];
    if (json_unpack(sample, "[III]", &members[0], &members[1], &members[2]) != 0)
        return false;
    return members[0] > previous && members[0] < log->first + (int64_t)log->notes.count;
}

bool ss_read_samples(FrameLog *log, const json_t *scores) {
    const json_t *scans = json_object_get(scores, "scans"), *pictures = json_object_get(scores, "pictures");
    json_int_t members[3] = {log->first - 1};
    for (size_t i = 0; i < json_array_size(scans); i++) {
        if (!read_members(log, json_array_get(scans, i), members))
            return false;
        if (!SS_APPEND(log->scans, (ScanSample){(uint32_t)members[0], (uint16_t)members[1], (uint16_t)members[2]}))
            return false;
    }
    members[0] = log->first - 1;
    for (size_t i = 0; i < json_array_size(pictures); i++) {
        if (!read_members(log, json_array_get(pictures, i), members))
            return false;
        const PictureSample sample = {(uint32_t)members[0], (uint16_t)members[1], (uint64_t)members[2]};
        if (!SS_APPEND(log->pictures, sample))
            return false;
    }
    return true;
}
