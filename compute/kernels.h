/* The table that omp/ and gpu/ fill. A job's pointers are the backend's own memory, and its sizes are already checked.
 * Work may still be running on return; `wait` ends it and reports any failure. */
#pragma once

#include "compute/maths/covariance.h"
#include "compute/maths/edges.h"
#include "compute/maths/faces.h"
#include "compute/maths/fusion.h"
#include "compute/maths/hdr.h"
#include "compute/maths/motion.h"
#include "shotseg.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How work is spread. No setting changes a result. */
typedef struct {
    int threads;        /* on the CPU */
    int device;         /* the rest are for the GPU */
    void *stream;       /* NULL for one of the calling thread's own */
    Extent block;       /* of a kernel with a thread per pixel */
    bool global_memory; /* convolve without a tile in shared memory */
} Launch;

typedef struct {
    const char *name;
    bool on_device;
    bool (*select)(const Launch *launch, shotseg_error *error); /* before a thread's other calls */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    void (*copy)(const Launch *launch, void *to, const void *from, size_t bytes); /* either may be the host's */
    bool (*wait)(const Launch *launch, shotseg_error *error);

    void (*edge_stage)(const Launch *launch, const EdgePlanes *job, EdgeStage stage);
    void (*gabor_bank)(const Launch *launch, const EdgePlanes *job);
    void (*fuse)(const Launch *launch, const FusionJob *job);
    void (*merge_exposures)(const Launch *launch, const HdrJob *job);
    void (*count_motion)(const Launch *launch, const MotionJob *job);
    void (*scan_faces)(const Launch *launch, const FaceJob *job);
    void (*sum_regions)(const Launch *launch, const CovarianceJob *job);
} Kernels;

const Kernels *ss_omp_kernels(void);

/* NULL in a build without CUDA. */
const Kernels *ss_cuda_kernels(void);

#ifdef __cplusplus
}
#endif
