#include "tools/training/footage.h"

#include "base/error.h"
#include "decode/frame_reader.h"
#include "decode/picture/image.h"
#include "decode/source/file_kind.h"
#include "export/lists/format.h"
#include "omp/reduce.h"
#include "tools/training/cache.h"
#include "tools/training/suspect_labels.h"

enum { SHORTEST_TAKE = 20, LABEL_MARGIN = 3 };

static void free_footage(void *item) {
    Footage *footage = item;
    g_free(footage->path);
    g_free(footage->group);
    if (footage->labels)
        g_array_unref(footage->labels);
    g_clear_pointer(&footage->times, g_mapped_file_unref);
    g_clear_pointer(&footage->analysed, g_mapped_file_unref);
    g_clear_pointer(&footage->stored, g_mapped_file_unref);
    g_free(footage);
}

GPtrArray *ss_footage_new(void) {
    return g_ptr_array_new_with_free_func(free_footage);
}

static void add(GPtrArray *all, Footage footage) {
    g_ptr_array_add(all, g_memdup2(&footage, sizeof footage));
}

/* Without a group, names that start with the same word form one: a trailer shares footage with its film. */
static bool add_film(GPtrArray *all, const char *path, const char *labels_path, const char *group,
                     shotseg_error *error) {
    GArray *labels = ss_labels_read(labels_path, error);
    if (!labels)
        return false;
    g_autofree char *name = g_path_get_basename(path);
    add(all, (Footage){g_strdup(path), group ? g_strdup(group) : g_strndup(name, strcspn(name, "_.")), 1, labels});
    return true;
}

static int by_name(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Shot lists, stills, subtitles and sound often lie beside a video under its name, and so beside its labels too. */
static bool may_be_video(const char *name) {
    if (ss_named_as_video(name))
        return true;
    if (ss_format_of_path(name) || ss_named_as_image(name))
        return false;
    return !g_regex_match_simple("\\.(txt|tsv|md|html|pdf|model|srt|ass|wav|flac|mp3|m4a)$", name,
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* The names in a folder that are not hidden, in order. */
static GPtrArray *names_in(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (!entries)
        return names;
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries))
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    return names;
}

/* The videos of a subfolder are one group. Folders below that are passed over. */
static bool add_films(GPtrArray *all, const char *folder, const char *group, shotseg_error *error) {
    g_autoptr(GPtrArray) names = names_in(folder);
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!group && !add_films(all, path, name, error))
                return false;
            continue;
        }
        g_autofree char *labels = may_be_video(name) ? ss_labels_beside(path) : NULL;
        if (labels && !add_film(all, path, labels, group, error))
            return false;
    }
    return true;
}

/* Kinds of take that the corpus has more of than real edits do. */
static float weight_by_tags(const char *tags) {
    return strstr(tags, "robot") ? 0.25f : strstr(tags, "pattern") || strstr(tags, "screen") ? 0.4f : 1;
}

static bool add_takes(GPtrArray *all, const char *corpus, const char *table, shotseg_error *error) {
    enum { FILE_COLUMN, GROUP_COLUMN, TAGS_COLUMN = 5 };
    g_auto(GStrv) lines = g_strsplit_set(table, "\r\n", -1);
    for (size_t i = 1; lines[0] && lines[i]; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i], "\t", -1);
        if (!*lines[i])
            continue;
        if (g_strv_length(cells) <= TAGS_COLUMN)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s/takes.tsv: a row has too few columns: %s", corpus, lines[i]);
        const char *set = strstr(cells[TAGS_COLUMN], "set:");
        add(all, (Footage){g_build_filename(corpus, "takes", cells[FILE_COLUMN], NULL),
                           set ? g_strndup(set, strcspn(set, ",")) : g_strdup(cells[GROUP_COLUMN]),
                           weight_by_tags(cells[TAGS_COLUMN])});
    }
    return true;
}

bool ss_footage_add(GPtrArray *all, const char *path, shotseg_error *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: %s", path, strerror(ENOENT));
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *labels = ss_labels_beside(path);
        if (!labels)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: no labels beside it (.txt, .scenes.txt or .json)", path);
        return add_film(all, path, labels, NULL, error);
    }
    g_autofree char *table_path = g_build_filename(path, "takes.tsv", NULL), *table = NULL;
    g_autofree char *films = g_build_filename(path, "films", NULL);
    const size_t before = all->len;
    const bool corpus = g_file_get_contents(table_path, &table, NULL, NULL);
    if (corpus && !add_takes(all, path, table, error))
        return false;
    if (!add_films(all, corpus ? films : path, NULL, error))
        return false;
    if (all->len == before)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: holds no video with labels beside it", path);
    return true;
}

/* Larger than the default analysis size, so that a synthetic zoom has detail to show. */
PictureSize ss_stored_size(shotseg_profile profile) {
    const PictureSize size = ss_profile(profile)->size;
    return profile == SHOTSEG_PROFILE_PAPER ? (PictureSize){size.width, size.height, 32, 18}
                                            : (PictureSize){size.width * 3 / 2, size.height * 3 / 2, 64, 36};
}

/* The cache's entries for one video. A stored picture that is no larger than an analysed one begins with it. */
enum { TIMES, STORED, ANALYSED, ENTRIES };

typedef struct {
    int count;
    PictureSize sizes[ENTRIES];
    char names[ENTRIES][64];
    OutputFile files[ENTRIES];
} Entries;

static bool write_frame(Entries *entries, const Reader *reader, Converter *converter, uint8_t *picture,
                        shotseg_error *error) {
    Image image;
    if (!ss_frame_image(converter, reader->frame, (shotseg_rectangle){0}, NULL, &image, error))
        return false;
    fwrite(&reader->position.time, sizeof(double), 1, entries->files[TIMES].stream);
    for (int i = STORED; i < entries->count; i++) {
        ss_reduce(&image, entries->sizes[i], picture);
        fwrite(picture, ss_picture_bytes(entries->sizes[i]), 1, entries->files[i].stream);
    }
    return true;
}

/* A failure to write shows when the files are committed. */
static bool write_frames(Entries *entries, Reader *reader, shotseg_error *error) {
    g_autofree uint8_t *picture = g_malloc(ss_picture_bytes(entries->sizes[STORED]));
    Converter converter = {0};
    bool written = true;
    while (written && !ferror(entries->files[STORED].stream) && ss_reader_next(reader))
        written = write_frame(entries, reader, &converter, picture, error);
    ss_converter_free(&converter);
    if (!written || !ss_input_intact(&reader->input, error))
        return false;
    if (!reader->timeline.frames)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "no frame could be decoded");
    return true;
}

static bool write_entries(Entries *entries, Reader *reader, const char *cache, shotseg_error *error) {
    for (int i = 0; i < entries->count; i++)
        if (!ss_cache_create(&entries->files[i], cache, entries->names[i], error))
            return false;
    if (!write_frames(entries, reader, error)) {
        ss_name_file(error, reader->input.path);
        return false;
    }
    for (int i = 0; i < entries->count; i++)
        if (!ss_file_commit(&entries->files[i], error))
            return false;
    return true;
}

static bool decode(Entries *entries, const char *path, const char *cache, shotseg_error *error) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.threads = 1;
    Reader reader;
    bool decoded = ss_reader_open(&reader, path, &options, error);
    if (decoded)
        decoded = write_entries(entries, &reader, cache, error);
    for (int i = 0; i < entries->count; i++)
        ss_file_discard(&entries->files[i]);
    ss_reader_close(&reader);
    return decoded;
}

static bool map_entries(Footage *footage, const Entries *entries, const char *cache) {
    GMappedFile **maps[] = {&footage->times, &footage->stored, &footage->analysed};
    for (int i = 0; i < ENTRIES; i++) {
        const int entry = MIN(i, entries->count - 1);
        g_clear_pointer(maps[i], g_mapped_file_unref);
        *maps[i] = ss_cache_find(cache, entries->names[entry]);
        if (!*maps[i])
            return false;
        footage->frames = (int)(g_mapped_file_get_length(footage->times) / sizeof(double));
        if (i && g_mapped_file_get_length(*maps[i]) != footage->frames * ss_picture_bytes(entries->sizes[entry]))
            return false;
    }
    return footage->frames > 0;
}

static bool prepare(const Recipe *recipe, void *all, int index, shotseg_error *error) {
    Footage *footage = ((GPtrArray *)all)->pdata[index];
    if (!ss_fingerprint(&(shotseg_video){.path = footage->path}, footage->fingerprint))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: is missing, unreadable or not a plain file", footage->path);
    Entries entries = {.sizes = {[STORED] = ss_stored_size(recipe->profile), ss_profile(recipe->profile)->size}};
    entries.count = entries.sizes[STORED].width == entries.sizes[ANALYSED].width ? ANALYSED : ENTRIES;
    snprintf(entries.names[TIMES], sizeof *entries.names, "%s.times", footage->fingerprint);
    for (int i = STORED; i < entries.count; i++)
        snprintf(entries.names[i], sizeof *entries.names, "%s.%dx%d", footage->fingerprint, entries.sizes[i].width,
                 entries.sizes[i].height);
    if (!map_entries(footage, &entries, recipe->cache)) {
        if (!decode(&entries, footage->path, recipe->cache, error))
            return false;
        if (!map_entries(footage, &entries, recipe->cache))
            return ss_out_of_memory(error);
    }
    const GArray *labels = footage->labels;
    if (!labels || !labels->len)
        return true;
    if (ss_label(labels, labels->len - 1)->first > footage->frames)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: its labels go past its %d frames", footage->path,
                       footage->frames);
    ss_align_cut_labels(footage, entries.sizes[ANALYSED]);
    ss_ignore_suspect_labels(footage, entries.sizes[ANALYSED]);
    return true;
}

typedef struct {
    const char *name;
    int64_t frames;
    int part;
} Group;

static int larger_first(gconstpointer left, gconstpointer right) {
    const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
    return a->frames != b->frames ? (a->frames < b->frames) - (a->frames > b->frames) : strcmp(a->name, b->name);
}

/* Each group, largest first, joins the part with the fewest frames. With a single group, each video is one. */
static void deal(GPtrArray *all, int parts) {
    bool several = false;
    for (size_t i = 1; i < all->len; i++)
        several |= strcmp(((Footage *)all->pdata[i])->group, ((Footage *)all->pdata[0])->group) != 0;
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free), owners = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++) {
        Footage *footage = all->pdata[i];
        char *name = several ? footage->group : footage->fingerprint;
        if (!g_hash_table_contains(named, name)) {
            g_ptr_array_add(groups, g_memdup2(&(Group){name}, sizeof(Group)));
            g_hash_table_insert(named, name, groups->pdata[groups->len - 1]);
        }
        Group *group = g_hash_table_lookup(named, name);
        group->frames += footage->frames;
        g_ptr_array_add(owners, group);
    }
    g_ptr_array_sort(groups, larger_first);
    /* The part that is kept out by default gets a middling group, not the largest. */
    g_autofree int64_t *sizes = g_new0(int64_t, parts);
    const int used = MIN(parts, (int)groups->len);
    for (size_t i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        for (int part = 1; part < parts; part++)
            group->part = sizes[part] < sizes[group->part] ? part : group->part;
        sizes[group->part] += group->frames;
        group->part = (group->part + (used + 1) / 2) % used;
    }
    for (size_t i = 0; i < all->len; i++)
        ((Footage *)all->pdata[i])->part = ((Group *)owners->pdata[i])->part;
}

bool ss_footage_prepare(GPtrArray *all, const Recipe *recipe, shotseg_error *error) {
    if (!ss_run_tasks(recipe, "videos", (int)all->len, prepare, all, error))
        return false;
    deal(all, ss_part_count(recipe));
    return true;
}

/* A film with many shots has one look, so each counts for less. */
static void add_shots(GArray *takes, const Footage *footage) {
    const size_t count = footage->labels ? footage->labels->len : 0;
    const float weight = footage->weight * fminf(1, (count ? 2.5f : 3.5f) / sqrtf((float)count + 1));
    int64_t from = 0;
    for (size_t i = 0; i <= count; i++) {
        const Label *label = i < count ? ss_label(footage->labels, i) : NULL;
        const int margin = label && label->kind != SHOTSEG_CUT ? LABEL_MARGIN : 0;
        const int64_t to = label ? label->last + 1 - margin : footage->frames;
        const Take take = {footage, (int)from, (int)(to - from), weight};
        if (take.count >= SHORTEST_TAKE)
            g_array_append_val(takes, take);
        from = label ? MAX(from, label->first + margin) : from;
    }
}

static void add_to_digest(GChecksum *digest, const Footage *footage) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s %d\n", footage->fingerprint, footage->group, (int)(100 * footage->weight));
    for (size_t i = 0; footage->labels && i < footage->labels->len; i++) {
        const Label *label = ss_label(footage->labels, i);
        g_string_append_printf(text, "%d %d %d\n", (int)label->last, (int)label->first, label->kind);
    }
    g_checksum_update(digest, (const guchar *)text->str, (gssize)text->len);
}

Material ss_material(const GPtrArray *all, PictureSize size, int part) {
    Material material = {size, g_array_new(FALSE, FALSE, sizeof(Take)), g_ptr_array_new()};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t i = 0; i < all->len; i++) {
        Footage *footage = all->pdata[i];
        if (footage->part != part)
            continue;
        add_shots(material.takes, footage);
        add_to_digest(digest, footage);
        if (footage->labels) {
            g_ptr_array_add(material.films, footage);
            material.film_frames += footage->frames;
        }
    }
    for (size_t i = 0; i < material.takes->len; i++)
        material.weight += g_array_index(material.takes, Take, i).weight;
    g_strlcpy(material.digest, g_checksum_get_string(digest), sizeof material.digest);
    return material;
}

void ss_material_free(Material *material) {
    g_clear_pointer(&material->takes, g_array_unref);
    g_clear_pointer(&material->films, g_ptr_array_unref);
}
