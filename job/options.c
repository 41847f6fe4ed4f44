#include "job/options.h"

#include "export/lists/timecode.h"
#include "job/observers.h"
#include "result/leave_out.h"
#include "vision/stills/fusion.h"

#include <glib.h>

static bool parse_min_shot(const Option *option, const char *text, void *field, shotseg_error *error) {
    const bool bare = !text[strspn(text, "0123456789")] && strcmp(text, "0") != 0;
    if (bare)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--min-shot needs a unit: %sf for frames or %ss for seconds",
                       text, text);
    Length length;
    if (!ss_option_length(option, text, &length, error))
        return false;
    shotseg_options *options = (shotseg_options *)((char *)field - offsetof(shotseg_options, min_shot_frames));
    if (g_str_has_suffix(text, "f"))
        options->min_shot_frames = length.frames;
    else
        options->min_shot_seconds = length.seconds;
    return true;
}

static bool parse_crop(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_auto(GStrv) parts = g_strsplit_set(text, ":x+", -1);
    int64_t values[4];
    for (int i = 0; i < 4; i++)
        if (g_strv_length(parts) != 4 || !ss_parse_integer(parts[i], i < 2, SHOTSEG_MAX_SIDE, &values[i]))
            return ss_option_refuse(option, "WIDTH:HEIGHT:X:Y in pixels, as 1280:540:0:90", text, error);
    *(shotseg_rectangle *)field = (shotseg_rectangle){(int)values[2], (int)values[3], (int)values[0], (int)values[1]};
    return true;
}

static bool parse_rate(const Option *option, const char *text, void *field, shotseg_error *error) {
    return ss_parse_rate(text, field) ||
           ss_option_refuse(option, "a rate such as 24, 29.97 or 30000/1001", text, error);
}

static bool parse_duration(const Option *option, const char *text, void *field, shotseg_error *error) {
    const Length *length = field;
    return ss_option_length(option, text, field, error) &&
           (length->frames || length->seconds > 0 || ss_option_refuse(option, "more than 0", text, error));
}

/* Adds to what is there, so the flag may be repeated. */
static bool parse_describe(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_autofree char *known = ss_option_names(option->name_at);
    g_auto(GStrv) names = g_strsplit(*text ? text : ",", ",", -1);
    for (char **name = names; *name; name++) {
        size_t i = 0;
        while (option->name_at(i) && g_ascii_strcasecmp(option->name_at(i), g_strstrip(*name)) != 0)
            i++;
        if (!option->name_at(i))
            return ss_option_refuse(option, known, *name, error);
        g_autofree char *entry = g_strconcat(option->name_at(i), ",", NULL);
        if (!strstr(field, entry))
            g_strlcat(field, entry, option->size);
    }
    return true;
}

static bool parse_timecode(const Option *option, const char *text, void *field, shotseg_error *error) {
    return ss_is_timecode(*(const char **)field = text) ||
           ss_option_refuse(option, "HH:MM:SS:FF, or HH:MM:SS;FF for drop-frame", text, error);
}

static bool parse_reel(const Option *option, const char *text, void *field, shotseg_error *error) {
    return g_regex_match_simple("^(?!BL$)[A-Za-z0-9_]{1,8}$", *(const char **)field = text,
                                G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0) ||
           ss_option_refuse(option, "up to 8 letters, digits and underscores other than BL", text, error);
}

static bool parse_leave_out(const Option *option, const char *text, void *field, shotseg_error *error) {
    return ss_option_text(option, text, field, error) && ss_check_leave_out(text, error);
}

static bool parse_image_format(const Option *option, const char *text, void *field, shotseg_error *error) {
    return ss_option_choice(option, g_ascii_strcasecmp(text, "jpeg") ? text : "jpg", field, error);
}

static bool parse_clip_name(const Option *option, const char *text, void *field, shotseg_error *error) {
    g_autofree char *unknown = ss_unknown_name_field(*(const char **)field = text);
    return !unknown || ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--%s has no field %s; there are " CLIP_NAME_FIELDS,
                               option->about.name, unknown);
}

bool ss_option_format(const Option *option, const char *text, void *field, shotseg_error *error) {
    (void)option;
    g_autofree char *known = ss_option_names(ss_format_name);
    return (*(const Format **)field = ss_format_named(text)) ||
           ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "there is no format '%s'; take %s", text, known);
}

const Settings DEFAULT_SETTINGS = {SHOTSEG_OPTIONS_INIT, .describe.motion_sensitivity = 0.5,
                                   .storyboard = STORYBOARD_SETTINGS_INIT, .split = SPLIT_SETTINGS_INIT};

#define OPTION_TARGET Settings
/* clang-format off */
static const Option OPTIONS[] = {
    {{"profile", PROFILES, "The most accurate method, or the published one"},
     FOR_DETECTION | RESTARTS, CHOICE(detect.profile)},
    {{"model", "FILE", "A model written by `shotseg train`, or the built-in `default` or `open`"},
     FOR_DETECTION | RESTARTS, TEXT(detect.model)},
    {{"sensitivity", "0..1", "Higher finds more transitions (default 0.5)"},
     FOR_DETECTION | NEEDS_DETECTION, NUMBER(detect.sensitivity, 0, 1)},
    {{"min-shot", "LENGTH", "Shortest shot, as 0.6s or 15f (default: none)"},
     FOR_DETECTION | NEEDS_DETECTION, parse_min_shot, offsetof(Settings, detect.min_shot_frames), sizeof(Length)},
    {{"crop", "W:H:X:Y", "Look only at this part of the picture"}, FOR_DETECTION, PARSED(parse_crop, detect.crop)},
    {{"fast", NULL, "Skip decoding work that barely changes the answer"}, FOR_DETECTION, SWITCH(detect.fast)},
    {{"edges", EDGE_METHODS, "The edge detector (default canny); hybrid withstands dust and dropouts"},
     FOR_EDGES | NEEDS_DETECTION | RESTARTS, CHOICE(edges)},

    {{"start", "TIME", "Begin here: seconds or HH:MM:SS.mmm"}, FOR_INPUT | NEEDS_DETECTION, SECONDS(detect.start_time, 0)},
    {{"end", "TIME", "Stop before this time"}, FOR_INPUT | NEEDS_DETECTION, SECONDS(detect.end_time, 1e-300)},
    {{"start-frame", "N", "Begin at this frame, counted from 0"},
     FOR_INPUT | NEEDS_DETECTION, INTEGER(detect.start_frame, 0, SHOTSEG_MAX_FRAMES)},
    {{"end-frame", "N", "Stop before this frame"},
     FOR_INPUT | NEEDS_DETECTION, INTEGER(detect.end_frame, 1, SHOTSEG_MAX_FRAMES)},
    {{"duration", "LENGTH", "Stop after this long: a time, or frames as 250f"},
     FOR_INPUT | NEEDS_DETECTION, PARSED(parse_duration, duration)},
    {{"stream", "N", "Which video stream, from 0 (default: the largest)"}, FOR_INPUT, INTEGER(detect.stream, 0, 999)},
    {{"sequence", NULL, "Read numbered images: a folder, one of them, or scan_%06d.dpx"},
     FOR_INPUT, SWITCH(detect.sequence)},
    {{"frame-rate", "RATE", "Time frames at this rate, not by the file's timestamps"},
     FOR_INPUT, PARSED(parse_rate, detect.frame_rate)},

    {{"decoder", "auto|nvdec|cpu", "Where frames are decoded"}, FOR_DECODER, CHOICE(detect.decoder)},
    {{"backend", "auto|cuda|omp", "Where frames are analysed; auto takes a GPU when it pays"},
     FOR_HARDWARE, CHOICE(detect.backend)},
    {{"threads", "N", "CPU threads (default: all that may be used)"},
     FOR_HARDWARE, INTEGER(detect.threads, 0, MOST_THREADS)},
    {{"device", "N", "Which GPU, from 0"}, FOR_HARDWARE | RESTARTS, INTEGER(detect.device, 0, 255)},

    {{"describe", "LIST", "Describe the shots by any of these, with commas between"},
     FOR_DESCRIBING, PARSED(parse_describe, describe.names), .name_at = ss_description_name},
    {{"describe-method", PROFILES, "paper keeps to the published methods for motion, faces and groups"},
     FOR_DESCRIBING | CHANGES_RESULT, CHOICE(describe.as_published)},
    {{"motion-sensitivity", "0..1", "Higher counts slighter motion (default 0.5)"},
     FOR_DESCRIBING, NUMBER(describe.motion_sensitivity, 0, 1)},
    {{"cascade", "FILE", "Find faces with this Haar cascade, in OpenCV's XML"}, FOR_DESCRIBING, TEXT(describe.cascade)},

    {{"timecode", "HH:MM:SS:FF", "Of the first frame, for timelines and tables (default: the video's own)"},
     FOR_LISTS, PARSED(parse_timecode, lists.timecode)},
    {{"reel", "NAME", "For edl (default: the video's own, or AX)"}, FOR_LISTS, PARSED(parse_reel, lists.reel)},
    {{"cuts-only", NULL, "Give timelines plain cuts, with a marker at each gradual transition"},
     FOR_LISTS | FOR_BATCH, SWITCH(lists.cuts_only)},
    {{"url", "ADDRESS", "Where the video is published, for iiif and eaf"}, FOR_LISTS, TEXT(lists.url)},
    {{"leave-out", "TYPES", "Leave out a tape's segments: all, or some as bars,black,slate"},
     FOR_LISTS | FOR_SPLIT | FOR_STORYBOARD | FOR_BATCH, PARSED(parse_leave_out, leave_out)},

    {{"min-seconds", "TIME", "Leave out clean ranges that are shorter"},
     FOR_RANGES | CLEANS, SECONDS(limits.min_length.seconds, 0)},
    {{"max-seconds", "TIME", "Divide longer ones into equal parts"},
     FOR_RANGES | CLEANS, SECONDS(limits.max_length.seconds, 1e-300)},
    {{"margin-frames", "N", "Keep this many frames clear of each end of a shot"},
     FOR_RANGES | CLEANS, INTEGER(limits.margin_frames, 0, SHOTSEG_MAX_FRAMES)},
    {{"min-length", "LENGTH", "Leave out shorter clips, as 2s or 50f"}, FOR_RANGES, LENGTH(limits.min_length)},
    {{"max-length", "LENGTH", "Divide longer shots into equal parts"}, FOR_RANGES, LENGTH(limits.max_length)},

    {{"stills", "N", "Stills for each shot (default 1)"}, FOR_STORYBOARD, INTEGER(storyboard.stills, 1, MAX_STILLS)},
    {{"still-at", STILL_PLACES, "Take a shot's first still at its best frame, or at its first that is not mixed"},
     FOR_STORYBOARD, CHOICE(storyboard.place)},
    {{"size", "PIXELS", "A still's longer side at most (default 960; 0 for full size)"},
     FOR_STORYBOARD, INTEGER(storyboard.size, 0, SHOTSEG_MAX_SIDE)},
    {{"image-format", "jpg|png|webp", "Of stills and contact sheets (default jpg)"},
     FOR_STORYBOARD, PARSED(parse_image_format, storyboard.format)},
    {{"title", "TEXT", "The heading (default: the video's name)"}, FOR_STORYBOARD, TEXT(storyboard.title)},
    {{"proxy", NULL, "Add to a storyboard a small copy of the video, which any browser plays"},
     FOR_STORYBOARD | FOR_BATCH, SWITCH(storyboard.proxy)},
    {{"denoise", "N", "Merge N frames into each still, against noise and dust"},
     FOR_STORYBOARD, INTEGER(storyboard.denoise, LEAST_FUSED_FRAMES, MAX_FUSED_FRAMES)},

    {{"name", "TEMPLATE", "Made of " CLIP_NAME_FIELDS " (default $VIDEO_NAME-Scene-$SCENE_NUMBER)"},
     FOR_SPLIT, PARSED(parse_clip_name, split.name)},
    {{"container", "mp4|mov|mkv", "Default mp4"}, FOR_SPLIT, CHOICE(split.container)},
    {{"copy", NULL, "Cut at keyframes without re-encoding: quick, but clips hold extra frames"},
     FOR_SPLIT, SWITCH(split.copy)},
    {{"encoder", "NAME", "One of FFmpeg's video encoders (default H.264, unless another keeps more of the source)"},
     FOR_SPLIT | ENCODES, TEXT(split.encoder)},
    {{"preset", "NAME", "The encoder's (default veryfast)"}, FOR_SPLIT | ENCODES, TEXT(split.preset)},
    {{"crf", "N", "Lower is better and larger (default 18)"}, FOR_SPLIT | ENCODES, INTEGER(split.crf, 0, 63)},
    {{"no-audio", NULL, "Leave out the sound"}, FOR_SPLIT, SWITCH(split.no_audio)},
    {{"trim-transitions", NULL, "Leave out the mixed frames of dissolves, fades and wipes"},
     FOR_SPLIT, SWITCH(limits.trim_transitions)},
    {{"clean", NULL, "Also blank shots and fades at the ends; --min-seconds, --max-seconds and --margin-frames imply it"},
     FOR_SPLIT, SWITCH(limits.clean)},
    {{"dry-run", NULL, "Print the clips as JSON, and write nothing"}, FOR_SPLIT, SWITCH(dry_run)},
    {{"force", NULL, "Replace files that exist, even corrections"}, FOR_OUTPUTS, SWITCH(force)},

    {{"min-shot-frames", "N", "Shortest shot"}, FOR_LIBRARY, INTEGER(detect.min_shot_frames, 0, SHOTSEG_MAX_FRAMES)},
    {{"min-shot-seconds", "TIME", "Shortest shot"}, FOR_LIBRARY, SECONDS(detect.min_shot_seconds, 0)},
    {{"scores", NULL, "Keep each frame's measures with the result"}, FOR_LIBRARY, SWITCH(scores)},
    {{"early-stills", NULL, "Make stills while detecting, for a storyboard with the same options"},
     FOR_LIBRARY, SWITCH(early_stills)},
};
/* clang-format on */

_Static_assert(SS_COUNT(OPTIONS) <= MOST_OPTIONS, "raise MOST_OPTIONS");

const Option *ss_option_at(size_t index) {
    return index < SS_COUNT(OPTIONS) ? &OPTIONS[index] : NULL;
}

const shotseg_option *shotseg_option_at(size_t index) {
    return index < SS_COUNT(OPTIONS) ? &OPTIONS[index].about : NULL;
}

const Option *ss_option_named(const char *name) {
    for (size_t i = 0; i < SS_COUNT(OPTIONS); i++)
        if (strcmp(name, OPTIONS[i].about.name) == 0)
            return &OPTIONS[i];
    return NULL;
}

size_t ss_option_index(const Option *option) {
    return (size_t)(option - OPTIONS);
}

bool ss_settings_set(Settings *settings, const Option *option, const char *text, shotseg_error *error) {
    Settings changed = *settings;
    if (!text)
        memcpy((char *)&changed + option->offset, (const char *)&DEFAULT_SETTINGS + option->offset, option->size);
    else if (!ss_option_set(option, text, &changed, error))
        return false;
    changed.limits.clean |= text && option->flags & CLEANS;
    *settings = changed;
    settings->given[ss_option_index(option)] = text;
    return true;
}

const Option *ss_next_changed(const Settings *settings, unsigned flags, size_t index) {
    for (const Option *option; (option = ss_option_at(index)); index++)
        if (option->flags & flags && settings->given[index] &&
            memcmp((const char *)settings + option->offset, (const char *)&DEFAULT_SETTINGS + option->offset,
                   option->size) != 0)
            return option;
    return NULL;
}

char *ss_changed_text(const Settings *settings, unsigned flags) {
    GString *text = g_string_new(NULL);
    for (const Option *option = NULL;
         (option = ss_next_changed(settings, flags, option ? ss_option_index(option) + 1 : 0));)
        g_string_append_printf(text, " %s=%s", option->about.name, settings->given[ss_option_index(option)]);
    return g_string_free(text, FALSE);
}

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
    if ((duration.frames || duration.seconds > 0) && (detect->end_frame || detect->end_time > 0))
        return "give --duration or an end, not both";
    if ((duration.frames && detect->start_time > 0) || (duration.seconds > 0 && detect->start_frame))
        return "--duration is a time beside --start, and frames (as 250f) beside --start-frame";
    if (settings->describe.motion_sensitivity != DEFAULT_SETTINGS.describe.motion_sensitivity &&
        !ss_describes(&settings->describe, "motion"))
        return "--motion-sensitivity needs --describe motion";
    if (settings->describe.cascade && !ss_describes(&settings->describe, "faces"))
        return "--cascade needs --describe faces";
    if (settings->describe.as_published && !ss_describing(&settings->describe))
        return "--describe-method needs --describe motion, faces or groups";
    if (settings->split.copy && ss_next_changed(settings, ENCODES, 0))
        return "--copy does not encode, so it takes no --encoder, --preset or --crf";
    if ((high.frames && low.frames > high.frames) || (high.seconds > 0 && low.seconds > high.seconds))
        return "--min-length is above --max-length, or --min-seconds above --max-seconds";
    return NULL;
}

bool ss_settings_check(const Settings *settings, shotseg_options *settled, shotseg_error *error) {
    *settled = settings->detect;
    const char *wrong = fault(settled) ? fault(settled) : clash(settings);
    if (settings->duration.frames)
        settled->end_frame = settled->start_frame + settings->duration.frames;
    if (settings->duration.seconds > 0)
        settled->end_time = settled->start_time + settings->duration.seconds;
    return !wrong || ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "%s", wrong);
}
