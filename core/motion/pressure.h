/* The virial and the pressure of a whole System.
 *
 * The virial is minus the energy's derivative by a strain that moves each body as one. So whatever acts within a body,
 * as bonds, constraints and virtual sites do within a molecule, drops out. Our forces give their virial, which is then
 * corrected for that. The rest is found from differences of the energy. */
#ifndef MAT_PRESSURE_H
#define MAT_PRESSURE_H

#include "core/motion/loading.h"
#include "core/motion/system.h"

MAT_BEGIN_C

/* Each difference costs two energies. So a caller names the strains that it wants the pressure along, and the result is
 * right only in its sum over each one's components. This names all six. */
extern const MatFreedoms mat_every_component;

/* Times the volume, these are the two parts of the pressure. */
typedef struct {
    double virial[MAT_COMPONENTS], kinetic[MAT_COMPONENTS];
} MatPressureParts;

MatPressureParts mat_measure_parts(MatSystem *system, const MatFreedoms *wanted);

/* Only the virial. `ours` is that of our forces, from an evaluation that has just been made. */
void mat_complete_virial(MatSystem *system, const MatFreedoms *wanted, const double ours[3][3],
                         double virial[MAT_COMPONENTS]);

/* In kJ/mol/nm^3. */
void mat_sum_pressure(const MatSystem *system, const MatPressureParts *parts, double pressure[MAT_COMPONENTS]);

MAT_END_C
#endif
