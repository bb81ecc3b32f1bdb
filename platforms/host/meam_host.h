/* core/meam's work for one atom, in double precision on one thread. */
#ifndef MAT_HOST_MEAM_H
#define MAT_HOST_MEAM_H

#include "core/meam/meam_potential.h"

typedef struct {
    double d[3]; /* from the first atom to this one */
    int element;
    int index; /* for the caller */
    double force[3], virial[9];
} MatMeamAtom;

/* Of the scratch for an atom with this many neighbors. */
size_t mat_meam_scratch_bytes(int neighbors);

/* Returns the energy of the first atom, whose neighbors follow it. If the request needs them, it adds the forces and
 * virials that come from that energy to all of them. */
double mat_meam_evaluate_site(const MatMeamPotential *potential, const MatRequest *request, MatMeamAtom *atoms,
                              int neighbors, void *scratch);

#endif
