#include "support/results.h"

#include "support/memory.h"
#include "support/paths.h"

#include <math.h>

static const char MACHINE[] = "{\"format\": 1, \"runs\": [{\"run_id\": \"r\", \"ceilings\": ["
                              "{\"name\": \"fp64\", \"device\": \"cpu\", \"threads\": 1, \"rate\": "
                              "4e10, \"unit\": \"flop/s\"},"
                              "{\"name\": \"memory\", \"device\": \"cpu\", \"threads\": 1, "
                              "\"rate\": 1e10, \"unit\": \"B/s\"}]}]}";

static const char *text_or(const char *text, const char *usual)
{
    return text ? text : usual;
}

static char *add_row(char *csv, const made_row *row)
{
    const double time = row->seconds > 0 ? row->seconds : 1;
    const double margin = row->margin > 0 ? row->margin : 0.01;
    const double work = 1e9 * row->n;
    csv = extend_text(csv, "%s,plugin,cpu,%d,cold,%d,%s,random,%d,%s,r,%s,%s,%s,", row->variant,
                      row->threads ? row->threads : 1, row->n, text_or(row->op, "mul"),
                      row->seed ? row->seed : 1, text_or(row->status, "pass"),
                      text_or(row->note, ""), text_or(row->params, ""), text_or(row->tuning, ""));
    return extend_text(csv, "%g,%g,%g,%g,flop/s,%g,fp64,%g,1e9,%g,50\n", time, time * (1 - margin),
                       time * (1 + margin), work / time, fmax(work / 4e10, 0.1) / time, work,
                       50 * time);
}

void write_results(const char *folder, const made_row *rows)
{
    AUTO_FREE char *csv = format_text(
        "variant,role,device,threads,cache,n,op,family,seed,status,run_id,note,params,tuning,"
        "median_s,ci_low_s,ci_high_s,rate,rate_unit,ceiling_fraction,ceiling,ceiling_work,bytes,"
        "energy_j,power_w\n");
    for (const made_row *row = rows; row->variant; row++) {
        csv = add_row(csv, row);
    }
    assert_true(make_folder(folder, &(failure){0}));
    write_file(folder, "manifest.json", MACHINE);
    write_file(folder, "p.csv", csv);
}
