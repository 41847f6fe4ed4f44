#include "base/error.h"
#include "compute/gpu.h"
#include "gpu/stages.cuh"
extern "C" {
#include "compute/directions.h"
#include "compute/staging.h"
}

#include <cstring>

namespace {

constexpr int MOST_MARKS = 16, MOST_ALLOCATIONS = 16;
constexpr size_t UPLOAD_PART_BYTES = 3 << 20;

struct Cuda {
    BackendSettings settings;
    Batch batch;
    cudaStream_t stream;
    cudaError_t status; /* the first failure */
    void *allocations[MOST_ALLOCATIONS];
    int allocation_count;

    /* Pinned, so that the device reads and writes them directly. */
    uint8_t *staging;
    Row *rows;

    cudaEvent_t marks[MOST_MARKS]; /* each ends a stage, but the first */
    Stage marked[MOST_MARKS];
    int mark_count;

    void check(cudaError_t outcome) {
        status = status == cudaSuccess ? outcome : status;
    }

    template <typename Item> void allocate(Item *&array, size_t count) {
        void *&memory = allocations[allocation_count++];
        check(cudaMalloc(&memory, count * sizeof(Item)));
        if (status == cudaSuccess)
            check(cudaMemsetAsync(memory, 0, count * sizeof(Item), stream));
        array = static_cast<Item *>(memory);
    }

    template <typename Item> void download(Item *to, const Item *from, size_t count) {
        check(cudaMemcpyAsync(to, from, count * sizeof(Item), cudaMemcpyDeviceToHost, stream));
    }

    void mark(Stage stage) {
        if (!settings.stage_seconds)
            return;
        marked[mark_count] = stage;
        check(cudaEventRecord(marks[mark_count++], stream));
    }

    void run(void (*launch)(const Batch &, cudaStream_t), Stage stage) {
        launch(batch, stream);
        check(cudaGetLastError());
        mark(stage);
    }

    bool finish(shotseg_error *error) {
        check(cudaStreamSynchronize(stream));
        for (int i = 1; status == cudaSuccess && i < mark_count; i++) {
            float milliseconds = 0;
            check(cudaEventElapsedTime(&milliseconds, marks[i - 1], marks[i]));
            settings.stage_seconds[marked[i]] += milliseconds / 1e3;
        }
        mark_count = 0;
        if (status != cudaSuccess)
            return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU %s: %s",
                           status == cudaErrorMemoryAllocation ? "is full" : "failed", cudaGetErrorString(status));
        return true;
    }
};

void close_backend(void *state) {
    Cuda *cuda = static_cast<Cuda *>(state);
    ss_gpu_use(cuda->settings.device);
    for (int i = 0; i < cuda->allocation_count; i++)
        cudaFree(cuda->allocations[i]);
    for (cudaEvent_t mark : cuda->marks)
        if (mark)
            cudaEventDestroy(mark);
    cudaFreeHost(cuda->staging);
    cudaFreeHost(cuda->rows);
    if (cuda->stream)
        cudaStreamDestroy(cuda->stream);
    cudaGetLastError();
    free(cuda);
}

void allocate_all(Cuda *cuda) {
    Batch &batch = cuda->batch;
    const size_t pixels = size_t(BATCH_FRAMES) * batch.pixels;
    uint8_t *direction_of;
    cuda->check(cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking));
    cuda->allocate(batch.pictures, BATCH_FRAMES * batch.picture_bytes);
    cuda->allocate(batch.smooth, pixels);
    cuda->allocate(batch.magnitude, pixels);
    cuda->allocate(batch.directions, pixels);
    cuda->allocate(batch.points, pixels);
    cuda->allocate(batch.starts, BATCH_FRAMES * (DIRECTIONS + 1));
    cuda->allocate(batch.kept, KEPT_FEATURES);
    cuda->allocate(batch.rows, BATCH_FRAMES);
    cuda->allocate(direction_of, BEARINGS);
    batch.direction_of = direction_of;
    cuda->check(cudaMallocHost(&cuda->staging, BATCH_FRAMES * batch.picture_bytes));
    cuda->check(cudaMallocHost(&cuda->rows, BATCH_FRAMES * sizeof(Row)));
    if (cuda->status == cudaSuccess)
        cuda->check(
            cudaMemcpyAsync(direction_of, ss_direction_table(), BEARINGS, cudaMemcpyHostToDevice, cuda->stream));
    for (int i = 0; cuda->settings.stage_seconds && i < MOST_MARKS; i++)
        cuda->check(cudaEventCreate(&cuda->marks[i]));
}

void *open_backend(const BackendSettings *settings, shotseg_error *error) {
    if (!ss_gpu_start(settings->device, nullptr, error))
        return nullptr;
    Cuda *cuda = static_cast<Cuda *>(calloc(1, sizeof(Cuda)));
    if (!cuda) {
        ss_out_of_memory(error);
        return nullptr;
    }
    const PictureSize size = settings->profile->size;
    cuda->settings = *settings;
    cuda->batch =
        Batch{*settings->profile, 0, 0, size.width, size.height, size.width * size.height, ss_picture_bytes(size)};
    allocate_all(cuda);
    /* A GPU for which no kernel was built says so only at a launch. */
    cuda->batch.count = 1;
    if (cuda->status == cudaSuccess) {
        launch_gradient(cuda->batch, cuda->stream);
        cuda->check(cudaGetLastError());
    }
    if (cuda->finish(error))
        return cuda;
    close_backend(cuda);
    return nullptr;
}

/* Large pictures go in parts, so that the device takes one while the host prepares the next. */
void upload(Cuda *cuda, const Picture *pictures) {
    const Batch &batch = cuda->batch;
    const size_t bytes = batch.picture_bytes;
    const int part = int(UPLOAD_PART_BYTES / bytes);
    cuda->mark(STAGE_UPLOAD);
    cuda->check(cudaMemsetAsync(batch.rows, 0, batch.count * sizeof(Row), cuda->stream));
    for (int from = 0; from < batch.count; from += part) {
        const int count = min(part, batch.count - from);
        uint8_t *staged = cuda->staging + from * bytes;
        ss_stage_pictures(pictures + from, count, bytes, cuda->settings.threads, staged);
        cuda->check(cudaMemcpyAsync(batch.pictures + from * bytes, staged, count * bytes, cudaMemcpyHostToDevice,
                                    cuda->stream));
    }
    cuda->mark(STAGE_UPLOAD);
}

void find_contours(Cuda *cuda) {
    const Batch &batch = cuda->batch;
    const EdgeFilter &edges = cuda->settings.edges;
    if (edges.find) {
        const EdgeJob job = {batch.pictures, batch.picture_bytes, batch.directions,
                             batch.width,    batch.height,        batch.count,
                             true,           cuda->stream};
        cuda->check(edges.find(edges.user, &job) ? cudaSuccess : cudaErrorLaunchFailure);
        cuda->mark(STAGE_SUPPRESSION);
        return;
    }
    cuda->run(launch_gaussian, STAGE_GAUSSIAN);
    cuda->run(launch_gradient, STAGE_GRADIENT);
    cuda->run(launch_suppression, STAGE_SUPPRESSION);
}

void extract(Cuda *cuda, int64_t first, const Picture *pictures, int count) {
    cuda->batch.first = first;
    cuda->batch.count = count;
    cuda->check(static_cast<cudaError_t>(ss_gpu_use(cuda->settings.device)));
    upload(cuda, pictures);
    find_contours(cuda);
    cuda->run(launch_compaction, STAGE_COMPACTION);
    cuda->run(cuda->settings.published_table ? launch_published_orientation : launch_orientation, STAGE_ORIENTATION);
    cuda->run(launch_histogram, STAGE_HISTOGRAM);
    if (cuda->batch.profile.displacement_distance)
        cuda->run(launch_displacement, STAGE_DISPLACEMENT);
    if (cuda->batch.profile.thumbnails)
        cuda->run(launch_thumbnail, STAGE_THUMBNAIL);
    cuda->run(launch_window, STAGE_CORRELATION);
}

bool measure(void *state, int64_t first, const Picture *pictures, int count, Row *rows, shotseg_error *error) {
    Cuda *cuda = static_cast<Cuda *>(state);
    extract(cuda, first, pictures, count);
    cuda->run(launch_correlation, STAGE_CORRELATION);
    if (cuda->batch.profile.displacement_distance)
        cuda->run(launch_displace, STAGE_DISPLACEMENT);
    if (cuda->batch.profile.thumbnails) {
        cuda->run(launch_comparison, STAGE_COMPARISON);
        cuda->run(launch_matching, STAGE_COMPARISON);
    }
    cuda->download(cuda->rows, cuda->batch.rows, count);
    if (!cuda->finish(error))
        return false;
    memcpy(rows, cuda->rows, count * sizeof(Row));
    return true;
}

bool inspect(void *state, Picture picture, Stages *stages, Features *features, shotseg_error *error) {
    Cuda *cuda = static_cast<Cuda *>(state);
    const Batch &batch = cuda->batch;
    extract(cuda, 0, &picture, 1);
    cuda->download(stages->smooth, batch.smooth, batch.pixels);
    cuda->download(stages->magnitude, batch.magnitude, batch.pixels);
    cuda->download(stages->directions, batch.directions, batch.pixels);
    cuda->download(stages->points, batch.points, batch.pixels);
    cuda->download(stages->starts, batch.starts, DIRECTIONS + 1);
    cuda->download(features, batch.kept, 1);
    return cuda->finish(error);
}

} // namespace

const Backend CUDA_BACKEND = {"cuda", open_backend, measure, inspect, close_backend};
