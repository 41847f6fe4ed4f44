#include "decode/parallel/chunk_worker.h"

#include "base/error.h"

/* A keyframe that has not come out this many packets later never will. */
enum { LONGEST_REORDERING = 48 };

typedef struct {
    Chunks *chunks;
    Chunk *chunk;
    Reducer *reducer;
    bool helps;
    Chunk *successor;          /* whose first frames are being compared */
    Decoded held[SEAM_FRAMES]; /* our own copies of them */
    int held_count;
    bool over; /* handed on, dropped or failed */
} ChunkWork;

static uint32_t checksum(ChunkWork *job, const Decoded *decoded) {
    uint32_t sum = 0;
    if (!ss_reducer_checksum(job->reducer, decoded, &sum)) {
        ss_chunks_stop(job->chunks, &(shotseg_error){SHOTSEG_ERROR_DEVICE, "the GPU failed"});
        job->over = true;
    }
    return sum;
}

static void run_through_successor(ChunkWork *job) {
    ss_chunks_drop(job->chunks, job->successor, job->chunk);
    for (int i = 0; i < job->held_count; i++)
        ss_chunks_deliver(job->chunks, job->chunk, &job->held[i]);
    job->held_count = 0;
    job->successor = NULL;
}

static void compare_with_successor(ChunkWork *job, const Decoded *decoded) {
    job->held[job->held_count++] = *decoded;
    if (decoded->stamp.damaged ||
        !ss_chunks_agree(job->chunks, job->successor, job->held_count - 1, checksum(job, decoded)))
        run_through_successor(job);
    else if (job->held_count == SEAM_FRAMES)
        job->over = true;
}

static void accept(ChunkWork *job, const Decoded *decoded) {
    Chunk *chunk = job->chunk;
    if (chunk->start > 0 && chunk->seam_count == 0 && decoded->stamp.packet != chunk->start) {
        ss_decoded_release(job->chunks->pool, *decoded); /* shown before our keyframe, so the earlier chunk's */
        return;
    }
    if (chunk->seam_count < SEAM_FRAMES)
        ss_chunks_note_seam(job->chunks, chunk, checksum(job, decoded));
    if (!job->successor) {
        Chunk *next = ss_chunks_successor(job->chunks, chunk);
        job->successor = next && decoded->stamp.packet == next->start ? next : NULL;
    }
    if (job->successor)
        compare_with_successor(job, decoded);
    else
        ss_chunks_deliver(job->chunks, chunk, decoded);
}

static void feed(ChunkWork *job, const PacketNode *node) {
    ss_reducer_send(job->reducer, node ? node->packet : NULL, node ? node->number : 0);
    while (!job->over) {
        Decoded decoded;
        shotseg_error error;
        if ((job->over = !ss_reducer_receive(job->reducer, &decoded, &error)))
            ss_chunks_stop(job->chunks, &error);
        else if (decoded.picture.pixels)
            accept(job, &decoded);
        else
            return;
    }
}

/* Drops the chunks, ours included, that should have begun by packet `number` and have not. */
static void drop_overdue(ChunkWork *job, int64_t number) {
    if (job->chunk->start > 0 && job->chunk->seam_count < SEAM_FRAMES && job->chunk->start < number) {
        ss_chunks_drop(job->chunks, job->chunk, job->chunk);
        job->over = true;
    }
    Chunk *previous = NULL;
    for (Chunk *next; !job->over && (next = ss_chunks_successor(job->chunks, job->chunk)) && next != previous &&
                      next->start < number;
         previous = next) {
        job->successor = next;
        run_through_successor(job);
    }
}

static void decode_chunk(ChunkWork *job) {
    Chunk *chunk = job->chunk;
    ss_reducer_restart(job->reducer, chunk->node);
    do {
        if (job->helps)
            ss_team_help(job->chunks->team);
        feed(job, chunk->node);
        if (!job->over)
            drop_overdue(job, chunk->node->number - LONGEST_REORDERING);
    } while (!job->over && ss_chunks_advance(job->chunks, chunk));

    if (!chunk->node)
        feed(job, NULL);
    const bool ends_file = !chunk->node && !job->over;
    if (ends_file && job->successor)
        run_through_successor(job);
    if (ends_file)
        drop_overdue(job, INT64_MAX);
    for (int i = 0; i < job->held_count; i++)
        ss_decoded_release(job->chunks->pool, job->held[i]);
    ss_chunks_finish(job->chunks, chunk, ends_file && job->reducer->decoder.damaged);
}

void ss_work_on_chunks(Chunks *chunks, Reducer *reducer, int slower, bool helps) {
    for (Chunk *chunk; (chunk = ss_chunks_claim(chunks, slower));)
        decode_chunk(&(ChunkWork){chunks, chunk, reducer, helps});
}
