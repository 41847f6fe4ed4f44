#include "export/clips/proxy.h"

#include "export/clips/clips.h"
#include "export/clips/picture/encoder_choice.h"
#include "result/shots.h"

enum { PROXY_SIDE = 640, PROXY_CRF = 26 };

bool ss_write_proxy(const shotseg_result *result, OutputFolder *folder, int threads, Progress watch,
                    shotseg_error *error) {
    const SplitSettings settings = {.crf = PROXY_CRF, .threads = threads, .watch = watch};
    const AVCodec *encoder = ss_find_video_encoder(&settings, NULL);
    if (!encoder || encoder->id != AV_CODEC_ID_H264)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a proxy needs libx264 or libopenh264, which this FFmpeg lacks");
    Clip clip = {PROXY_NAME, .wanted = ss_result_span(result)};
    Split split = {result, &settings, folder, {&clip, 1}, .proxy_side = PROXY_SIDE};
    if (!ss_edit_clock(&split.clock, &result->video, NULL, error))
        return false;
    const bool written = ss_encode_clips(&split, error);
    g_free(clip.staged);
    return written;
}
