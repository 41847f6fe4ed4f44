#include "export/clips/picture/reshaping.h"

#include "decode/picture/tone_map.h"
#include "export/clips/picture/picture_traits.h"

const AVFrame *ss_reshape(Reshaper *reshaper, Split *split, const AVFrame *frame, shotseg_error *error) {
    split->as_shown = split->proxy_side || ss_frame_linear(frame);
    if (!split->as_shown)
        return frame;
    PictureTraits traits = {.transparent = reshaper->dropped_transparency};
    ss_add_picture_traits(&traits, frame);
    reshaper->dropped_transparency = traits.transparent;
    ss_bitmap_free(&reshaper->shown);
    if (!ss_display_frame(&reshaper->display, frame, &split->result->video, split->proxy_side, split->proxy_side,
                          &reshaper->shown, error))
        return NULL;
    reshaper->view = ss_bitmap_frame(&reshaper->shown);
    reshaper->view.color_primaries = AVCOL_PRI_BT709;
    reshaper->view.color_trc = AVCOL_TRC_BT709;
    reshaper->view.sample_aspect_ratio = (AVRational){1, 1};
    return &reshaper->view;
}

void ss_reshaper_free(Reshaper *reshaper) {
    ss_bitmap_free(&reshaper->shown);
    ss_display_free(&reshaper->display);
}
