#include "decode/kept/stock.h"

#include "decode/kept/short_file.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    KeptDecoder *idle;
    int holders;
} Stock;

static Stock stock = {PTHREAD_MUTEX_INITIALIZER};
static CuvidFunctions *functions;

/* A forked child can neither use its parent's decoders nor free them. */
static void forget_parents_stock(void) {
    stock = (Stock){PTHREAD_MUTEX_INITIALIZER, .holders = stock.holders};
}

static void load(void) {
    cuvid_load_functions(&functions, NULL);
    pthread_atfork(NULL, NULL, forget_parents_stock);
}

const CuvidFunctions *ss_nvdecode(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return functions;
}

static KeptDecoder *take_idle(int device) {
    pthread_mutex_lock(&stock.lock);
    KeptDecoder **link = &stock.idle;
    while (*link && (*link)->device != device)
        link = &(*link)->next;
    KeptDecoder *decoder = *link;
    if (decoder)
        *link = decoder->next;
    pthread_mutex_unlock(&stock.lock);
    return decoder;
}

KeptDecoder *ss_stock_take(int device) {
    KeptDecoder *decoder = take_idle(device);
    if (decoder)
        return decoder;
    decoder = malloc(sizeof *decoder);
    if (!decoder)
        return NULL;
    *decoder = (KeptDecoder){NULL, device, ss_gpu_queue_open(device, QUEUE_INDEPENDENT)};
    if (decoder->queue)
        return decoder;
    free(decoder);
    return NULL;
}

/* It is built at its largest size, since the output surfaces of a smaller one could not grow. */
static bool build(KeptDecoder *decoder) {
    CUVIDDECODECREATEINFO wanted = {.ulWidth = LONGEST_KEPT_SIDE,
                                    .ulHeight = LONGEST_KEPT_SIDE,
                                    .ulMaxWidth = LONGEST_KEPT_SIDE,
                                    .ulMaxHeight = LONGEST_KEPT_SIDE,
                                    .ulTargetWidth = LONGEST_KEPT_SIDE,
                                    .ulTargetHeight = LONGEST_KEPT_SIDE,
                                    .CodecType = cudaVideoCodec_H264,
                                    .ChromaFormat = cudaVideoChromaFormat_420,
                                    .OutputFormat = cudaVideoSurfaceFormat_NV12,
                                    .DeinterlaceMode = cudaVideoDeinterlaceMode_Weave,
                                    .ulCreationFlags = cudaVideoCreate_PreferCUVID,
                                    .ulNumDecodeSurfaces = KEPT_SURFACES,
                                    .ulNumOutputSurfaces = 1};
    if (functions->cuvidCreateDecoder(&decoder->handle, &wanted) == CUDA_SUCCESS)
        return true;
    decoder->handle = NULL;
    return false;
}

/* The output is the whole coded picture, so that nothing is scaled and its chroma lies at a known place. */
bool ss_kept_set_size(KeptDecoder *decoder, unsigned width, unsigned height) {
    if (!decoder->handle && !build(decoder))
        return false;
    if (width == decoder->width && height == decoder->height)
        return true;
    CUVIDRECONFIGUREDECODERINFO wanted = {.ulWidth = width,
                                          .ulHeight = height,
                                          .ulTargetWidth = width,
                                          .ulTargetHeight = height,
                                          .ulNumDecodeSurfaces = KEPT_SURFACES,
                                          .display_area = {0, 0, (short)width, (short)height}};
    decoder->width = width;
    decoder->height = height;
    return functions->cuvidReconfigureDecoder(decoder->handle, &wanted) == CUDA_SUCCESS;
}

static void destroy(KeptDecoder *decoder) {
    ss_gpu_start(decoder->device, NULL, NULL);
    if (decoder->handle)
        functions->cuvidDestroyDecoder(decoder->handle);
    ss_gpu_queue_close(decoder->queue);
    free(decoder);
}

void ss_stock_give_back(KeptDecoder *decoder, bool failed) {
    if (failed) {
        destroy(decoder);
        return;
    }
    pthread_mutex_lock(&stock.lock);
    decoder->next = stock.idle;
    stock.idle = decoder;
    pthread_mutex_unlock(&stock.lock);
}

void ss_kept_decoders_hold(void) {
    pthread_mutex_lock(&stock.lock);
    stock.holders++;
    pthread_mutex_unlock(&stock.lock);
}

void ss_kept_decoders_release(void) {
    pthread_mutex_lock(&stock.lock);
    KeptDecoder *unwanted = NULL;
    if (--stock.holders == 0) {
        unwanted = stock.idle;
        stock.idle = NULL;
    }
    pthread_mutex_unlock(&stock.lock);
    while (unwanted) {
        KeptDecoder *next = unwanted->next;
        destroy(unwanted);
        unwanted = next;
    }
}
