/* A block reduces whole rows. Its threads first sum the source's columns side by side, so that their reads are
 * adjacent, and then each sums the columns under one reduced pixel. */
#include "gpu/stages.cuh"

constexpr int THREADS = MAX_ANALYSIS_WIDTH;
constexpr int COLUMNS_EACH = 4, STRIP = COLUMNS_EACH * THREADS; /* source columns that are summed at a time */

/* A thread has several columns, so that it has many reads under way at once. */
template <int BYTES> static __device__ void sum_columns(Plane plane, Cover rows, int left, uint32_t *columns) {
    plane.bytes = BYTES; /* which the compiler then knows */
    uint32_t sums[COLUMNS_EACH] = {};
#pragma unroll 4
    for (int y = rows.from / SUBPIXELS; y * SUBPIXELS < rows.to; y++) {
        const int weight = ss_cover_weight(rows, y);
        for (int i = 0; i < COLUMNS_EACH; i++)
            sums[i] += weight * ss_sample(&plane, min(left + i * THREADS + int(threadIdx.x), plane.width - 1), y);
    }
    for (int i = 0; i < COLUMNS_EACH; i++)
        columns[i * THREADS + threadIdx.x] = sums[i];
}

/* The whole block calls it. Each of the first `width` threads gets the mean of its pixel in that row. */
static __device__ int reduce_row(const Plane &plane, int row, int width, int height) {
    __shared__ uint32_t columns[STRIP];
    const Cover rows = ss_cover(row, height, plane.height);
    const Cover own = ss_cover(min(int(threadIdx.x), width - 1), width, plane.width);
    const bool has_pixel = threadIdx.x < width;
    uint64_t sum = 0;
    for (int left = 0; left < plane.width; left += STRIP) {
        __syncthreads();
        if (plane.bytes == 2)
            sum_columns<2>(plane, rows, left, columns);
        else
            sum_columns<1>(plane, rows, left, columns);
        __syncthreads();
        for (int x = max(own.from / SUBPIXELS, left); has_pixel && x * SUBPIXELS < own.to && x < left + STRIP; x++)
            sum += uint64_t(columns[x - left]) * ss_cover_weight(own, x);
    }
    const uint64_t area = uint64_t(own.to - own.from) * (rows.to - rows.from);
    return has_pixel ? int((2 * sum + area) / (2 * area)) : 0;
}

static __device__ Plane plane_of_frame(const Image &first, int component, ptrdiff_t spacing) {
    Plane plane = first.planes[component];
    if (plane.data)
        plane.data += blockIdx.y * spacing;
    return plane;
}

static __device__ uint8_t *reduced_plane(uint8_t *pictures, PictureSize size, int component) {
    const size_t luma = size.width * size.height, chroma = size.chroma_width * size.chroma_height;
    return pictures + blockIdx.y * (luma + 2 * chroma) + (component ? luma + (component - 1) * chroma : 0);
}

/* A block for each row of Y, of U and of V. */
static __global__ void __launch_bounds__(THREADS)
    reduce_yuv(const __grid_constant__ Image first, ptrdiff_t spacing, const PictureSize size, uint8_t *pictures) {
    const bool chroma = blockIdx.x >= size.height;
    const int component = chroma ? 1 + (blockIdx.x - size.height) / size.chroma_height : 0;
    const int row = chroma ? (blockIdx.x - size.height) % size.chroma_height : blockIdx.x;
    const int width = chroma ? size.chroma_width : size.width, height = chroma ? size.chroma_height : size.height;
    const Plane plane = plane_of_frame(first, component, spacing);
    int value = NEUTRAL_CHROMA;
    if (plane.data)
        value = reduce_row(plane, row, width, height);
    if (plane.data && first.full_range)
        value = ss_limited_range(value, chroma);
    if (threadIdx.x < width)
        reduced_plane(pictures, size, component)[row * width + threadIdx.x] = value;
}

/* A block for each `band` rows, which make one row of chroma. */
static __global__ void __launch_bounds__(THREADS) reduce_rgb(const __grid_constant__ Image first, ptrdiff_t spacing,
                                                             const PictureSize size, int band, uint8_t *pictures) {
    __shared__ int chroma_sums[2][THREADS];
    int u = 0, v = 0;
    for (int row = blockIdx.x * band; row < (blockIdx.x + 1) * band; row++) {
        int rgb[3];
        for (int i = 0; i < 3; i++)
            rgb[i] = reduce_row(plane_of_frame(first, i, spacing), row, size.width, size.height);
        if (threadIdx.x < size.width)
            reduced_plane(pictures, size, 0)[row * size.width + threadIdx.x] = ss_from_rgb(0, rgb[0], rgb[1], rgb[2]);
        u += ss_from_rgb(1, rgb[0], rgb[1], rgb[2]);
        v += ss_from_rgb(2, rgb[0], rgb[1], rgb[2]);
    }
    chroma_sums[0][threadIdx.x] = u;
    chroma_sums[1][threadIdx.x] = v;
    __syncthreads();
    if (threadIdx.x >= size.chroma_width)
        return;
    const int across = size.width / size.chroma_width, area = across * band;
    for (int i = 0; i < 2; i++) {
        int sum = 0;
        for (int x = 0; x < across; x++)
            sum += chroma_sums[i][threadIdx.x * across + x];
        reduced_plane(pictures, size, 1 + i)[blockIdx.x * size.chroma_width + threadIdx.x] =
            (2 * sum + area) / (2 * area);
    }
}

void launch_reduce(const Image &first, ptrdiff_t spacing, int count, PictureSize size, uint8_t *pictures,
                   cudaStream_t stream) {
    if (!first.rgb) {
        const dim3 grid(size.height + 2 * size.chroma_height, count);
        reduce_yuv<<<grid, THREADS, 0, stream>>>(first, spacing, size, pictures);
        return;
    }
    const int band = size.chroma_height ? size.height / size.chroma_height : 1;
    reduce_rgb<<<dim3(size.height / band, count), THREADS, 0, stream>>>(first, spacing, size, band, pictures);
}
