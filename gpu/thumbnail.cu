#include "compute/blocks.h"
#include "gpu/stages.cuh"

constexpr int THREADS = 512;

typedef int16_t Grid[THUMB_HEIGHT][THUMB_WIDTH];

static __device__ int window_sum(const Grid values, int x, int y, int width, int height) {
    int sum = 0;
    for (int dy = -WINDOW_RADIUS; dy <= WINDOW_RADIUS; dy++)
        for (int dx = -WINDOW_RADIUS; dx <= WINDOW_RADIUS; dx++)
            sum += abs(values[ss_clamp(y + dy, 0, height - 1)][ss_clamp(x + dx, 0, width - 1)]);
    return sum;
}

/* Halves `source` into a level. */
template <int WIDTH, int HEIGHT>
static __device__ void make_level(const uint8_t *source, int stride, Level *level, Grid detail) {
    __shared__ Grid quarters;
    for (int i = threadIdx.x; i < WIDTH * HEIGHT; i += THREADS) {
        const uint8_t *at = source + i / WIDTH * 2 * stride + i % WIDTH * 2;
        quarters[i / WIDTH][i % WIDTH] = at[0] + at[1] + at[stride] + at[stride + 1];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < WIDTH * HEIGHT; i += THREADS) {
        const int x = i % WIDTH, y = i / WIDTH;
        detail[y][x] = ss_detail(quarters[y][x], window_sum(quarters, x, y, WIDTH, HEIGHT));
    }
    __syncthreads();
    constexpr int PADDED = WIDTH + 2 * MARGIN_X;
    for (int i = threadIdx.x; i < PADDED * (HEIGHT + 2 * MARGIN_Y); i += THREADS) {
        const int x = ss_clamp(i % PADDED - MARGIN_X, 0, WIDTH - 1), y = ss_clamp(i / PADDED - MARGIN_Y, 0, HEIGHT - 1);
        level->luma[i / PADDED][i % PADDED] = ss_quarters_to_level(quarters[y][x]);
        level->normal[i / PADDED][i % PADDED] = ss_normal(detail[y][x], window_sum(detail, x, y, WIDTH, HEIGHT));
    }
    __syncthreads();
    if (threadIdx.x < WIDTH * HEIGHT / BLOCK_PIXELS) {
        const int left = threadIdx.x % (WIDTH / BLOCK_WIDTH) * BLOCK_WIDTH,
                  top = threadIdx.x / (WIDTH / BLOCK_WIDTH) * BLOCK_HEIGHT;
        int sum = 0;
        for (int i = 0; i < BLOCK_PIXELS; i++)
            sum += abs(level->normal[MARGIN_Y + top + i / BLOCK_WIDTH][MARGIN_X + left + i % BLOCK_WIDTH] - 128);
        level->activity[threadIdx.x] = sum;
    }
}

static __device__ void count_cells(const uint8_t *chroma, Thumbnail *thumbnail) {
    __shared__ int counts[3 * CELLS * CELL_BINS];
    for (int i = threadIdx.x; i < 3 * CELLS * CELL_BINS; i += THREADS)
        counts[i] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i < 3 * COARSE_PIXELS; i += THREADS) {
        const int component = i / COARSE_PIXELS, x = i % COARSE_WIDTH, y = i % COARSE_PIXELS / COARSE_WIDTH;
        const int value = component ? chroma[i - COARSE_PIXELS] : thumbnail->levels[1].luma[MARGIN_Y + y][MARGIN_X + x];
        const int place = ss_cell_place(value, component),
                  cell = y / BLOCK_HEIGHT * (COARSE_WIDTH / BLOCK_WIDTH) + x / BLOCK_WIDTH;
        int *bin = &counts[(component * CELLS + cell) * CELL_BINS + place / 4];
        atomicAdd(bin, 4 - place % 4);
        atomicAdd(bin + 1, place % 4);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 3 * CELLS * CELL_BINS; i += THREADS)
        reinterpret_cast<uint8_t *>(thumbnail->cells)[i] = counts[i];
}

/* A thread for each column, and one for each row. */
static __device__ void find_seams(const Level *level, FrameSums *sums) {
    const uint8_t *corner = &level->luma[0][0] + MARGIN_Y * LEVEL_STRIDE + MARGIN_X;
    const int x = threadIdx.x, y = x - THUMB_WIDTH;
    int sum = 0;
    if (x < THUMB_WIDTH) {
        for (int i = 0; i < THUMB_HEIGHT; i++)
            sum += ss_seam(corner + i * LEVEL_STRIDE + x, 1);
        sums->column_seams[x] = ss_seam_share(sum, THUMB_HEIGHT);
    } else if (y < THUMB_HEIGHT) {
        for (int i = 0; i < THUMB_WIDTH; i++)
            sum += ss_seam(corner + y * LEVEL_STRIDE + i, LEVEL_STRIDE);
        sums->row_seams[y] = ss_seam_share(sum, THUMB_WIDTH);
    }
}

static __global__ void __launch_bounds__(THREADS) make_thumbnail(const Batch batch) {
    __shared__ Grid detail, coarse_detail;
    Features *features = batch.features(blockIdx.x);
    Thumbnail *thumbnail = &features->thumbnail;
    const uint8_t *picture = batch.picture(blockIdx.x), *chroma = picture + batch.pixels;
    Level *fine = &thumbnail->levels[0];
    make_level<THUMB_WIDTH, THUMB_HEIGHT>(picture, batch.width, fine, detail);
    make_level<COARSE_WIDTH, COARSE_HEIGHT>(&fine->luma[MARGIN_Y][MARGIN_X], LEVEL_STRIDE, &thumbnail->levels[1],
                                            coarse_detail);
    count_cells(chroma, thumbnail);
    find_seams(fine, &features->sums);

    uint32_t sum = 0, squares = 0, detail_squares = 0, saturation = 0;
    for (int i = threadIdx.x; i < THUMB_WIDTH * THUMB_HEIGHT; i += THREADS) {
        const int x = i % THUMB_WIDTH, y = i / THUMB_WIDTH, luma = fine->luma[MARGIN_Y + y][MARGIN_X + x];
        thumbnail->detail[y][x] = detail[y][x];
        sum += luma;
        squares += luma * luma;
        detail_squares += detail[y][x] * detail[y][x];
    }
    for (int i = threadIdx.x; i < 2 * COARSE_PIXELS; i += THREADS) {
        thumbnail->chroma[i] = chroma[i];
        saturation += abs(chroma[i] - NEUTRAL_CHROMA);
    }
    sum = block_sum(sum);
    squares = block_sum(squares);
    detail_squares = block_sum(detail_squares);
    saturation = block_sum(saturation);
    if (threadIdx.x == 0) {
        features->sums.thumb_sum = sum;
        features->sums.thumb_squares = squares;
        features->sums.detail_squares = detail_squares;
        features->sums.saturation = saturation;
    }
}

void launch_thumbnail(const Batch &batch, cudaStream_t stream) {
    make_thumbnail<<<batch.count, THREADS, 0, stream>>>(batch);
}
