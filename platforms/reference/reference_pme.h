/* PME's reciprocal sum on one mesh, in double. */
#ifndef MAT_REFERENCE_PME_H
#define MAT_REFERENCE_PME_H

#include "core/pme/pme_mesh.h"
#include "platforms/host/evaluation.h"

bool mat_reference_pme(const MatEvaluation *evaluation, const MatPmeMesh *mesh);

#endif
