#include "decode/parallel/chunks.h"

#include "base/error.h"
#include "compute/backend.h"

enum {
    SHORTEST_SPAN = 24,              /* packets in a chunk; with fewer, the seams would cost too much */
    SPAN_BYTES = 16 << 20,           /* a chunk of large packets may end after so many bytes */
    MOST_WAITING = 3 * BATCH_FRAMES, /* frames of the first chunk that the taker has yet to take */
    TWO_H264_BUFFERS = 34,           /* twice the most frames that an H.264 decoder holds */
    TAKER_PATIENCE_NANOSECONDS = 100000000,
};

void ss_chunks_init(Chunks *chunks) {
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);

    pthread_cond_init(&chunks->ready, &steady);
    pthread_condattr_destroy(&steady);
}

static size_t waiting_frames(const Chunk *chunk) {
    return chunk->frames.count - chunk->taken;
}

static void release_waiting(Chunks *chunks, Chunk *chunk) {
    chunks->held_pictures -= (int64_t)waiting_frames(chunk);
    while (waiting_frames(chunk))
        ss_decoded_release(chunks->pool, chunk->frames.items[chunk->taken++]);
}

static void remove_first(Chunks *chunks) {
    Chunk *chunk = chunks->first;
    release_waiting(chunks, chunk);
    chunks->first = chunk->next;
    if (!chunks->first)
        chunks->last = NULL;
    free(chunk->frames.items);
    free(chunk);
}

void ss_chunks_free(Chunks *chunks) {
    while (chunks->first)
        remove_first(chunks);
    ss_packets_drop_before(&chunks->packets, INT64_MAX);

    pthread_cond_destroy(&chunks->ready);
}

static void lock(Chunks *chunks) {
    pthread_mutex_lock(&chunks->team->lock);
}

static void unlock(Chunks *chunks) {
    pthread_mutex_unlock(&chunks->team->lock);
}

static void wait_for_change(Chunks *chunks) {
    ss_team_wait(chunks->team);
}

static void announce_and_unlock(Chunks *chunks) {
    pthread_cond_broadcast(&chunks->team->changed);
    pthread_cond_signal(&chunks->ready);
    unlock(chunks);
}

static bool too_many_pictures(const Chunks *chunks) {
    return chunks->held_pictures >= 2 * (int64_t)chunks->workers * chunks->longest_span;
}

/* A chunk may have to run on through all later ones, so packets stay until the earliest worker has passed them. */
static void drop_used_packets(Chunks *chunks) {
    int64_t earliest = chunks->frontier->number;
    for (const Chunk *chunk = chunks->first; chunk; chunk = chunk->next)
        if (chunk->node)
            earliest = SS_MIN(earliest, chunk->node->number);
    ss_packets_drop_before(&chunks->packets, earliest);
}

static int take_from_first(Chunks *chunks, Decoded *frames, int most) {
    Chunk *chunk = chunks->first;
    const int count = (int)SS_MIN(waiting_frames(chunk), (size_t)most);
    for (int i = 0; i < count; i++)
        frames[i] = chunk->frames.items[chunk->taken++];
    if (count && chunk->taken >= waiting_frames(chunk)) {
        memmove(chunk->frames.items, chunk->frames.items + chunk->taken, waiting_frames(chunk) * sizeof *frames);
        chunk->frames.count -= chunk->taken;
        chunk->taken = 0;
    }
    chunks->held_pictures -= count;
    return count;
}

static bool all_taken(const Chunks *chunks) {
    return !chunks->first && (chunks->started || !chunks->packets.first);
}

static struct timespec taker_deadline(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += TAKER_PATIENCE_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return deadline;
}

int ss_chunks_take(Chunks *chunks, Decoded *frames, int most) {
    const struct timespec deadline = taker_deadline();
    int count = 0;
    lock(chunks);
    for (bool late = false; !chunks->stopping;) {
        if (chunks->first)
            count += take_from_first(chunks, frames + count, most - count);
        if (chunks->first && chunks->first->done && !waiting_frames(chunks->first)) {
            remove_first(chunks);
            continue;
        }
        if (count == most || late || all_taken(chunks))
            break;
        pthread_cond_broadcast(&chunks->team->changed);
        late = pthread_cond_timedwait(&chunks->ready, &chunks->team->lock, &deadline) != 0;
    }
    if (chunks->stopping || (!count && all_taken(chunks)))
        count = -1;
    announce_and_unlock(chunks);
    return count;
}

static void stop(Chunks *chunks, const shotseg_error *error) {
    if (error && !chunks->stopping)
        chunks->error = *error;
    chunks->stopping = true;
}

static void stop_for_memory(Chunks *chunks) {
    shotseg_error error;
    ss_out_of_memory(&error);
    stop(chunks, &error);
}

void ss_chunks_stop(Chunks *chunks, const shotseg_error *error) {
    lock(chunks);
    stop(chunks, error);
    announce_and_unlock(chunks);
}

/* Lets go of the lock meanwhile, since a pipe may block for long. */
static PacketNode *read_packet(Chunks *chunks) {
    chunks->reading = true;
    unlock(chunks);
    PacketNode *node = ss_packets_read(&chunks->packets);
    lock(chunks);
    chunks->reading = false;
    ss_packets_append(&chunks->packets, node);
    pthread_cond_broadcast(&chunks->team->changed);
    return node;
}

/* Chunks get shorter towards the end, so that the workers finish together. */
static Chunk *start_chunk(Chunks *chunks, PacketNode *node, int slowness) {
    Chunk *chunk = calloc(1, sizeof *chunk);
    if (!chunk) {
        stop_for_memory(chunks);
        return NULL;
    }
    *chunk = (Chunk){.start = node->number, .node = node};
    if (chunks->last)
        chunks->last->next = chunk;
    else
        chunks->first = chunk;
    chunks->last = chunk;
    chunks->started++;
    chunks->frontier = node;
    const int64_t expected = chunks->expected_end;
    const int64_t fair_share = expected ? (expected - node->number) * 3 / 5 / chunks->workers : INT64_MAX;
    chunks->next_start = node->number + SS_MAX(SS_MIN(fair_share, chunks->longest_span) / slowness, SHORTEST_SPAN);
    chunks->next_start_bytes = node->bytes_before + SPAN_BYTES;
    return chunk;
}

/* Looks only at packets that no worker has reached. FFmpeg's H.264 decoder, started at a keyframe that is no IDR, drops
 * frames that it still holds back if the file ends soon after. */
static PacketNode *start_among_read(Chunks *chunks) {
    const int margin = chunks->packets.input->stream->codecpar->codec_id == AV_CODEC_ID_H264 ? TWO_H264_BUFFERS : 0;
    while (chunks->frontier->next && chunks->frontier->next->number + margin < chunks->packets.count) {
        PacketNode *node = chunks->frontier = chunks->frontier->next;
        const bool far_enough = node->number >= chunks->next_start || node->bytes_before >= chunks->next_start_bytes;
        if (far_enough && node->may_start && node->number % chunks->start_multiple == 0)
            return node;
    }
    return NULL;
}

static bool near_the_end(const Chunks *chunks, int slowness) {
    const int64_t expected = chunks->expected_end;
    return slowness > 1 && expected &&
           expected - chunks->next_start < (int64_t)chunks->workers * chunks->longest_span / 2;
}

/* Reads ahead, or waits, until there is a packet at which a further chunk can start. NULL if there will be none. */
static PacketNode *find_start(Chunks *chunks, int slowness) {
    PacketList *packets = &chunks->packets;
    if (!chunks->started && slowness == 1)
        return packets->first;
    if (chunks->workers == 1 || !packets->count)
        return NULL;
    while (!chunks->stopping && !near_the_end(chunks, slowness)) {
        const bool has_room = !too_many_pictures(chunks);
        PacketNode *node = chunks->started && has_room ? start_among_read(chunks) : NULL;
        if (node || (packets->ended && has_room))
            return node;
        const bool may_read = chunks->started && has_room && !chunks->reading;
        if (may_read && ss_packets_held_bytes(packets) <= chunks->most_packet_bytes)
            read_packet(chunks);
        else
            wait_for_change(chunks);
    }
    return NULL;
}

Chunk *ss_chunks_claim(Chunks *chunks, int slowness) {
    lock(chunks);
    PacketNode *node = find_start(chunks, slowness);
    Chunk *chunk = node ? start_chunk(chunks, node, slowness) : NULL;
    announce_and_unlock(chunks);
    return chunk;
}

/* The first chunk frees packets by advancing, and the one before a chunk may be waiting for its seam. So only other
 * chunks wait for memory. */
static bool must_wait_to_read(const Chunks *chunks, const Chunk *chunk) {
    if (chunks->reading)
        return true;
    const bool too_many_bytes = ss_packets_held_bytes(&chunks->packets) > 2 * chunks->most_packet_bytes;
    return too_many_bytes && chunk != chunks->first && chunk->seam_count == SEAM_FRAMES;
}

/* Returns once the packet after `node` is in the list, the file has ended, or the chunk is no longer wanted. */
static void read_past(Chunks *chunks, const Chunk *chunk, const PacketNode *node) {
    while (!node->next && !chunks->packets.ended && !chunks->stopping && !chunk->dropped) {
        if (must_wait_to_read(chunks, chunk))
            wait_for_change(chunks);
        else
            read_packet(chunks);
    }
}

static bool view_is_full(const PacketNode *const *view, int count, ViewWanted wanted) {
    if (count == wanted.packets)
        return true;
    if (!wanted.only_gop)
        return false;
    const bool past_keyframe = count > 2 && view[count - 2]->packet->flags & AV_PKT_FLAG_KEY;
    return past_keyframe || view[count - 1]->bytes_before - view[0]->bytes_before > SPAN_BYTES;
}

int ss_chunks_look_ahead(Chunks *chunks, const Chunk *chunk, const PacketNode **view, ViewWanted wanted) {
    lock(chunks);
    int count = 0;
    for (const PacketNode *node = chunk->node; node; node = node->next) {
        view[count++] = node;
        if (view_is_full(view, count, wanted))
            break;
        read_past(chunks, chunk, node);
    }
    unlock(chunks);
    return count;
}

bool ss_chunks_advance(Chunks *chunks, Chunk *chunk) {
    lock(chunks);
    read_past(chunks, chunk, chunk->node);
    const bool wanted = !chunks->stopping && !chunk->dropped;
    if (wanted)
        chunk->node = chunk->node->next;
    const bool advanced = wanted && chunk->node;
    if (advanced && chunk->node->number > chunks->frontier->number)
        chunks->frontier = chunk->node;
    drop_used_packets(chunks);
    unlock(chunks);
    return advanced;
}

/* A chunk that has not shown its seam is never kept waiting, as the one before may be waiting for it. */
static bool must_wait_to_deliver(const Chunks *chunks, const Chunk *chunk) {
    if (chunks->stopping || chunk->dropped || chunk->seam_count < SEAM_FRAMES)
        return false;
    return chunk == chunks->first ? waiting_frames(chunk) >= MOST_WAITING : too_many_pictures(chunks);
}

void ss_chunks_deliver(Chunks *chunks, Chunk *chunk, const Decoded *decoded) {
    lock(chunks);
    while (must_wait_to_deliver(chunks, chunk))
        wait_for_change(chunks);
    if (chunk->dropped) {
        ss_decoded_release(chunks->pool, *decoded);
    } else if (SS_APPEND(chunk->frames, *decoded)) {
        chunks->held_pictures++;
    } else {
        ss_decoded_release(chunks->pool, *decoded);
        stop_for_memory(chunks);
    }
    if (chunk == chunks->first && waiting_frames(chunk) == BATCH_FRAMES)
        pthread_cond_signal(&chunks->ready);
    unlock(chunks);
}

void ss_chunks_note_seam(Chunks *chunks, Chunk *chunk, uint32_t checksum) {
    lock(chunks);
    chunk->seam[chunk->seam_count++] = checksum;
    announce_and_unlock(chunks);
}

Chunk *ss_chunks_successor(Chunks *chunks, const Chunk *chunk) {
    lock(chunks);
    Chunk *next = chunk->next;
    while (next && next->dropped)
        next = next->next;
    unlock(chunks);
    return next;
}

bool ss_chunks_agree(Chunks *chunks, const Chunk *successor, int index, uint32_t checksum) {
    lock(chunks);
    while (successor->seam_count <= index && !successor->done && !successor->dropped && !chunks->stopping)
        wait_for_change(chunks);
    const bool agree = !successor->dropped && successor->seam_count > index && successor->seam[index] == checksum;
    unlock(chunks);
    return agree;
}

static bool follows_seek(const Chunks *chunks, const Chunk *chunk) {
    return chunk->start > 0 && chunk->start == chunks->packets.skipped;
}

void ss_chunks_drop(Chunks *chunks, Chunk *chunk, const Chunk *by) {
    lock(chunks);
    if (!by->dropped && !chunk->dropped) {
        chunk->dropped = true;
        chunks->dropped++;
        if (chunk == by && follows_seek(chunks, chunk))
            chunks->false_start = chunks->stopping = true;
        release_waiting(chunks, chunk);
    }
    announce_and_unlock(chunks);
}

void ss_chunks_finish(Chunks *chunks, Chunk *chunk, bool damaged_end) {
    lock(chunks);
    chunk->done = true;
    chunk->node = NULL;
    if (follows_seek(chunks, chunk) && !chunk->seam_count)
        chunks->false_start = true;
    chunks->damaged_end |= damaged_end && !chunk->dropped;
    announce_and_unlock(chunks);
}

void ss_chunks_stand_by(Chunks *chunks) {
    lock(chunks);
    while (!chunks->stopping)
        wait_for_change(chunks);
    unlock(chunks);
}
