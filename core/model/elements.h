/* The chemical elements' symbols. */
#ifndef MAT_ELEMENTS_H
#define MAT_ELEMENTS_H

#include "core/common.h"

MAT_BEGIN_C

/* NULL if there is no such element. */
const char *mat_element_symbol(int atomic_number);

/* The element whose symbol is all the letters that a name starts with, in any case, as in "Au_1.5" or "FE2". Or 0. */
int mat_element_in_name(const char *name);

/* The place of a name among a potential's elements, or -1 with an error that lists them. */
int mat_find_element(const char *const *names, int count, const char *name, MatError *error);

MAT_END_C
#endif
