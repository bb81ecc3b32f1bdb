/* The formulas that PME's kernels share, for C. Define the types `real` and `lanes` first: see the two files. */
#ifndef MAT_PME_FORMULAS_H
#define MAT_PME_FORMULAS_H

#include "core/pme/pme_mesh.h"
#include <tgmath.h>

#define INLINE static inline
#include "core/pme/pme_modes.h"
#include "core/pme/pme_window.h"
#undef INLINE

#endif
