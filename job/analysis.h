/* One video's way from reduced pictures to a result, whoever decodes it. Messages do not name the file. */
#pragma once

#include "base/team.h"
#include "classifier/classifier.h"
#include "decode/parallel/reducer.h"
#include "job/backends.h"
#include "job/measurer.h"
#include "job/observers.h"
#include "result/result.h"

typedef struct {
    shotseg_context *context;
    OpenBackend backend;
    Team *team;
    Classifier *classifier;
    Observers *observers;
    shotseg_result *result;
    Timeline timeline;
    Measurer *measurer;
    RangeLead lead;
    int64_t within, after; /* frames in the range, and after it */
    int64_t expected_frames, damaged_frames;
    shotseg_position end; /* of the last frame, or of the range */
    double started;
} Analysis;

/* Close it whatever the outcome. */
bool ss_analysis_open(Analysis *analysis, shotseg_context *context, const shotseg_video *video, Timeline timeline,
                      shotseg_error *error);
/* Before the first frame; see ss_backend_open(). `team` must outlive the analysis. */
bool ss_analysis_open_backend(Analysis *analysis, shotseg_backend which, int threads, Team *team, shotseg_error *error);

/* The earliest frame and time that the range needs, and the number of the frame after the last; 0 if that is unknown.
 */
typedef struct {
    int64_t first_frame, end_frame;
    double first_time;
} Reach;
Reach ss_range_reach(const shotseg_options *options, shotseg_ratio frame_rate, int64_t expected_frames);

/* Whether later frames are of no interest. */
static inline bool ss_analysis_past_range(const Analysis *analysis) {
    return analysis->after >= (analysis->within ? analysis->lead.after : 1);
}

/* At most BATCH_FRAMES, perhaps none. Reports progress. For `catch_up`, see ss_measurer_release(). */
bool ss_analysis_add(Analysis *analysis, const Decoded *frames, int count, bool catch_up, shotseg_error *error);

/* Marks the result as incomplete from the last frame on. */
bool ss_analysis_damaged_end(Analysis *analysis);

/* The caller owns the result. NULL on failure. */
shotseg_result *ss_analysis_finish(Analysis *analysis, shotseg_error *error);
void ss_analysis_close(Analysis *analysis);
