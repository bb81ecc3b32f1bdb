/* Looking at a run. On a GPU, only the results leave the device. */
#ifndef OPENMM_MATERIALS_ANALYSIS_H
#define OPENMM_MATERIALS_ANALYSIS_H

#include "core/structure/structure_job.h"
#include "openmm/Context.h"
#include <vector>

namespace OpenMMMaterials {

/** Each particle's MAT_STRUCTURE_FCC or the like, by adaptive common neighbor analysis. Virtual sites are left out. */
std::vector<int> getStructureTypes(OpenMM::Context &context);

/** In nm^2, over each particle's nearest neighbors: 12 suit fcc, and 8 bcc. */
std::vector<double> getCentrosymmetry(OpenMM::Context &context, int neighbors = 12);

/**
 * In kJ/mol nm/ps, and not divided by the volume. It is exact for many-body forces, and takes the velocities at the
 * instant of the positions. It throws if anything but our forces acts between the particles.
 */
OpenMM::Vec3 getHeatFlux(OpenMM::Context &context);

} // namespace OpenMMMaterials
#endif
