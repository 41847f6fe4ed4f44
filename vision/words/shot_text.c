#include "vision/words/shot_text.h"

#include "result/shots.h"
#include "vision/words/subtitle_file.h"
#include "vision/words/subtitle_names.h"
#include "vision/words/subtitle_tracks.h"

/* Subtitles often linger for a few frames after a cut. A shot that has less of one than this does not get it. */
static const double LEAST_OVERLAP_SECONDS = 0.25;

/* A cue that is longer has lost its end. */
static const double LONGEST_CUE_SECONDS = 300;

/* The time of day at which the video's timecode starts; 0 if it has none. */
static double timecode_seconds(const shotseg_video *video) {
    g_auto(GStrv) fields = g_strsplit_set(video->timecode ? video->timecode : "", ":;.", -1);
    if (g_strv_length(fields) != 4)
        return 0;
    double seconds = 0;
    for (int i = 0; i < 3; i++)
        seconds = 60 * seconds + g_ascii_strtod(fields[i], NULL);
    return seconds + g_ascii_strtod(fields[3], NULL) / ss_ratio_value(video->frame_rate);
}

static bool has_line_between(const Cues *cues, guint first, double start, double end) {
    for (guint i = first; i < cues->lines->len; i++) {
        const CueLine *line = &g_array_index(cues->lines, CueLine, i);
        if (line->end >= start && line->start < end)
            return true;
    }
    return false;
}

/* A file goes by a player's clock, or else, as broadcasters' do, by the video's timecode. False if memory ran out. */
static bool add_file(const char *path, const DescribeSettings *settings, Cues *cues, shotseg_result *result) {
    const shotseg_video *video = &result->video;
    const guint first = cues->lines->len;
    if (!ss_read_subtitle_file(path, settings->subtitle_encoding, cues, result))
        return false;
    const double scale = ss_retiming(video), length = video->duration / scale, timecode = timecode_seconds(video);
    double zero = ss_player_time(video, (shotseg_position){0});
    if (!has_line_between(cues, first, zero, zero + length) && timecode > 0)
        zero = timecode;
    const bool fits = has_line_between(cues, first, zero, zero + length);
    ss_cues_retime(cues, first, -zero, scale);
    if (fits || cues->lines->len == first || ss_stops_early(result))
        return true;
    g_autofree char *name = g_filename_display_basename(path);
    return ss_result_warn(result, "subtitles: no cue of %s falls within the video", name);
}

static bool gather_cues(const DescribeSettings *settings, const Observation *job, Cues *cues, shotseg_error *error) {
    const shotseg_video *video = &job->result->video;
    if (!video->sequence && !ss_read_subtitle_tracks(job, cues, error))
        return false;
    if (video->source) /* a caller's bytes lie in no folder */
        return true;
    g_auto(GStrv) paths = ss_subtitle_files_beside(video->path);
    for (char **path = paths; *path; path++)
        if (!add_file(*path, settings, cues, job->result))
            return ss_out_of_memory(error);
    return true;
}

static size_t first_shot_ending_after(const shotseg_result *result, double time) {
    size_t low = 0;
    for (size_t high = result->shots.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (result->shots.items[middle].end.time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Half of the cue or half of the shot is enough too, so that short ones are not lost. */
static bool is_shown_in(const shotseg_shot *shot, double start, double end) {
    const double overlap = fmin(end, shot->end.time) - fmax(start, shot->start.time);
    const double shorter = fmin(end - start, shot->end.time - shot->start.time);
    return overlap + 1e-6 >= fmin(LEAST_OVERLAP_SECONDS, shorter / 2);
}

typedef struct {
    GString *text;       /* NULL until it has some */
    GHashTable *sources; /* the first source that had each of its lines */
    const CueLine *last;
} GatheredText;

/* A file beside a video is often a copy of a track, so a line that another source has given is not added again. */
static void add_line(GatheredText *shot, const CueLine *line) {
    if (!shot->text)
        *shot = (GatheredText){g_string_new(NULL), g_hash_table_new(g_str_hash, g_str_equal)};
    const CueLine *same = g_hash_table_lookup(shot->sources, line->line);
    if (same && same->source != line->source)
        return;
    g_hash_table_insert(shot->sources, line->line, (void *)line);
    if (shot->last)
        g_string_append_c(shot->text, line->continues && shot->last + 1 == line ? ' ' : '\n');
    g_string_append(shot->text, line->line);
    shot->last = line;
}

/* False if memory ran out. */
static bool store_text(shotseg_result *result, const Cues *cues) {
    g_autofree GatheredText *gathered = g_new0(GatheredText, result->shots.count);
    for (guint i = 0; i < cues->lines->len; i++) {
        const CueLine *line = &g_array_index(cues->lines, CueLine, i);
        const double end = fmin(line->end, line->start + LONGEST_CUE_SECONDS);
        size_t shot = first_shot_ending_after(result, line->start);
        for (; shot < result->shots.count && result->shots.items[shot].start.time <= end; shot++)
            if (is_shown_in(&result->shots.items[shot], line->start, end))
                add_line(&gathered[shot], line);
    }
    bool stored = true;
    for (size_t i = 0; i < result->shots.count; i++) {
        stored &=
            ss_result_set_text(result, &result->shots.items[i].text, gathered[i].text ? gathered[i].text->str : "");
        if (gathered[i].text) {
            g_string_free(gathered[i].text, TRUE);
            g_hash_table_unref(gathered[i].sources);
        }
    }
    return stored;
}

static void forget_earlier_warnings(shotseg_result *result) {
    size_t kept = 0;
    for (size_t i = 0; i < result->warnings.count; i++)
        if (!g_str_has_prefix(result->warnings.items[i], "subtitles: "))
            result->warnings.items[kept++] = result->warnings.items[i];
    result->warnings.count = kept;
}

bool ss_describe_text(const DescribeSettings *settings, const Observation *job, shotseg_error *error) {
    g_auto(Cues) cues = ss_cues_new();
    forget_earlier_warnings(job->result);
    if (!gather_cues(settings, job, &cues, error))
        return false;
    if (!store_text(job->result, &cues))
        return ss_out_of_memory(error);
    return true;
}

typedef struct {
    const DescribeSettings *settings;
    const Observation *job;
} TextObserver;

static bool open_observer(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    *(TextObserver *)state = (TextObserver){settings, job};
    if (!job->seekable)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                       "describing text reads the video twice, so it cannot be a pipe or pushed frames");
    return true;
}

static bool finish(void *state, shotseg_error *error) {
    const TextObserver *observer = state;
    return ss_describe_text(observer->settings, observer->job, error);
}

const Observer TEXT_OBSERVER = {.state_bytes = sizeof(TextObserver), .open = open_observer, .finish = finish};
