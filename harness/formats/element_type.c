#include "formats/element_type.h"

const char *type_name(assay_type type)
{
    static const struct {
        assay_type type;
        const char *name;
    } names[] = {{ASSAY_TYPE_BIT, "bits"}, {ASSAY_TYPE_U8, "u8"},   {ASSAY_TYPE_U16, "u16"},
                 {ASSAY_TYPE_U32, "u32"},  {ASSAY_TYPE_U64, "u64"}, {ASSAY_TYPE_I8, "i8"},
                 {ASSAY_TYPE_I16, "i16"},  {ASSAY_TYPE_I32, "i32"}, {ASSAY_TYPE_I64, "i64"},
                 {ASSAY_TYPE_F32, "f32"},  {ASSAY_TYPE_F64, "f64"}, {0}};
    size_t i = 0;
    while (names[i].name && names[i].type != type) {
        i++;
    }
    return names[i].name;
}

assay_type array_type(const assay_array *array)
{
    static const assay_type usual[] = {ASSAY_TYPE_BIT, ASSAY_TYPE_F32, ASSAY_TYPE_F64,
                                       ASSAY_TYPE_U8};
    const assay_type *guess = usual;
    while (*guess != ASSAY_TYPE_U8 && assay_type_bits(*guess) != array->bits) {
        guess++;
    }
    return array->type ? array->type : *guess;
}
