#include "decode/parallel/picture_pool.h"

#include <stdlib.h>

enum { SLAB_BYTES = 1 << 20 };

void ss_pool_init(PicturePool *pool, PictureSize size) {
    *pool = (PicturePool){.picture_bytes = ss_picture_bytes(size), .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* `spare` gets room for all pictures, so that giving one back cannot fail. */
static void add_slab(PicturePool *pool) {
    const size_t count = SLAB_BYTES / pool->picture_bytes + 1;
    const size_t slabs = pool->slabs.count + 1;
    if (!ss_reserve(&pool->spare.items, &pool->spare.capacity, slabs * count, sizeof(uint8_t *)))
        return;
    if (!ss_reserve(&pool->slabs.items, &pool->slabs.capacity, slabs, sizeof(uint8_t *)))
        return;
    uint8_t *slab = malloc(count * pool->picture_bytes);
    if (!slab)
        return;
    pool->slabs.items[pool->slabs.count++] = slab;
    for (size_t i = 0; i < count; i++)
        pool->spare.items[pool->spare.count++] = slab + i * pool->picture_bytes;
}

Picture ss_pool_take(PicturePool *pool) {
    Picture picture = {NULL};
    pthread_mutex_lock(&pool->lock);
    if (!pool->spare.count)
        add_slab(pool);
    if (pool->spare.count)
        picture.pixels = pool->spare.items[--pool->spare.count];
    pthread_mutex_unlock(&pool->lock);
    return picture;
}

void ss_pool_give(PicturePool *pool, Picture picture) {
    if (!picture.pixels)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->spare.items[pool->spare.count++] = picture.pixels;
    pthread_mutex_unlock(&pool->lock);
}

void ss_pool_free(PicturePool *pool) {
    for (size_t i = 0; i < pool->slabs.count; i++)
        free(pool->slabs.items[i]);
    free(pool->slabs.items);
    free(pool->spare.items);
    pthread_mutex_destroy(&pool->lock);
}
