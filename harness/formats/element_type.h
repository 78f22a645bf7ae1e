/* The types of the entries of arrays and files. */
#pragma once

#include <assay/plugin.h>

/* Files take bits for elements of GF(2), and bytes for those of GF(256). */
static inline bool is_field(assay_type type)
{
    return type == ASSAY_TYPE_BIT || type == ASSAY_TYPE_U8;
}

/* NumPy's letter: 'u', 'i' or 'f'. */
static inline char type_kind(assay_type type)
{
    return (char)(type >> 8);
}

/* Such as "f64"; NULL if there is no such type. */
const char *type_name(assay_type type);

/* Its own, or else the one that its bits suggest. Entries of any other width are seen as bytes. */
assay_type array_type(const assay_array *array);
