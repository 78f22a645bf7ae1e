/* Reading matrix files of every format, as other programs write them and as this one does. */
#include "formats/matrix_file.h"
#include "formats/text_file.h"
#include "reference/real.h"
#include "support/memory.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MARKET "%%MatrixMarket matrix "
#define COORDINATE MARKET "coordinate integer general\n"
#define FIELD(text) COORDINATE "% Field: " text "\n"
#define QUASI_CYCLIC "as AFF3CT's quasi-cyclic format: "
#define OCTAVE "# Created by Octave 7.3.0\n# name: A\n# type: "
#define ALIST_HEAD "3 2\n2 2\n1 2 1\n2 2\n"

typedef struct {
    int bits;
    const char *content;
    const char *expected; /* the entries, as "1 0/0 1", or the message that follows "FILE:" */
} example;

static assay_type type_of(int bits)
{
    return array_type(&(assay_array){.bits = bits});
}

static void save_bytes(const char *path, const char *bytes, size_t length)
{
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, length, stream), length);
    assert_int_equal(fclose(stream), 0);
}

static void save_gzipped(const char *path, const char *content)
{
    gzFile stream = gzopen(path, "wb");
    assert_int_equal(gzputs(stream, content), strlen(content));
    assert_int_equal(gzclose(stream), Z_OK);
}

/* Spells out the documented layout, apart from the accessors under test. */
static double entry_at(const dense_matrix *matrix, int64_t row, int64_t col)
{
    const uint8_t *bytes = matrix->data + row * matrix->stride;
    if (!is_field(matrix->type)) {
        return ref_real(bytes, assay_type_bits(matrix->type), col);
    }
    return matrix->type == ASSAY_TYPE_U8 ? bytes[col] : (bytes[col / 8] >> (col % 8)) & 1;
}

static dense_matrix load(const char *path, int bits)
{
    dense_matrix matrix;
    failure why = {0};
    const bool loaded = matrix_file_read(&matrix, path, type_of(bits), &why);
    assert_string_equal(why.message, "");
    assert_true(loaded);
    return matrix;
}

static void assert_reads(const char *path, int bits, const char *expected)
{
    dense_matrix matrix = load(path, bits);
    char found[256] = "";
    FILE *stream = fmemopen(found, sizeof found, "w");
    for (int64_t row = 0; row < matrix.rows; row++) {
        for (int64_t col = 0; col < matrix.cols; col++) {
            fprintf(stream, "%s%g", col ? " " : row ? "/" : "", entry_at(&matrix, row, col));
        }
    }
    fclose(stream);
    free(matrix.data);
    assert_string_equal(found, expected);
}

/* Only the start of the message has to match. */
static void assert_refused(const char *path, int bits, exit_status status, const char *cause)
{
    dense_matrix matrix;
    failure why = {0};
    const bool loaded = matrix_file_read(&matrix, path, type_of(bits), &why);
    char *expected = format_text("%s:%s", path, cause);
    why.message[strlen(expected)] = '\0';
    assert_string_equal(why.message, expected);
    free(expected);
    assert_false(loaded);
    assert_int_equal(why.status, status);
    assert_null(matrix.data);
}

static void assert_all_read(const char *path, const example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_text(path, examples[i].content);
        assert_reads(path, examples[i].bits, examples[i].expected);
    }
}

static void assert_all_refused(const char *path, const example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_text(path, examples[i].content);
        assert_refused(path, examples[i].bits, EXIT_BAD_INPUT, examples[i].expected);
    }
}

static void lines_lose_their_endings(void **state)
{
    (void)state;
    static const char *const lines[] = {"one", "", "two", "three", "four"};
    write_text("lines", "\xEF\xBB\xBFone\r\n\ntwo\rthree\nfour");
    text_file file;
    failure why;
    assert_true(text_file_open(&file, "lines", false, &why));
    for (size_t i = 0; i < COUNT(lines); i++) {
        assert_string_equal(text_file_next(&file), lines[i]);
        assert_int_equal(file.line_number, i + 1);
    }
    assert_null(text_file_next(&file));
    assert_null(text_file_next(&file));
    text_file_close(&file);
}

static void only_text_opens(void **state)
{
    (void)state;
    assert_refused("absent", 1, EXIT_BAD_INPUT, " No such file");
    assert_refused(".", 1, EXIT_BAD_INPUT, " Is a directory");
    save_bytes("wide", "\xFF\xFE\x31\0\n\0", 6);
    assert_refused("wide", 1, EXIT_BAD_INPUT, " the content is binary or UTF-16");
    save_bytes("m.npz", "PK\3\4\0", 5);
    assert_refused("m.npz", 1, EXIT_BAD_INPUT, " the zip archive is cut short");
    save_gzipped("cut.gz", "1 0\n0 1\n");
    assert_reads("cut.gz", 1, "1 0/0 1");
    struct stat whole;
    assert_int_equal(stat("cut.gz", &whole), 0);
    for (off_t length = whole.st_size - 1; length >= 2; length--) {
        assert_int_equal(truncate("cut.gz", length), 0);
        assert_refused("cut.gz", 1, EXIT_BAD_INPUT, " the gzip data is cut short");
    }
    write_text("bad.gz", "\x1F\x8Bnot deflate");
    assert_refused("bad.gz", 1, EXIT_BAD_INPUT, " the gzip data is damaged");
}

static void standard_input_is_read(void **state)
{
    (void)state;
    save_gzipped("piped", COORDINATE "1 2 1\n1 2 1\n");
    assert_non_null(freopen("piped", "r", stdin));
    assert_reads("-", 1, "0 1");
}

static void text_reads_as_people_save_it(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, "1 0\n0 1\n", "1 0/0 1"},
        {1, "\xEF\xBB\xBF  1   0 \r\n\r\n\t0\t1", "1 0/0 1"},
        {1, "# a\n% b\n1, 0 # c\n,\n\"\",\"\"\n0,\t1\n", "1 0/0 1"},
        {1, "\t1\t0\t\n\t0\t1\t\n", "1 0/0 1"},
        {1, ",1,0,\n,0,1,\n", "1 0/0 1"},
        {1, "sep=;\n1,0;0,0\n0;1\n", "1 0/0 1"},
        {1, "Checks over GF(2)\n\"c1, \"\"x\"\"\",c2\n\"1\",\" 0\"\n0,1\n", "1 0/0 1"},
        {1, "1.0e+00 -0.0 1.0D0 +1 10e-1 .1E1 1. 0e99999999999999999999", "1 0 1 1 1 1 1 0"},
        {1, "1\n0\n1\n", "1/0/1"},
        {1, "Parity check matrix 2 x 2\nHamming (7,4) parity checks\n1 0\n0 1\n", "1 0/0 1"},
        {8, ",a,b\n0,1,0\n1,0,1\n", "1 0/0 1"},
        {8, ",0,1,2\r\n0,9,8,7\r\n1,6,5,4\r\n", "9 8 7/6 5 4"},
        {1, "\t0\t1\n0\t1\t1\n1\t0\t1\n", "1 1/0 1"},
        {8, "\"V1\" \"V2\"\n\"1\" 0 7\n\"2\" 3 4\n", "0 7/3 4"},
        {8, "\"\",\"a\"\n\"first\",5\n\"second\",6\n", "5/6"},
        {1, "0,1,2\n1,0,1\n", "1 0 1"},
        {1, "0,1\n1,0\n", "0 1/1 0"},
        {1, ",0,1\n,1,0\n", "0 1/1 0"},
        {8, "+0,1,2\n5,6,7\n", "0 1 2/5 6 7"},
        {8, "a,b,c\n0,1,2\n5,6,7\n", "0 1 2/5 6 7"},
        {8, "0 1 2\n5 6 7\n", "0 1 2/5 6 7"},
        {64, "0,1\n2,3\n", "0 1/2 3"},
        {64, "0,1\n2,3\n4,5\n", "2 3/4 5"},
        {64, "1,250\t-0,5\n", "1.25 -0.5"},
        {64, "1,5 -2,25\n3 4,0\n", "1.5 -2.25/3 4"},
        {64, "\"V1\" \"V2\"\n\"1\" 1,5 -2\n\"2\" 3 0,25\n", "1.5 -2/3 0.25"},
        {1, "\u0421\u04421;\u52172;\u00E93\n1;0;1\n", "1 0 1"},
        {1, OCTAVE "matrix\n# rows: 2\n# columns: 2\n 1 1\n 0 1\n\n\n", "1 1/0 1"},
        {64, "1,250;2\n", "1.25 2"},
        {32, "\"2,5\",-inf,NaN,1D-2\n", "2.5 -inf nan 0.01"},
        {1, ",0,1,2\n0,True,False,True\n1,False,False,True\n", "1 0 1/0 0 1"},
        {1, "0,1,2\nTrue,False,True\n", "1 0 1"},
        {1, "\"V1\" \"V2\"\n\"1\" FALSE TRUE\n\"2\" TRUE TRUE\n", "0 1/1 1"},
        {1, "false\ntrue\n", "0/1"},
        {1, "Table 1\nCode 7 4, 2024\n1,1,0\n0,1,1\n", "1 1 0/0 1 1"},
        {1, "Table 1\n1 1 0\n# the end\n", "1 1 0"},
        {8, "Table 1,,\n,a,b\nfirst,5,6\nsecond,7,8\n", "5 6/7 8"},
        {1, "a;\"bit\r\n\r\n2\";\"\"\"c\"\"\r\n3\"\r\n1;1;0\r\n", "1 1 0"},
        {1, "\"Unclosed\n\"1\",\"0\"\n# \"a\n0,1 # b\"\n", "1 0/0 1"},
        {8, "Unnamed: 0,a\n0,5\n1,6\n", "5/6"},
        {8, "Unnamed: 0\ta\t\nunit\tm\t\n0.0\t5\t\n1.0\t6\t\n", "5/6"},
        {8, ",1,2\n1,5,6\n2,7,8\n", "5 6/7 8"},
        {1, "1,2\n1,0\n", "1 0"},
        {1, "0001\n0110\n", "0 0 0 1/0 1 1 0"},
        {1, ",word\n0,\"10\"\n1,\"01\"\n", "1 0/0 1"},
        {8, "10\n11\n", "10/11"},
        {8, "0x1d 0XFF 255 2.05e2 010 100", "29 255 255 205 10 100"},
    };
    assert_all_read("m.txt", examples, COUNT(examples));
    write_text("m.01", "10\n11\n");
    assert_reads("m.01", 8, "1 0/1 1");
}

static void text_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, "", "1: the file is empty"},
        {1, "# a\nb,c\n", "2: the file has no rows of numbers"},
        {1, "1 0\n\n1\n", "3: this row has 1 entry, but the row on line 1 has 2"},
        {1, "1 0\n1 0 1\n", "2: this row has 3 entries, but the row on line 1 has 2"},
        {1, "1,,0\n", "1: the cell in column 2 is empty"},
        {1, "1\t\t0\n", "1: the cell in column 2 is empty"},
        {1, "1,0\n1,\n", "2: the cell in column 2 is empty"},
        {1, "1,\n1,0\n", "1: the cell in column 2 is empty"},
        {1, "1,0\n,1\n", "2: the cell in column 1 is empty"},
        {1, "\t1\n1\t\n", "1: the cell in column 1 is empty"},
        {1, "a,b,c\n1,0,\n0,1,\n", "2: the cell in column 3 is empty"},
        {1, "a,b,c\n,1,0\n,0,1\n", "2: the cell in column 1 is empty"},
        {1, "1 2\n", "1: 2 is not in GF(2), whose entries are 0 and 1; correct it, or choose"},
        {1, "a,\"b\nc\"\n1,2\n", "3: 2 is not in GF(2)"},
        {1, "0.5\n", "1: 0.5 is not in GF(2), whose entries are 0 and 1 (column 1)"},
        {1, "-1\n", "1: -1 is not in GF(2)"},
        {1, "1e-400\n", "1: 1e-400 is not in GF(2)"},
        {1, "0.99999999999999999999\n", "1: 0.99999999999999999999 is not in GF(2)"},
        {1, "0001\n0\n", "2: this row has 1 bit, but the row on line 1 has 4"},
        {1, "1\n01\n", "2: this row has 2 bits, but the row on line 1 has 1"},
        {1, "01\n21\n", "2: '21' is not a row of bits"},
        {8, "256\n", "1: 256 is not in GF(256)"},
        {8, "18446744073709551617\n", "1: 18446744073709551617 is not in GF(256)"},
        {1, "True,False\n1,0\n", "2: '1' is not True or False, as the first entry is"},
        {1, "1,0\nTrue,False\n", "2: 'True' is not a number"},
        {8, "True,False\n", "1: 'True' is not a number"},
        {8, "1 0x\n", "1: '0x' is not a number (column 2)"},
        {8, "1 1e\n", "1: '1e' is not a number"},
        {8, "1,\"0\n", "1: '\"0' is not a number"},
        {8, "nan nan\n1 0\n", "1: 'nan' is not a number"},
        {8, "1,0\n#N/A,1\n", "2: '#N/A' is not a number"},
        {8, "1 0\na b\n", "2: 'a' is not a number"},
        {8, "missing missing 1\n1 0 1\n", "1: 'missing' is not a number"},
        {8, "ff fe 10\n1 0 1\n", "1: 'ff' is not a number"},
        {8, "Table 1\n1 0\n", "1: 'Table' is not a number (column 1); if this line is a title"},
        {8, ",a,b\n0,1,0\n7,0,1\n", "3: the first column seems to hold row labels, but 7 is not"},
        {8, ",a,b\n0,1,x\n", "2: 'x' is not a number (column 3)"},
        {8, ",a,b\n0,5,\n1,6,\n", "2: the cell in column 3 is empty"},
        {1, ",0,1\n1,0\n", "1: the cell in column 1 is empty"},
        {1, "a,b,c\n,0,1\n0,1,1\n", "2: the cell in column 1 is empty"},
        {1, "0,1,2\n", "1: the file has only that header"},
        {1, "0 1 2\n1 0 1\n", "1: 2 is not in GF(2)"},
        {8, "2\t3\n1,000\t2\n", "2: 1,000 is ambiguous, as its comma may group thousands"},
        {64, "2;1.234\n5;-6.000\n", "1: 1.234 is ambiguous, as its point may group thousands"},
        {64, "\"1,500\",2\n", "1: 1,500 is ambiguous"},
        {64, "1.5\t2,5\n", "1: 2,5 is ambiguous, as the numbers have both points and commas"},
        {64, "1 \u22122\n", "1: '\u22122' is not a number (column 2); it holds a typeset minus"},
        {64, "\u22121 \u00A02\n3 4\n", "1: '\u22121' is not a number"},
        {1, OCTAVE "diagonal matrix\n1\n1\n", " this file of Octave's holds a diagonal matrix"},
        {8, OCTAVE "sparse bool matrix\n1 1 1\n", " this file of Octave's holds a sparse matrix"},
        {8, OCTAVE "uint8 matrix\n# ndims: 2\n 1 1\n 7\n", " this file of Octave's holds an array"},
        {1, OCTAVE "scalar\n1\n# name: B\n0\n", " this file of Octave's holds several variables"},
        {64, "1,2,3 4\n", "1: '1,2,3' is not a number"},
        {64, "1, 2 3\n", "1: '2 3' is not a number"},
        {32, "1e39\n", "1: 1e39 is too large for a float"},
    };
    assert_all_refused("m.txt", examples, COUNT(examples));
}

static void brackets_read_as_programs_print_them(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, "[[1 1\n  0]\n [0 1\n  1]]\n", "1 1 0/0 1 1"},
        {8, "array([[ 1, 20],\r\n       [ 0,  7]],\r\n      dtype=uint8)\r\n", "1 20/0 7"},
        {64, "matrix([[ 1. , -2.5],\n        [ nan,  1e3]])", "1 -2.5/nan 1000"},
        {1, "[[ True False]\n [False  True]]", "1 0/0 1"},
        {1, "[1 1 0]\n[0 1 1]\n", "1 1 0/0 1 1"},
        {1, "[1 1|0]\n[---+-]\n[0 1|1]\n", "1 1 0/0 1 1"},
        {8, "H := [ [ 1, 2 ], \n  [ 3, 4 ] ];;\n", "1 2/3 4"},
        {1, "[ [ Z(2)^0, 0*Z(2) ], [ 0*Z(2), Z(2)^0 ] ]", "1 0/0 1"},
        {64, "[1 -2;3 4]", "1 -2/3 4"},
        {8, "% checks\nH = [\n  1, 2; % first\n  3, 4;\n];\n", "1 2/3 4"},
        {1, "[true false;false true]", "1 0/0 1"},
        {8, "[\n [\n  1,\n  2\n ],\n [\n  3,\n  4\n ]\n]\n", "1 2/3 4"},
        {8, "Table 1\nH =\n[[1,2],[3,4],]", "1 2/3 4"},
        {1, "[1 0 1]", "1 0 1"},
        {8, "Code [7,4] of Hamming\n[m],[kg]\n1,2\n", "1 2"},
    };
    assert_all_read("m.txt", examples, COUNT(examples));
}

static void bracket_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, "[[1 0 ... 0]\n [0 1 ... 0]]", "1: '...' stands for entries that were not printed"},
        {1, "array([[1],\n       ...,\n       [0]])", "2: '...' stands for"},
        {1, "[[1 0]\n [0 1]\n", "2: the file ends before its brackets are closed"},
        {1, "Title\n\n[[1 0]\n [0]]", "4: this row has 1 entry, but the first has 2"},
        {1, "[1;0 1]", "1: this row has 2 entries, but the first has 1"},
        {1, "[[[1]],[[1],[0]]]", "1: this list has 2 in it, but the first has 1"},
        {1, "[[1 0]\n [0 2]]", "2: 2 is not in GF(2)"},
        {1, "[1 0\n 0 1]", "2: this line could start a row or continue one"},
        {1, "[1, 0\n 0, 1]", "2: this line could start a row or continue one"},
        {1, "[\n[1 0]  [0 1]\n[0 1], [1 0]\n]", "2: brackets side by side"},
        {1, "[[1 0]]\n[[0 1]]", "2: a second matrix starts here"},
        {1, "[1;0]\n[0]", "2: a second matrix starts here"},
        {1, "[1 0;1 1]'", "1: unexpected '''"},
        {1, "[[1;0],[1;1]]", "1: unexpected ';'"},
        {1, "[[1],0]", "1: unexpected '0'"},
        {1, "[1,[0]]", "1: unexpected '['"},
        {1, "[1]]", "1: unexpected ']'"},
        {1, "[1,,0]", "1: an entry is missing before the ','"},
        {1, "[[1],[]]", "1: the brackets hold no entries"},
        {1, "[[[[[[[[[1]]]]]]]]]", "1: the brackets are more than 8 deep"},
        {64, "[1,5 2,5]", "1: both commas and blanks separate the entries"},
        {8, "[ [ Z(2)^0, Z(2^8)^5 ] ]", "1: 'Z(2^8)^5' is not a number"},
    };
    assert_all_refused("m.txt", examples, COUNT(examples));
}

static void quasi_cyclic_blocks_are_expanded(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, "2 1 3\n\n1 -1\n", "0 1 0 0 0 0/0 0 1 0 0 0/1 0 0 0 0 0"},
        {8, "1 2 2\r\n0\r\n7\r\n\r\n1\r\n", "1 0/0 1/0 1/1 0"},
    };
    assert_all_read("H.qc", examples, COUNT(examples));
    static const example faults[] = {
        {1, "2 1\n", "1: " QUASI_CYCLIC "the size of a block is missing"},
        {1, "2 1 0\n", "1: " QUASI_CYCLIC "the blocks cannot have the size 0"},
        {1, "2 2 3\n0 1\n", "2: " QUASI_CYCLIC "the file ends after 1 of the 2 rows"},
        {1, "2 1 3\n0\n", "2: " QUASI_CYCLIC "expected the 2 shifts given on line 1, found 1"},
        {1, "2 1 3\n0 -2\n", "2: " QUASI_CYCLIC "expected the shift in plain digits"},
        {1, "2 1 3\n0 1\n0 2\n", "3: " QUASI_CYCLIC "more rows than the 1 given on line 1"},
    };
    assert_all_refused("H.qc", faults, COUNT(faults));
}

static void a_named_field_is_heeded(void **state)
{
    (void)state;
    static const example examples[] = {
        {8, FIELD("GF(256)") "1 4 4\n1 1 0\n1 2 8\n1 3 -1\n1 4 256\n", "1 29 0 2"},
        {8, FIELD("GF(2^8) PrimitiveP(x): 1+x-x^3+2*x^4+3*x^5+x^8") "1 1 1\n1 1 8\n", "43"},
        {8, FIELD("GF(256) Format: VectorInt") "1 1 1\n1 1 8\n", "8"},
        {1, FIELD("GF(2)") "1 2 1\n1 2 1\n", "0 1"},
        {64, FIELD("structural engineering") "1 1 1\n1 1 8\n", "8"},
    };
    assert_all_read("m.mtx", examples, COUNT(examples));
    static const example faults[] = {
        {1, FIELD("GF(256)"), "2: the matrix is over GF(256), not GF(2); use --field gf256"},
        {8, FIELD("GF(2)"), "2: the matrix is over GF(2), not GF(256); use --field gf2"},
        {1, FIELD("GF(7)"), "2: the matrix is over GF(7), not GF(2); the only finite fields"},
        {8, FIELD("GF(16)"), "2: the matrix is over GF(16), not GF(256)"},
        {64, FIELD("GF(2)"), "2: the matrix is over GF(2), not the reals"},
        {8, FIELD("GF(256) PrimitiveP(x): x^8+x^4+x^3+x+1"), "2: x^8+x^4+x^3+x+1 is not a prim"},
        {8, FIELD("GF(256) PrimitiveP(x): y^8"), "2: y^8 is not a primitive"},
        {1, FIELD("GF(2) Format: PowerInt"), "2: expected the format AdditiveInt or VectorInt"},
        {8, FIELD("GF(256)") "1 1 1\n1 1 -2\n", "4: expected the exponent in plain digits"},
    };
    assert_all_refused("m.mtx", faults, COUNT(faults));
}

static void matrix_market_reads_every_kind(void **state)
{
    (void)state;
    static const example examples[] = {
        {8, COORDINATE "% a\n\n2 3 3\n2 1 7\n1 3 0x1d\n1 1 0", "0 0 29/7 0 0"},
        {1, "\n%%MATRIXMARKET Matrix Coordinate Pattern General\n1 2 1\n1 2\n", "0 1"},
        {8, MARKET "coordinate real symmetric\n2 2 2\n1 1 3.0\n2 1 5e0\n", "3 5/5 0"},
        {1, MARKET "coordinate pattern symmetric\n2 2 1\n1 2\n", "0 1/1 0"},
        {8, MARKET "coordinate integer skew-symmetric\n2 2 1\n2 1 5\n", "0 5/5 0"},
        {8, MARKET "array integer general\n2 3\n1\n2\n3\n4\n5\n6\n", "1 3 5/2 4 6"},
        {8, MARKET "array real symmetric\n2 2\n1\n2\n3\n", "1 2/2 3"},
        {8, MARKET "array integer skew-symmetric\n3 3\n1\n2\n3\n", "0 1 2/1 0 3/2 3 0"},
        {64, MARKET "array real skew-symmetric\n2 2\n2.5\n", "0 -2.5/2.5 0"},
        {32, MARKET "coordinate double symmetric\n2 2 2\n2 1 -1D0\n2 2 inf\n", "0 -1/-1 inf"},
        {64, MARKET "coordinate pattern skew-symmetric\n2 2 1\n1 2\n", "0 1/-1 0"},
        {8, MARKET "array integer skew-symmetric\n0 0\n", ""},
    };
    assert_all_read("any-name", examples, COUNT(examples));
}

static void matrix_market_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {8, "2 2 1\n1 1 1\n", "1: a Matrix Market file must begin with '%%MatrixMarket'"},
        {1, MARKET "array complex general\n", "1: expected pattern, integer or real in the banner"},
        {1, MARKET "array pattern general\n", "1: a pattern needs the coordinate layout"},
        {1, COORDINATE, "1: the file ends before the sizes"},
        {1, COORDINATE "2 2\n", "2: the number of entries is missing"},
        {1, COORDINATE "-2 2 0\n", "2: expected the number of rows in plain digits, found '-2'"},
        {1, COORDINATE "9223372036854775808 1 0\n", "2: the number of rows 9223372036854775808 is"},
        {1, COORDINATE "2 2 2\n1 1 1\n", "3: the file ends after 1 of the 2 entries"},
        {1, COORDINATE "2 2 1\n1 1 1\n2 2 1\n", "4: more entries than the 1 given on line 2"},
        {1, COORDINATE "2 2 1\n3 1 1\n", "3: row index 3 is past the 2 rows given on line 2"},
        {1, COORDINATE "2 2 1\n1 0 1\n", "3: column index 0 is out of range"},
        {1, COORDINATE "2 2 1\n1 1\n", "3: the value is missing"},
        {1, COORDINATE "2 2 1\n1 1 1 0\n", "3: unexpected '0' at the end of the line"},
        {1, COORDINATE "2 2 1\n1 1 3\n", "3: 3 is not in GF(2)"},
        {1, COORDINATE "2 2 2\n1 2 0\n1 2 1\n", "4: the entry (1, 2) is repeated"},
        {1, MARKET "coordinate pattern symmetric\n2 2 2\n2 1\n1 2\n", "4: the entry (1, 2) is"},
        {1, MARKET "coordinate pattern skew-symmetric\n2 2 1\n1 1\n", "3: a skew-symmetric matrix"},
        {1, MARKET "array real symmetric\n2 3\n", "2: a symmetric matrix must be square"},
        {1, MARKET "array real general\n2 1\n1\n", "3: the file ends after 1 of the 2 entries"},
        {1, MARKET "array real general\n2 2\n1 1\n0 1\n", "3: unexpected '1'"},
    };
    assert_all_refused("m.mtx", examples, COUNT(examples));
    write_text("m.txt", "Title\n" COORDINATE "2 2 1\n1 1 1\n");
    assert_refused("m.txt", 8, EXIT_BAD_INPUT, "1: a Matrix Market file must begin");
}

static void alist_reads_with_and_without_padding(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, ALIST_HEAD "1 0\n1 2\n2 0\n1 2\n2 3\n", "1 1 0/0 1 1"},
        {8, "# a\r\n" ALIST_HEAD "1\n2\t1\n2\n\n1 2\n2 3", "1 1 0/0 1 1"},
        {1, "2 2\n1 1\n0 1\n1 0\n0\n1\n2\n0\n", "0 1/0 0"},
        {1, "2 2\n1 1\n0 1\n1 0\n\n1\n2\n\n", "0 1/0 0"},
    };
    assert_all_read("H.alist", examples, COUNT(examples));
    assert_all_read("H.txt", examples, 2);
    save_gzipped("H.ALIST.GZ", examples[0].content);
    assert_reads("H.ALIST.GZ", 1, examples[0].expected);
}

static void alist_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {1, "3 2\n2 2\n1 2\n", "3: the file ends where the column weight should be"},
        {1, "3 2\n2 2\n1 2 1 1\n", "3: the weights do not match the 3 columns given on line 1"},
        {1, "3 2\n2 2\n1 3 1\n", "3: column 2 has weight 3, but there are 2 rows"},
        {1, "3 2\n2 2\n1 2 1\n2 1\n",
         "4: the column weights add up to 4, but the row weights to 3"},
        {1, ALIST_HEAD "3\n", "5: row index 3 is past the 2 rows given on line 1"},
        {1, ALIST_HEAD "1 2\n", "5: column 1 has weight 1, but lists 2"},
        {1, ALIST_HEAD "1\n2 2\n", "6: column 2 lists row 2 twice"},
        {1, ALIST_HEAD "1\n1 2\n2\n", "7: the file ends before the list of row 1"},
        {1, ALIST_HEAD "1\n1 2\n2\n1 3\n",
         "8: row 1 lists column 3, whose own list lacks that row"},
        {1, ALIST_HEAD "1\n1 2\n2\n1 1\n", "8: row 1 lists column 1 twice"},
        {1, ALIST_HEAD "1\n1 2\n2\n1 2\n2 3\n1\n", "10: extra text after the last row's list"},
    };
    assert_all_refused("H.alist", examples, COUNT(examples));
}

static void huge_sizes_are_refused(void **state)
{
    (void)state;
    static const int64_t sizes[][2] = {
        {INT64_MAX, INT64_MAX}, {INT64_C(1) << 32, INT64_C(1) << 32}, {0, INT64_MAX}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        dense_matrix matrix;
        failure why;
        assert_false(dense_matrix_create(&matrix, sizes[i][0], sizes[i][1], ASSAY_TYPE_U8, &why));
        assert_int_equal(why.status, EXIT_MACHINE_LACKS);
    }
    write_text("huge.mtx", COORDINATE "4000000000 4000000000 0\n");
    assert_refused("huge.mtx", 1, EXIT_MACHINE_LACKS, "2: a 4000000000 x 4000000000 matrix needs");
}

static dense_matrix random_matrix(int64_t rows, int64_t cols, int bits, unsigned short seed[3])
{
    dense_matrix matrix;
    failure why;
    assert_true(dense_matrix_create(&matrix, rows, cols, type_of(bits), &why));
    assert_true(bits > 8 || matrix.stride % 8 == 0);
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t bit = 0; bit < cols * bits; bit++) {
            matrix.data[row * matrix.stride + bit / 8] |= (uint8_t)(nrand48(seed) % 2 << bit % 8);
        }
        for (int64_t col = 0; col < cols; col++) {
            if (isnan(entry_at(&matrix, row, col))) {
                dense_matrix_put(&matrix, row, col, NAN); /* text keeps no payload */
            }
        }
    }
    return matrix;
}

/* Whole rows are compared, which shows that the unused bits stay zero. */
static void assert_round_trip(const char *path, dense_matrix matrix)
{
    failure why;
    assert_true(matrix_file_write(path, &matrix, &why));
    dense_matrix copy = load(path, assay_type_bits(matrix.type));
    assert_int_equal(copy.rows, matrix.rows);
    assert_int_equal(copy.cols, matrix.cols);
    assert_int_equal(copy.stride, matrix.stride);
    assert_memory_equal(copy.data, matrix.data, (size_t)(matrix.rows * matrix.stride));
    free(copy.data);
    free(matrix.data);
}

static void written_files_read_back(void **state)
{
    (void)state;
    static const char *const paths[] = {"trip.txt",    "trip.CSV",    "trip.mtx",   "trip.npy",
                                        "trip.tsv.gz", "trip.npy.gz", "trip.mtx.GZ"};
    static const int bits[] = {1, 8, 32, 64};
    unsigned short seed[3] = {1, 2, 3};
    for (size_t round = 0; round < 84; round++) {
        const int64_t rows = 1 + nrand48(seed) % 20;
        const int64_t cols = 1 + nrand48(seed) % 130;
        assert_round_trip(paths[round % COUNT(paths)],
                          random_matrix(rows, cols, bits[round % COUNT(bits)], seed));
    }
    assert_round_trip("long.txt", random_matrix(700, 640, 1, seed));
    assert_round_trip("trip.alist", random_matrix(70, 130, 1, seed));
    assert_round_trip("trip.alist.gz", random_matrix(1, 9, 1, seed));
    assert_round_trip("empty.alist", random_matrix(0, 5, 1, seed));
    assert_round_trip("empty.mtx", random_matrix(0, 5, 1, seed));
    assert_round_trip("empty.npy", random_matrix(5, 0, 64, seed));
    write_text("counts.txt", "0 1 2\n3 4 5\n");
    assert_round_trip("counts.csv", load("counts.txt", 8));
    assert_round_trip("empty.mtx", random_matrix(5, 0, 8, seed));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_lose_their_endings),
        cmocka_unit_test(only_text_opens),
        cmocka_unit_test(standard_input_is_read),
        cmocka_unit_test(text_reads_as_people_save_it),
        cmocka_unit_test(text_faults_are_named),
        cmocka_unit_test(brackets_read_as_programs_print_them),
        cmocka_unit_test(bracket_faults_are_named),
        cmocka_unit_test(quasi_cyclic_blocks_are_expanded),
        cmocka_unit_test(a_named_field_is_heeded),
        cmocka_unit_test(matrix_market_reads_every_kind),
        cmocka_unit_test(matrix_market_faults_are_named),
        cmocka_unit_test(alist_reads_with_and_without_padding),
        cmocka_unit_test(alist_faults_are_named),
        cmocka_unit_test(huge_sizes_are_refused),
        cmocka_unit_test(written_files_read_back),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
