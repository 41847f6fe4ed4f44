#include "decode/parallel/picture_pool.h"

#include "compute/gpu.h"

#include <stdlib.h>

/* Allocating on the device stalls every decoder, so slabs there are large. */
enum { HOST_SLAB_BYTES = 1 << 20, DEVICE_SLAB_BYTES = 32 << 20 };

void ss_pool_init(PicturePool *pool, PictureSize size) {
    *pool = (PicturePool){.picture_bytes = ss_picture_bytes(size), .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* `spare` gets room for all pictures, so that giving one back cannot fail. */
static void add_slab(PictureStock *stock, size_t picture_bytes, bool on_device) {
    const size_t count = (on_device ? DEVICE_SLAB_BYTES : HOST_SLAB_BYTES) / picture_bytes + 1;
    const size_t slabs = stock->slabs.count + 1;
    if (!ss_reserve(&stock->spare.items, &stock->spare.capacity, slabs * count, sizeof(uint8_t *)))
        return;
    if (!ss_reserve(&stock->slabs.items, &stock->slabs.capacity, slabs, sizeof(uint8_t *)))
        return;
    uint8_t *slab = on_device ? ss_gpu_allocate(count * picture_bytes) : malloc(count * picture_bytes);
    if (!slab)
        return;
    stock->slabs.items[stock->slabs.count++] = slab;
    for (size_t i = 0; i < count; i++)
        stock->spare.items[stock->spare.count++] = slab + i * picture_bytes;
}

Picture ss_pool_take(PicturePool *pool, bool on_device) {
    PictureStock *stock = on_device ? &pool->device : &pool->host;
    Picture picture = {NULL, on_device};
    pthread_mutex_lock(&pool->lock);
    if (!stock->spare.count)
        add_slab(stock, pool->picture_bytes, on_device);
    if (stock->spare.count)
        picture.pixels = stock->spare.items[--stock->spare.count];
    pthread_mutex_unlock(&pool->lock);
    return picture;
}

void ss_pool_give(PicturePool *pool, Picture picture) {
    if (!picture.pixels)
        return;
    PictureStock *stock = picture.on_device ? &pool->device : &pool->host;
    pthread_mutex_lock(&pool->lock);
    stock->spare.items[stock->spare.count++] = picture.pixels;
    pthread_mutex_unlock(&pool->lock);
}

static void free_stock(PictureStock *stock, void (*free_slab)(void *)) {
    for (size_t i = 0; i < stock->slabs.count; i++)
        free_slab(stock->slabs.items[i]);
    free(stock->slabs.items);
    free(stock->spare.items);
}

void ss_pool_free(PicturePool *pool) {
    free_stock(&pool->host, free);
    free_stock(&pool->device, ss_gpu_free);
    pthread_mutex_destroy(&pool->lock);
}
