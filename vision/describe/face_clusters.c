/* A face passes the cascade at several neighbouring places and sizes; a chance pattern seldom does. */
#include "vision/describe/faces.h"

#include <stdlib.h>

enum { LEAST_WINDOWS = 4, MOST_WINDOWS = 10000 /* more come only from a cascade that passes anything */ };

static const double SLACK = 0.2; /* of a box's side */

typedef struct {
    int parent, windows;
    int64_t sums[4];
} Cluster;

static bool alike(Box a, Box b) {
    const double slack = SLACK * (SS_MIN(a.width, b.width) + SS_MIN(a.height, b.height)) / 2;
    return abs(a.x - b.x) <= slack && abs(a.y - b.y) <= slack && abs(a.x + a.width - b.x - b.width) <= slack &&
           abs(a.y + a.height - b.y - b.height) <= slack;
}

static bool inside(Box a, Box b) {
    const int dx = (int)lrint(SLACK * b.width), dy = (int)lrint(SLACK * b.height);
    return a.x >= b.x - dx && a.y >= b.y - dy && a.x + a.width <= b.x + b.width + dx &&
           a.y + a.height <= b.y + b.height + dy;
}

static int root_of(Cluster *clusters, int i) {
    while (clusters[i].parent != i) {
        clusters[i].parent = clusters[clusters[i].parent].parent;
        i = clusters[i].parent;
    }
    return i;
}

static Box mean_box(const Cluster *cluster) {
    int means[4];
    for (int i = 0; i < 4; i++)
        means[i] = (int)lrint((double)cluster->sums[i] / cluster->windows);
    return (Box){means[0], means[1], means[2], means[3]};
}

static bool inside_a_stronger(const Cluster *clusters, int count, const Cluster *cluster) {
    for (int i = 0; i < count; i++)
        if (clusters[i].windows > cluster->windows && inside(mean_box(cluster), mean_box(&clusters[i])))
            return true;
    return false;
}

/* Joins windows that are alike by union-find, and sums each cluster's boxes at its root. */
static void gather(Cluster *clusters, const Box *boxes, int count) {
    for (int i = 0; i < count; i++) {
        clusters[i].parent = i;
        for (int j = 0; j < i; j++)
            if (alike(boxes[i], boxes[j]))
                clusters[root_of(clusters, j)].parent = i;
    }
    for (int i = 0; i < count; i++) {
        Cluster *cluster = &clusters[root_of(clusters, i)];
        const int values[4] = {boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height};
        for (int k = 0; k < 4; k++)
            cluster->sums[k] += values[k];
        cluster->windows++;
    }
}

bool ss_count_clusters(const Boxes *windows, int least, FaceClusters *found) {
    const int count = (int)SS_MIN(windows->count, MOST_WINDOWS);
    if (!count)
        return true;
    Cluster *clusters = calloc(count, sizeof *clusters);
    if (!clusters)
        return false;
    gather(clusters, windows->items + windows->count - count, count);
    bool listed = true;
    for (int i = 0; listed && i < count; i++)
        if (clusters[i].windows >= least && !inside_a_stronger(clusters, count, &clusters[i]))
            listed = SS_APPEND(*found, (FaceCluster){mean_box(&clusters[i]), clusters[i].windows});
    free(clusters);
    return listed;
}

bool ss_cluster_windows(const Boxes *windows, Boxes *faces) {
    FaceClusters clusters = {0};
    bool listed = ss_count_clusters(windows, LEAST_WINDOWS, &clusters);
    faces->count = 0;
    for (size_t i = 0; listed && i < clusters.count; i++)
        listed = SS_APPEND(*faces, clusters.items[i].box);
    free(clusters.items);
    if (faces->count)
        qsort(faces->items, faces->count, sizeof(Box), larger_box_first);
    return listed;
}
