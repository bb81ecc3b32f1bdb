/* The parts of the charged family that the Reference and CPU engines both compute in double. */
#ifndef MAT_HOST_CHARGED_TERMS_H
#define MAT_HOST_CHARGED_TERMS_H

#include "core/charged/charged_model.h"
#include "platforms/host/evaluation.h"

MAT_BEGIN_C

/* Adds the full Coulomb and short-range interaction of one image of a pair, and raises its faults. */
bool mat_add_charged_pair(const MatEvaluation *evaluation, int i, int j, const double d[3]);

/* Adds exceptions begin to end, with all of their images. So a neighbor list leaves out every image of a pair of
 * partners, and it does not matter when another image becomes the nearest. Positions must be finite. */
bool mat_add_exceptions(const MatEvaluation *evaluation, int begin, int end);

/* Adds the Coulomb self energies, the tail correction and PME's background. Free when only forces are asked for. */
void mat_add_self_and_volume_terms(const MatEvaluation *evaluation);

/* The meshes for this evaluation, of which there are none unless the method is PME. The positions must be finite. */
bool mat_find_meshes(const MatEvaluation *evaluation, MatPmeMeshes *meshes);

MAT_END_C
#endif
