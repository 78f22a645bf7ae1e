/* Files of hexadecimal lines. */
#include "support/testing.h"

#include "formats/hex_lines.h"

static void hex_reads_as_people_save_it(void **state)
{
    (void)state;
    static const char *const expected[] = {"00ff\n", "0x\n", "abcdef\n", "12\n"};
    write_text("h.txt", "\xEF\xBB\xBF# inputs\r\n 00FF\r\n\r\n0x\r\n\"0XabCDef\",\r\n12 # last");
    hex_lines lines;
    failure why;
    assert_true(hex_lines_read(&lines, "h.txt", &why));
    assert_int_equal(lines.count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        const dense_matrix row = hex_lines_row(&lines, i);
        assert_true(hex_lines_write("row.txt", &row, &why));
        assert_string_equal(contents("row.txt"), expected[i]);
    }
    hex_lines_free(&lines);
}

static void hex_faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"# none\n", "h.txt:1: the file has no inputs"},
        {"00\nabc\n", "h.txt:2: 'abc' has 3 digits"},
        {"00\n0x1g\n", "h.txt:2: '0x1g' is not hexadecimal (character 4)"},
        {"input\n00\n", "if this line is a title"},
        {"00 11\n", "h.txt:1: a line holds one input"},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        write_text("h.txt", faults[i][0]);
        hex_lines lines;
        failure why;
        assert_false(hex_lines_read(&lines, "h.txt", &why));
        assert_contains(why.message, faults[i][1]);
        assert_int_equal(lines.count, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hex_reads_as_people_save_it),
        cmocka_unit_test(hex_faults_are_named),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
