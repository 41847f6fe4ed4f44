/* Warning of what a clip lacks, in a user's words and with a way to keep it. See inventory.h. */
#pragma once

#include "export/clips/file/muxer.h"
#include "export/clips/picture/picture_traits.h"

/* Starts zeroed, and serves all the clips of a video. */
typedef struct {
    GHashTable *checked; /* a summary of each different clip so far; those like it need not be read back */
} LossReporter;

/* How a clip's pictures were made, which decides the advice. */
typedef struct {
    const AVCodec *encoder; /* NULL for a copy */
    enum AVPixelFormat format;
    const AVFrame *model;
    PictureTraits traits;
} PictureRecipe;

/* Reads a finished clip back, and warns of each item of its inventory that it lacks. */
void ss_report_losses(LossReporter *reporter, Muxer *muxer, const Input *source, const PictureRecipe *recipe);

void ss_loss_reporter_free(LossReporter *reporter);
