/* The errors that an evaluation can raise, worded once for all platforms. Each returns false. */
#ifndef MAT_FAULTS_H
#define MAT_FAULTS_H

#include "core/model.h"

MAT_BEGIN_C

bool mat_fault_coordinate(int particle, MatError *error);
bool mat_fault_box(MatError *error);
bool mat_fault_coincident(int particle1, int particle2, MatError *error);
bool mat_fault_force_overflow(int particle, MatError *error);
bool mat_fault_collapse(const MatModel *model, int particle1, int particle2, double distance, MatError *error);
bool mat_fault_too_many_neighbors(const MatModel *model, double neighbors, MatError *error);

MAT_END_C
#endif
