#include "decode/archive/catalog.h"

#include "base/error.h"
#include "base/output/staging.h"
#include "decode/source/file_kind.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

enum { MOST_LINKS_IN_A_ROW = 16 };

static void free_entry(void *data) {
    CatalogEntry *entry = data;
    g_free(entry->name);
    g_free(entry->stored_name);
    g_free(entry->link);
    g_free(entry);
}

void ss_catalog_init(Catalog *catalog) {
    *catalog = (Catalog){.entries = g_ptr_array_new_with_free_func(free_entry),
                         .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                         .by_composed_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void ss_catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->by_name);
    g_hash_table_unref(catalog->by_composed_name);
    g_ptr_array_unref(catalog->entries);
}

/* `name` as seen from `folder`, as a path from the archive's root. */
static char *plain_name(const char *name, const char *folder) {
    g_autofree char *base = g_strconcat("/", folder, NULL);
    g_autofree char *absolute = g_canonicalize_filename(name, base);
    return g_strdup(absolute + strspn(absolute, "/"));
}

static const char *without_leading_dot(const char *name) {
    while (g_str_has_prefix(name, "./"))
        name += 2;
    return name;
}

/* macOS stores an accent apart from its letter, and libarchive joins the two in some formats but not in others. */
static char *composed_name(const char *name) {
    return g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : g_strdup(name);
}

static void register_name(Catalog *catalog, CatalogEntry *entry) {
    g_hash_table_replace(catalog->by_name, entry->name, entry);
    g_hash_table_replace(catalog->by_composed_name, composed_name(entry->name), entry);
}

static const CatalogEntry *look_up(const Catalog *catalog, const char *name) {
    const CatalogEntry *entry = g_hash_table_lookup(catalog->by_name, name);
    if (entry)
        return entry;
    g_autofree char *composed = composed_name(name);
    return g_hash_table_lookup(catalog->by_composed_name, composed);
}

/* Gives the earlier of two members with one name a name of its own. It is an older version only if both were stored
 * under the very same name in one archive; otherwise they are different files that happen to collide. */
static void rename_earlier_copy(Catalog *catalog, CatalogEntry *earlier, CatalogEntry *later) {
    g_hash_table_remove(catalog->by_name, earlier->name);
    later->copies = earlier->copies;
    do {
        g_free(earlier->name);
        earlier->name = g_strdup_printf("%s.~%d~", later->name, ++later->copies);
    } while (g_hash_table_contains(catalog->by_name, earlier->name));
    earlier->replaced =
        earlier->place.archive == later->place.archive && strcmp(earlier->stored_name, later->stored_name) == 0;
    register_name(catalog, earlier);
}

/* A hard link shares the bytes that its target has at this point of the archive. */
static void share_target(const Catalog *catalog, CatalogEntry *entry, const char *target_name) {
    g_autofree char *name = plain_name(target_name, "");
    const CatalogEntry *target = look_up(catalog, name);
    if (!target) {
        entry->link = g_steal_pointer(&name);
        return;
    }
    entry->link = g_strdup(target->link);
    entry->special = target->special;
    entry->place = (MemberPlace){target->place.header, target->place.data, target->place.size, entry->place.archive};
}

void ss_catalog_add(Catalog *catalog, struct archive_entry *header, MemberPlace place) {
    const mode_t type = archive_entry_filetype(header);
    if (type == AE_IFDIR)
        return;
    const char *stored_name = archive_entry_pathname(header);
    CatalogEntry *entry = g_new0(CatalogEntry, 1);
    entry->stored_name = stored_name ? g_strdup(without_leading_dot(stored_name))
                                     : g_strdup_printf("unnamed-%u", catalog->entries->len + 1);
    entry->name = plain_name(entry->stored_name, "");
    if (!*entry->name) {
        g_free(entry->name);
        entry->name = g_strdup_printf("unnamed-%u", catalog->entries->len + 1);
    }
    entry->place = place;

    if (archive_entry_hardlink(header)) {
        share_target(catalog, entry, archive_entry_hardlink(header));
    } else if (type == AE_IFLNK && archive_entry_symlink(header)) {
        g_autofree char *folder = g_path_get_dirname(entry->name);
        entry->link = plain_name(archive_entry_symlink(header), folder);
    } else {
        entry->special = type != AE_IFREG;
    }

    CatalogEntry *earlier = g_hash_table_lookup(catalog->by_name, entry->name);
    if (earlier)
        rename_earlier_copy(catalog, earlier, entry);
    register_name(catalog, entry);
    g_ptr_array_add(catalog->entries, entry);
}

void ss_catalog_fault(Catalog *catalog, const char *format, ...) {
    if (catalog->fault.status)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ss_set_error(&catalog->fault, SHOTSEG_ERROR_INPUT, "cannot read the archive whole: %s", cause);
}

static const CatalogEntry *follow_links(const Catalog *catalog, const CatalogEntry *start, shotseg_error *error) {
    const CatalogEntry *entry = start;
    for (int links = 0; entry && entry->link && links < MOST_LINKS_IN_A_ROW; links++)
        entry = look_up(catalog, entry->link);
    if (entry && !entry->link)
        return entry;
    const shotseg_status status = ss_named_as_video(start->name) ? SHOTSEG_ERROR_INPUT : SHOTSEG_ERROR_NOT_VIDEO;
    ss_set_error(error, status, "is a link to %s, which is no file in the archive", start->link);
    return NULL;
}

const CatalogEntry *ss_catalog_find(const Catalog *catalog, const char *name, shotseg_error *error) {
    g_autofree char *plain = plain_name(name, "");
    const CatalogEntry *entry = look_up(catalog, plain);
    if (!entry) {
        const char *cause = catalog->fault.status ? catalog->fault.message : "the archive holds no such file";
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s", cause);
        return NULL;
    }
    entry = follow_links(catalog, entry, error);
    if (entry && entry->special) {
        ss_set_error(error, SHOTSEG_ERROR_NOT_VIDEO, "not a regular file");
        return NULL;
    }
    return entry;
}

const char *ss_libarchive_cause(struct archive *reader) {
    const char *cause = archive_error_string(reader);
    return cause && *cause ? cause : "it is damaged or cut short";
}

static int fail_to_unpack(shotseg_error *error) {
    ss_set_error(error, SHOTSEG_ERROR_INPUT, "cannot unpack it (%s) into %s", strerror(errno), g_get_tmp_dir());
    return -1;
}

int ss_unpack_member(struct archive *reader, shotseg_error *error) {
    const int file = ss_nameless_file();
    if (file < 0)
        return fail_to_unpack(error);
    char block[1 << 16];
    for (;;) {
        const la_ssize_t length = archive_read_data(reader, block, sizeof block);
        if (length == 0)
            return file;
        if (length < 0) {
            ss_set_error(error, SHOTSEG_ERROR_INPUT, "cannot unpack it: %s", ss_libarchive_cause(reader));
            break;
        }
        errno = ENOSPC; /* the cause of a short write */
        if (write(file, block, length) != length) {
            fail_to_unpack(error);
            break;
        }
    }
    close(file);
    return -1;
}
