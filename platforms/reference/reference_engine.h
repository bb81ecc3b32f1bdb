/* Every family in plain double precision, straight from their formulas: what the other platforms are checked against.
 */
#ifndef MAT_REFERENCE_ENGINE_H
#define MAT_REFERENCE_ENGINE_H

#include "platforms/host/host_engine.h"

MAT_BEGIN_C

extern const MatHostEngine mat_reference_engine;

MAT_END_C
#endif
