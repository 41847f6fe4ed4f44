/* The bookkeeping of decoding one file with many workers. Every function takes the lock itself.
 *
 * A free worker reads ahead to a keyframe and starts a chunk there. The worker before it runs on into that chunk for a
 * few frames, and stops only if it gets the same pictures. Otherwise the later chunk is dropped and the earlier worker
 * goes on, so what comes out is what one straight decode gives. Only the guesses that some decoders paint over damage
 * can differ, as they depend on which buffers were used before. */
#pragma once

#include "base/team.h"
#include "decode/parallel/reducer.h"
#include "decode/source/packets.h"

/* A seam is where two chunks meet. So many frames are compared there: the keyframe, and one that is built on others. */
enum { SEAM_FRAMES = 2 };

typedef struct Chunk {
    struct Chunk *next;
    int64_t start;    /* the number of its first packet */
    PacketNode *node; /* the one being decoded */
    SS_LIST(Decoded) frames;
    size_t taken;
    uint32_t seam[SEAM_FRAMES]; /* checksums of its first frames */
    int seam_count;
    bool done, dropped;
} Chunk;

typedef struct {
    /* Set before use. */
    PacketList packets;
    PicturePool *pool;
    Team *team;           /* whose lock this takes, and whose tasks a waiting worker runs */
    int64_t expected_end; /* the number of the last packet that will be wanted, roughly; 0 if unknown */
    int workers;
    int longest_span;   /* in packets */
    int start_multiple; /* chunks start only at packets whose number is a multiple of this */
    int64_t most_packet_bytes;

    pthread_cond_t ready; /* for the taker */
    Chunk *first, *last;
    PacketNode *frontier;                 /* the latest packet that was decoded or considered as a start */
    int64_t next_start, next_start_bytes; /* no chunk starts before one of these */
    int64_t held_pictures, started, dropped;
    bool reading, stopping, damaged_end;
    bool false_start;    /* the first chunk began within the file, and could not be decoded from there */
    shotseg_error error; /* the first failure of a worker */
} Chunks;

void ss_chunks_init(Chunks *chunks);
void ss_chunks_free(Chunks *chunks);

/* For the taker, which is the thread that takes the frames in order. */

/* The next frames in order: as many as come within a tenth of a second. -1 after the last, or a failure. */
int ss_chunks_take(Chunks *chunks, Decoded *frames, int most);

/* Ends the work. A worker gives its failure; the taker gives NULL. */
void ss_chunks_stop(Chunks *chunks, const shotseg_error *error);

/* For workers. */

/* NULL when no work is left. `slowness` says how many times slower this worker is than the fastest. A slow worker gets
 * shorter chunks, and none near the end. */
Chunk *ss_chunks_claim(Chunks *chunks, int slowness);

/* Moves `node` on. False if the chunk should end: then `node` is NULL only if the file has. */
bool ss_chunks_advance(Chunks *chunks, Chunk *chunk);

/* Lists the packets from `node` on, which stay valid until the chunk advances. Returns how many there are. */
int ss_chunks_look_ahead(Chunks *chunks, const Chunk *chunk, const PacketNode **view, ViewWanted wanted);

/* Takes over the frame, waiting while too many are held. */
void ss_chunks_deliver(Chunks *chunks, Chunk *chunk, const Decoded *decoded);
void ss_chunks_note_seam(Chunks *chunks, Chunk *chunk, uint32_t checksum);

/* The next chunk that is not dropped, or NULL. It lives as long as `chunk` is not finished. */
Chunk *ss_chunks_successor(Chunks *chunks, const Chunk *chunk);

/* Waits for a successor's frame `index`, and compares it. */
bool ss_chunks_agree(Chunks *chunks, const Chunk *successor, int index, uint32_t checksum);

/* `by` is the chunk whose worker found that it cannot be used, which may be the chunk itself. */
void ss_chunks_drop(Chunks *chunks, Chunk *chunk, const Chunk *by);
void ss_chunks_finish(Chunks *chunks, Chunk *chunk, bool damaged_end);
/* Runs the team's tasks until the work is stopped. */
void ss_chunks_stand_by(Chunks *chunks);
