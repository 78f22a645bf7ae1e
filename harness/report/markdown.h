#pragma once

#include "report/sheet.h"

#include <stdio.h>

void markdown_print(FILE *out, const sheet *page);
