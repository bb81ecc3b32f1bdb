/* The whole C++ API. Quantities are in nm, kJ/mol and e, and every error is an OpenMM::OpenMMException. */
#ifndef OPENMM_MATERIALS_H
#define OPENMM_MATERIALS_H

#include "openmm/materials/Analysis.h"
#include "openmm/materials/ChargedPairForce.h"
#include "openmm/materials/Contexts.h"
#include "openmm/materials/EAMForce.h"
#include "openmm/materials/MEAMForce.h"
#include "openmm/materials/MonteCarloSwaps.h"
#include "openmm/materials/Plugins.h"
#include "openmm/materials/Relax.h"
#include "openmm/materials/StressBarostat.h"

#endif
