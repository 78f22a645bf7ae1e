/* What `assay run` makes of other programs' files, and what it says of them on standard error. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>

#define BYTES "rank --field gf256"
#define POWERS(polynomial)                                                                         \
    "%%MatrixMarket matrix coordinate integer general\n% Field: GF(256) "                          \
    "PrimitiveP(x): " polynomial "\n2 2 4\n1 1 3\n1 2 10\n2 1 5\n2 2 12\n"
#define SAGE "[1 1 0 1 0]\n[0 1 1 0 1]\n[1 0 1 1 1]\n[0 0 1 1 0]\n"

typedef struct {
    const char *name, *content, *arguments;
    const char *out;
    const char *err; /* a part of it; "" if there is none */
} example;

static void assert_all_give(const example *examples, size_t count)
{
    for (const example *each = examples; each < examples + count; each++) {
        write_text(each->name, each->content);
        char *arguments = format_text("run %s %s", each->arguments, each->name);
        const printed found = run_assay(0, arguments);
        assert_string_equal(found.out, each->out);
        assert_contains(found.err, each->err);
        assert_int_equal(!*found.err, !*each->err);
        free(arguments);
    }
}

static void other_formats_give_their_rank(void **state)
{
    (void)state;
    static const example examples[] = {
        {"powers.mtx", POWERS("x^8+x^4+x^3+x^2+1"), BYTES, "1\n", ""},
        {"printed.txt", "[[1 1 0]\n [0 1 1]\n [1 0 1]]\n", "rank", "2\n", ""},
        {"sage.txt", SAGE, "rank", "3\n", ""},
        {"rows.01", "110\n011\n101\n", "rank", "2\n", ""},
        {"small.qc", "3 2 5\n\n0 1 2\n0 2 4\n", "rank", "9\n", ""},
        {"t.txt", "[[4, 0], [5, 0], [6, 0]]", "eig --type f32", "4\n5\n6\n", ""},
    };
    assert_all_give(examples, COUNT(examples));
}

static void whatever_is_left_out_is_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"m", "ff ab cd\n01 02 03\n10 20 30\n", BYTES, "1\n",
         "m:1: leaving out this line as a title or header: 'ff ab cd'"},
        {"m", "Checks\n\nc1,c2\n1,1\n", "rank", "1\n", "'Checks'\nassay: m:3: leaving out this"},
        {"m", "Table 1\n1,1,0\n0,1,1\n", "rank", "2\n", "m:1: leaving out this line"},
        {"m", "a,\"bit\n2\",c\n1,1,0\n0,1,1\n", "rank", "2\n", "m:1: leaving out lines 1 to 2"},
        {"m", "Table 1\n[[1 0]]\n", "rank", "1\n", "m:1: leaving out this line"},
        {"m", "Unnamed: 0,V1,V2,V3\n0,12,200,3\n1,4,55,6\n2,9,1,77\n", "rref --field gf256",
         "1 0 0\n0 1 0\n0 0 1\n", "m: leaving out column 1 as row labels"},
        {"m", ",0,1\n0,1,1\n", "rank", "1\n", "m:1: leaving out this line"},
        {"m", "1,2,3\n1,1,0\n", "rank", "1\n", "m:1: leaving out this line as a header of column"},
        {"m.qc", "2 1 3\n0 -1\n\n1 0\n", "rank", "3\n", "m.qc:4: leaving out this line as the"},
        {"m.dat", "1\n1 2 7\n", "eig", "2\n", "m.dat:2: leaving out the last off-diagonal, 7"},
        {"m", "# a comment\n1,0,\n,,\n", "rank", "1\n", ""},
    };
    assert_all_give(examples, COUNT(examples));
}

static void doubtful_data_is_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"m", "1,2,3\n5,6,7\n", BYTES, "2\n", "m:1: taking this line for data"},
        {"m", "+1,2,3\n5,6,7\n", BYTES, "2\n", ""},
        {"m", "id,a,b\n1,7,9\n2,0,5\n3,4,4\n", BYTES, "3\n", "m: taking column 1 for data"},
        {"m", "1 7 9\n2 0 5\n3 4 4\n", BYTES, "3\n", "m: taking column 1 for data"},
        {"m", "+1 7 9\n2 0 5\n3 4 4\n", BYTES, "3\n", ""},
        {"m", "110\n011\n101\n", BYTES, "1\n", "m:1: taking 110 for one decimal number"},
    };
    assert_all_give(examples, COUNT(examples));
    write_text("m", "1,2\n5,6\n7,9\n");
    assert_contains(run_assay(2, "run det m").err, "m:1: taking this line for data");
    write_text("m", "0,5,6,1\n1,7,9,1\n2,4,4,1\n");
    assert_contains(run_assay(2, "run det m").err, "m: taking column 1 for data");
}

/* A file of nothing but numbers is data, and standard error says where it could be otherwise. */
static void doubtful_data_on_standard_input_is_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"m", "2 2\n2 0\n", "eig - --index 2:2 --type f32 <", "4\n",
         "a diagonal and an off-diagonal"},
        {"m", "0,1\n0,0\n7\n", "eig - --type f32 <", "-1\n1\n7\n", ":1: taking this line for data"},
        {"m", "0,1,2\n5,6,7\n", BYTES " - <", "2\n", ":1: taking this line for data"},
        {"m", "V1 V2\n1 7 9\n2 0 5\n3 4 4\n", BYTES " - <", "3\n", "column 1 for data"},
        {"m", "+0,1,2\n5,6,7\n", BYTES " - <", "2\n", ""},
    };
    assert_all_give(examples, COUNT(examples));
}

static void column_numbers_beyond_the_field_are_a_header(void **state)
{
    (void)state;
    run_shell("{ seq -s, 0 256; seq 257 | sed s/.*/9/ | paste -sd,; } >wide.csv");
    assert_string_equal(run_assay(0, "run rank wide.csv --field gf256").out, "1\n");
}

static void a_sweep_says_it_once(void **state)
{
    (void)state;
    write_text("m", "a,b\n1,0\n");
    const char *first = strstr(run_assay(0, "verify gf2-rref input=m op=rank,rref variant=cpu").err,
                               "m:1: leaving");
    assert_non_null(first);
    assert_null(strstr(first + 1, "m:1: leaving"));
}

/* As bytes, these shifts would give a rank, and a wrong one. */
static void no_field_is_advised_on_a_guess(void **state)
{
    (void)state;
    write_text("shifts.txt", "3 2 5\n\n0 1 2\n0 2 4\n");
    const printed found = run_assay(2, "run rank shifts.txt");
    assert_contains(found.err, "3 is not in GF(2)");
    assert_null(strstr(found.err, "gf256"));
}

static void the_polynomial_must_be_the_files(void **state)
{
    (void)state;
    write_text("p.mtx", POWERS("x^8+x^5+x^3+x+1"));
    assert_contains(run_assay(2, "run rank p.mtx --field gf256").err, "use --poly 0x12B");
    assert_string_equal(run_assay(0, "run rref p.mtx --field gf256 --poly 0x12B").out,
                        "1 128\n0 0\n");
    assert_contains(run_assay(2, "verify gf256-rref input=p.mtx").err, "use poly=0x12B");
    assert_contains(run_assay(2, "verify gf256-rref input=p.mtx poly=0x12B,0x11B").err,
                    "not 0x11B");
    assert_contains(run_assay(0, "verify gf256-rref input=p.mtx poly=0x12B variant=cpu").out,
                    "1 passed");
}

static void an_alist_is_written(void **state)
{
    (void)state;
    write_text("sage.txt", SAGE);
    run_assay(0, "run rref sage.txt -o H.alist");
    assert_string_equal(contents("H.alist"), "5 4\n2 3\n1 1 1 2 2\n2 3 2 0\n"
                                             "1 0\n2 0\n3 0\n2 3\n1 2\n"
                                             "1 5 0\n2 4 5\n3 4 0\n0 0 0\n");
    assert_contains(run_assay(2, "run rank sage.txt -o no.alist").err, "only a matrix over GF(2)");
    assert_contains(run_assay(2, "run rref missing --field gf256 -o no.alist").err,
                    "only a matrix");
    assert_int_not_equal(access("no.alist", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_formats_give_their_rank),
        cmocka_unit_test(whatever_is_left_out_is_named),
        cmocka_unit_test(doubtful_data_is_named),
        cmocka_unit_test(doubtful_data_on_standard_input_is_named),
        cmocka_unit_test(column_numbers_beyond_the_field_are_a_header),
        cmocka_unit_test(a_sweep_says_it_once),
        cmocka_unit_test(no_field_is_advised_on_a_guess),
        cmocka_unit_test(the_polynomial_must_be_the_files),
        cmocka_unit_test(an_alist_is_written),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
