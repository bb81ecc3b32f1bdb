/* The errors that an evaluation can raise, worded once for all platforms. Each mat_fault_ returns false. */
#ifndef MAT_FAULTS_H
#define MAT_FAULTS_H

#include "core/model/model.h"

MAT_BEGIN_C

bool mat_fault_coordinate(int particle, MatError *error);
bool mat_fault_far_out(int particle, MatError *error);
bool mat_fault_box(MatError *error);
bool mat_fault_coincident(int particle1, int particle2, MatError *error);
bool mat_fault_too_many_neighbors(const MatModel *model, double neighbors, MatError *error);

/* These keep the first case of each kind. */
void mat_note_collapse(MatHazards *hazards, int particle1, int particle2, double distance);
void mat_note_overflow(MatHazards *hazards, int particle);
void mat_merge_hazards(MatHazards *hazards, const MatHazards *more);

/* Whether a particle moves as only an overflowing force could have made it. */
bool mat_has_runaway(const double (*velocities)[3], int count);

/* Fails if there is any hazard. The model may have been updated since it was found. */
bool mat_refuse_hazards(const MatModel *model, const MatHazards *hazards, MatError *error);
bool mat_refuse_clipped_force(const MatHazards *hazards, MatError *error);

MAT_END_C
#endif
