/* core/structure's analysis, for the host. */
#ifndef MAT_HOST_NEIGHBORHOOD_H
#define MAT_HOST_NEIGHBORHOOD_H

#include "core/structure/structure_model.h"
#include <math.h>

#define INLINE static inline
#define popcount __builtin_popcount
typedef double real;

#include "core/structure/neighborhood.h"

#endif
