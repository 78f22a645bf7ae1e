/* `input=FILE`, as a user meets it. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>

#define NEGATE " --plugin \"$PLUGINS/negate.so\""

static int write_files(void **state)
{
    const int result = enter_scratch(state);
    write_text("a.txt", "1 1 0\n0 1 1\n");
    write_text("b.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 1 2\n1 1\n3 1\n");
    write_text("y.txt", "1\n0\n");
    write_text("s.csv", "x,y\n3,2\n2,7\n");
    write_text("p.hex", "00ff\n010203\nabcd\n");
    write_text("salt.hex", "0102030405\n");
    run_shell("gzip -k a.txt");
    return result;
}

static void sizes_come_from_the_files(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"gf2-mul input=a.txt op=mul,addmul,mul-bt pad=0,1", "n=2 m=2 k=3 op=addmul pad=1 input="},
        {"gf256-mul input=a.txt.gz INPUT.b=b.mtx n=1",
         "n=1 m=2 k=3 op=mul pad=0 poly=0x11D input=a.txt.gz input.B=b.mtx seed=1"},
        {"gf2-mul input=a.txt input.B=b.mtx input.C=y.txt op=addmul", "input.C=y.txt"},
        {"gf2-rref input=a.txt op=rref,rank,solve,nullspace,rows rhs=5", "n=3 m=2 op=solve rhs=5"},
        {"gf256-rref input=a.txt input.B=a.txt op=solve", "rhs=3"},
        {"gf256-rref input=s.csv op=inverse m=n", "n=2 m=2"},
        {"gf2-rref input=a.txt,b.mtx input=y.txt", "n=1 m=3"},
        {"tridiag-eig input=s.csv type=F64,f32 count=n/2", "n=2 batch=1 type=f32 first=0 count=1"},
        {"det input=s.csv type=f64,f32 output=value,log pad=3", "det n=2 batch=1 type=f32"},
        {"lyra2 input=p.hex salt=password,own,shared", "batch=2 version=v3"},
        {"lyra2 input=p.hex input.salts=salt.hex salt=shared input_bytes=3", "salt_bytes=5"},
        {"negate input=y.txt variant=right" NEGATE, "negate n=2 input=y.txt"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *arguments = format_text("sweep --dry-run %s", cases[i][0]);
        assert_contains(run_assay(0, arguments).out, cases[i][1]);
        free(arguments);
        arguments = format_text("verify %s", cases[i][0]);
        assert_contains(run_assay(0, arguments).out, " 0 failed");
        free(arguments);
    }
    assert_contains(run_assay(0, "verify lyra2 input=p.hex variant=cpu").out, "2 passed");
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"gf2-rref input=a.txt n=4", "a.txt is 2 x 3, but that makes n=3, not n=4"},
        {"gf2-rref input=a.txt batch=1,2", "not batch=2"},
        {"gf2-rref input=a.txt op=inverse", "only a square matrix has an inverse"},
        {"gf2-rref input=a.txt input.B=y.txt", "has no input.B; it takes input"},
        {"gf2-rref input=a.txt family=sparse", "a family or an input"},
        {"gf2-rref input=s.csv", "s.csv:2: 3 is not in GF(2)"},
        {"gf2-rref input=none.txt", "none.txt: No such file"},
        {"gf2-rref input=", "a value is missing"},
        {"gf2-rref input=- <a.txt", "must be a file"},
        {"gf2-rref input=.", "must be a file"},
        {"gf2-rref input=\"$(printf 'a\\nb')\"", "no control characters"},
        {"gf2-mul input.B=a.txt", "needs input=FILE too"},
        {"gf2-mul input=a.txt input.B=a.txt", "op=mul-bt"},
        {"gf2-mul input=a.txt input.C=y.txt op=addmul", "C needs A's rows and B's columns"},
        {"det input=s.csv mib=1", "not mib=1"},
        {"lyra2 input=p.hex input_bytes=9", "not input_bytes=9"},
        {"lyra2 input=p.hex input.salts=p.hex salt=own", "must all have one length"},
        {"lyra2 input=p.hex input.salts=salt.hex salt=own", "a salt for each password"},
        {"input=a.txt", "needs a problem or a suite"},
        {"negate input=a.txt" NEGATE, "a.txt is 2 x 3, but x is one column"},
        {"sum input=y.txt --plugin \"$PLUGINS/sum.so\"", "sum takes no input files"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char *arguments = format_text("verify %s", faults[i][0]);
        assert_contains(run_assay(2, arguments).err, faults[i][1]);
        free(arguments);
    }
}

static void extreme_data_gets_no_false_verdict(void **state)
{
    (void)state;
    write_text("huge.txt", "1.7e308 1.7e308\n1.6e308\n");
    write_text("nan.txt", "nan 1\n1\n");
    write_text("close.txt", "1 1\n1 1.0000000000000002\n");
    assert_contains(run_assay(3, "verify tridiag-eig input=huge.txt variant=cpu").err,
                    "beyond the type's range");
    assert_contains(run_assay(2, "verify tridiag-eig input=huge.txt type=f32").err, "in f32");
    run_assay(0, "verify tridiag-eig input=nan.txt variant=cpu");
    assert_contains(run_assay(3, "verify det input=close.txt variant=cpu").err, "ill-conditioned");
}

/* The name must survive a shell, a suite, the CSV file, resuming and a report. */
static void names_stay_as_they_are(void **state)
{
    (void)state;
    static const char *const names[] = {"My File, v1:2.TXT", "it's \"x\"; #1 $HOME `x` \\n.txt",
                                        "1.0e+00", "=é_{b} %s "};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_text(names[i], "1 0\n1 1\n");
        setenv("NAME", names[i], 1);
        write_text("failure",
                   run_assay(1, "verify gf2-rref input=\"$NAME\" variant=idle" NEGATE).out);
        run_shell(
            "assay() { \"$ASSAY\" \"$@\"; }; eval \"$(grep '^  assay' failure)\" 2>&1 >again |"
            " grep -q 'rows failed' && cmp failure again");
        run_assay(0, "sweep gf2-rref input=\"$NAME\" variant=cpu --dry-run >n.suite");
        run_assay(0, "sweep n.suite --dry-run | cmp - n.suite");
        run_shell("rm -rf named");
        run_assay(0, "sweep n.suite --samples 2 --out named");
        assert_contains(run_assay(0, "sweep n.suite --samples 2 --out named --resume").err,
                        "1 of the 1 cases already");
        assert_contains(run_assay(0, "compare named named --threshold 1000%").out, names[i]);
    }
}

static void suites_may_quote_a_name_in_many_ways(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "gf2-rref input='a b,c' op=rank # input=other",
        "GF2-RREF\tINPUT = \"a b,c\"\tOP=RANK\r\n",
        "gf2-rref,\"input=a b,c\",op=rank,,\n",
        "gf2-rref;\"input=\"\"a b,c\"\"\";op=rank\n",
        "\"gf2-rref\",\"input='a b,c'\",\"op=rank\"\n",
        "gf2-rref, input=a\\ b,c, op=rank",
    };
    write_text("a b,c", "1\n");
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        write_text("s.suite", spellings[i]);
        assert_string_equal(
            run_assay(0, "sweep s.suite variant=flint --dry-run").out,
            "gf2-rref n=1 m=1 op=rank rhs=1 batch=1 pad=0 input='a b,c' seed=1 variant=flint\n");
    }
    assert_contains(run_assay(0, "sweep s.suite input=a.txt --dry-run").out, "n=3 m=2");
    write_text("s.suite", "gf2-rref input=a.txt, y.txt, variant=cpu\n");
    assert_contains(run_assay(0, "verify s.suite").out, "2 passed");
    write_text("s.suite", "gf2-rref input='a b\n");
    assert_contains(run_assay(2, "verify s.suite").err, "s.suite:1: a quotation mark");
}

static void a_file_that_changed_is_noticed(void **state)
{
    (void)state;
#define SWEEP "sweep gf2-mul input=m.txt input.B=b.mtx pad=0,1 variant=cpu --samples 2 "
    write_text("m.txt", "1 0 1\n");
    run_assay(0, SWEEP "--shard 0/2 --out first");
    run_assay(0, SWEEP "--shard 1/2 --out second");
    run_assay(0, "merge first second --out whole");
    run_shell("grep -q ',,m.txt input.B=b.mtx,1,pass,' whole/gf2-mul.csv");
    /* gzip ends with the same CRC-32, lowest byte first. */
    run_shell(
        "grep -q \"\\\"m.txt\\\": \\\"$(gzip <m.txt | tail -c8 | od -An -N4 -tx4 | tr -d ' ')\""
        " whole/manifest.json");
    write_text("m.txt", "1 1 1\n");
    assert_contains(run_assay(2, SWEEP "--shard 0/2 --out first --resume").err,
                    "m.txt has changed");
    run_assay(0, SWEEP "--shard 1/2 --out later");
    assert_contains(run_assay(2, "merge first later --out mixed").err, "m.txt has changed");
    assert_contains(run_assay(0, "compare second later --threshold 100000%").out, "inputs.m.txt: ");
}

static void a_file_may_not_change_during_a_run(void **state)
{
    (void)state;
    write_text("scribbled", "1\n");
    assert_contains(
        run_assay(2, "verify negate input=scribbled variant=scribbles --out cut" NEGATE).err,
        "scribbled has changed since this run began");
    run_shell("test ! -e cut/negate.csv");
}

static void a_remembered_result_fails(void **state)
{
    (void)state;
    assert_contains(run_assay(1, "verify negate input=y.txt variant=remembers" NEGATE).out,
                    "on the altered copy of the input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_come_from_the_files),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(extreme_data_gets_no_false_verdict),
        cmocka_unit_test(names_stay_as_they_are),
        cmocka_unit_test(suites_may_quote_a_name_in_many_ways),
        cmocka_unit_test(a_file_that_changed_is_noticed),
        cmocka_unit_test(a_file_may_not_change_during_a_run),
        cmocka_unit_test(a_remembered_result_fails),
    };
    return RUN_TESTS(tests, write_files, leave_scratch);
}
