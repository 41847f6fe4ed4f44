#include "job/options/table.h"

#include "job/observers.h"
#include "job/options/parsers.h"
#include "job/options/timecode_range.h"
#include "vision/stills/fusion.h"

#include <glib.h>

const Settings DEFAULT_SETTINGS = {SHOTSEG_OPTIONS_INIT,
                                   .lists.cuts_only = true,
                                   .describe.motion_sensitivity = 0.5,
                                   .limits.max_doubt = DEFAULT_MAX_DOUBT,
                                   .storyboard = STORYBOARD_SETTINGS_INIT,
                                   .split = SPLIT_SETTINGS_INIT};

#define OPTION_TARGET Settings
#define FRAMES(field, low) INTEGER(field, low, SHOTSEG_MAX_FRAMES), "frames"
#define RANGE_TIME(field, low) PARSED(ss_option_range_time, field), low, INFINITY, SHOTSEG_OPTION_SECONDS, "seconds"
#define ABOVE_ZERO 1e-300

/* A result's settings follow the order of the rows. The help adds each default that is not 0. */
/* clang-format off */
static const Option OPTIONS[] = {
    {{"profile", PROFILES, "The most accurate method, or the published one"},
     FOR_DETECTION | RELOADS_MODEL | SAVED_ALWAYS, CHOICE(detect.profile)},
    {{"model", "FILE", "A model written by `shotseg train`, or the built-in `default` or `open`"},
     FOR_DETECTION | RELOADS_MODEL | SAVED_ELSEWHERE, FILE_PATH(detect.model)},
    {{"edges", EDGE_METHODS, "The edge detector; hybrid withstands dust and dropouts"},
     FOR_EDGES | NEEDS_DETECTION | RELOADS_MODEL | SAVED_ALWAYS, CHOICE(edges)},
    {{"sensitivity", "0..1", "Higher finds more transitions"},
     FOR_DETECTION | NEEDS_DETECTION | SAVED_ALWAYS, NUMBER(detect.sensitivity, 0, 1)},
    {{"min-shot", "LENGTH", "Allow no shot shorter than this, such as 0.6s or 15f (frames)"},
     FOR_DETECTION | NEEDS_DETECTION | SAVED_ELSEWHERE, ss_option_min_shot, offsetof(Settings, detect.min_shot_frames),
     sizeof(Length), .type = SHOTSEG_OPTION_LENGTH},
    {{"min-shot-frames", "N", "Allow no shot of fewer frames"},
     FOR_LIBRARY | SAVED_ALWAYS, FRAMES(detect.min_shot_frames, 0), "min_shot_frames"},
    {{"min-shot-seconds", "TIME", "Allow no shot shorter than this"},
     FOR_LIBRARY | SAVED_ALWAYS, SECONDS(detect.min_shot_seconds, 0), "min_shot_seconds"},
    {{"crop", "W:H:X:Y", "Look only at this part of the picture"},
     FOR_DETECTION | SAVED_ALWAYS, PARSED(ss_option_crop, detect.crop), .type = SHOTSEG_OPTION_RECTANGLE, "pixels"},
    {{"fast", NULL, "Skip decoding work that barely changes the answer"},
     FOR_DETECTION | SAVED_ALWAYS, SWITCH(detect.fast)},

    {{"start-frame", "N", "Begin at this frame, counted from 0"},
     FOR_PART | NEEDS_DETECTION | SAVED_ALWAYS, FRAMES(detect.start_frame, 0), "start_frame"},
    {{"end-frame", "N", "Stop before this frame"},
     FOR_PART | NEEDS_DETECTION | SAVED_ALWAYS, FRAMES(detect.end_frame, 1), "end_frame"},
    {{"start", "TIME", "Begin at this time: seconds, HH:MM:SS.mmm, or the source's timecode as HH:MM:SS:FF"},
     FOR_PART | NEEDS_DETECTION | SAVED_ALWAYS, RANGE_TIME(detect.start_time, 0), "start_time"},
    {{"end", "TIME", "Stop before this time"},
     FOR_PART | NEEDS_DETECTION | SAVED_ALWAYS, RANGE_TIME(detect.end_time, ABOVE_ZERO), "end_time"},
    {{"duration", "LENGTH", "Stop after this long: a time, or frames such as 250f"},
     FOR_PART | NEEDS_DETECTION | SAVED_ELSEWHERE, PARSED(ss_option_duration, duration), .type = SHOTSEG_OPTION_LENGTH},
    {{"stream", "N", "Which video stream, from 0 (default: the largest)"},
     FOR_OPENING | SAVED_ELSEWHERE, INTEGER(detect.stream, 0, 999)},
    {{"sequence", NULL, "Read numbered images: a folder, one of them, or scan_%06d.dpx"},
     FOR_OPENING | SAVED_ELSEWHERE, SWITCH(detect.sequence)},
    {{"frame-rate", "RATE", "Time frames at this rate, not by the file's timestamps"},
     FOR_OPENING | SAVED_ELSEWHERE, PARSED(ss_option_rate, detect.frame_rate), .type = SHOTSEG_OPTION_RATE,
     "frames a second"},

    {{"decoder", "auto|nvdec|cpu", "Where frames are decoded"}, FOR_DECODER, CHOICE(detect.decoder)},
    {{"backend", "auto|cuda|omp", "Where frames are analysed; auto takes a GPU when that is faster"},
     FOR_HARDWARE, CHOICE(detect.backend)},
    {{"threads", "N", "CPU threads (default: all that may be used)"},
     FOR_HARDWARE, INTEGER(detect.threads, 0, MOST_THREADS)},
    {{"device", "N", "Which GPU, from 0"}, FOR_HARDWARE | RELOADS_MODEL, INTEGER(detect.device, 0, 255)},

    {{"describe", "LIST", "Describe the shots by any of these, with commas between"},
     FOR_DESCRIBING | SAVED_ELSEWHERE, PARSED(ss_option_names_list, descriptions), .type = SHOTSEG_OPTION_NAMES,
     .name_at = ss_description_name},
    {{"describe-method", PROFILES, "With paper, motion, faces and groups keep to their published methods"},
     FOR_DESCRIBING | CHANGES_RESULT, CHOICE(describe.as_published)},
    {{"motion-sensitivity", "0..1", "Higher counts slighter motion"},
     FOR_DESCRIBING | SAVED_ELSEWHERE, NUMBER(describe.motion_sensitivity, 0, 1)},
    {{"cascade", "FILE", "Find faces with this Haar cascade, in OpenCV's XML"},
     FOR_DESCRIBING | SAVED_ELSEWHERE, FILE_PATH(describe.cascade)},
    {{"subtitle-encoding", "NAME", "The encoding of subtitle files that are not Unicode (default windows-1252)"},
     FOR_DESCRIBING | CHANGES_RESULT, PARSED(ss_option_encoding, describe.subtitle_encoding)},
    {{"ocr-language", "NAME", "The language that ocr reads, as Tesseract names it, such as deu or eng+fra (default eng)"},
     FOR_DESCRIBING | CHANGES_RESULT, TEXT(describe.ocr_language)},

    {{"timecode", "HH:MM:SS:FF", "The timecode of the first frame, for timelines and tables (default: the video's own)"},
     FOR_LISTS, PARSED(ss_option_timecode, lists.timecode)},
    {{"reel", "NAME", "The reel's name in an EDL (default: the video's own, or AX)"},
     FOR_LISTS, PARSED(ss_option_reel, lists.reel)},
    {{"cuts-only", NULL, "Give timelines plain cuts and markers, not effects that draw each dissolve and fade again"},
     FOR_LISTS | FOR_BATCH, SWITCH(lists.cuts_only)},
    {{"url", "ADDRESS", "Where the video is published, for iiif, eaf and pbcore"}, FOR_LISTS, TEXT(lists.url)},
    {{"date", "TEXT", "When the programme was made, for pbcore (default: the file's tag)"}, FOR_LISTS, TEXT(lists.date)},
    {{"rights", "TEXT", "The programme's rights, for pbcore (default: the file's copyright tag)"},
     FOR_LISTS, TEXT(lists.rights)},
    {{"leave-out", "TYPES", "Leave out colour bars, black, snow and the like: all, or a list such as bars,black,slate"},
     FOR_LISTS | FOR_SPLIT | FOR_STILLS | FOR_BATCH, PARSED(ss_option_leave_out, selection.leave_out),
     .type = SHOTSEG_OPTION_NAMES},
    {{"select", "SHOTS", "Only these shots: numbers as 3,22,40-45, times as 1:30-2:00, timecodes as 10:00:05:12, "
      "or starred"}, FOR_LISTS | FOR_SPLIT | FOR_STILLS, PARSED(ss_option_select, selection.shots)},
    {{"by", "auto|shot|scene", "Make a clip or an entry of each shot, or of each scene; auto takes scenes for chapters alone"},
     FOR_LISTS | FOR_SPLIT, CHOICE(selection.by)},

    {{"min-seconds", "TIME", "Leave out clips that are shorter; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, SECONDS(limits.min_length.seconds, 0)},
    {{"max-seconds", "TIME", "Divide longer shots into equal parts; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, SECONDS(limits.max_length.seconds, ABOVE_ZERO)},
    {{"margin-frames", "N", "Leave out this many frames at each end of a shot; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, FRAMES(limits.margin_frames, 0)},
    {{"max-doubt", "0..1", "Keep clips clear of places where a transition is likelier than this; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, NUMBER(limits.max_doubt, 0, 1)},
    {{"max-risk", "0..1", "Leave out clips that hold a transition with this chance or more; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, NUMBER(limits.max_risk, ABOVE_ZERO, 1)},
    {{"max-blur", "0..1", "Leave out clips with this much blur or more, such as 0.5; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, NUMBER(limits.max_blur, ABOVE_ZERO, 1)},
    {{"min-movement", "N", "Leave out clips that move less, such as 0.002 of the picture a second; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, NUMBER(limits.min_movement, 0, 10), "longer sides a second"},
    {{"max-overlay", "0..1", "Leave out clips with this share or more under text or logos; implies --clean"},
     FOR_RANGES | IMPLIES_CLEAN, NUMBER(limits.max_overlay, ABOVE_ZERO, 1)},
    {{"min-length", "LENGTH", "Leave out clips that are shorter than this, such as 2s or 50f (frames)"},
     FOR_RANGES, LENGTH(limits.min_length)},
    {{"max-length", "LENGTH", "Divide longer shots into equal parts"}, FOR_RANGES, LENGTH(limits.max_length)},

    {{"stills", "N", "Stills for each shot"}, FOR_STILLS, INTEGER(storyboard.stills, 1, MAX_STILLS)},
    {{"still-at", STILL_PLACES, "Take a shot's first still at its best frame, or at its first that is not mixed"},
     FOR_STILLS, CHOICE(storyboard.place)},
    {{"size", "SIZE", "The most pixels on the longer side of stills (default 960) and clips, or 0 for the video's own. "
      "Clips also take a shorter side, as 480p, or are cropped and scaled to one such as 832x480"},
     FOR_STILLS | FOR_SPLIT | FOR_BATCH | FOR_FRAMES, PARSED(ss_option_size, split.shape.size),
     .type = SHOTSEG_OPTION_SIZE, "pixels"},
    {{"image-format", "jpg|png|webp", "The format of stills and contact sheets"},
     FOR_STILLS, PARSED(ss_option_image_format, storyboard.format), .type = SHOTSEG_OPTION_CHOICE},
    {{"denoise", "N", "Merge N frames into each still, to remove noise and dust"},
     FOR_STILLS, INTEGER(storyboard.denoise, LEAST_FUSED_FRAMES, MAX_FUSED_FRAMES), "frames"},
    {{"title", "TEXT", "The programme's title, for a storyboard and for pbcore (default: the video's name)"},
     FOR_PAGE | FOR_LISTS, TEXT(storyboard.title)},
    {{"proxy", NULL, "Add to a storyboard a small copy of the video, which any browser plays"},
     FOR_PAGE | FOR_BATCH, SWITCH(storyboard.proxy)},

    {{"name", "TEMPLATE", "Name the clips with " CLIP_NAME_FIELDS " (default $VIDEO_NAME-Scene-$SCENE_NUMBER)"},
     FOR_SPLIT, PARSED(ss_option_clip_name, split.name)},
    {{"container", "mp4|mov|mkv", "The clips' file format"}, FOR_SPLIT | FOR_BATCH, CHOICE(split.container)},
    {{"copy", NULL, "Cut at keyframes without re-encoding: quick, but clips hold extra frames"},
     FOR_SPLIT | FOR_BATCH, SWITCH(split.copy)},
    {{"encoder", "NAME", "One of FFmpeg's video encoders (default H.264, unless another keeps more of the source)"},
     FOR_SPLIT | FOR_BATCH | NEEDS_ENCODER, TEXT(split.encoder)},
    {{"preset", "NAME", "The encoder's speed preset (default veryfast)"}, FOR_SPLIT | FOR_BATCH | NEEDS_ENCODER, TEXT(split.preset)},
    {{"crf", "N", "The encoder's quality: lower is better and larger"},
     FOR_SPLIT | FOR_BATCH | NEEDS_ENCODER, INTEGER(split.crf, 0, 63)},
    {{"pixel-format", "NAME", "One of FFmpeg's, such as yuv420p, which every player shows (default: by the source)"},
     FOR_SPLIT | FOR_BATCH | NEEDS_ENCODER, TEXT(split.pixel_format)},
    {{"aspect", "W:H", "Crop clips to the middle of the picture with this shape"},
     FOR_SPLIT | FOR_BATCH | FOR_FRAMES | NEEDS_ENCODER, PARSED(ss_option_aspect, split.shape.aspect),
     .type = SHOTSEG_OPTION_ASPECT},
    {{"crop-to-content", NULL, "Cut away the bars or the still surround of each shot"},
     FOR_SPLIT | FOR_BATCH | FOR_FRAMES | NEEDS_ENCODER, SWITCH(split.shape.crop_to_content)},
    {{"fps", "RATE", "Give clips this frame rate, by dropping or repeating frames"},
     FOR_SPLIT | FOR_BATCH | NEEDS_ENCODER, PARSED(ss_option_fps, split.shape.fps), .type = SHOTSEG_OPTION_RATE, "frames a second"},
    {{"frames", "N", "Give each clip just its first N frames, and leave out shorter ones"},
     FOR_SPLIT | FOR_BATCH | NEEDS_ENCODER, FRAMES(split.shape.frames, 1)},
    {{"max-shard-size", "MB", "Fill NAME-000000.tar, NAME-000001.tar and so on, each up to this many megabytes"},
     FOR_SPLIT | FOR_BATCH, NUMBER(split.shard_megabytes, 0, 1e9), "megabytes"},
    {{"no-audio", NULL, "Leave out the sound"}, FOR_SPLIT | FOR_BATCH, SWITCH(split.no_audio)},
    {{"keep-location", NULL, "Keep the tags that say where the video was recorded"},
     FOR_SPLIT | FOR_BATCH, SWITCH(split.keep_location)},
    {{"trim-transitions", NULL, "Leave out the mixed frames of dissolves, fades and wipes"},
     FOR_SPLIT | FOR_BATCH, SWITCH(limits.trim_transitions)},
    {{"clean", NULL, "Leave out mixed frames, blank shots, and fades at the start and end of the video"},
     FOR_SPLIT | FOR_BATCH, SWITCH(limits.clean)},
    {{"dry-run", NULL, "Print the clips as JSON, and write nothing"}, FOR_SPLIT, SWITCH(dry_run)},
    {{"force", NULL, "Replace earlier clips, and rename files of yours that are in the way to NAME.bak"}, FOR_OUTPUTS, SWITCH(force)},

    {{"scores", NULL, "Keep each frame's measures with the result"}, FOR_LIBRARY, SWITCH(scores)},
    {{"early-stills", NULL, "Make stills while detecting, for a storyboard with the same options"},
     FOR_LIBRARY, SWITCH(early_stills)},
    {{"keep-size", "SIZE", "Keep frames of this size while detecting, so that asking for them decodes nothing"},
     FOR_LIBRARY, PARSED(ss_option_size, kept.size), .type = SHOTSEG_OPTION_SIZE, "pixels"},
    {{"keep-fps", "RATE", "Keep only so many frames a second"},
     FOR_LIBRARY, PARSED(ss_option_fps, kept.fps), .type = SHOTSEG_OPTION_RATE, "frames a second"},
};
/* clang-format on */

_Static_assert(SS_COUNT(OPTIONS) <= MOST_OPTIONS, "raise MOST_OPTIONS");

const Option *ss_option_at(size_t index) {
    return index < SS_COUNT(OPTIONS) ? &OPTIONS[index] : NULL;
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

/* Stills are never cropped, and know only a longer side. */
static int longer_side_of_stills(WantedSize size) {
    if (size.shorter_side)
        return SS_MIN(size.shorter_side * 16 / 9, SHOTSEG_MAX_SIDE);
    return SS_MAX(size.longer_side, SS_MAX(size.width, size.height));
}

/* After an option that implies --clean has been unset. */
static void settle_clean(Settings *settings) {
    const char *given = ss_option_given(settings, "clean");
    settings->limits.clean = DEFAULT_SETTINGS.limits.clean;
    if (given)
        ss_option_set(ss_option_named("clean"), given, settings, NULL);
    for (size_t i = 0; i < SS_COUNT(OPTIONS); i++)
        settings->limits.clean |= OPTIONS[i].flags & IMPLIES_CLEAN && settings->given[i];
}

bool ss_settings_set(Settings *settings, const Option *option, const char *text, shotseg_error *error) {
    Settings changed = *settings;
    if (!text)
        memcpy((char *)&changed + option->offset, (const char *)&DEFAULT_SETTINGS + option->offset, option->size);
    else if (!ss_option_set(option, text, &changed, error))
        return false;
    if (text && option->flags & IMPLIES_CLEAN)
        changed.limits.clean = true;
    if (option->offset == offsetof(Settings, descriptions))
        ss_choose_describers(&changed);
    if (option->offset == offsetof(Settings, split.shape.size))
        changed.storyboard.size =
            text ? longer_side_of_stills(changed.split.shape.size) : DEFAULT_SETTINGS.storyboard.size;
    *settings = changed;
    settings->given[ss_option_index(option)] = text;
    if (!text && option->flags & IMPLIES_CLEAN)
        settle_clean(settings);
    return true;
}

const char *ss_option_given(const Settings *settings, const char *name) {
    const Option *option = ss_option_named(name);
    return option ? settings->given[ss_option_index(option)] : NULL;
}

bool ss_option_changed(const Settings *settings, const Option *option) {
    if (option->offset == offsetof(Settings, split.shape.size)) /* stills and clips have different defaults */
        return settings->given[ss_option_index(option)];
    const char *value = (const char *)settings + option->offset,
               *usual = (const char *)&DEFAULT_SETTINGS + option->offset;
    return settings->given[ss_option_index(option)] && memcmp(value, usual, option->size) != 0;
}

const Option *ss_first_changed(const Settings *settings, unsigned flags) {
    for (const Option *option = OPTIONS; option < OPTIONS + SS_COUNT(OPTIONS); option++)
        if (option->flags & flags && ss_option_changed(settings, option))
            return option;
    return NULL;
}

char *ss_changed_text(const Settings *settings, unsigned flags) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < SS_COUNT(OPTIONS); i++)
        if (OPTIONS[i].flags & flags && ss_option_changed(settings, &OPTIONS[i]))
            g_string_append_printf(text, " %s=%s", OPTIONS[i].about.name, settings->given[i]);
    return g_string_free(text, FALSE);
}
