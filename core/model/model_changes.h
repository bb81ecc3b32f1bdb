/* What an engine keeps track of from one model to the next, so that an update costs no more than it must. */
#ifndef MAT_MODEL_CHANGES_H
#define MAT_MODEL_CHANGES_H

#include "core/model/model.h"

MAT_BEGIN_C

/* Types and charges are not here: they are taken to change at every update, and no neighbor list depends on them. */
typedef struct {
    bool potential;
    bool geometry;       /* the range, or the periodic axes */
    bool members;        /* which particles take part */
    bool excepted_pairs; /* which pairs the lists leave out */
    bool exceptions;     /* those pairs, or their scales */
} MatChanges;

/* If there is no `old` model, everything has changed. */
MatChanges mat_model_changes(const MatModel *old, const MatModel *model);

/* Numbers the types that particles have had, so that only those need tables. Start from all zeros. */
typedef struct {
    int count;
    int types[MAT_MAX_TYPES];   /* by compact type: the model's */
    int compact[MAT_MAX_TYPES]; /* by the model's type, once it is in use */
} MatTypesInUse;

static inline bool mat_type_is_in_use(const MatTypesInUse *in_use, int type) {
    return in_use->compact[type] < in_use->count && in_use->types[in_use->compact[type]] == type;
}

void mat_use_type(MatTypesInUse *in_use, int type);

/* Adds the types of the model's particles. Returns whether any is new. */
bool mat_use_types_of(MatTypesInUse *in_use, const MatModel *model);

MAT_END_C
#endif
