#include "formats/npz_archive.h"

#include "formats/extension.h"
#include "support/memory.h"
#include "support/memory_limit.h"
#include "support/prefix.h"

#include <stdlib.h>
#include <zip.h>

static const char extension[] = ".npy";

static bool fail_zip(zip_error_t *error, failure *why)
{
    return fail(why,
                zip_error_code_zip(error) == ZIP_ER_MEMORY ? EXIT_MACHINE_LACKS : EXIT_BAD_INPUT,
                "the zip archive is cut short, damaged or locked (%s); save it again",
                zip_error_strerror(error));
}

static bool unpack(text_file *out, zip_t *zip, zip_uint64_t index, failure *why)
{
    zip_file_t *packed = zip_fopen_index(zip, index, 0);
    if (!packed) {
        return fail_zip(zip_get_error(zip), why);
    }
    /* The checksum is compared only on an attempt to read past the end. */
    char extra = 0;
    const bool whole = zip_fread(packed, out->text, out->length) == (zip_int64_t)out->length &&
                       zip_fread(packed, &extra, 1) == 0;
    if (!whole) {
        fail_zip(zip_file_get_error(packed), why);
    }
    zip_fclose(packed);
    out->unread = out->text;
    out->is_npy = starts_with(out->text, NPY_MAGIC);
    return whole;
}

/* `*bytes` is the size of the members so far. */
static bool add_member(npz_archive *to, double *bytes, zip_t *zip, failure *why)
{
    zip_stat_t entry;
    if (zip_stat_index(zip, to->count, 0, &entry) != 0) {
        return fail_zip(zip_get_error(zip), why);
    }
    const size_t length = strlen(entry.name);
    if (!ends_in(entry.name, length, extension)) {
        return refuse(
            why, "this is a zip archive, such as .xlsx, but not NumPy's .npz; unpack it, or save "
                 "the one table as CSV");
    }
    *bytes += (double)entry.size;
    char *text = *bytes <= memory_total() ? calloc(entry.size + 1, 1) : NULL;
    if (!text) {
        return fail(why, EXIT_MACHINE_LACKS, "the archive's arrays do not fit in memory");
    }
    to->members = grow(to->members, to->count, sizeof *to->members);
    text_file *member = &to->members[to->count++];
    *member = (text_file){
        .text = text,
        .length = entry.size,
        .path = format_text("%.*s", (int)(length - strlen(extension)), entry.name),
    };
    return unpack(member, zip, entry.index, why);
}

bool npz_archive_open(npz_archive *out, text_file *file, failure *why)
{
    *out = (npz_archive){0};
    file->line_number = NO_LINE;
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(file->text, file->length, 0, &error);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    bool fine = zip || fail_zip(&error, why);
    zip_error_fini(&error);
    if (!zip) {
        zip_source_free(source);
        return false;
    }
    double bytes = 0;
    while (fine && (zip_int64_t)out->count < zip_get_num_entries(zip, 0)) {
        fine = add_member(out, &bytes, zip, why);
    }
    zip_discard(zip);
    return fine;
}

text_file *npz_archive_find(const npz_archive *archive, const char *name)
{
    for (size_t i = 0; i < archive->count; i++) {
        if (strcmp(archive->members[i].path, name) == 0) {
            return &archive->members[i];
        }
    }
    return NULL;
}

void npz_archive_close(npz_archive *archive)
{
    for (size_t i = 0; i < archive->count; i++) {
        free((char *)archive->members[i].path);
        text_file_close(&archive->members[i]);
    }
    free(archive->members);
}
