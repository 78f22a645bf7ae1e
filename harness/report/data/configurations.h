/* Which of a variant's configurations get a curve or a column of their own. */
#pragma once

#include "report/data/dataset.h"

/* Gives each row its configuration, in which the column `x` plays no part. A tuning's winner is one
 * curve, and a few configurations are a curve each. Of many, only the fastest on each case stays,
 * and the others join the trials. */
void fold_configurations(dataset *data, const char *x);
