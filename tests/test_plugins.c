/* The example plug-ins, and each way for a plug-in to be wrong. */
#include "support/testing.h"

#include "plan/catalog.h"
#include "problems/problems.h"
#include "support/memory.h"

#include <stdlib.h>

/* A sound module, of which each test breaks one part. The tables end with their zeros. */
static struct {
    assay_module module;
    assay_problem problems[2];
    assay_variant variants[3];
    assay_axis axes[ASSAY_MAX_AXES + 2];
    assay_family families[3];
    assay_array output;
    const char *ceiling;
} made;

static const char *describe(const assay_case *test_case, assay_layout *layout)
{
    (void)test_case;
    layout->arrays[0] = made.output;
    layout->ceiling = made.ceiling;
    return NULL;
}

static void make_module(void)
{
    /* Only `describe` is called, so the other functions are borrowed. */
    const assay_problem *builtin = &gf2_mul_problem;
    memset(&made, 0, sizeof made);
    made.module = (assay_module){sizeof(assay_module), ASSAY_PLUGIN_VERSION,
                                 .variants = made.variants, .problems = made.problems};
    made.problems[0] = (assay_problem){sizeof(assay_problem),         "toy",
                                       .rate_unit = "toys/s",         .axes = made.axes,
                                       .families = made.families,     .describe = describe,
                                       .generate = builtin->generate, .check = builtin->check};
    made.variants[0] =
        (assay_variant){sizeof(assay_variant), "mine", "toy", .run = builtin->variants->run};
    made.axes[0] = (assay_axis){sizeof(assay_axis), "n", .preset = "4", .most = 9};
    made.axes[1] =
        (assay_axis){sizeof(assay_axis), "op", .kind = ASSAY_AXIS_CHOICE, .preset = "a,0.5"};
    made.families[0] = (assay_family){.size = sizeof(assay_family), .name = "random"};
    made.output = (assay_array){"y", ASSAY_OUTPUT, 1, 2, 9, .stride = 2};
}

/* Why the module is refused, or "accepted". */
static const char *verdict(void)
{
    static failure why;
    catalog known;
    assert_true(catalog_open(&known, builtin_problems, &why));
    const bool accepted = catalog_add(&known, &made.module, NULL, &why);
    catalog_close(&known);
    assert_true(accepted || why.status == EXIT_BAD_INPUT);
    return accepted ? "accepted" : why.message;
}

#define AFTER(change, expected) (make_module(), (change), assert_contains(verdict(), expected))

static void test_sizes(void **state)
{
    (void)state;
    AFTER(made.module.name = "toy", "accepted");
    AFTER(made.module.version = 0, "interface version 0");
    AFTER(made.module.size = 0,
          "assay_plugin: its size is 0, and must be set to sizeof(assay_module)");
    AFTER(made.problems[0].size = offsetof(assay_problem, error_unit), "problems[0]: its size is");
    AFTER(made.variants[0].size = 0, "variants[0]: its size is 0");
    AFTER(made.variants[0].size++, "sizeof(assay_variant)");
    AFTER(made.axes[0].size = sizeof(void *), "problem toy: axes[0]: its size is 8");
    AFTER(made.families[0].size = 0, "problem toy: families[0]: its size is 0");
    AFTER(made.variants[1].size = (size_t)&made, "variants[1] (does the table end with {0}?)");
}

/* In such a table, the next entry's size lies where `in_place` now does. */
static void test_variants_of_the_first_release(void **state)
{
    (void)state;
    const size_t size = offsetof(assay_variant, in_place);
    assay_variant table[3] = {0};
    make_module();
    made.variants[0].size = size;
    memcpy(table, made.variants, size);
    made.variants[0].name = "other";
    memcpy((char *)table + size, made.variants, size);
    made.module.variants = table;
    assert_contains(verdict(), "accepted");
    assert_false(variant_is_in_place(table));
}

static void test_ceilings(void **state)
{
    (void)state;
    assay_ceiling own[] = {{sizeof *own, "toys", "toys/s", "stated", .rate = 1}, {0}};
    AFTER(made.ceiling = "fp64", "accepted");
    AFTER(made.ceiling = "toys", "there is no ceiling 'toys'");
    AFTER((made.ceiling = "toys", made.problems->ceilings = own), "accepted");
    own->rate = 0;
    AFTER(made.problems->ceilings = own, "a rate or a measure function");
    own->name = "memory";
    AFTER(made.problems->ceilings = own, "needs a name of its own");

    /* The first release let any name pass. */
    make_module();
    made.ceiling = "toys";
    made.problems->size = offsetof(assay_problem, beyond_peers);
    assert_contains(verdict(), "accepted");
}

static void test_structs_of_a_later_release(void **state)
{
    (void)state;
    struct {
        assay_variant variant;
        int64_t added;
    } later[3] = {0};
    make_module();
    for (int i = 0; i < 2; i++) {
        later[i].variant = made.variants[0];
        later[i].variant.size = sizeof *later;
    }
    made.module.variants = &later->variant;
    assert_contains(verdict(), "already has a variant mine");
    later[1].variant.name = "other";
    assert_contains(verdict(), "accepted");
    later[1].added = 1;
    assert_contains(verdict(), "needs a newer assay");
}

static void test_problems_that_take_files(void **state)
{
    (void)state;
    static assay_files files;
    files = *gf2_mul_problem.files;
    AFTER(made.problems[0].files = &files, "accepted");
    AFTER((made.problems[0].files = &files, files.kind = 3), "files: it needs a measure");
    AFTER((made.problems[0].files = &files, files.size = 8), "sizeof(assay_files)");
    files = *lyra2_problem.files;
    AFTER((made.problems[0].files = &files, made.output.use = ASSAY_INPUT_OUTPUT), "cannot hold y");

    /* In a table from before the field, the next entry lies in its place. */
    make_module();
    made.problems[0].size = offsetof(assay_problem, files);
    assert_contains(verdict(), "accepted");
    made.problems[0].files = &files;
    assert_false(problem_checks_any_data(made.problems));
}

static void test_missing_parts(void **state)
{
    (void)state;
    AFTER((made.module.problems = NULL, made.module.variants = NULL),
          "neither variants nor problems");
    AFTER(made.variants[0].run = NULL, "variant mine needs a run function");
    AFTER(made.variants[0].role = 99, "variant mine needs a role");
    AFTER(made.variants[0].memory = 3, "variant mine needs a memory");
    AFTER(made.variants[0].problem = NULL, "variant mine: there is no problem ''");
    AFTER(made.variants[0].problem = "gf2mul", "no problem 'gf2mul'; choose from gf2-mul");
    AFTER(made.problems[0].describe = NULL, "problem toy: it needs a describe function");
    AFTER(made.problems[0].generate = NULL, "needs a generate function");
    AFTER(made.problems[0].check = NULL, "needs a check function");
    AFTER(made.problems[0].rate_unit = NULL, "needs a rate_unit");
    AFTER(made.problems[0].families = NULL, "needs a family");
    AFTER(made.problems[0].axes = NULL, "needs 1 to 16 axes");
    AFTER(made.axes[0].preset = NULL, "axis n: it needs a preset");
    AFTER(made.axes[0].kind = 4, "a kind from assay_axis_kind");
}

static void test_default_cases(void **state)
{
    (void)state;
    AFTER(made.axes[0].most = 0, "n=4 is not a whole number from 0 to 0");
    AFTER(made.families[0].presets = "op=b", "family random: there is no op 'b'");
    AFTER(made.output.stride = 1, "a stride of at least a row's bytes");
    AFTER(made.output.name = NULL, "describe must give arrays[0] a name");
    AFTER(made.output.bits = 0, "describe must give arrays[0]");
    AFTER(made.output.rows = -1, "describe must give arrays[0]");
    AFTER(made.output.type = ASSAY_TYPE_BIT, "accepted");
    AFTER(made.output.type = ASSAY_TYPE_F32, "the type and shape of y must agree");
    AFTER(made.output.type = 1, "the type and shape of y must agree");
    for (int dimensions = 1; dimensions <= 4; dimensions++) {
        AFTER(made.output.dimensions = dimensions, "the type and shape of y must agree");
    }
    AFTER(made.output.use = ASSAY_INPUT, "no output array");
}

static void test_names(void **state)
{
    (void)state;
    static const char *const unfit[] = {
        NULL,    "",      "my kernel",
        "../up", "a,b",   "a\"b",
        "a=b",   "a:b",   "-x",
        "+1",    "naïve", "a1234567890123456789012345678901234567890123456789012345678901234"};
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++) {
        AFTER(made.problems[0].name = unfit[i], "the problem name");
        AFTER(made.variants[0].name = unfit[i], "the variant name");
        AFTER(made.axes[0].name = unfit[i], "the axis name");
        AFTER(made.families[0].name = unfit[i], "the family name");
    }
    AFTER(made.variants[0].name = "4russians_c++", "accepted");
    AFTER(made.axes[1].preset = "a, b", "axis op: its choices");
    AFTER(made.axes[1].preset = "a,", "axis op: its choices");
    AFTER(made.axes[1].preset = "a1234567890123456789012345678901", "axis op: its choices");

    AFTER(made.problems[0].name = "gf2-mul", "already a problem gf2-mul");
    AFTER(made.variants[1] = made.variants[0], "toy already has a variant mine");
    AFTER((made.variants[0].problem = "gf2-mul", made.variants[0].name = "cpu"),
          "gf2-mul already has a variant cpu");
    AFTER((made.variants[0].problem = "gf2-mul", made.variants[0].name = "flint"),
          "gf2-mul already has a variant flint");
    AFTER((made.variants[0].problem = "gf2-mul", made.variants[0].name = "cpu-avx2"), "accepted");
    AFTER(made.axes[1].name = "N", "the axis N twice");
    AFTER(made.families[1] = made.families[0], "the family random twice");
}

static void test_files(void **state)
{
    (void)state;
    static const char *const refusals[][2] = {
        {"\"$PLUGINS/faulty_version.so\"", "faulty_version.so: it has interface version 99"},
        {"\"$PLUGINS/faulty_symbol.so\"", "does not define the symbol assay_plugin"},
        {"\"$PLUGINS/faulty_link.so\"", "undefined symbol: absent_multiply"},
        {"source.txt", "cannot load ./source.txt"},
        {"libm.so.6", "cannot load ./libm.so.6"}, /* a bare name is not looked up in the system */
    };
    write_text("source.txt", "#include <assay/plugin.h>\n");
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        char *arguments = format_text("list --plugin %s", refusals[i][0]);
        assert_contains(run_assay(2, arguments).err, refusals[i][1]);
        free(arguments);
    }
    run_shell("cp \"$PLUGINS/sum.so\" .");
    assert_contains(run_assay(0, "list SUM --plugin sum.so").out, "in-doubles");
}

static void test_examples(void **state)
{
    (void)state;
    run_assay(
        0, "verify gf2-mul variant=row-xor n=0,1,64,65 pad=0,1 --plugin \"$PLUGINS/row_xor.so\"");
    assert_contains(run_assay(0, "verify sum --plugin \"$PLUGINS/sum.so\"").out, "10 passed");
}

/* The list of names that an axis may not have must follow the results' columns. Those that came
 * after the first release stay free. */
static void test_no_axis_is_named_as_a_column(void **state)
{
    (void)state;
    run_assay(0, "sweep sum --samples 1 --out sums --plugin \"$PLUGINS/sum.so\"");
    static const char *const files[] = {"sums/sum.csv", "sums/sum.samples.csv"};
    for (size_t i = 0; i < 2; i++) {
        char *text = read_text(files[i]);
        text[strcspn(text, "\r")] = '\0';
        bool is_later = false; /* than the first release, so that an axis may have had the name */
        for (char *rest = text; rest;) {
            const char *column = strsep(&rest, ",");
            const bool is_free = is_later || !strcmp(column, "n");
            is_later |= !strcmp(column, i == 0 ? "note" : "run_id");
            AFTER(made.axes[0].name = column, is_free ? "accepted" : "a column of that name");
        }
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sizes),
        cmocka_unit_test(test_ceilings),
        cmocka_unit_test(test_variants_of_the_first_release),
        cmocka_unit_test(test_structs_of_a_later_release),
        cmocka_unit_test(test_missing_parts),
        cmocka_unit_test(test_default_cases),
        cmocka_unit_test(test_names),
        cmocka_unit_test(test_files),
        cmocka_unit_test(test_examples),
        cmocka_unit_test(test_problems_that_take_files),
        cmocka_unit_test(test_no_axis_is_named_as_a_column),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
