#include "tools/training/edits/edit.h"

#include "decode/fast/bisection.h"
#include "decode/fast/in_between.h"
#include "tools/training/edits/effect.h"
#include "tools/training/edits/medium.h"
#include "tools/training/edits/shot.h"

enum { SHORTEST_SHOT = 3, MOST_SHOTS = EDIT_FRAMES + 1, LONGEST_FADE_BLANK = 28 };
/* Of the edits. Films get more of them where there is much film. */
static const float LEAST_FILM_SHARE = 0.12f, MOST_FILM_SHARE = 0.36f, AMPLE_FILM_FRAMES = 50000,
                   PLAIN_FILM_SHARE = 0.5f;
static const float TALK_SHARE = 0.07f, CARTOON_SHARE = 0.12f, LOW_RATE_SHARE = 0.08f, SPARSE_SHARE = 0.025f;
static const float PHOTO_SHOW_SHARE = 0.08f, DESKTOP_SHARE = 0.05f, HELD_FILM_SHARE = 0.18f;
static const float FAST_SHARE = 0.08f;
/* Of the shots: those that begin a burst of very short ones, and those that another briefly interrupts. */
static const float MONTAGE_SHARE = 0.02f, INTERRUPTED_SHARE = 0.035f;
/* Of the shots that are not of the scene before: those that look like it. Of the cuts: those within an event. */
static const float SIMILAR_SHARE = 0.3f, SHARED_EVENT_SHARE = 0.1f;
/* As in the labelled films. */
static const float LIFELIKE_GRADUAL_SHARE = 0.15f;

typedef struct {
    Shot shot;
    int start;   /* when it first shows, which is when `entry` begins */
    int elapsed; /* of the shot's own time at `start`, if it comes back after another */
    Effect entry;
    float pause; /* if not 0, its frames last about so many seconds, as where only changes are stored */
} PlacedShot;

/* A timeline, and how its frames become the video's. */
typedef struct {
    PlacedShot clips[MOST_SHOTS];
    int count;
    Take film;
    GArray *labels; /* in the timeline's frames */
    float frame_seconds;
    int ticks;   /* twelfths of a timeline frame for each frame of the video */
    int hold;    /* timeline frames for which each picture stays, as after a conversion from a low rate */
    bool blends; /* the frame-rate converter mixes frames; otherwise it repeats them */
} EditPlan;

static int shot_time(const PlacedShot *clip, int time) {
    return time - clip->start + clip->elapsed;
}

static void add_label(GArray *labels, int64_t last, int64_t first, int kind) {
    const Label label = {last, first, kind};
    g_array_append_val(labels, label);
}

static void label_entry(GArray *labels, const PlacedShot *clip) {
    const Effect *effect = &clip->entry;
    const int last = clip->start - 1, first = clip->start + effect->length;
    const int ramps = effect->fade_out + effect->fade_in;
    if (effect->type != SHOTSEG_FADE || (ramps && effect->length - ramps <= LONGEST_FADE_BLANK)) {
        add_label(labels, last, first, effect->type);
        return;
    }
    add_label(labels, last, clip->start + effect->fade_out, effect->fade_out ? SHOTSEG_FADE : SHOTSEG_CUT);
    add_label(labels, first - effect->fade_in - 1, first, effect->fade_in ? SHOTSEG_FADE : SHOTSEG_CUT);
}

/* Returns the new clip, which starts at `start`. */
static PlacedShot *add_clip(EditPlan *plan, Random *random, int start, float gradual_share) {
    PlacedShot *clip = &plan->clips[plan->count];
    *clip = (PlacedShot){.start = start, .entry = ss_random_effect(random, plan->count ? gradual_share : 0)};
    clip->entry.length *= plan->count++ > 0;
    return clip;
}

/* Returns where it ends. */
static int add_montage(EditPlan *plan, Random *random, const Material *material, Look look, int start) {
    const int shortest = ss_between(random, 2, 6);
    const bool similar = ss_chance(random, SIMILAR_SHARE);
    const float pace = ss_chance(random, 0.5f) ? 0 : ss_uniform(random, 0, 0.6f);
    for (int left = ss_between(random, 3, 14); left > 0 && start < EDIT_FRAMES; left--) {
        PlacedShot *clip = add_clip(plan, random, start, 0);
        clip->entry.length = 0;
        const int left_at = shot_time(&clip[-1], start);
        clip->shot = similar ? ss_similar_shot(random, material, &clip[-1].shot, left_at, pace, shortest)
                             : ss_random_shot(random, material, look, pace, shortest);
        clip->shot.event_count *= clip->shot.take == NULL;
        label_entry(plan->labels, clip);
        start += shortest + ss_chance(random, 0.3f);
    }
    return start;
}

static void cut_to(EditPlan *plan, const PlacedShot *running, int time) {
    PlacedShot *clip = &plan->clips[plan->count++];
    *clip = (PlacedShot){running->shot, time, shot_time(running, time), {.type = SHOTSEG_CUT}};
    label_entry(plan->labels, clip);
}

/* Cuts away from the last clip and back, once or in turns, before `end`. Without this, a picture would come back only
 * after a flash, and the networks would take every short insert for one. */
static void interrupt(EditPlan *plan, Random *random, const Material *material, float pace, int end) {
    PlacedShot *host = &plan->clips[plan->count - 1];
    const int span = (int)ss_log_uniform(random, 2, 15);
    const int earliest = host->start + host->entry.length + SHORTEST_SHOT;
    const int latest = SS_MIN(end, EDIT_FRAMES) - span - SHORTEST_SHOT;
    if (earliest > latest || !host->shot.take)
        return;
    int time = ss_between(random, earliest, latest);
    PlacedShot guest = {ss_random_shot(random, material, host->shot.look, pace, end - time), time};
    if (!guest.shot.take || guest.shot.take->footage == host->shot.take->footage)
        return;
    guest.shot.event_count = 0;
    if (ss_chance(random, 0.2f)) {
        ss_shot_freeze(&host->shot);
        ss_shot_freeze(&guest.shot);
    }
    for (int turns = ss_chance(random, 0.65f) ? 1 : ss_between(random, 2, 5); turns > 0 && time <= latest; turns--) {
        cut_to(plan, &guest, time);
        cut_to(plan, host, time + span);
        time += 2 * span;
    }
}

/* `stride` is how many frames of a take pass in one of the video: more than 1 at a low frame rate. */
static void plan_edit(EditPlan *plan, Random *random, const Material *material, int stride) {
    const Look look = ss_random_look(random);
    const float pace = (material->plain ? 0.5f : 1) * powf(ss_uniform(random, 0, 1), 1.5f) / sqrtf((float)stride);
    const float usual_length = ss_log_uniform(random, 10, 90) / sqrtf((float)stride);
    const bool photos = stride == 1 && ss_chance(random, PHOTO_SHOW_SHARE);
    const float gradual_share = stride > 3                 ? 0.04f
                                : photos                   ? 0.85f
                                : ss_chance(random, 0.35f) ? LIFELIKE_GRADUAL_SHARE
                                                           : ss_uniform(random, 0.3f, 0.8f);
    const float related_share = stride > 1 || photos ? 0 : ss_uniform(random, 0, 0.5f);
    const int hold = stride == 1 && ss_chance(random, CARTOON_SHARE) ? (int)ss_log_uniform(random, 2, 5.5f) : 0;
    for (int start = 0; start < EDIT_FRAMES;) {
        if (start && stride == 1 && !material->plain && ss_chance(random, MONTAGE_SHARE))
            start = add_montage(plan, random, material, look, start);
        PlacedShot *clip = add_clip(plan, random, start, gradual_share);
        PlacedShot *before = start ? clip - 1 : NULL;
        const int left_at = before ? shot_time(before, start) : 0;
        const bool cut = clip->entry.type == SHOTSEG_CUT;
        clip->entry.length *= !cut || stride == 1;
        if (clip->entry.type == SHOTSEG_WIPE)
            clip->entry.length = SS_MAX(clip->entry.length / stride, 3);
        const int shortest = !cut ? 4 : stride > 10 ? 1 : SHORTEST_SHOT;
        const int clean = (int)(usual_length * ss_log_uniform(random, 0.2f, 3)),
                  length = clip->entry.length + SS_MAX(clean, shortest);
        const float related = before && before->shot.is_showcase ? 0.6f : cut ? related_share : related_share / 2;
        if (before && ss_chance(random, related))
            clip->shot = ss_related_shot(random, material, &before->shot, left_at, pace, length);
        else if (before && !material->plain && ss_chance(random, SIMILAR_SHARE))
            clip->shot = ss_similar_shot(random, material, &before->shot, left_at, pace, length);
        else
            clip->shot = ss_random_shot(random, material, look, pace, length);
        if (before && cut && !photos && !material->plain && ss_chance(random, SHARED_EVENT_SHARE))
            ss_share_event(random, material, &before->shot, left_at, &clip->shot);
        if (photos) {
            clip->shot.speed = clip->shot.unsteadiness = 0;
            clip->shot.event_count = 0;
        }
        if (hold && ss_chance(random, 0.8f))
            clip->shot.hold = hold;
        if (stride > 1)
            clip->shot.speed = clip->shot.speed > 0 ? (float)stride * ss_uniform(random, 0.4f, 1) : 0;
        if (before)
            label_entry(plan->labels, clip);
        start += length;
        if (stride == 1 && !material->plain && ss_chance(random, INTERRUPTED_SHARE))
            interrupt(plan, random, material, pace, start);
    }
}

/* Slides of one design, and now and then a camera's picture. A sparse recording stores a still picture once or twice.
 */
static void plan_talk(EditPlan *plan, Random *random, const Material *material, bool sparse) {
    const Shot design = ss_slide_design(random, material);
    const float gradual_share = sparse || ss_chance(random, 0.5f) ? 0 : ss_uniform(random, 0.2f, 0.9f);
    const float camera_share = ss_chance(random, 0.5f) ? 0.05f : ss_uniform(random, 0, 1);
    const int most_frames = ss_between(random, 1, 4);
    const bool pushes = ss_chance(random, 0.4f);
    for (int start = 0; start < EDIT_FRAMES;) {
        PlacedShot *clip = add_clip(plan, random, start, gradual_share);
        if (pushes && clip->entry.type != SHOTSEG_CUT)
            clip->entry = ss_push_effect(random);
        clip->entry.length *= clip->entry.type != SHOTSEG_CUT;
        const bool still = sparse && ss_chance(random, 0.9f);
        const int length =
            clip->entry.length + (still ? ss_between(random, 1, most_frames) : (int)ss_log_uniform(random, 15, 130));
        clip->shot = ss_chance(random, camera_share)
                         ? ss_random_shot(random, material, ss_random_look(random), 0.1f, length)
                         : ss_next_slide(random, material, &design, length);
        clip->shot.inset_first = clip->shot.inset_speed * (float)start;
        if (still) {
            ss_shot_freeze(&clip->shot);
            clip->pause = ss_log_uniform(random, 0.4f, 12);
        }
        if (start)
            label_entry(plan->labels, clip);
        start += length;
    }
}

/* Only another program makes another shot. */
static void plan_desktop(EditPlan *plan, Random *random, const Material *material) {
    for (int start = 0; start < EDIT_FRAMES; start += (int)ss_log_uniform(random, 50, 400)) {
        PlacedShot *clip = add_clip(plan, random, start, 0);
        clip->shot = ss_desktop_shot(random, material);
        if (start)
            label_entry(plan->labels, clip);
    }
}

/* A long video is drawn more often, but not in proportion. */
static const Footage *random_film(Random *random, const Material *material) {
    const Footage *chosen = material->films->pdata[0];
    float total = 0;
    for (size_t i = 0; i < material->films->len; i++) {
        const Footage *film = material->films->pdata[i];
        const float weight = sqrtf((float)film->frames);
        total += weight;
        chosen = ss_chance(random, weight / total) ? film : chosen;
    }
    return chosen;
}

static void plan_film(EditPlan *plan, Random *random, const Material *material) {
    const Footage *film = random_film(random, material);
    const int frames = film->frames, first = ss_between(random, 0, SS_MAX(frames - EDIT_FRAMES, 0));
    plan->film = (Take){film, first, frames - first};
    const Look look = ss_chance(random, 0.3f) ? ss_random_look(random) : (Look){.gain = 1, .saturation = 1};
    plan->clips[plan->count++].shot = ss_plain_shot(random, &plan->film, look);
    for (size_t i = 0; i < film->labels->len; i++) {
        const Label *label = ss_label(film->labels, i);
        if (label->first > first && label->last < frames - 1)
            add_label(plan->labels, label->last - first, label->first - first, label->kind);
    }
}

static void plan_anything(EditPlan *plan, Random *random, const Material *material) {
    static const int ticks[] = {6, 6, 6,  4,  10, 10,
                                9, 5, 15, 15, 24}; /* the last three quicken, which only a film can fill */
    const float film_share = LEAST_FILM_SHARE + (MOST_FILM_SHARE - LEAST_FILM_SHARE) *
                                                    ss_unit((float)material->film_frames / AMPLE_FILM_FRAMES);
    const bool film = material->films->len && ss_chance(random, material->plain ? PLAIN_FILM_SHARE : film_share),
               varied = !film && !material->plain;
    const bool sparse = varied && ss_chance(random, SPARSE_SHARE),
               talk = sparse || (varied && ss_chance(random, TALK_SHARE));
    const float longest_stride = ss_chance(random, 0.5f) ? 3.9f : 40;
    const int stride =
        varied && !talk && ss_chance(random, LOW_RATE_SHARE) ? (int)ss_log_uniform(random, 2, longest_stride) : 1;
    if (film)
        plan_film(plan, random, material);
    else if (talk)
        plan_talk(plan, random, material, sparse);
    else if (varied && stride == 1 && ss_chance(random, DESKTOP_SHARE))
        plan_desktop(plan, random, material);
    else
        plan_edit(plan, random, material, stride);
    const bool converted = !sparse && stride == 1 && ss_chance(random, film ? 0.35f : 0.2f);
    plan->ticks = converted ? ticks[ss_between(random, 0, (int)SS_COUNT(ticks) - (film ? 1 : 4))] : 12;
    plan->hold =
        film && !converted && !material->plain && ss_chance(random, HELD_FILM_SHARE) ? 2 + ss_chance(random, 0.25f) : 1;
    plan->blends = plan->ticks > 8 && plan->ticks < 12 && ss_chance(random, 0.4f);
    /* A stated rate is not always the true one, so it must not count for too much. */
    plan->frame_seconds = 0.04f * (float)stride *
                          (!film && !sparse && ss_chance(random, 0.08f) ? ss_log_uniform(random, 1, talk ? 25 : 4) : 1);
}

static int64_t held_from(const EditPlan *plan, int64_t time) {
    return time < 0 ? time : (time + plan->hold - 1) / plan->hold * plan->hold;
}

static void convert_labels(const EditPlan *plan, int frames, GArray *labels) {
    for (size_t i = 0; i < plan->labels->len; i++) {
        const Label *label = ss_label(plan->labels, i);
        /* The first picture held that is not the old shot's, and the first that is the new shot's. */
        const int64_t changed = held_from(plan, label->last + 1), clean = held_from(plan, label->first);
        const int64_t last =
            plan->blends ? label->last * 12 / plan->ticks : (changed * 12 + plan->ticks - 1) / plan->ticks - 1;
        const int64_t first = (clean * 12 + plan->ticks - 1) / plan->ticks;
        const bool whole = last >= 0 && first < frames;
        if (last < frames - 1)
            add_label(labels, last, first,
                      !whole                                             ? LABEL_IGNORE
                      : first == last + 1 && label->kind != LABEL_IGNORE ? SHOTSEG_CUT
                                                                         : label->kind);
    }
}

typedef struct {
    Canvas now, next, incoming, spare;
} Canvases;

static const PlacedShot *clip_at(const EditPlan *plan, int time) {
    const PlacedShot *clip = &plan->clips[plan->count - 1];
    while (clip->start > time)
        clip--;
    return clip;
}

static void draw_timeline(const EditPlan *plan, int time, PictureSize stored, Canvas *out, Canvases *canvases) {
    const PlacedShot *clip = clip_at(plan, time);
    const int age = time - clip->start;
    if (age >= clip->entry.length) {
        ss_shot_draw(&clip->shot, shot_time(clip, time), stored, out, &canvases->spare);
        return;
    }
    const bool fade = clip->entry.type == SHOTSEG_FADE;
    if (!fade || age < clip->entry.fade_out)
        ss_shot_draw(&clip[-1].shot, shot_time(&clip[-1], time), stored, out, &canvases->spare);
    if (!fade || age >= clip->entry.length - clip->entry.fade_in)
        ss_shot_draw(&clip->shot, age, stored, &canvases->incoming, &canvases->spare);
    ss_effect_draw(&clip->entry, age, out, &canvases->incoming, &canvases->spare);
}

static bool draw_plan(const EditPlan *plan, Medium *medium, PictureSize stored, PictureSize size, DrawnEdit *edit) {
    Canvases canvases = {ss_canvas(size.width, size.height), ss_canvas(size.width, size.height),
                         ss_canvas(size.width, size.height), ss_canvas(size.width, size.height)};
    bool recorded = true;
    for (int frame = 0, drawn = -1; recorded && frame < edit->frames; frame++) {
        const int time = frame * plan->ticks / 12 / plan->hold * plan->hold, remainder = frame * plan->ticks % 12;
        if (time != drawn || plan->blends)
            draw_timeline(plan, drawn = time, stored, &canvases.now, &canvases);
        if (plan->blends && remainder) {
            draw_timeline(plan, time + 1, stored, &canvases.next, &canvases);
            for (int i = 0; i < size.width * size.height; i++)
                canvases.now.pixels[i] = ss_mix(canvases.now.pixels[i], canvases.next.pixels[i], (float)remainder / 12);
        }
        recorded = ss_medium_record(medium, &canvases.now, frame, &canvases.spare, size,
                                    edit->pictures + frame * ss_picture_bytes(size));
        const float pause = clip_at(plan, time)->pause * (0.5f + ss_hash(medium->seed, frame, -1));
        if (frame + 1 < edit->frames)
            edit->times[frame + 1] = edit->times[frame] + (pause > 0 ? pause : plan->frame_seconds);
    }
    g_free(canvases.now.pixels);
    g_free(canvases.next.pixels);
    g_free(canvases.incoming.pixels);
    g_free(canvases.spare.pixels);
    return recorded;
}

typedef struct {
    uint8_t *pictures;
    size_t bytes_each;
} DrawnPictures;

static uint8_t *picture_to_replace(void *user, int frame) {
    const DrawnPictures *drawn = user;
    return drawn->pictures + frame * drawn->bytes_each;
}

static const uint8_t *picture_as_drawn(void *user, int frame) {
    return picture_to_replace(user, frame);
}

/* Makes most pictures from their neighbours, as --fast does. */
static void leave_out_frames(DrawnEdit *edit, PictureSize size) {
    DrawnPictures drawn = {edit->pictures, ss_picture_bytes(size)};
    const Bisection bisection = {size, picture_as_drawn, picture_to_replace, .user = &drawn};
    for (int first = 0; first + LONGEST_BISECTION < edit->frames; first += LONGEST_BISECTION)
        ss_bisect(&bisection, first, first + LONGEST_BISECTION);
}

bool ss_draw_edit(Random *random, const Material *material, PictureSize size, DrawnEdit *edit) {
    g_autofree EditPlan *plan = g_new0(EditPlan, 1);
    plan->labels = ss_labels_new();
    plan_anything(plan, random, material);
    edit->frames = plan->film.count ? SS_MIN((plan->film.count - 1) * 12 / plan->ticks + 1, EDIT_FRAMES) : EDIT_FRAMES;
    edit->times[0] = 0;
    convert_labels(plan, edit->frames, edit->labels);
    g_clear_pointer(&plan->labels, g_array_unref);
    Medium medium;
    const bool opened = ss_medium_open(&medium, random, size.width, size.height);
    medium.words_last *= !material->plain;
    const bool drawn = opened && draw_plan(plan, &medium, material->size, size, edit);
    ss_medium_close(&medium);
    if (drawn && ss_can_match(size) && ss_chance(random, FAST_SHARE))
        leave_out_frames(edit, size);
    return drawn;
}
