/* Stands in for the kept decoders in a build without NVDECODE's headers. FFmpeg then decodes every file. */
#include "decode/kept/short_file.h"

bool ss_suits_kept_decoder(const Input *input, PictureSize size) {
    (void)input;
    (void)size;
    return false;
}

ShortFileOutcome ss_decode_short_file(PacketList *packets, const ReducerSettings *settings, DecodedList *frames) {
    (void)packets;
    (void)settings;
    (void)frames;
    return SHORT_FILE_DECLINED;
}

void ss_kept_decoders_hold(void) {
}

void ss_kept_decoders_release(void) {
}
