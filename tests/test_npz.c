/* NumPy's archives and SciPy's sparse matrices, whole and damaged. test_numpy.sh has SciPy's own.
 */
#include "support/testing.h"

#include "formats/npy_header.h"
#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>
#include <zip.h>

/* "NAME ITEMS..." is an array of int64, and "NAME:ROWS,COLS ITEMS..." one of that shape. The items
 * of "format" are a string. */
static void write_member(FILE *stream, const char *text)
{
    char *at = strpbrk(text, " :");
    if (strncmp(text, "format ", strlen("format ")) == 0) {
        npy_header_write(stream, &(npy_header){.kind = 'S', .item_bytes = (int)strlen(at + 1)});
        fputs(at + 1, stream);
        return;
    }
    npy_header header = {.kind = 'i', .item_bytes = sizeof(int64_t)};
    while (*at == ':' || *at == ',') {
        header.shape[header.dimensions++] = strtoll(at + 1, &at, 10);
    }
    int64_t items[32];
    size_t count = 0;
    while (*at) {
        items[count++] = strtoll(at, &at, 10);
    }
    if (header.dimensions == 0) {
        header.shape[header.dimensions++] = (int64_t)count;
    }
    npy_header_write(stream, &header);
    fwrite(items, sizeof *items, count, stream);
}

/* Slashes separate the members. */
static void save_npz(const char *members)
{
    zip_t *zip = zip_open("m.npz", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    char *copy = format_text("%s", members);
    for (char *rest = copy, *member; (member = strsep(&rest, "/"));) {
        char *bytes = NULL;
        size_t length = 0;
        FILE *stream = open_memstream(&bytes, &length);
        write_member(stream, member);
        fclose(stream);
        char *name = format_text("%.*s.npy", (int)strcspn(member, " :"), member);
        const zip_int64_t index =
            zip_file_add(zip, name, zip_source_buffer(zip, bytes, length, 1), 0);
        assert_int_equal(zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0), 0);
        free(name);
    }
    free(copy);
    assert_int_equal(zip_close(zip), 0);
}

#define CSR "format csr/shape 2 3/"
#define COO "format coo/shape 2 3/"

static void every_layout_is_read(void **state)
{
    (void)state;
    static const char *const archives[] = {
        CSR "indptr 0 2 3/indices 1 0 2/data 2 1 3",
        CSR "indptr 0 2 3/indices 1 0 2 9/data 2 1 3 9/_is_array 1",
        "format csc/shape 2 3/indptr 0 1 2 3/indices 0 0 1/data 1 2 3",
        "format bsr/shape 2 3/indptr 0 3/indices 2 0 1/data:3,2,1 0 3 1 0 2 0",
        COO "row 1 0 0 1/col 2 1 0 2/data 3 2 1 0",
        "format dia/shape 2 3/offsets 1 0 -5/data:3,4 9 2 3 9 1 0 9 9 9 9 9 9",
        "H:2,3 1 2 0 0 0 3",
    };
    write_text("identity.txt", "1 0 0\n0 1 0\n0 0 1\n");
    for (size_t i = 0; i < sizeof archives / sizeof *archives; i++) {
        save_npz(archives[i]);
        const printed found = run_assay(0, "run mul - identity.txt --field gf256 <m.npz");
        assert_string_equal(found.out, "1 2 0\n0 0 3\n");
        assert_string_equal(found.err, "");
    }
    save_npz("format csr/shape 3 3/indptr 0 2 4 6/indices 0 1 1 2 0 2/data 1 1 1 1 1 1/syndrome 1");
    const printed found = run_assay(0, "run rank m.npz");
    assert_string_equal(found.out, "2\n");
    assert_contains(found.err, "m.npz: leaving out the array 'syndrome'");
    assert_contains(run_assay(0, "verify gf2-rref input=m.npz variant=cpu").out, "1 passed");
}

static void reals_are_read(void **state)
{
    (void)state;
    save_npz("format coo/shape 2 2/row 0 0 1 1/col 0 1 0 1/data 9007199254740993 1 "
             "-9007199254740992 -1");
    assert_string_equal(run_assay(0, "run det m.npz --exact").out, "-1\n");
    assert_contains(run_assay(2, "run eig m.npz").err,
                    "m.npz: the matrix is not symmetric: the entry (1, 2)");
    /* As a dense matrix this would take 8 TB. */
    save_npz("format coo/shape 1000000 1000000/row 7 8/col 8 7/data 3 3");
    assert_string_equal(run_assay(0, "run eig m.npz --index 1:1 --type f32").out, "-3\n");
    save_npz("format coo/shape 3 3/row 0/col 2/data 5");
    assert_contains(run_assay(2, "run eig m.npz").err, "at [0, 2]: the entry is 5, so");
    save_npz("T:3,2 4 0 5 0 6 0");
    assert_string_equal(run_assay(0, "run eig m.npz --type f32").out, "4\n5\n6\n");
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"hx:1,1 1/hz:1,1 1", "m.npz: the archive holds 2 arrays (hx, hz); save one alone"},
        {"format lil/shape 2 3", "none of csr"},
        {"format coo/shape 3/row 0/col 0/data 1", "2 dimensions, not 1"},
        {"format coo/shape -2 3/row 0/col 0/data 1", "no matrix is -2 x 3"},
        {CSR "indices 0/data 1", "has no 'indptr'"},
        {CSR "indptr 0 1/indices 0/data 1", "'indptr' has 2 items, but the matrix needs 3"},
        {CSR "indptr 1 1 1/indices 0/data 1", "indptr[0] is 1"},
        {CSR "indptr 0 1 0/indices 0/data 1", "indptr[2] is 0, outside 1 to 1"},
        {CSR "indptr 0 1 2/indices 0/data 1", "indptr[2] is 2"},
        {CSR "indptr 0 1 1/indices 3/data 1", "indices[0] is 3, outside 0 to 2"},
        {CSR "indptr 0 1 1/indices 0/data:1,1 1", "'data' has 2 dimensions, not 1"},
        {"format bsr/shape 2 3/indptr 0 1/indices 0/data:1,2,2 1 1 1 1", "do not tile"},
        {COO "row -1/col 0/data 1", "row[0] is -1"},
        {COO "row 0/col 0 1/data 1", "'col' has 2 items"},
        {COO "row 1/col 2/data 2", "m.npz: at [1, 2]: 2 is not in GF(2)"},
        {COO "row 1 1/col 2 2/data 1 1", "at [1, 2]: the entry is stored twice"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        save_npz(faults[i][0]);
        assert_contains(run_assay(2, "run rank m.npz").err, faults[i][1]);
    }
}

static void damage_is_noticed(void **state)
{
    (void)state;
    save_npz("H:1,2 1 0");
    FILE *file = fopen("m.npz", "r+");
    char bytes[512];
    const size_t length = fread(bytes, 1, sizeof bytes, file);
    const char *array = memmem(bytes, length, NPY_MAGIC, strlen(NPY_MAGIC));
    const char *newline = memchr(array, '\n', length - (size_t)(array - bytes));
    fseek(file, newline + 1 - bytes, SEEK_SET);
    putc(0, file);
    assert_int_equal(fclose(file), 0);
    assert_contains(run_assay(2, "run rank m.npz").err, "CRC error");
    assert_int_equal(truncate("m.npz", (off_t)length / 2), 0);
    assert_contains(run_assay(2, "run rank m.npz").err, "cut short");

    zip_t *zip = zip_open("book.xlsx", ZIP_CREATE, NULL);
    assert_true(zip_file_add(zip, "sheet.xml", zip_source_buffer(zip, "1", 1, 0), 0) >= 0);
    assert_int_equal(zip_close(zip), 0);
    assert_contains(run_assay(2, "run rank book.xlsx").err, "save the one table as CSV");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_is_read),
        cmocka_unit_test(reals_are_read),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(damage_is_noticed),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
