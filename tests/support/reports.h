/* What the tests of `assay report` share: small folders of results, and ways to run on them. */
#pragma once

#include "support/testing.h"

#define MANIFEST "{\"format\": 1, \"runs\": [{\"cpu\": {\"name\": \"Chip\"}, \"gpu\": null}]}"
#define HEADER                                                                                     \
    "problem,variant,device,threads,cache,n,m,op,family,input,seed,status,median_s,ci_low_s,"      \
    "ci_high_s,rate,rate_unit,ceiling_fraction,note\n"
#define ROW(variant, axes, rest) "p," variant ",cpu,4,cold," axes ",random,,1," rest "\n"
#define PASS(variant, axes, time) ROW(variant, axes, "pass," time ",1e-6,9,1e9,madd/s,0.5,")
#define UNTIMED(variant, axes, status, note) ROW(variant, axes, status ",,,,,,," note)
#define SQUARE PASS("cpu", "128,128,mul", "0.0123") PASS("cpu", "64,64,mul", "9.996e-4")

#define ERROR_HEADER                                                                               \
    "problem,variant,device,threads,cache,n,type,family,status,error,bound,median_s,rate,rate_"    \
    "unit,note\n"
#define CHECKED(variant, axes, verdict) "p," variant ",cpu,4,cold," axes "," verdict ",,,,\n"

/* Rows with a role, for comparisons. A place is a device and its threads. */
#define RACE_HEADER                                                                                \
    "variant,role,device,threads,cache,n,family,status,median_s,total_s,rate,rate_unit,"           \
    "ceiling_fraction\n"
#define GPU "cuda,"
#define TIMED(variant, role, place, n, time)                                                       \
    variant "," role "," place ",cold," n ",random,pass," time ",9,1e9,madd/s,0.5\n"

/* A manifest, and `csv` as the results of the problem "p". */
void write_folder(const char *folder, const char *csv);

/* Skips the test if there is none. */
void need_gnuplot(void);

/* Runs a script by hand, with at most three arguments after its output. Returns the exit status. */
int run_script(const char *name, char *csv, char *output, char *const arguments[3]);

/* Standard output goes to the file "printed". */
failure report(char *const *folders, size_t count);
failure report_without_gnuplot(char *folder);
