/* Why rows did not pass, said once for each reason. */
#pragma once

#include "report/dataset.h"

/* Lines such as "skip: flint (3 rows, first at n=4096): too slow", with skips last. Notes that
 * differ only in their numbers are one reason, and the first is quoted. */
words reasons_list(const dataset *data);
