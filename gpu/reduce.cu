#include "compute/gpu.h"
#include "gpu/stages.cuh"

/* So many threads share one reduced pixel, each taking every eighth column. */
constexpr int TEAM = 8, THREADS = 256;

/* The whole team calls it, and gets the result. */
static __device__ int mean(const Plane plane, int column, int row, int width, int height) {
    const Cover columns = ss_cover(column, width, plane.width), rows = ss_cover(row, height, plane.height);
    uint64_t sum = 0;
    for (int x = columns.from / SUBPIXELS + threadIdx.x % TEAM; x * SUBPIXELS < columns.to; x += TEAM) {
        uint32_t down = 0;
#pragma unroll 4
        for (int y = rows.from / SUBPIXELS; y * SUBPIXELS < rows.to; y++)
            down += ss_cover_weight(rows, y) * ss_sample(&plane, x, y);
        sum += uint64_t(down) * ss_cover_weight(columns, x);
    }
    const unsigned team = ((1U << TEAM) - 1) << (threadIdx.x % WARP / TEAM * TEAM);
    for (int offset = TEAM / 2; offset; offset /= 2)
        sum += __shfl_xor_sync(team, sum, offset);
    const uint64_t area = uint64_t(columns.to - columns.from) * (rows.to - rows.from);
    return int((2 * sum + area) / (2 * area));
}

/* The mean over the pixels of the reduced luma that a pixel of the component covers. */
static __device__ int from_rgb(const Image &image, PictureSize size, int component, int column, int row, int width,
                               int height) {
    const int across = size.width / width, down = size.height / height;
    int sum = 0;
    for (int y = row * down; y < (row + 1) * down; y++)
        for (int x = column * across; x < (column + 1) * across; x++) {
            const int red = mean(image.planes[0], x, y, size.width, size.height);
            const int green = mean(image.planes[1], x, y, size.width, size.height);
            sum += ss_from_rgb(component, red, green, mean(image.planes[2], x, y, size.width, size.height));
        }
    return (2 * sum + across * down) / (2 * across * down);
}

static __global__ void reduce(const Image image, const PictureSize size, uint8_t *picture, int total) {
    const int index = min(int(blockIdx.x * THREADS + threadIdx.x) / TEAM, total - 1);
    const int luma_pixels = size.width * size.height, chroma_pixels = size.chroma_width * size.chroma_height;
    const bool chroma = index >= luma_pixels, second = index >= luma_pixels + chroma_pixels;
    const Plane plane = !chroma ? image.planes[0] : !second ? image.planes[1] : image.planes[2];
    const int width = chroma ? size.chroma_width : size.width, height = chroma ? size.chroma_height : size.height;
    const int pixel = index - (chroma ? luma_pixels : 0) - (second ? chroma_pixels : 0), x = pixel % width,
              y = pixel / width;
    const int value = image.rgb    ? from_rgb(image, size, chroma + second, x, y, width, height)
                      : plane.data ? mean(plane, x, y, width, height)
                                   : NEUTRAL_CHROMA;
    if (blockIdx.x * THREADS + threadIdx.x == index * TEAM)
        picture[index] = image.full_range && !image.rgb && plane.data ? ss_limited_range(value, chroma) : value;
}

bool ss_gpu_reduce(void *queue, const Image *image, PictureSize size, uint8_t *picture) {
    const auto stream = static_cast<cudaStream_t>(queue);
    const int total = int(ss_picture_bytes(size));
    reduce<<<blocks_for(total * TEAM, THREADS), THREADS, 0, stream>>>(*image, size, picture, total);
    if (cudaGetLastError() != cudaSuccess)
        return false;
    return cudaStreamSynchronize(stream) == cudaSuccess;
}
