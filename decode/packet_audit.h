/* Which packets may be counted as a frame without being decoded.
 *
 * Frames are numbered as a decoder gives them, and a packet does not always give one. It may hold half a frame or none,
 * depend on a keyframe that the file lacks, or be broken. Whatever leaves packets undecoded, as a range and --fast do,
 * must therefore ask here. A packet is countable only if all of this holds, and every other one is decoded:
 *
 * - The codec is one whose packets can be checked, and the packet's headers are valid and describe one whole frame.
 * - All packets since a keyframe were valid too, and it is not shown before that keyframe.
 * - Its timestamp is its own, and puts it in the same order as its headers do.
 *
 * A countable packet gives exactly one frame, or none if an edit list hides it (AV_PKT_FLAG_DISCARD). Only the headers
 * are checked. Damage further in leaves the count alone in most codecs, whose decoders conceal it.
 *
 * The same look at H.264 and HEVC shows some losses that a decoder misses: where time jumps ahead and the picture order
 * count jumps back, a keyframe is gone. So those two codecs are audited even when nothing is to be counted. */
#pragma once

#include "decode/source/input.h"

typedef struct PacketAudit PacketAudit;

/* Whether every frame of this codec can be decoded on its own. FFV1 counts too, though only its keyframes can. */
bool ss_is_intra_only(enum AVCodecID codec);

/* NULL if there is nothing to check in this video's packets, or memory ran out. Unless `counting`, it only looks for
 * losses, which is cheaper, and no packet is countable. */
PacketAudit *ss_audit_open(const Input *input, bool counting);
void ss_audit_stop_counting(PacketAudit *audit);
void ss_audit_close(PacketAudit *audit);

typedef enum { PACKET_COUNTABLE, PACKET_UNCOUNTABLE, PACKET_FOLLOWS_LOSS } PacketVerdict;

/* Takes every packet of the video in turn. `suspect` says that the container gives a reason to doubt it. Of an
 * intra-only codec's packet, only the first AUDITED_BYTES are read, except in FFV1. */
PacketVerdict ss_audit_packet(PacketAudit *audit, const AVPacket *packet, bool suspect);

enum { AUDITED_BYTES = 64 };
