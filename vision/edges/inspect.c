#include "vision/edges/inspect.h"

#include "base/error.h"
#include "decode/picture/image.h"
#include "omp/reduce.h"

static bool fill(Inspection *inspection, const AVFrame *frame, const BackendSettings *settings, shotseg_error *error) {
    inspection->size = settings->profile->size;
    inspection->picture = malloc(ss_picture_bytes(inspection->size));
    if (!inspection->picture)
        return ss_out_of_memory(error);
    if (!ss_stages_allocate(&inspection->stages, inspection->size))
        return ss_out_of_memory(error);
    Converter converter = {0};
    Image image;
    const bool readable = ss_frame_image(&converter, frame, (shotseg_rectangle){0}, NULL, &image, error);
    if (readable)
        ss_reduce(&image, inspection->size, inspection->picture);
    ss_converter_free(&converter);
    if (!readable)
        return false;
    void *backend = OMP_BACKEND.open(settings, error);
    if (!backend)
        return false;
    const bool described =
        OMP_BACKEND.inspect(backend, (Picture){inspection->picture}, &inspection->stages, &inspection->features, error);
    OMP_BACKEND.close(backend);
    return described;
}

Inspection *ss_inspect(const AVFrame *frame, shotseg_profile profile, const EdgeFilter *edges, shotseg_error *error) {
    const BackendSettings settings = {ss_profile(profile), .threads = 1, .edges = edges ? *edges : (EdgeFilter){0}};
    Inspection *inspection = calloc(1, sizeof *inspection);
    if (!inspection) {
        ss_out_of_memory(error);
        return NULL;
    }
    if (!fill(inspection, frame, &settings, error)) {
        ss_inspection_free(inspection);
        return NULL;
    }
    return inspection;
}

void ss_inspection_free(Inspection *inspection) {
    if (!inspection)
        return;
    free(inspection->picture);
    ss_stages_free(&inspection->stages);
    free(inspection);
}
