#include "tools/training/suspect_labels.h"

#include "classifier/shades.h"

/* In frames. */
enum {
    NEAR = 2,  /* beside a cut, of which one must be dim */
    REACH = 90 /* on either side of a cut, within which its fade must lie */
};

/* How many times larger the change beside a labelled cut must be for the cut to lie there. */
static const double PLAINLY_LARGER = 3;

static Shade shade_of(const Footage *footage, PictureSize size, int64_t frame) {
    const uint8_t *luma = ss_cached_picture(footage->analysed, footage->frames, (int)frame);
    const int pixels = size.width * size.height;
    FrameSums sums = {0};
    for (int i = 0; i < pixels; i++) {
        sums.luma_sum += luma[i];
        sums.luma_squares += (uint32_t)(luma[i] * luma[i]);
    }
    return ss_shade(ss_frame_luminance(&sums, size));
}

/* The flattest dim frame beside a cut, or -1. */
static int64_t dim_frame_beside(const Footage *footage, PictureSize size, const Label *cut) {
    int64_t flattest = -1;
    int least = INT_MAX;
    for (int64_t frame = MAX(cut->first - NEAR, 0); frame < MIN(cut->first + NEAR, footage->frames); frame++) {
        const Shade shade = shade_of(footage, size, frame);
        if (shade.dim && shade.contrast < least) {
            least = shade.contrast;
            flattest = frame;
        }
    }
    return flattest;
}

/* If a ramp leads into the blank around frame `dim`, or out of it, the cut there is one side of a fade. */
static void ignore_if_fade(Label *cut, const Shade *shades, int64_t dim, int64_t from, int64_t to) {
    int64_t before = dim, after = dim;
    while (before >= from && ss_same_shade(shades[before], shades[dim]))
        before--;
    while (after < to && ss_same_shade(shades[after], shades[dim]))
        after++;
    if (before < from || after == to)
        return;
    const int64_t out = ss_ramp_length(shades, shades[dim], before, from);
    const int64_t in = ss_ramp_length(shades, shades[dim], after, to - 1);
    if (out + in > 1) /* one blended frame is still a cut */
        *cut = (Label){MIN(cut->last, before - out), MAX(cut->first, after + in), LABEL_IGNORE};
}

/* The mean difference between a frame and the one before, in gray levels. It is 0 outside the video. */
static double change_at(const Footage *footage, PictureSize size, int64_t frame) {
    if (frame < 1 || frame >= footage->frames)
        return 0;
    const uint8_t *before = ss_cached_picture(footage->analysed, footage->frames, (int)frame - 1);
    const uint8_t *after = ss_cached_picture(footage->analysed, footage->frames, (int)frame);
    const int pixels = size.width * size.height;
    int sum = 0;
    for (int i = 0; i < pixels; i++)
        sum += abs(after[i] - before[i]);
    return (double)sum / pixels;
}

void ss_align_cut_labels(Footage *footage, PictureSize size) {
    const GArray *labels = footage->labels;
    for (size_t i = 0; i < labels->len; i++) {
        Label *cut = ss_label(labels, i);
        const bool alone = (i == 0 || cut[-1].first < cut->last) && (i + 1 == labels->len || cut->first < cut[1].last);
        if (cut->kind != SHOTSEG_CUT || cut->first != cut->last + 1 || !alone)
            continue;
        const double earlier = change_at(footage, size, cut->first - 1),
                     later = change_at(footage, size, cut->first + 1);
        const double rest = MAX(change_at(footage, size, cut->first), MIN(earlier, later));
        if (MAX(earlier, later) < PLAINLY_LARGER * (rest + 1))
            continue;
        cut->first += later > earlier ? 1 : -1;
        cut->last = cut->first - 1;
    }
}

void ss_ignore_suspect_labels(Footage *footage, PictureSize size) {
    const GArray *labels = footage->labels;
    g_autofree Shade *shades = g_new0(Shade, footage->frames);
    for (size_t i = 0; i < labels->len; i++) {
        Label *label = ss_label(labels, i);
        const int64_t dim = label->kind == SHOTSEG_CUT ? dim_frame_beside(footage, size, label) : -1;
        const int64_t previous = i ? label[-1].last : 0;
        const int64_t next = i + 1 < labels->len ? label[1].last + 2 : footage->frames;
        const int64_t from = MAX(MAX(previous, label->first - REACH), 0);
        const int64_t to = MIN(MIN(next, footage->frames), label->first + REACH);
        if (dim < from || dim >= to)
            continue;
        for (int64_t frame = from; frame < to; frame++)
            shades[frame] = shade_of(footage, size, frame);
        ignore_if_fade(label, shades, dim, from, to);
    }
}
