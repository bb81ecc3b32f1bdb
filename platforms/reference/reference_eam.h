/* The two passes of every embedded-atom family, written as the formulas read. */
#ifndef MAT_REFERENCE_EAM_H
#define MAT_REFERENCE_EAM_H

#include "platforms/reference/reference_pairs.h"

MAT_BEGIN_C

/* Fills the sums, which arrive zeroed, and the sites; adds the sites' energies. Returns the atoms past the table. */
int mat_reference_densities(const MatEvaluation *evaluation, const MatPairList *list, MatEamSums *sums,
                            MatEamSite *sites);

/* Adds the pair energies, and all of the forces and the virial. */
void mat_reference_eam_forces(const MatEvaluation *evaluation, const MatPairList *list, const MatEamSums *sums,
                              const MatEamSite *sites);

MAT_END_C
#endif
