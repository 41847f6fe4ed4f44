#include "tools/training/steps.h"

#include "classifier/steps/stepper.h"

shotseg_position ss_small_video_position(const SmallVideo *video, int frame) {
    const double last = video->times[video->frames - 1];
    const double time = frame < video->frames ? video->times[frame] : last + MAX(last / video->frames, 0.001);
    return ss_position(frame, llround(time * SMALL_VIDEO_TIME_BASE.den), SMALL_VIDEO_TIME_BASE);
}

static const uint8_t *picture_of(const SmallVideo *video, int frame) {
    return video->pictures + frame * ss_picture_bytes(video->profile->size);
}

static bool visit_whole_frames(const SmallVideo *video, StepVisitor visitor) {
    for (int frame = 0; frame < video->frames; frame++) {
        const StepFacts step = {frame, frame ? ss_milliseconds(video->times[frame] - video->times[frame - 1]) : 0};
        if (!visitor.on_step(visitor.user, picture_of(video, frame), &step))
            return false;
    }
    return true;
}

static bool visit_ready_steps(Stepper *stepper, uint8_t *picture, StepVisitor visitor) {
    HalfPicture thumbnail;
    StepFacts step;
    while (ss_stepper_take(stepper, picture, &thumbnail, &step))
        if (!visitor.on_step(visitor.user, picture, &step))
            return false;
    return true;
}

static bool visit_with(Stepper *stepper, const SmallVideo *video, StepVisitor visitor) {
    g_autofree uint8_t *picture = g_malloc(ss_picture_bytes(video->profile->size));
    for (int frame = 0; frame < video->frames; frame++) {
        FrameFacts facts = {ss_small_video_position(video, frame)};
        ss_stepper_add(stepper, picture_of(video, frame), &facts);
        if (visitor.on_frame && !visitor.on_frame(visitor.user, &facts))
            return false;
        if (!visit_ready_steps(stepper, picture, visitor))
            return false;
    }
    ss_stepper_end(stepper);
    return visit_ready_steps(stepper, picture, visitor);
}

bool ss_visit_steps(const SmallVideo *video, StepVisitor visitor) {
    if (!video->profile->thumbnails)
        return visit_whole_frames(video, visitor);
    Stepper *stepper = ss_stepper_open();
    if (!stepper)
        return false;
    const bool visited = visit_with(stepper, video, visitor);
    ss_stepper_close(stepper);
    return visited;
}

/* A step that is not context. */
typedef struct {
    int32_t first_frame, index;
} OwnStep;

/* Which of those steps holds a frame. Beyond either end of the video there is a step for each frame. */
static int64_t own_step_at(const GArray *steps, int64_t frame) {
    if (frame < 0)
        return frame;
    int64_t low = 0;
    for (int64_t high = steps->len - 1; low < high;) {
        const int64_t middle = (low + high + 1) / 2;
        if (g_array_index(steps, OwnStep, middle).first_frame <= frame)
            low = middle;
        else
            high = middle - 1;
    }
    return low == steps->len - 1 ? low + frame - g_array_index(steps, OwnStep, low).first_frame : low;
}

static int64_t index_among_all(const GArray *steps, int64_t own) {
    const int64_t nearest = CLAMP(own, 0, (int64_t)steps->len - 1);
    return g_array_index(steps, OwnStep, nearest).index + own - nearest;
}

static Label label_in_steps(const GArray *steps, const Label *label) {
    const int64_t last = own_step_at(steps, label->last), first = own_step_at(steps, label->first);
    if (first == last) /* the change may show in this step's picture, or only in the next one's */
        return (Label){index_among_all(steps, last) - 1, index_among_all(steps, first) + 1, LABEL_IGNORE};
    const int kind = first == last + 1 && label->kind != LABEL_IGNORE ? SHOTSEG_CUT : label->kind;
    return (Label){index_among_all(steps, last + 1) - 1, index_among_all(steps, first), kind};
}

static int by_last(gconstpointer a, gconstpointer b) {
    const int64_t left = ((const Label *)a)->last, right = ((const Label *)b)->last;
    return (left > right) - (left < right);
}

GArray *ss_labels_in_steps(const GArray *labels, const int32_t *first_frames, int count) {
    GArray *converted = ss_labels_new();
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(OwnStep));
    for (int i = 0, last_own = -1; i < count; i++) {
        if (first_frames[i] == CONTEXT_STEP)
            continue;
        if (i > last_own + 1)
            g_array_append_vals(converted, &(Label){last_own, i - 1, LABEL_IGNORE}, 1);
        g_array_append_vals(steps, &(OwnStep){first_frames[i], i}, 1);
        last_own = i;
    }
    for (size_t i = 0; labels && steps->len && i < labels->len; i++) {
        const Label label = label_in_steps(steps, ss_label(labels, i));
        g_array_append_val(converted, label);
    }
    g_array_sort(converted, by_last);
    return converted;
}
