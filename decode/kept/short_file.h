/* Decodes a short H.264 file in one go on an NVDEC decoder that is kept from file to file (stock.h).
 *
 * NVDECODE's own parser knows nothing of FFmpeg's ways with odd or damaged streams. So this takes only plain files, in
 * which every packet is one frame (packet_audit.h), and gives out nothing until all has gone well. Any other file is
 * left to FFmpeg, with its packets still in the list. So is HEVC, where that parser hides a lost picture. */
#pragma once

#include "decode/parallel/reducer.h"

typedef SS_LIST(Decoded) DecodedList;

/* Whether a file may be plain and short enough, by its header. */
bool ss_suits_kept_decoder(const Input *input, PictureSize size);

typedef enum { SHORT_FILE_DECODED, SHORT_FILE_DECLINED, SHORT_FILE_DAMAGED } ShortFileOutcome;

/* For a file that suits, with no packet read yet and no sampler, on a thread that has started the GPU. `frames` stays
 * empty unless the file is decoded. */
ShortFileOutcome ss_decode_short_file(PacketList *packets, const ReducerSettings *settings, DecodedList *frames);

/* Idle decoders are kept as long as anyone holds them. */
void ss_kept_decoders_hold(void);
void ss_kept_decoders_release(void);
