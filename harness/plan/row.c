/* One row of a plan: its defaults, whether its variant declines it, and its arguments. */
#include "plan/plan.h"

#include "support/memory.h"

#include <omp.h>

planned_row default_row(const assay_variant *variant)
{
    return (planned_row){variant, .threads = variant->threaded ? omp_get_max_threads() : 1};
}

static bool has_extension(const assay_variant *variant, const char *name)
{
    const char *listed = APPENDED(variant, extensions);
    AUTO_FREE char *all = format_text(",%s,", listed ? listed : "");
    AUTO_FREE char *wanted = format_text(",%s,", name);
    return strstr(all, wanted) || strstr(all, ",*,");
}

const char *row_declined(const problem_case *test_case, const planned_row *row)
{
    if (test_case->layout.extension && !has_extension(row->variant, test_case->layout.extension)) {
        return "this case needs an extension that the variant does not list";
    }
    if (!APPENDED(row->variant, declines)) {
        return NULL;
    }
    const assay_case view = case_view(test_case);
    const param_values params = params_of(row->variant, row->configuration);
    return row->variant->declines(&(assay_call){.size = sizeof(assay_call),
                                                .problem = test_case->problem->name,
                                                .variant = row->variant,
                                                .of = &view,
                                                .arrays = test_case->layout.arrays,
                                                .threads = row->threads,
                                                .params = params.values,
                                                .param_count = params.count});
}

char *with_row_args(char *args, const planned_row *row)
{
    AUTO_FREE char *params = params_text(row->variant, row->configuration, "param.");
    args = extend_text(args, " variant=%s%s%s", row->variant->name, *params ? " " : "", params);
    args = row->variant->threaded ? extend_text(args, " threads=%d", row->threads) : args;
    return row->warm ? extend_text(args, " cache=warm") : args;
}

char *row_args(const planned_case *planned, const planned_row *row)
{
    return with_row_args(case_args(&planned->test_case), row);
}
