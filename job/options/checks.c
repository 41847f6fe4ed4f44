/* Options that are right each by itself, but not together. */
#include "job/observers.h"
#include "job/options/table.h"
#include "job/options/timecode_range.h"

static bool valid_crop(shotseg_rectangle crop) {
    const int least = crop.x || crop.y || crop.width || crop.height;
    return SS_MIN(crop.x, crop.y) >= 0 && SS_MIN(crop.width, crop.height) >= least &&
           SS_MAX(SS_MAX(crop.x, crop.y), SS_MAX(crop.width, crop.height)) <= SHOTSEG_MAX_SIDE;
}

/* What is wrong with the options, or NULL. */
static const char *fault(const shotseg_options *options) {
    if ((unsigned)options->profile > SHOTSEG_PROFILE_PAPER || (unsigned)options->backend > SHOTSEG_BACKEND_OMP ||
        (unsigned)options->decoder > SHOTSEG_DECODER_CPU)
        return "unknown profile, backend or decoder";
    if (!(options->sensitivity >= 0 && options->sensitivity <= 1))
        return "the sensitivity must be from 0 to 1";
    if (options->min_shot_frames < 0 || !(options->min_shot_seconds >= 0))
        return "the shortest shot cannot be negative";
    if (!valid_crop(options->crop))
        return "the crop must have a size, and lie within the largest picture";
    if (options->start_frame < 0 || options->end_frame < 0 || !(options->start_time >= 0) || !(options->end_time >= 0))
        return "the range cannot be negative";
    if ((options->end_frame && options->end_frame <= options->start_frame) ||
        (options->end_time > 0 && options->end_time <= options->start_time))
        return "the end must be after the start";
    if (options->frame_rate.num < 0 || (options->frame_rate.num && options->frame_rate.den <= 0))
        return "the frame rate must be positive";
    if (options->sequence && !options->frame_rate.num)
        return "--sequence needs --frame-rate, as images carry none";
    if (options->threads < 0 || options->threads > MOST_THREADS || options->device < 0)
        return "the number of threads or the device is out of range";
    return NULL;
}

/* The same for the options that only the table can set. */
static const char *clash(const Settings *settings) {
    const shotseg_options *detect = &settings->detect;
    const Length duration = settings->duration, low = settings->limits.min_length, high = settings->limits.max_length;
    const bool starts_at_time = detect->start_time > 0 || ss_range_timecode(settings, "start");
    const bool ends_at_time = detect->end_time > 0 || ss_range_timecode(settings, "end");
    if ((duration.frames || duration.seconds > 0) && (detect->end_frame || ends_at_time))
        return "give --duration or an end, not both";
    if ((duration.frames && starts_at_time) || (duration.seconds > 0 && detect->start_frame))
        return "--duration is a time beside --start, and frames (as 250f) beside --start-frame";
    if (settings->describe.motion_sensitivity != DEFAULT_SETTINGS.describe.motion_sensitivity &&
        !ss_describes(settings, "motion"))
        return "--motion-sensitivity needs --describe motion";
    if (settings->describe.cascade && !ss_describes(settings, "faces"))
        return "--cascade needs --describe faces";
    if (settings->describe.subtitle_encoding && !ss_describes(settings, "text"))
        return "--subtitle-encoding needs --describe text";
    if (settings->describe.ocr_language && !ss_describes(settings, "ocr"))
        return "--ocr-language needs --describe ocr";
    if (settings->describe.as_published && !settings->describe.describers[0])
        return "--describe-method needs --describe motion, faces or groups";
    if (settings->split.copy && ss_first_changed(settings, NEEDS_ENCODER))
        return "--copy does not encode, so it takes no --encoder, --preset or --crf, and no --pixel-format, --aspect, "
               "--crop-to-content, --fps or --frames";
    if (settings->kept.fps.num && !ss_option_given(settings, "keep-size"))
        return "--keep-fps needs --keep-size";
    if ((high.frames && low.frames > high.frames) || (high.seconds > 0 && low.seconds > high.seconds))
        return "--min-length is above --max-length, or --min-seconds above --max-seconds";
    return NULL;
}

bool ss_settings_check(const Settings *settings, shotseg_options *settled, shotseg_error *error) {
    *settled = settings->detect;
    const char *wrong = fault(settled);
    if (!wrong)
        wrong = clash(settings);
    if (wrong)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "%s", wrong);
    if (settings->duration.frames)
        settled->end_frame = settled->start_frame + settings->duration.frames;
    if (settings->duration.seconds > 0)
        settled->end_time = settled->start_time + settings->duration.seconds;
    return true;
}
