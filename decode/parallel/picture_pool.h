/* Reduced pictures, reused so that nothing is allocated per frame. Safe across threads. */
#pragma once

#include "base/list.h"
#include "compute/picture.h"

#include <pthread.h>

typedef struct {
    size_t picture_bytes;
    pthread_mutex_t lock;
    SS_LIST(uint8_t *) slabs; /* each holds many pictures */
    SS_LIST(uint8_t *) spare; /* the pictures that are not in use */
} PicturePool;

void ss_pool_init(PicturePool *pool, PictureSize size);

/* Its pixels are NULL if memory ran out. */
Picture ss_pool_take(PicturePool *pool);
void ss_pool_give(PicturePool *pool, Picture picture);

/* Frees the pictures that are still out, too. */
void ss_pool_free(PicturePool *pool);
