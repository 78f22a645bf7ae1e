/* The columns of results, other than a problem's axes. No axis may take one of these names. */
#pragma once

#define COLUMNS_BEFORE_AXES "problem,variant,role,device,threads,cache"
#define COLUMNS_AFTER_AXES "family,input,seed"

/* What follows those in each of the two files. */
#define ROW_COLUMNS                                                                                \
    "status,check,error,bound,samples,throttled,median_s,min_s,ci_low_s,ci_high_s,total_s,rate,"   \
    "rate_unit,ceiling_fraction,workspace_bytes,run_id,note"
#define SAMPLE_COLUMNS "sample,seconds,throttled,run_id"

/* The last column of rows. An axis may have this name, which was free in the first release, and its
 * problem then goes without the column. */
#define BYTES_COLUMN "bytes"
