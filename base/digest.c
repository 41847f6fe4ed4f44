#include "base/digest.h"

#include <fcntl.h>
#include <libavutil/hash.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL if memory ran out. */
static struct AVHashContext *start_hash(void) {
    struct AVHashContext *hash;
    if (av_hash_alloc(&hash, "murmur3") < 0)
        return NULL;
    av_hash_init(hash);
    return hash;
}

static ContentDigest end_hash(struct AVHashContext *hash) {
    ContentDigest digest;
    av_hash_final_hex(hash, (uint8_t *)digest.hex, sizeof digest.hex);
    av_hash_freep(&hash);
    return digest;
}

ContentDigest ss_bytes_digest(const void *bytes, size_t size) {
    struct AVHashContext *hash = start_hash();
    if (!hash)
        return (ContentDigest){""};
    av_hash_update(hash, bytes, size);
    return end_hash(hash);
}

static ContentDigest digest_to_end(int file) {
    struct AVHashContext *hash = start_hash();
    if (!hash)
        return (ContentDigest){""};
    uint8_t block[1 << 16];
    ssize_t size = read(file, block, sizeof block);
    while (size > 0) {
        av_hash_update(hash, block, (size_t)size);
        size = read(file, block, sizeof block);
    }
    const ContentDigest digest = end_hash(hash);
    return size == 0 ? digest : (ContentDigest){""};
}

ContentDigest ss_file_digest(const char *path) {
    ContentDigest digest = {""};
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return digest;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return digest;
    digest = digest_to_end(file);
    close(file);
    return digest;
}

bool ss_same_digest(ContentDigest a, ContentDigest b) {
    return *a.hex && strcmp(a.hex, b.hex) == 0;
}
