/* From a polynomial of degree 8 to the tables of its field. */
#pragma once

#include "field/field.h"

bool polynomial_is_irreducible(unsigned polynomial);
void polynomial_make_field(field *f, unsigned polynomial);
