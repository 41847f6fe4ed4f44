#include "vision/scenes/describe_scenes.h"

#include "base/error.h"
#include "result/corrections.h"
#include "result/scenes.h"
#include "result/segments.h"
#include "result/shots.h"
#include "vision/scenes/rule.h"
#include "vision/scenes/sound_breaks.h"

#include <math.h>

/* Colours change slowly, so only some of the pictures are counted. */
enum { EVERY_NTH_PICTURE = 3 };

typedef struct {
    int64_t end; /* the frame after it */
    Palette palette;
} SeenShot;

typedef struct {
    ColourCounts counts; /* of the current shot */
    int64_t pictures;
    SS_LIST(SeenShot) seen;
} SceneFinder;

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    (void)error;
    SceneFinder *finder = state;
    if (finder->pictures++ % EVERY_NTH_PICTURE == 0)
        ss_count_colours(&finder->counts, shot_picture->picture);
    return true;
}

static bool end_shot(void *state, const ShotStore *store) {
    SceneFinder *finder = state;
    const SeenShot seen = {store->shot->end.frame, ss_palette_of(&finder->counts)};
    finder->counts = (ColourCounts){0};
    finder->pictures = 0;
    return SS_APPEND(finder->seen, seen);
}

/* Whether the shot is bars, a slate, credits or the like. Black and frozen pictures also occur within scenes. */
static bool is_outside_programme(const shotseg_result *result, const shotseg_shot *shot) {
    const shotseg_segment *segment = ss_segment_at(result, (shot->start.frame + shot->end.frame) / 2);
    return segment && segment->type != SHOTSEG_SEGMENT_BLACK && segment->type != SHOTSEG_SEGMENT_FREEZE;
}

/* A dark edge on one side alone is no bar. */
static double bar_beside(double start, double length) {
    const double bar = fmin(start, 1 - start - length);
    return bar > 0 ? bar : 0;
}

/* The shots that show something, for the rule. A blank shot stays with the scene before it. */
typedef struct {
    SS_LIST(SceneShot) shots;
    SS_LIST(size_t) indices; /* of each in the result */
} ShownShots;

static SceneShot scene_shot(const shotseg_result *result, size_t index, const Spectrogram *sound) {
    const shotseg_shot *shot = &result->shots.items[index];
    const shotseg_transition *opening = ss_shot_opening(result, index);
    SceneShot made = {.start = shot->start.time, .seconds = shot->end.time - shot->start.time};
    if (shot->content) {
        made.top_bar = bar_beside(shot->content->y, shot->content->height);
        made.side_bar = bar_beside(shot->content->x, shot->content->width);
    }
    made.after_fade = opening && (opening->type == SHOTSEG_FADE || shot[-1].blank);
    made.evidence = ss_sound_evidence(sound, shot->start.time);
    return made;
}

/* Another observer may have joined or divided shots. Each then takes the colours of the one that held its middle. */
static bool list_shown_shots(ShownShots *shown, const SceneFinder *finder, const shotseg_result *result,
                             const Spectrogram *sound) {
    const SeenShot *seen = finder->seen.items, *last_seen = seen + finder->seen.count - 1;
    const shotseg_shot *before = NULL;
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        if (shot->blank)
            continue;
        while (seen < last_seen && seen->end <= (shot->start.frame + shot->end.frame) / 2)
            seen++;
        SceneShot made = scene_shot(result, i, sound);
        made.palette = seen->palette;
        if (before && is_outside_programme(result, before) != is_outside_programme(result, shot))
            made.evidence = INFINITY;
        else if (before && is_outside_programme(result, shot))
            made.evidence = -INFINITY;
        before = shot;
        if (!SS_APPEND(shown->shots, made))
            return false;
        if (!SS_APPEND(shown->indices, i))
            return false;
    }
    return true;
}

static bool store_scenes(shotseg_result *result, const ShownShots *shown) {
    result->scenes.count = 0;
    if (!SS_APPEND(result->scenes, (shotseg_scene){.confidence = 1}))
        return false;
    for (size_t i = 1; i < shown->shots.count; i++) {
        const SceneShot *shot = &shown->shots.items[i];
        const shotseg_scene scene = {result->shots.items[shown->indices.items[i]].start,
                                     .confidence = 1 / (1 + exp(-shot->strength))};
        if (shot->starts_scene && !SS_APPEND(result->scenes, scene))
            return false;
    }
    return ss_fit_scenes(result);
}

static bool group(const SceneFinder *finder, shotseg_result *result, const Spectrogram *sound) {
    ShownShots shown = {0};
    bool grouped = list_shown_shots(&shown, finder, result, sound);
    if (grouped) {
        ss_group_into_scenes(shown.shots.items, shown.shots.count);
        grouped = store_scenes(result, &shown);
    }
    free(shown.shots.items);
    free(shown.indices.items);
    return grouped;
}

/* Frames that were given another rate no longer keep time with their sound. */
static bool has_usable_sound(const Observation *job) {
    const shotseg_video *video = &job->result->video;
    return job->seekable && video->audio_tracks && !ss_is_retimed(video) && job->result->shots.count > 1;
}

static bool finish(void *state, const Observation *job, shotseg_error *error) {
    shotseg_result *result = job->result;
    if (ss_has_own_scenes(result))
        return true;
    Spectrogram sound = {0};
    bool finished = true;
    if (has_usable_sound(job))
        finished = ss_read_spectrogram(&sound, &result->video, ss_result_span(result), &job->watch, error);
    if (finished && !group(state, result, &sound))
        finished = ss_out_of_memory(error);
    free(sound.blocks.items);
    return finished;
}

static void close_finder(void *state) {
    free(((SceneFinder *)state)->seen.items);
}

const Describer SCENES_DESCRIBER = {sizeof(SceneFinder), .add = add, .end_shot = end_shot, .finish = finish,
                                    .close = close_finder};
