#include "decode/parallel/pool.h"

#include "compute/gpu.h"

#include <stdlib.h>

/* Allocating on the device stalls every decoder, so slabs there are large. */
static const size_t SLAB_BYTES[2] = {1 << 20, 32 << 20};

void ss_pool_init(PicturePool *pool, PictureSize size) {
    *pool = (PicturePool){.picture_bytes = ss_picture_bytes(size), .lock = PTHREAD_MUTEX_INITIALIZER};
}

static void grow(PicturePool *pool, bool on_device) {
    __typeof__(pool->places[0]) *place = &pool->places[on_device];
    const size_t count = SLAB_BYTES[on_device] / pool->picture_bytes + 1, slabs = place->slabs.count + 1;
    if (!ss_reserve(&place->spare.items, &place->spare.capacity, slabs * count, sizeof(uint8_t *)) ||
        !ss_reserve(&place->slabs.items, &place->slabs.capacity, slabs, sizeof(uint8_t *)))
        return;
    uint8_t *slab = (on_device ? ss_gpu_allocate : malloc)(count * pool->picture_bytes);
    if (!slab)
        return;
    place->slabs.items[place->slabs.count++] = slab;
    for (size_t i = 0; i < count; i++)
        place->spare.items[place->spare.count++] = slab + i * pool->picture_bytes;
}

Picture ss_pool_take(PicturePool *pool, bool on_device) {
    __typeof__(pool->places[0].spare) *spare = &pool->places[on_device].spare;
    pthread_mutex_lock(&pool->lock);
    if (!spare->count)
        grow(pool, on_device);
    const Picture picture = {spare->count ? spare->items[--spare->count] : NULL, on_device};
    pthread_mutex_unlock(&pool->lock);
    return picture;
}

void ss_pool_give(PicturePool *pool, Picture picture) {
    __typeof__(pool->places[0].spare) *spare = &pool->places[picture.on_device].spare;
    pthread_mutex_lock(&pool->lock);
    if (picture.pixels)
        spare->items[spare->count++] = picture.pixels;
    pthread_mutex_unlock(&pool->lock);
}

void ss_pool_free(PicturePool *pool) {
    for (int on_device = 0; on_device < 2; on_device++) {
        for (size_t i = 0; i < pool->places[on_device].slabs.count; i++)
            (on_device ? ss_gpu_free : free)(pool->places[on_device].slabs.items[i]);
        free(pool->places[on_device].slabs.items);
        free(pool->places[on_device].spare.items);
    }
    pthread_mutex_destroy(&pool->lock);
}
