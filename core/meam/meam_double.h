/* meam_terms.h in double precision, for the host. */
#ifndef MAT_MEAM_DOUBLE_H
#define MAT_MEAM_DOUBLE_H

#include "core/meam/meam_job.h"
#include <math.h>

#define INLINE static inline
#define UNROLL
#define UNROLL_4
#define GLOBAL
typedef double real;

#include "core/meam/meam_terms.h"

_Static_assert(sizeof(Element) == sizeof(real[MAT_MEAM_ELEMENT_REALS]), "it is also an array");

#endif
