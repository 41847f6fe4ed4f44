#include "decode/parallel/chunk_worker.h"

#include "base/error.h"

/* A keyframe that has not come out this many packets later never will. */
enum { LONGEST_REORDERING = 48 };

/* The decoding of one chunk. */
typedef struct {
    Chunks *chunks;
    Chunk *chunk;
    Shortcuts *decoder;
    bool helps;
    Chunk *successor;          /* whose first frames are being compared */
    Decoded held[SEAM_FRAMES]; /* our own copies of them */
    int held_count;
    bool over; /* the chunk has met its successor, was dropped, or failed */
} ChunkWork;

static void fail(ChunkWork *work, const shotseg_error *error) {
    ss_chunks_stop(work->chunks, error);
    work->over = true;
}

static uint32_t checksum(const ChunkWork *work, const Decoded *decoded) {
    return ss_reducer_checksum(work->decoder->reducer, decoded);
}

/* The successor is dropped, and its frames become ours. */
static void run_through_successor(ChunkWork *work) {
    ss_chunks_drop(work->chunks, work->successor, work->chunk);
    for (int i = 0; i < work->held_count; i++)
        ss_chunks_deliver(work->chunks, work->chunk, &work->held[i]);
    work->held_count = 0;
    work->successor = NULL;
}

static void compare_with_successor(ChunkWork *work, const Decoded *decoded) {
    const int index = work->held_count++;
    work->held[index] = *decoded;
    bool agrees = false;
    if (!decoded->stamp.damaged)
        agrees = ss_chunks_agree(work->chunks, work->successor, index, checksum(work, decoded));
    if (!agrees)
        run_through_successor(work);
    else if (work->held_count == SEAM_FRAMES)
        work->over = true;
}

static void take_frame(ChunkWork *work, const Decoded *decoded) {
    Chunk *chunk = work->chunk;
    if (chunk->start > 0 && chunk->seam_count == 0 && decoded->stamp.packet != chunk->start) {
        ss_decoded_release(work->chunks->pool, *decoded); /* shown before our keyframe, so the earlier chunk's */
        return;
    }
    if (chunk->seam_count < SEAM_FRAMES)
        ss_chunks_note_seam(work->chunks, chunk, checksum(work, decoded));
    if (!work->successor) {
        Chunk *next = ss_chunks_successor(work->chunks, chunk);
        if (next && decoded->stamp.packet == next->start)
            work->successor = next;
    }
    if (work->successor)
        compare_with_successor(work, decoded);
    else
        ss_chunks_deliver(work->chunks, chunk, decoded);
}

/* Sends the chunk's current packet, or the end of the stream if it has none, and takes the frames that come out. */
static void decode_packet(ChunkWork *work) {
    const PacketNode *view[MOST_PACKETS_IN_VIEW];
    view[0] = work->chunk->node;
    int count = 0;
    if (view[0]) {
        const ViewWanted wanted = ss_shortcuts_view_wanted(work->decoder, view[0]);
        count = wanted.packets > 1 ? ss_chunks_look_ahead(work->chunks, work->chunk, view, wanted) : 1;
    }
    shotseg_error error;
    if (!ss_shortcuts_send(work->decoder, view, count, &error))
        fail(work, &error);
    while (!work->over) {
        Decoded decoded;
        if (!ss_shortcuts_receive(work->decoder, &decoded, &error))
            fail(work, &error);
        else if (decoded.picture.pixels)
            take_frame(work, &decoded);
        else
            return;
    }
}

/* Drops the chunks, ours included, whose keyframe lies before packet `number` and has still not come out. */
static void drop_overdue(ChunkWork *work, int64_t number) {
    Chunk *chunk = work->chunk;
    if (chunk->start > 0 && chunk->seam_count < SEAM_FRAMES && chunk->start < number) {
        ss_chunks_drop(work->chunks, chunk, chunk);
        work->over = true;
        return;
    }
    for (const Chunk *previous = NULL;;) {
        Chunk *next = ss_chunks_successor(work->chunks, chunk);
        if (!next || next->start >= number)
            return;
        if (next == previous) /* we have been dropped ourselves, and so can drop no other */
            return;
        work->successor = next;
        run_through_successor(work);
        previous = next;
    }
}

static void decode_chunk(ChunkWork *work) {
    Chunk *chunk = work->chunk;
    ss_shortcuts_restart(work->decoder, chunk->node);
    while (true) {
        if (work->helps)
            ss_team_help(work->chunks->team);
        decode_packet(work);
        if (!work->over)
            drop_overdue(work, chunk->node->number - LONGEST_REORDERING);
        if (work->over || !ss_chunks_advance(work->chunks, chunk))
            break;
    }

    if (!chunk->node)
        decode_packet(work);
    const bool ends_file = !chunk->node && !work->over;
    if (ends_file && work->successor)
        run_through_successor(work);
    if (ends_file)
        drop_overdue(work, INT64_MAX);
    for (int i = 0; i < work->held_count; i++)
        ss_decoded_release(work->chunks->pool, work->held[i]);
    ss_chunks_finish(work->chunks, chunk, ends_file && work->decoder->reducer->decoder.damaged);
}

void ss_work_on_chunks(Chunks *chunks, Shortcuts *decoder, int slowness, bool helps) {
    for (Chunk *chunk = ss_chunks_claim(chunks, slowness); chunk; chunk = ss_chunks_claim(chunks, slowness))
        decode_chunk(&(ChunkWork){chunks, chunk, decoder, helps});
}
