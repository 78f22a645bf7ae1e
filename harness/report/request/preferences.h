/* From a request's options to choices. Each of these refuses a bad value by its option's name. */
#pragma once

#include "report/kinds/choices.h"
#include "report/request/request.h"

/* The page, and the axes' labels, scales and range. */
bool prefer_format(choices *out, const request *asked, failure *why);

/* The quantity and its unit. Without --y it is `usual`, or with `takes_any` the first that is
 * measured in --unit. `example` is any row with a time. */
bool prefer_quantity(choices *out, const request *asked, const quantity *usual, bool takes_any,
                     const data_row *example, failure *why);

/* The labels and styles, which must be of things that the rows have. */
bool prefer_names(choices *out, const request *asked, const dataset *data, failure *why);
