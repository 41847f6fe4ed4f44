/* Reads shotseg/1. Only frames and a frame rate are required, so that a script can write one. */
#include "base/error.h"
#include "result/frame_log.h"
#include "result/near_misses.h"
#include "result/saved/chosen_clips.h"
#include "result/saved/fields.h"
#include "result/saved/members.h"
#include "result/saved/readers.h"
#include "result/scenes.h"
#include "result/segments.h"
#include "result/shots.h"

#include <errno.h>
#include <float.h>
#include <glib.h>
#include <math.h>

static const double LARGEST_PTS = 1e18;

typedef struct {
    MemberReader members;
    shotseg_result *result;
    bool steady;     /* every frame's time follows from its number */
    char misfit[48]; /* the first place whose times disagree with its frames */
} JsonReading;

static const char *unescape_path(MemberReader *reader, const char *escaped) {
    g_autofree char *path = g_uri_unescape_string(escaped, NULL);
    return path ? ss_arena_text(reader->arena, path) : NULL;
}

static const char *const *take_parts(MemberReader *reader, json_t *video) {
    json_auto_t *list = ss_take_container(reader, video, "parts_escaped", JSON_ARRAY);
    const size_t count = json_array_size(list);
    if (!count)
        return NULL;
    const char **parts = ss_arena_zeroed(reader->arena, (count + 1) * sizeof *parts);
    ss_check_stored(reader, parts);
    for (size_t i = 0; parts && i < count; i++) {
        parts[i] = unescape_path(reader, json_string_value(json_array_get(list, i)));
        if (!parts[i])
            ss_refuse_member(reader, "parts_escaped", "must hold percent-escaped paths");
    }
    return parts;
}

/* 0/0 if it is absent. */
static shotseg_ratio take_optional_rate(MemberReader *reader, json_t *object, const char *key) {
    if (!json_object_get(object, key))
        return (shotseg_ratio){0};
    return ss_take_ratio(reader, object, key, (shotseg_ratio){1, 1});
}

/* A catalogue may have put its own number or object under such a name. That stays among the user's fields. */
static const char *take_if_text(MemberReader *reader, json_t *object, const char *key) {
    return json_is_string(json_object_get(object, key)) ? ss_take_text(reader, object, key) : NULL;
}

static void read_editing_facts(MemberReader *reader, json_t *object, shotseg_video *video) {
    video->audio_channels = (int)ss_take_whole(reader, object, "audio_channels", 0, 999, 0);
    video->video_tracks = (int)ss_take_whole(reader, object, "video_tracks", 0, INT_MAX, 0);
    video->stream_index = (int)ss_take_whole(reader, object, "stream_index", 0, INT_MAX, 0);
    video->audio_index = (int)ss_take_whole(reader, object, "audio_index", -1, INT_MAX, -1);
    video->usual_frame_rate = take_optional_rate(reader, object, "usual_frame_rate");
    video->file_frame_rate = take_optional_rate(reader, object, "file_frame_rate");
    video->title = take_if_text(reader, object, "title");
    video->date = take_if_text(reader, object, "date");
    video->rights = take_if_text(reader, object, "rights");
}

static void read_video(JsonReading *reading, json_t *object) {
    MemberReader *reader = &reading->members;
    shotseg_video *video = &reading->result->video;
    g_strlcpy(reader->place, "video", sizeof reader->place);
    const char *exact_path = unescape_path(reader, ss_take_text(reader, object, "path_escaped"));
    const char *readable_path = ss_take_text(reader, object, "path");
    video->path = exact_path ? exact_path : readable_path;
    video->codec = ss_take_text(reader, object, "codec");
    video->timecode = ss_take_text(reader, object, "timecode");
    video->reel = ss_take_text(reader, object, "reel");
    video->fingerprint = ss_take_text(reader, object, "fingerprint");
    video->width = (int)ss_take_whole(reader, object, "width", 0, SHOTSEG_MAX_SIDE, 0);
    video->height = (int)ss_take_whole(reader, object, "height", 0, SHOTSEG_MAX_SIDE, 0);
    video->rotation = (int)ss_take_whole(reader, object, "rotation", 0, 270, 0);
    video->stream = (int)ss_take_whole(reader, object, "stream", 0, 999, 0);
    video->audio_tracks = (int)ss_take_whole(reader, object, "audio_tracks", 0, 999, 0);
    video->frame_rate = ss_take_ratio(reader, object, "frame_rate", (shotseg_ratio){0});
    video->time_base = ss_take_ratio(reader, object, "time_base", (shotseg_ratio){1, 1000000});
    video->pixel_aspect = ss_take_ratio(reader, object, "pixel_aspect", (shotseg_ratio){1, 1});
    video->variable_rate = ss_take_flag(reader, object, "variable_rate", false);
    video->sequence = ss_take_flag(reader, object, "sequence", false);
    video->first_pts = ss_take_whole(reader, object, "first_pts", -LARGEST_PTS, LARGEST_PTS, 0);
    video->frames = ss_take_whole(reader, object, "frames", 0, SHOTSEG_MAX_FRAMES, 0);
    video->duration = ss_take_number(reader, object, "duration", 0, LONGEST_SECONDS, 0);
    video->mirrored = ss_take_flag(reader, object, "mirrored", false);
    const double first_time = (double)video->first_pts * ss_ratio_value(video->time_base);
    video->clock_start = ss_take_number(reader, object, "clock_start", -DBL_MAX, DBL_MAX, first_time);
    video->parts = take_parts(reader, object);
    read_editing_facts(reader, object, video);
    video->extra = ss_take_rest(reader, object);

    const double rate = ss_ratio_value(video->frame_rate);
    if (video->rotation % 90)
        ss_refuse_member(reader, "rotation", "must be 0, 90, 180 or 270");
    if (rate < 1e-3 || rate > 1e6)
        ss_refuse_member(reader, "frame_rate", "must be from 0.001 to 1000000");
    reading->steady = ss_keeps_steady_rate(reading->result);
}

typedef struct {
    const char *frame, *time, *pts;
} PositionKeys;

/* A position is stated three times, and a person who edits the file may change only one. The frame then counts. */
static shotseg_position read_position(JsonReading *reading, json_t *object, PositionKeys keys) {
    MemberReader *reader = &reading->members;
    const shotseg_video *video = &reading->result->video;
    const double tick = ss_ratio_value(video->time_base), period = 1 / ss_ratio_value(video->frame_rate);
    const double last_pts = fmin(LARGEST_PTS, LONGEST_SECONDS / tick);
    const bool has_time = json_is_number(json_object_get(object, keys.time));
    const int64_t frame = ss_take_whole(reader, object, keys.frame, 0, SHOTSEG_MAX_FRAMES, NAN);
    const double steady_time = (double)frame * period;
    const double time = ss_take_number(reader, object, keys.time, 0, LONGEST_SECONDS, steady_time);
    const int64_t pts = ss_take_whole(reader, object, keys.pts, 0, last_pts, round(time / tick));
    const shotseg_position stated = ss_position(frame, pts, video->time_base);

    const double slack = 0.75 * fmax(period, tick);
    const bool frame_moved = reading->steady && fabs(stated.time - steady_time) > slack;
    const bool time_moved = has_time && fabs(stated.time - time) > slack;
    if ((frame_moved || time_moved) && !*reading->misfit)
        g_strlcpy(reading->misfit, reader->place, sizeof reading->misfit);
    return frame_moved ? ss_position(frame, llround(fmin(steady_time / tick, last_pts)), video->time_base) : stated;
}

static bool in_order(shotseg_position early, shotseg_position late) {
    return early.frame == late.frame ? early.pts == late.pts : early.frame < late.frame && early.pts < late.pts;
}

static shotseg_span read_span(JsonReading *reading, const char *list, size_t index, json_t *object) {
    snprintf(reading->members.place, sizeof reading->members.place, "%s[%zu]", list, index);
    shotseg_span span;
    span.start = read_position(reading, object, (PositionKeys){"start_frame", "start_time", "start_pts"});
    span.end = read_position(reading, object, (PositionKeys){"end_frame", "end_time", "end_pts"});
    if (span.end.frame < span.start.frame || span.end.pts < span.start.pts)
        ss_refuse_member(&reading->members, "", "ends before it starts");
    return span;
}

static void read_shots(JsonReading *reading, const json_t *shots) {
    MemberReader *reader = &reading->members;
    shotseg_result *result = reading->result;
    for (size_t i = 0; i < json_array_size(shots) && !reader->failed; i++) {
        json_t *object = json_array_get(shots, i);
        const shotseg_span span = read_span(reading, "shots", i, object);
        shotseg_shot shot = {span.start, span.end};
        ss_check_stored(reader, ss_load_fields(object, &SHOT_FIELDS, &shot, result->arena));
        if (span.start.frame == span.end.frame || !in_order(span.start, span.end))
            ss_refuse_member(reader, "", "has no length");
        if (i && !in_order(ss_result_span(result).end, span.start))
            ss_refuse_member(reader, "", "overlaps the shot before it, in frames or in time");
        ss_check_stored(reader, ss_result_add_shot(result, shot));
    }
}

static shotseg_transition read_transition(JsonReading *reading, const char *list, size_t index, json_t *object) {
    MemberReader *reader = &reading->members;
    const shotseg_span span = read_span(reading, list, index, object);
    shotseg_transition transition = {span.start, span.end, ss_take_number(reader, object, "confidence", 0, 1, 1)};
    const char *type = ss_take_text(reader, object, "type");
    if (!ss_transition_type_named(type ? type : "cut", &transition.type))
        transition.type = SHOTSEG_OTHER;
    if (transition.type == SHOTSEG_CUT && span.start.frame != span.end.frame)
        ss_refuse_member(reader, "", "is a cut, so it must start and end at the same frame");
    transition.extra = ss_take_rest(reader, object);
    return transition;
}

static bool fits_slot(const shotseg_result *result, size_t slot, const shotseg_transition *transition) {
    const shotseg_shot *before = &result->shots.items[slot], *after = before + 1;
    const shotseg_position earliest = slot ? result->transitions.items[slot - 1].end : before->start;
    return in_order(earliest, transition->start) && in_order(transition->start, before->end) &&
           in_order(before->end, transition->end) && in_order(transition->end, after->end);
}

/* The shots were joined by plain cuts. Each transition takes the place of the cut at the boundary that it covers. */
static void read_transitions(JsonReading *reading, const json_t *transitions) {
    MemberReader *reader = &reading->members;
    shotseg_result *result = reading->result;
    size_t slot = 0;
    for (size_t i = 0; i < json_array_size(transitions) && !reader->failed; i++) {
        const shotseg_transition transition =
            read_transition(reading, "transitions", i, json_array_get(transitions, i));
        while (slot < result->transitions.count && result->shots.items[slot].end.frame < transition.start.frame)
            slot++;
        const shotseg_shot *before = &result->shots.items[slot];
        const bool at_boundary = slot < result->transitions.count && before->end.frame <= transition.end.frame;
        if (at_boundary && fits_slot(result, slot, &transition))
            result->transitions.items[slot++] = transition;
        else if (at_boundary)
            ss_refuse_member(reader, "", "does not fit the shots and transitions beside it, in frames or in time");
        else if (!before->omitted)
            ss_refuse_member(reader, "", "is not where two shots meet; change shots and transitions together");
    }
}

static void read_near_misses(JsonReading *reading, const json_t *list) {
    NearMisses *misses = &reading->result->near_misses;
    misses->origin = list ? NEAR_MISSES_OWN : NEAR_MISSES_UNKNOWN;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const shotseg_transition miss = read_transition(reading, "near_misses", i, json_array_get(list, i));
        ss_check_stored(&reading->members, SS_APPEND(misses->list, miss));
    }
    ss_sort_near_misses(misses);
}

static void read_spans(JsonReading *reading, const char *name, const json_t *list, Spans *spans) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const shotseg_span span = read_span(reading, name, i, json_array_get(list, i));
        ss_check_stored(&reading->members, SS_APPEND(*spans, span));
    }
}

static void read_warnings(JsonReading *reading, const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        if (warning)
            ss_check_stored(&reading->members, ss_result_warn(reading->result, "%s", warning));
    }
}

/* A type that a later version added is passed over. */
static void read_segments(JsonReading *reading, const json_t *segments) {
    MemberReader *reader = &reading->members;
    shotseg_result *result = reading->result;
    result->segments_sought = segments;
    int64_t reached = 0;
    for (size_t i = 0; i < json_array_size(segments); i++) {
        json_t *object = json_array_get(segments, i);
        const shotseg_span span = read_span(reading, "segments", i, object);
        if (span.start.frame == span.end.frame || span.start.frame < reached)
            ss_refuse_member(reader, "", "has no length, or overlaps the segment before it");
        reached = span.end.frame;
        shotseg_segment segment = {span.start, span.end};
        if (!ss_segment_type_named(ss_take_text(reader, object, "type"), &segment.type))
            continue;
        segment.extra = ss_take_rest(reader, object);
        ss_check_stored(reader, SS_APPEND(result->segments, segment));
    }
}

/* A user may have put a list of their own under this name. That stays among the user's fields. */
static json_t *take_scenes(MemberReader *reader, json_t *root) {
    const json_t *first = json_array_get(json_object_get(root, "scenes"), 0);
    if (!json_object_get(first, "start_frame") || !json_object_get(first, "first_shot"))
        return NULL;
    return ss_take_container(reader, root, "scenes", JSON_ARRAY);
}

/* Only `start_frame` places a scene, so the scenes stay right when shots are joined or divided by hand. */
static void read_scenes(JsonReading *reading, const json_t *scenes) {
    static const char *const DERIVED[] = {"start_time", "start_pts",  "end_frame", "end_time",
                                          "end_pts",    "first_shot", "last_shot"};
    MemberReader *reader = &reading->members;
    shotseg_result *result = reading->result;
    for (size_t i = 0; i < json_array_size(scenes) && !reader->failed; i++) {
        json_t *object = json_array_get(scenes, i);
        snprintf(reader->place, sizeof reader->place, "scenes[%zu]", i);
        shotseg_scene scene = {.start.frame = ss_take_whole(reader, object, "start_frame", 0, SHOTSEG_MAX_FRAMES, NAN)};
        if (i && scene.start.frame <= result->scenes.items[i - 1].start.frame)
            ss_refuse_member(reader, "", "does not start after the scene before it");
        scene.confidence = ss_take_number(reader, object, "confidence", 0, 1, 1);
        scene.title = ss_take_text(reader, object, "title");
        for (size_t key = 0; key < SS_COUNT(DERIVED); key++)
            json_object_del(object, DERIVED[key]);
        scene.extra = ss_take_rest(reader, object);
        ss_check_stored(reader, SS_APPEND(result->scenes, scene));
    }
    if (!reader->failed)
        ss_check_stored(reader, ss_fit_scenes(result));
}

static bool check_format(json_t *root, shotseg_error *error) {
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || !g_str_has_prefix(format, "shotseg/"))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "not a shotseg result: \"format\" is not \"shotseg/1\"");
    if (strcmp(format, "shotseg/1") != 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "is in format %.40s; this version reads shotseg/1", format);
    json_object_del(root, "format");
    return true;
}

static void read_how_it_was_made(MemberReader *reader, json_t *root, shotseg_result *result) {
    json_auto_t *settings = ss_take_container(reader, root, "settings", JSON_OBJECT);
    json_auto_t *run = ss_take_container(reader, root, "run", JSON_OBJECT);
    const char *text = ss_take_rest(reader, settings);
    if (text)
        result->settings = text;
    ss_check_stored(reader, ss_load_fields(run, &RUN_FIELDS, &result->run, result->arena));
    result->complete = ss_take_flag(reader, root, "complete", true);
    result->edited = ss_take_flag(reader, root, "edited", false);
}

/* Without a steady rate, only the video knows the time of a frame that was moved. */
static void check_boundaries(MemberReader *reader, const shotseg_result *result, json_t *saved_sums) {
    json_int_t frames, times;
    if (json_unpack(saved_sums, "[II]", &frames, &times) != 0)
        return;
    const BoundarySums sums = ss_boundary_sums(result);
    *reader->place = '\0';
    if (sums.frames != frames && sums.times == times)
        ss_refuse_member(reader, "shots",
                         "has frames that were changed without their times, and the video keeps no steady rate; change "
                         "start_pts and end_pts too, or use `shotseg view`");
}

static bool read_root(shotseg_result *result, json_t *root, shotseg_error *error) {
    JsonReading reading = {{result->arena, error}, result};
    MemberReader *reader = &reading.members;
    json_auto_t *video = ss_take_container(reader, root, "video", JSON_OBJECT);
    json_auto_t *shots = ss_take_container(reader, root, "shots", JSON_ARRAY);
    json_auto_t *transitions = ss_take_container(reader, root, "transitions", JSON_ARRAY);
    json_auto_t *damage = ss_take_container(reader, root, "damage", JSON_ARRAY);
    json_auto_t *warnings = ss_take_container(reader, root, "warnings", JSON_ARRAY);
    json_auto_t *segments = ss_take_container(reader, root, "segments", JSON_ARRAY);
    json_auto_t *scenes = take_scenes(reader, root);
    json_auto_t *blanks = ss_take_container(reader, root, "blanks", JSON_ARRAY);
    json_auto_t *near_misses = ss_take_container(reader, root, "near_misses", JSON_ARRAY);
    json_auto_t *dismissed = ss_take_container(reader, root, "dismissed", JSON_ARRAY);
    json_auto_t *sums = ss_take_container(reader, root, "boundary_sums", JSON_ARRAY);
    json_object_del(root, "programme"); /* it follows from the segments */
    read_how_it_was_made(reader, root, result);
    result->extra = ss_take_rest(reader, root);
    if (!json_array_size(shots))
        ss_refuse_member(reader, "shots", "is missing or empty");

    read_video(&reading, video);
    read_shots(&reading, shots);
    check_boundaries(reader, result, sums);
    read_transitions(&reading, transitions);
    read_spans(&reading, "damage", damage, &result->damage);
    read_warnings(&reading, warnings);
    read_segments(&reading, segments);
    read_scenes(&reading, scenes);
    read_spans(&reading, "blanks", blanks, &result->blanks);
    read_near_misses(&reading, near_misses);
    read_spans(&reading, "dismissed", dismissed, &result->dismissed);
    if (*reading.misfit)
        ss_check_stored(reader, ss_result_warn(result, "%s: its times do not match its frames; the frames are used",
                                               reading.misfit));
    if (!result->video.frames) {
        result->video.frames = ss_result_span(result).end.frame;
        result->video.duration = ss_result_span(result).end.time;
    }
    return !reader->failed;
}

/* About the bytes that Jansson would take. */
static size_t parsed_size(const char *json, size_t size) {
    static const size_t BYTES_OF_SIGN[UCHAR_MAX + 1] = {['{'] = 230, ['['] = 130, [':'] = 80, [','] = 40};
    size_t bytes = size;
    bool quoted = false;
    for (const char *c = json; c < json + size; c++)
        if (quoted && *c == '\\')
            c++;
        else if (*c == '"')
            quoted = !quoted;
        else if (!quoted)
            bytes += BYTES_OF_SIGN[(unsigned char)*c];
    return bytes;
}

typedef struct {
    const char *next;
    size_t left;
} UnreadText;

/* Jansson reads on after it has run out of memory within a string, and tries again at every byte. This stops it. */
static size_t feed_parser(void *to, size_t room, void *user) {
    UnreadText *text = user;
    if (errno == ENOMEM)
        return (size_t)-1;
    const size_t size = SS_MIN(room, text->left);
    memcpy(to, text->next, size);
    text->next += size;
    text->left -= size;
    return size;
}

static bool read_chosen_clips(shotseg_result *result, json_t *root, shotseg_error *error) {
    json_auto_t *clips = ss_clips_as_shots(root, error);
    if (!clips)
        return false;
    if (!read_root(result, root, error))
        return false;
    if (!ss_note_chosen_clips(result, clips))
        return ss_out_of_memory(error);
    return true;
}

bool ss_read_json_result(shotseg_result *result, const char *json, size_t size, shotseg_error *error) {
    /* The barest result takes 12 times its size. */
    if (parsed_size(json, size) > 14 * size + (16 << 20))
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "not a shotseg result: it is mostly empty values");
    json_error_t fault;
    errno = 0;
    json_auto_t *root = json_load_callback(feed_parser, &(UnreadText){json, size}, JSON_REJECT_DUPLICATES, &fault);
    if (!root && errno == ENOMEM)
        return ss_out_of_memory(error);
    if (!root)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "line %d: not valid JSON: %s", fault.line, fault.text);
    if (g_strcmp0(json_string_value(json_object_get(root, "format")), RANGES_FORMAT) == 0)
        return read_chosen_clips(result, root, error);
    if (!check_format(root, error))
        return false;

    json_auto_t *scores = json_incref(json_object_get(root, "scores"));
    const bool has_scores = json_object_get(scores, "first_frame");
    if (has_scores || json_is_null(scores))
        json_object_del(root, "scores");
    if (!read_root(result, root, error))
        return false;
    if (has_scores && !ss_read_scores(result, scores))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "its scores do not fit its shots");
    return true;
}
