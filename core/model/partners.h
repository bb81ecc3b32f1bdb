/* For each particle, the particles that it has an exception with. */
#ifndef MAT_PARTNERS_H
#define MAT_PARTNERS_H

#include "core/model/model.h"

MAT_BEGIN_C

/* All three are NULL if there are no exceptions. */
typedef struct {
    int *first;      /* [N + 1] */
    int *partners;   /* particle i's are partners[first[i]] up to partners[first[i + 1]], in ascending order */
    int *exceptions; /* the index of each entry's exception */
} MatPartners;

bool mat_partners_create(MatPartners *partners, const MatModel *model, MatError *error);
void mat_partners_destroy(MatPartners *partners);
bool mat_are_partners(const MatPartners *partners, int i, int j);

MAT_END_C
#endif
