#include "decode/parallel/chunk_worker.h"

#include "base/error.h"

/* A keyframe that has not come out this many packets later never will. */
enum { LONGEST_REORDERING = 48 };

typedef struct {
    Chunks *chunks;
    Chunk *chunk;
    VideoEngine *engine;
    bool helps;
    Chunk *successor;          /* whose first frames are being compared */
    Decoded held[SEAM_FRAMES]; /* our own copies of them */
    int held_count;
    bool over; /* handed on, dropped or failed */
} Job;

static uint32_t checksum(Job *job, const Decoded *decoded) {
    uint32_t sum = 0;
    if (!ss_video_engine_checksum(job->engine, decoded, &sum)) {
        ss_chunks_stop(job->chunks, &(shotseg_error){SHOTSEG_ERROR_DEVICE, "the GPU failed"});
        job->over = true;
    }
    return sum;
}

static void run_through_successor(Job *job) {
    ss_chunks_drop(job->chunks, job->successor, job->chunk);
    for (int i = 0; i < job->held_count; i++)
        ss_chunks_deliver(job->chunks, job->chunk, &job->held[i]);
    job->held_count = 0;
    job->successor = NULL;
}

static void compare_with_successor(Job *job, const Decoded *decoded) {
    job->held[job->held_count++] = *decoded;
    if (decoded->stamp.damaged ||
        !ss_chunks_agree(job->chunks, job->successor, job->held_count - 1, checksum(job, decoded)))
        run_through_successor(job);
    else if (job->held_count == SEAM_FRAMES)
        job->over = true;
}

static void accept(Job *job, const Decoded *decoded) {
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

static void feed(Job *job, const PacketNode *node) {
    ss_video_engine_send(job->engine, node ? node->packet : NULL, node ? node->number : 0);
    while (!job->over) {
        Decoded decoded;
        shotseg_error error;
        if ((job->over = !ss_video_engine_receive(job->engine, &decoded, &error)))
            ss_chunks_stop(job->chunks, &error);
        else if (decoded.picture.pixels)
            accept(job, &decoded);
        else
            return;
    }
}

/* Drops the chunks, ours included, that should have begun by packet `number` and have not. */
static void drop_overdue(Job *job, int64_t number) {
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

static void decode_chunk(Job *job) {
    Chunk *chunk = job->chunk;
    ss_video_engine_restart(job->engine, chunk->node);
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
    ss_chunks_finish(job->chunks, chunk, ends_file && job->engine->decoder.damaged);
}

void ss_work_on_chunks(Chunks *chunks, VideoEngine *engine, int slower, bool helps) {
    for (Chunk *chunk; (chunk = ss_chunks_claim(chunks, slower));)
        decode_chunk(&(Job){chunks, chunk, engine, helps});
}
