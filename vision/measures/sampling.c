#include "vision/measures/sampling.h"

#include "base/error.h"
#include "decode/frame_times.h"
#include "decode/picture/image.h"
#include "omp/reduce.h"
#include "result/samples.h"
#include "result/shots.h"
#include "vision/measures/movement.h"
#include "vision/measures/overlay.h"
#include "vision/measures/picture_hash.h"

#include <math.h>

static const double TIME_SLACK = 0.002; /* containers round timestamps */

/* Each stretch of a shot needs a scan. In seconds. */
static const double SHORTEST_STRETCH = 0.3, LONGEST_STRETCH = 10;

static ScanSample scan_sample(OverlayFinder *finder, int64_t frame, const RowScan *scan) {
    return (ScanSample){(uint32_t)frame, ss_to_sample_units(scan->blur),
                        ss_to_sample_units(ss_overlay_share(finder, scan))};
}

/* During a detection */

typedef struct {
    const Observation *job;
    OverlayFinder overlay;
    FlowPicture pictures[2]; /* the last two that were sampled, in turn */
    double last_time;
} Sampling;

static bool open_sampling(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    (void)settings;
    (void)error;
    ((Sampling *)state)->job = job;
    return true;
}

static bool take_scan(void *state, shotseg_position position, const RowScan *scan, shotseg_error *error) {
    Sampling *sampling = state;
    const ScanSample sample = scan_sample(&sampling->overlay, position.frame, scan);
    if (!SS_APPEND(sampling->job->result->log.scans, sample))
        return ss_out_of_memory(error);
    return true;
}

/* In longer sides of the picture. */
static double distance_between(const Observation *job, const FlowPicture *earlier, const FlowPicture *later) {
    const shotseg_video *video = &job->result->video;
    const shotseg_rectangle part = ss_stored_part(job->options->crop, video, video->width, video->height);
    const double width = fmax(part.width * ss_ratio_value(video->pixel_aspect), 1), height = fmax(part.height, 1);
    return ss_mean_flow(earlier, later, width, height) / fmax(width, height);
}

static double period_of(double time) {
    return floor((time + TIME_SLACK) * SCANS_A_SECOND);
}

/* The first frame in each fifth of a second is sampled, so the rate of the video does not matter. */
static bool take_picture(void *state, shotseg_position position, const uint8_t *luma, PictureSize size,
                         shotseg_error *error) {
    Sampling *sampling = state;
    shotseg_result *result = sampling->job->result;
    const size_t count = result->log.pictures.count;
    if (count && period_of(position.time) == period_of(sampling->last_time))
        return true;
    uint8_t small[FLOW_WIDTH * FLOW_HEIGHT];
    if (size.width != FLOW_WIDTH || size.height != FLOW_HEIGHT) {
        const Image image = {{{luma, size.width, size.width, size.height, 1, 1}}};
        ss_reduce(&image, (PictureSize){FLOW_WIDTH, FLOW_HEIGHT}, small);
        luma = small;
    }
    FlowPicture *later = &sampling->pictures[count % 2];
    ss_flow_picture(luma, later);
    PictureSample sample = {(uint32_t)position.frame,
                            .hash = ss_picture_hash(luma, FLOW_WIDTH, FLOW_HEIGHT, &result->video)};
    if (count)
        sample.distance =
            ss_to_sample_units(distance_between(sampling->job, &sampling->pictures[(count - 1) % 2], later));
    sampling->last_time = position.time;
    if (!SS_APPEND(result->log.pictures, sample))
        return ss_out_of_memory(error);
    return true;
}

const Observer SAMPLING_OBSERVER = {
    .state_bytes = sizeof(Sampling), .open = open_sampling, .scan = take_scan, .picture = take_picture};

/* Afterwards */

typedef struct {
    size_t shot;
    int64_t start, end; /* frames; both 0 before the first stretch */
} ShotStretch;

/* Moves on to the next stretch without a scan. False if there is none. */
static bool next_unscanned(const shotseg_result *result, ShotStretch *stretch) {
    while (stretch->shot < result->shots.count) {
        const shotseg_span span = ss_shot_interior(result, stretch->shot);
        const double seconds = span.end.time - span.start.time;
        if (stretch->end >= span.end.frame || span.end.frame <= span.start.frame || seconds < SHORTEST_STRETCH) {
            stretch->shot++;
            continue;
        }
        const double frames = ceil((double)(span.end.frame - span.start.frame) / ceil(seconds / LONGEST_STRETCH));
        stretch->start = SS_MAX(stretch->end, span.start.frame);
        stretch->end = SS_MIN(stretch->start + (int64_t)frames, span.end.frame);
        if (!ss_has_scan(&result->log, stretch->start, stretch->end))
            return true;
    }
    return false;
}

bool ss_lacks_scans(const shotseg_result *result) {
    return next_unscanned(result, &(ShotStretch){0});
}

typedef struct {
    shotseg_result *result;
    shotseg_rectangle crop;
    Reader reader;
    Converter converter;
    OverlayFinder overlay;
} LateScanner;

static bool scan_frame(LateScanner *scanner, int64_t frame, ScanSample *sample, shotseg_error *error) {
    const shotseg_video *video = &scanner->result->video;
    if (!ss_go_to_frame(&scanner->reader, &scanner->result->log, video, frame, error))
        return false;
    Image image;
    if (!ss_frame_image(&scanner->converter, scanner->reader.frame, scanner->crop, video, &image, error))
        return false;
    AVBufferRef *scan = ss_scan_rows(&image, NULL);
    if (!scan)
        return ss_out_of_memory(error);
    *sample = scan_sample(&scanner->overlay, frame, (const RowScan *)scan->data);
    av_buffer_unref(&scan);
    return true;
}

/* Two frames tell what lasts, if they lie as far apart as the first and last of a detection's scans would. */
static bool scan_stretch(LateScanner *scanner, ShotStretch stretch, shotseg_error *error) {
    const double rate = ss_ratio_value(scanner->result->video.frame_rate);
    const int64_t last = (stretch.start + stretch.end) / 2;
    const int64_t first = SS_MAX(last - llround(rate * (LASTING_SCANS - 1) / SCANS_A_SECOND), stretch.start);
    ScanSample sample;
    scanner->overlay.seen = 0;
    if (!scan_frame(scanner, first, &sample, error))
        return false;
    if (!scan_frame(scanner, last, &sample, error))
        return false;
    if (!ss_insert_scan(&scanner->result->log, sample))
        return ss_out_of_memory(error);
    return true;
}

bool ss_scan_where_lacking(shotseg_result *result, shotseg_rectangle crop, int threads, const Progress *watch,
                           shotseg_error *error) {
    LateScanner *scanner = calloc(1, sizeof *scanner);
    if (!scanner)
        return ss_out_of_memory(error);
    scanner->result = result;
    scanner->crop = crop;
    bool scanned = ss_reader_open_video(&scanner->reader, &result->video, threads, error);
    for (ShotStretch stretch = {0}; scanned && next_unscanned(result, &stretch);) {
        scanned = ss_progress(watch, stretch.start, result->video.frames, error);
        if (scanned)
            scanned = scan_stretch(scanner, stretch, error);
    }
    ss_reader_close(&scanner->reader);
    ss_converter_free(&scanner->converter);
    free(scanner);
    return scanned;
}
