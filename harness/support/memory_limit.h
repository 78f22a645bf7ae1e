#pragma once

/* The machine's physical memory in bytes, or the limit if that is less. */
double memory_total(void);
void memory_set_limit(double bytes);
