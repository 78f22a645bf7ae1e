/* The one interface for problems and variants: built in, peer or plug-in.
 *
 * A problem says which arrays a case has, fills in the inputs and judges the outputs. A variant
 * turns inputs into outputs. The harness does the rest: it owns the memory, moves it to the
 * variant's device, poisons and guards it, and keeps the time.
 *
 * A struct that may grow begins with its size, which whoever fills it in sets to its sizeof. A
 * table is an array of such structs that ends with one of all zeros.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ASSAY_PLUGIN_VERSION = 1, ASSAY_MAX_AXES = 16, ASSAY_MAX_ARRAYS = 8, ASSAY_NOTE_SIZE = 256 };
enum { ASSAY_MAX_PARAMS = 16 };

/* ---- Cases ---- */

typedef enum {
    ASSAY_AXIS_INTEGER,
    ASSAY_AXIS_HEX,
    ASSAY_AXIS_REAL,
    ASSAY_AXIS_CHOICE
} assay_axis_kind;

typedef struct {
    size_t size;
    const char *name;
    const char *summary;
    assay_axis_kind kind;
    /* The default: a value, or an earlier axis as in "n", "n*2" or "n/2". For a choice, all its
     * values, separated by commas, with the default first. */
    const char *preset;
    int64_t least, most; /* of an integer */
} assay_axis;

typedef struct {
    size_t size;
    const char *name;
    const char *summary;
    const char *presets; /* defaults that replace the axes' own, as in "m=n*2 pad=1"; may be NULL */
    const void *data;    /* the problem's own */
} assay_family;

typedef struct {
    const char *axis;
    char text[32];
    int64_t integer; /* for a choice, its position in the list */
    double real;
    int64_t reserved[2]; /* zero */
} assay_value;

/* Enough to rebuild an input bit for bit. */
typedef struct {
    size_t size;
    const assay_value *values; /* in the order of the problem's axes */
    size_t value_count;
    const assay_family *family; /* NULL when the input is a user's own */
    uint64_t seed;
} assay_case;

/* All zeros if the problem has no such axis. */
static inline assay_value assay_case_value(const assay_case *of, const char *axis)
{
    for (size_t i = 0; i < of->value_count; i++) {
        if (strcmp(of->values[i].axis, axis) == 0) {
            return of->values[i];
        }
    }
    const assay_value absent = {NULL, "", 0, 0, {0, 0}};
    return absent;
}

/* ---- Arrays ---- */

typedef enum { ASSAY_UNUSED, ASSAY_INPUT, ASSAY_OUTPUT, ASSAY_INPUT_OUTPUT } assay_use;

/* NumPy's letter for the kind, above a byte that holds the bits. */
typedef enum {
    ASSAY_TYPE_NONE = 0,
    ASSAY_TYPE_BIT = 'u' << 8 | 1,
    ASSAY_TYPE_U8 = 'u' << 8 | 8,
    ASSAY_TYPE_U16 = 'u' << 8 | 16,
    ASSAY_TYPE_U32 = 'u' << 8 | 32,
    ASSAY_TYPE_U64 = 'u' << 8 | 64,
    ASSAY_TYPE_I8 = 'i' << 8 | 8,
    ASSAY_TYPE_I16 = 'i' << 8 | 16,
    ASSAY_TYPE_I32 = 'i' << 8 | 32,
    ASSAY_TYPE_I64 = 'i' << 8 | 64,
    ASSAY_TYPE_F32 = 'f' << 8 | 32,
    ASSAY_TYPE_F64 = 'f' << 8 | 64,
} assay_type;

static inline int assay_type_bits(assay_type type)
{
    return (int)type & 0xFF;
}

/* Rows of entries, lowest bit first. Everything between and around the rows is a guard zone. */
typedef struct {
    const char *name;
    assay_use use;
    int bits; /* of an entry */
    int64_t rows, cols;
    int64_t stride; /* in bytes */
    void *data;     /* aligned to 256 bytes; NULL if unused */
    /* Optional. In files, an array of 1, 8, 32 or 64 bits and no type holds bits, bytes or reals.
     */
    assay_type type;
    /* Optional: the shape that NumPy would give it, such as (batch, n, n) for batch·n rows of n.
     * One dimension is a single row or column. Without any, the shape is (rows, cols). */
    int dimensions;
    int64_t shape[3];
} assay_array;

typedef struct {
    size_t size;
    assay_array arrays[ASSAY_MAX_ARRAYS]; /* without their data */
    double work;                          /* what `rate` counts */
    const char *ceiling; /* the problem's own, or as `assay doctor` names it; may be NULL */
    double effort;       /* what time grows with, if that is not `work`; else 0 */
    double ceiling_work; /* in the ceiling's unit, if `work` is not; else 0 */
    /* The least that must be read and written, for the roofline; 0 for no limit from bandwidth. */
    double bytes;
    /* NULL, or the name of a part of the problem that not every variant knows of, such as
     * "vectors". The case is a skip for those that do not list it in `extensions`. */
    const char *extension;
} assay_layout;

/* ---- Variants ---- */

typedef enum {
    ASSAY_ROLE_PLUGIN,
    ASSAY_ROLE_REFERENCE,
    ASSAY_ROLE_BASELINE,
    ASSAY_ROLE_TUNED,
    ASSAY_ROLE_PEER,
} assay_role;

/* Where a variant's arrays lie. */
typedef enum {
    ASSAY_MEMORY_HOST,
    ASSAY_MEMORY_CUDA,
    /* In ordinary host memory, for a variant that works on the GPU and makes its own transfers. */
    ASSAY_MEMORY_PAGEABLE,
} assay_memory;

typedef enum {
    ASSAY_DONE = 0,
    ASSAY_FAILED = 1, /* as is any value not named here, so another library's error code will do */
    ASSAY_DECLINED = -1001,  /* the variant does not do this case, or not on this machine: a skip */
    ASSAY_NO_MEMORY = -1002, /* a skip too, and exit status 3 */
} assay_result;

/* A choice that changes a variant's speed and not its answer, such as the size of a tile. */
typedef struct {
    size_t size;
    const char *name;
    /* As on the command line: "8,12,16", "1:64:x2" or "left,right". A search takes values that
     * stand close together to be alike. */
    const char *values;
    const char *preset; /* the default; NULL for the first value */
    const char *macro;  /* NULL if `assay_call_param` gives it at run time */
} assay_param;

/* The last two fields of a parameter that is a macro. The plug-in's source is compiled again for
 * each value, so it defines the default under #ifndef. */
#define ASSAY_MACRO(name) .preset = ASSAY_QUOTE(name), .macro = #name
#define ASSAY_QUOTE(text) #text

typedef struct assay_variant assay_variant;

/* One variant at work on one case. */
typedef struct {
    size_t size;
    const char *problem;
    const assay_variant *variant;
    const assay_case *of;
    const assay_array *arrays; /* in the variant's memory; `data` is set only during `run` */
    int threads;
    void *stream;               /* the cudaStream_t that is timed */
    void *state;                /* the variant's own, from `open` to `close` */
    size_t workspace_bytes;     /* for the variant to report */
    char note[ASSAY_NOTE_SIZE]; /* why the result is not ASSAY_DONE */
    /* In the order of the variant's table. `axis` is the name, and a word's `integer` is its
     * position among the values. */
    const assay_value *params;
    size_t param_count;
} assay_call;

/* All zeros if the variant has no such parameter. */
static inline assay_value assay_call_param(const assay_call *call, const char *name)
{
    const assay_case params = {sizeof params, call->params, call->param_count, NULL, 0};
    return assay_case_value(&params, name);
}

/* The array with this name; NULL if the case has none. */
static inline const assay_array *assay_call_array(const assay_call *call, const char *name)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        if (call->arrays[i].use && strcmp(call->arrays[i].name, name) == 0) {
            return &call->arrays[i];
        }
    }
    return NULL;
}

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields can only go last. */
struct assay_variant {
    size_t size;
    const char *name;
    const char *problem; /* needed only in a module's own table */
    assay_role role;
    assay_memory memory;
    bool threaded; /* heeds call->threads */
    /* Roughly the effort spent in a second by one thread or GPU, from which slow cases are skipped.
     * 0 if unknown. */
    double nominal_rate;
    /* `open` and `close` are optional, and not timed. `close` follows only an `open` that
     * was done. */
    assay_result (*open)(assay_call *call);
    assay_result (*run)(assay_call *call);
    void (*close)(assay_call *call);
    /* Optional: seconds for one call, where `nominal_rate` would mislead. */
    double (*estimate)(const assay_case *of);
    /* `run` may overwrite its inputs, which the harness then restores outside the time. */
    bool in_place;
    const assay_param *params; /* may be NULL */
    /* Optional: why these parameters do not suit this case or each other, or NULL. They are then
     * neither compiled nor tried. It is asked before `open`, and must not use the GPU or threads.
     */
    const char *(*declines)(const assay_call *call);
    void *data;             /* the variant's own, such as a closure */
    const char *extensions; /* those that it does, with commas between; "*" for any; may be NULL */
};

/* ---- Users' files ---- */

typedef enum {
    ASSAY_FILE_MATRICES,    /* a file an array */
    ASSAY_FILE_TRIDIAGONAL, /* a file for two arrays of reals: diagonals, then off-diagonals */
    ASSAY_FILE_STRINGS,     /* a file an array of bytes, with a row for each line of hexadecimal */
} assay_file_kind;

/* What a file holds for an array: `batch` matrices, to lie one under another. Only files of
 * matrices have a batch other than 1. */
typedef struct {
    bool given; /* if not, the array has no file of its own, and the rest is 0 */
    int64_t batch, rows, cols;
} assay_shape;

/* How a problem takes `input=FILE`. Such a case has no family, and `generate` is not called for it,
 * so the problem's check must hold for any data. `shapes` has an entry in each array's place. */
typedef struct {
    size_t size;
    assay_file_kind kind;
    /* Writes the axes that the shapes settle, as in "n=3 m=4", into ASSAY_NOTE_SIZE bytes of
     * `text`. Or it writes why they make no case, and returns false. Only the choices in `of` are
     * set. It is optional for matrices whose sides are axes. */
    bool (*measure)(const assay_case *of, const assay_shape *shapes, char *text);
    /* Optional: fills in the inputs that have no file. Without it, each needs one. */
    void (*complete)(const assay_case *of, const assay_shape *shapes, const assay_array *arrays);
    /* Optional: changes the inputs so that the answer changes. Variants get the user's data and
     * this copy in turn, so that none passes with a remembered result. */
    void (*alter)(const assay_case *of, const assay_array *arrays);
    /* Optional: how many matrices an input with no `shape` holds, for saving it; otherwise 1. */
    int64_t (*batch)(const assay_array *arrays);
} assay_files;

/* ---- Problems ---- */

/* A further measure of an answer, such as "residual". Its bound is the same for every variant. */
typedef struct {
    char name[16]; /* empty if unused */
    double error, bound;
} assay_named_error;

enum { ASSAY_MAX_OTHER_ERRORS = 3 };

/* A check passes only if each error is a number and at most its bound. */
typedef struct {
    size_t size;
    char check[32]; /* its name */
    double error, bound;
    char note[ASSAY_NOTE_SIZE]; /* the first wrong element, expected and found */
    /* If not 0, the bound for variants other than the library's tuned ones and baselines. */
    double other_bound;
    /* The bound is too wide to show that an answer within it is right: a skip. The note
     * says why. */
    bool inconclusive;
    assay_named_error other_errors[ASSAY_MAX_OTHER_ERRORS];
} assay_verdict;

/* How figures name an axis, or with the column "ceiling_fraction" the ceiling. */
typedef struct {
    size_t size;
    const char *column;
    const char *text;
    /* Optional: the axis is drawn as its value times `scale`, and times the axis named `times`. */
    double scale;
    const char *times;
} assay_label;

/* A limit on the rate of work that the harness does not measure itself, for one device. */
typedef struct {
    size_t size;
    const char *name, *unit; /* of up to 15 bytes each */
    const char *method;      /* where the rate comes from */
    assay_memory device;     /* ASSAY_MEMORY_HOST or ASSAY_MEMORY_CUDA */
    double rate;             /* of one thread or the GPU */
    /* Optional, in place of `rate`: what this many threads reach together, or with 0 the GPU. */
    double (*measure)(int threads);
} assay_ceiling;

typedef struct {
    size_t size;
    const char *name;
    const char *summary;
    const char *rate_unit;
    const assay_axis *axes;       /* the first is the size that figures are drawn against */
    const assay_family *families; /* the first is the default */
    const assay_variant *variants;
    /* The cases of `assay verify`, as lines of KEY=VALUES words. The full level runs both. */
    const char *quick, *full;

    /* Fills in the layout and returns NULL, or says why there is no such case. */
    const char *(*describe)(const assay_case *of, assay_layout *layout);
    /* Fills in the inputs, which start as zeros, and returns NULL, or says what went wrong.
     * `*state` starts as NULL, and holds whatever the problem knows about this input. */
    const char *(*generate)(const assay_case *of, const assay_array *arrays, void **state);
    /* Judges the outputs in `after`; `before` is the arrays as they were. It is called once for
     * each distinct answer, so it keeps the reference in `*state`, which may still be NULL. */
    void (*check)(const assay_case *of, const assay_array *before, const assay_array *after,
                  void **state, assay_verdict *verdict);
    void (*release)(void *state); /* optional; never given NULL */
    const char *error_unit;       /* for figures; NULL if checks are exact */
    const assay_files *files;     /* NULL if `check` holds only for the families */
    /* Optional: why other libraries cannot be expected to get these inputs right, or NULL. It is
     * asked about a wrong answer from a reference or a peer, and a reason makes the row a skip. */
    const char *(*beyond_peers)(const assay_case *of, const assay_array *before,
                                const assay_array *after);
    /* The value of the first axis at which summaries quote it; 0 for the largest measured. */
    double headline_size;
    const assay_label *labels;     /* may be NULL */
    const assay_ceiling *ceilings; /* may be NULL */
} assay_problem;

/* ---- Modules ---- */

typedef struct {
    size_t size;
    int version;                   /* ASSAY_PLUGIN_VERSION */
    const char *name, *release;    /* for the manifest */
    const assay_variant *variants; /* for problems defined elsewhere; may be NULL */
    const assay_problem *problems; /* may be NULL */
} assay_module;

/* The one symbol that a module defines. */
extern __attribute__((visibility("default"))) const assay_module assay_plugin;

#ifdef __cplusplus
}
#endif
