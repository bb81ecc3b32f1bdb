#include "core/model/model_changes.h"

#include <string.h>

MatChanges mat_model_changes(const MatModel *old, const MatModel *model) {
    if (!old || old->num_particles != model->num_particles)
        return (MatChanges){true, true, true, true, true};
    MatChanges changes = {
        .potential = old->potential != model->potential,
        .geometry = old->range != model->range || memcmp(old->periodic, model->periodic, sizeof old->periodic) != 0,
        .excepted_pairs = old->num_exceptions != model->num_exceptions,
    };
    int joined_or_left = 0;
    for (int i = 0; i < model->num_particles; i++)
        joined_or_left += (old->types[i] == MAT_NO_TYPE) != (model->types[i] == MAT_NO_TYPE);
    changes.members = joined_or_left > 0;
    for (int k = 0; !changes.excepted_pairs && k < model->num_exceptions; k++) {
        const MatException *before = &old->exceptions[k], *after = &model->exceptions[k];
        changes.excepted_pairs = before->particle1 != after->particle1 || before->particle2 != after->particle2;
        changes.exceptions |= before->coulomb_scale != after->coulomb_scale || before->pair_scale != after->pair_scale;
    }
    changes.exceptions |= changes.excepted_pairs;
    return changes;
}

void mat_use_type(MatTypesInUse *in_use, int type) {
    if (mat_type_is_in_use(in_use, type))
        return;
    in_use->types[in_use->count] = type;
    in_use->compact[type] = in_use->count++;
}

bool mat_use_types_of(MatTypesInUse *in_use, const MatModel *model) {
    bool present[1 + MAT_MAX_TYPES] = {false};
    for (int i = 0; i < model->num_particles; i++)
        present[model->types[i] - MAT_NO_TYPE] = true;
    int before = in_use->count;
    for (int type = 0; type < model->num_types; type++)
        if (present[type - MAT_NO_TYPE])
            mat_use_type(in_use, type);
    return in_use->count > before;
}
