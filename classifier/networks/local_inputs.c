#include "classifier/networks/local_inputs.h"

#include "compute/blocks.h"
#include "compute/vectors.h"

enum {
    CLEAR_RISE = 48,     /* in the levels of a BlockMap */
    LAST_LOCAL_PAIR = 4, /* at a distance of 16 */
    PEAK_REACH = 16,     /* frames on each side in which a wipe may pass over all blocks */
    SEAM_REACH = 4,      /* frames in which a wipe's seam has moved on */
};

SS_SHARED const uint8_t *map_at(const Rows *rows, int64_t frame, int pair, int kind) {
    return ss_row(rows, frame)->pairs[pair].maps[kind];
}

SS_SHARED void keep_highest(uint8_t *restrict highest, const uint8_t *map) {
    for (int block = 0; block < BLOCKS; block++)
        highest[block] = SS_MAX(highest[block], map[block]);
}

/* By how much the blocks change more than they usually do: in all, in the centre, and how many clearly. */
SS_SHARED void put_rise(InputWriter *out, const uint8_t *now, const uint8_t *usual) {
    static const BlockMap CENTRE = {[9] = 1, 1, 1, 1, 1, 1, [17] = 1, 1, 1, 1, 1, 1, [25] = 1, 1, 1, 1, 1, 1};
    uint16_t all = 0, centre = 0, clear = 0;
#pragma omp simd simdlen(16) reduction(+ : all, centre, clear)
    for (int block = 0; block < BLOCKS; block++) {
        const uint8_t rise = SS_MAX(now[block], usual[block]) - usual[block];
        all += rise;
        centre += rise * CENTRE[block];
        clear += rise > CLEAR_RISE;
    }
    ss_put_log(out, (float)all / BLOCKS, 3);
    ss_put_log(out, (float)centre / BLOCKS, 1);
    ss_put_log(out, (float)clear, 4);
}

/* The change from the frame before, against the changes nearby. Animation holds a picture for up to three frames. */
SS_SHARED void put_spikes(InputWriter *out, const Rows *rows, int64_t frame, int kind) {
    static const int REACHES[] = {1, 3, 10};
    BlockMap usual = {0};
    for (int i = 0, away = 1; i < (int)SS_COUNT(REACHES); i++) {
        for (; away <= REACHES[i]; away++) {
            keep_highest(usual, map_at(rows, frame - away, 0, kind));
            keep_highest(usual, map_at(rows, frame + away, 0, kind));
        }
        put_rise(out, map_at(rows, frame, 0, kind), usual);
    }
}

/* The change across the frame, against that over the same distance just before and just after. */
SS_SHARED void put_step(InputWriter *out, const Rows *rows, int64_t frame, int pair, int kind) {
    const int distance = rows->profile->distances[pair];
    const int64_t later = frame + distance / 2;
    BlockMap usual = {0};
    keep_highest(usual, map_at(rows, later - distance, pair, kind));
    keep_highest(usual, map_at(rows, later + distance, pair, kind));
    put_rise(out, map_at(rows, later, pair, kind), usual);
}

/* Whether other blocks change after the frame than before it, and whether they lie to one side or further out. */
SS_SHARED void put_sweep(InputWriter *out, const uint8_t *before, const uint8_t *after) {
    int net = 0, gross = 0, sideways = 0, downwards = 0, outwards = 0;
    for (int block = 0; block < BLOCKS; block++) {
        enum { MEAN_SQUARE = 33 };
        const int x = 2 * (block % BLOCK_COLUMNS) + 1 - BLOCK_COLUMNS, y = 2 * (block / BLOCK_COLUMNS) + 1 - BLOCK_ROWS;
        const int gain = after[block] - before[block];
        net += gain;
        gross += abs(gain);
        sideways += gain * x;
        downwards += gain * y;
        outwards += gain * (x * x + y * y - MEAN_SQUARE);
    }
    ss_put_log(out, (float)(gross - abs(net)) / BLOCKS, 5);
    ss_put_log(out, sqrtf((float)sideways * (float)sideways + 2 * (float)downwards * (float)downwards) / BLOCKS, 20);
    ss_put_log(out, (float)abs(outwards) / BLOCKS, 100);
}

/* In a wipe each block is cut once, at a time of its own. */
SS_SHARED void put_peaks(InputWriter *out, const Rows *rows, int64_t frame, int kind) {
    enum { PAIR = 1, DISTANCE = 2, COUNT = 2 * PEAK_REACH / DISTANCE };
    BlockMap highest = {0};
    uint16_t sums[BLOCKS] = {0};
    for (int i = 1; i <= COUNT; i++) {
        const uint8_t *map = map_at(rows, frame - PEAK_REACH + i * DISTANCE, PAIR, kind);
        keep_highest(highest, map);
        for (int block = 0; block < BLOCKS; block++)
            sums[block] += map[block];
    }
    int all = 0, clear = 0;
    for (int block = 0; block < BLOCKS; block++) {
        const int peak = highest[block] - sums[block] / COUNT;
        all += peak;
        clear += peak > CLEAR_RISE;
    }
    ss_put(out, (float)all / (BLOCKS * CLEAR_RISE));
    ss_put(out, (float)clear / BLOCKS);
}

/* The seam that stands out most from what is in its place before and after: by how much, how whole, and how central. */
SS_SHARED void put_seam(InputWriter *out, const uint8_t *before, const uint8_t *now, const uint8_t *after, int count) {
    int key = 0;
    for (int i = 0; i < count; i++)
        key = ss_max(key, (now[i] - SS_MAX(before[i], after[i])) * THUMB_WIDTH + i);
    const int place = key % THUMB_WIDTH;
    const float newness = (float)(key - place) / (THUMB_WIDTH * 255);
    ss_put(out, newness);
    ss_put(out, newness * (float)now[place] / 255);
    ss_put(out, newness * (1 - fabsf((float)(2 * place + 1) / (float)count - 1)));
}

SS_SHARED void put_seams(InputWriter *out, const Rows *rows, int64_t frame) {
    const FrameSums *before = &ss_row(rows, frame - SEAM_REACH)->frame, *now = &ss_row(rows, frame)->frame,
                    *after = &ss_row(rows, frame + SEAM_REACH)->frame;
    put_seam(out, before->column_seams, now->column_seams, after->column_seams, THUMB_WIDTH);
    put_seam(out, before->row_seams, now->row_seams, after->row_seams, THUMB_HEIGHT);
}

VECTORISED(, ss_put_local_inputs, (InputWriter * out, const Rows *rows, int64_t frame), (out, rows, frame)) {
    out->kind = (InputKind){MEASURE_RISES, .behind = true};
    for (int kind = 0; kind < MAP_KINDS; kind++)
        put_spikes(out, rows, frame, kind);
    static const int KINDS[] = {MAP_BEST, MAP_LUMA};
    for (const int *kind = KINDS; kind < KINDS + SS_COUNT(KINDS); kind++) {
        out->kind = (InputKind){MEASURE_RISES};
        for (int pair = 1; pair <= LAST_LOCAL_PAIR; pair++)
            put_step(out, rows, frame, pair, *kind);
        out->kind = (InputKind){MEASURE_SWEEPS};
        for (int pair = 1; pair <= LAST_LOCAL_PAIR; pair++)
            put_sweep(out, map_at(rows, frame, pair, *kind),
                      map_at(rows, frame + rows->profile->distances[pair], pair, *kind));
        put_peaks(out, rows, frame, *kind);
    }
    put_seams(out, rows, frame);
}
