#include "core/model/partners.h"

#include <stdlib.h>
#include <string.h>

static int other_particle(const MatException *exception, int particle) {
    return exception->particle1 == particle ? exception->particle2 : exception->particle1;
}

/* `next` has room for N places, and `unsorted` for every entry. */
static void fill(const MatPartners *partners, const MatModel *model, int *next, int *unsorted) {
    int *first = partners->first;
    for (int k = 0; k < model->num_exceptions; k++) {
        first[model->exceptions[k].particle1 + 1]++;
        first[model->exceptions[k].particle2 + 1]++;
    }
    for (int i = 0; i < model->num_particles; i++)
        first[i + 1] += first[i];
    memcpy(next, first, model->num_particles * sizeof *next);
    for (int k = 0; k < model->num_exceptions; k++) {
        unsorted[next[model->exceptions[k].particle1]++] = k;
        unsorted[next[model->exceptions[k].particle2]++] = k;
    }
    /* Handing each particle to its partners, in order, leaves every list sorted. */
    memcpy(next, first, model->num_particles * sizeof *next);
    for (int i = 0; i < model->num_particles; i++)
        for (int entry = first[i]; entry < first[i + 1]; entry++) {
            int place = next[other_particle(&model->exceptions[unsorted[entry]], i)]++;
            partners->partners[place] = i;
            partners->exceptions[place] = unsorted[entry];
        }
}

bool mat_partners_create(MatPartners *partners, const MatModel *model, MatError *error) {
    *partners = (MatPartners){NULL, NULL, NULL};
    if (model->num_exceptions == 0)
        return true;
    size_t particles = model->num_particles, entries = 2 * (size_t)model->num_exceptions;
    partners->first = mat_allocate(particles + 1, sizeof(int), error);
    partners->partners = mat_allocate(entries, sizeof(int), error);
    partners->exceptions = mat_allocate(entries, sizeof(int), error);
    int *scratch = mat_allocate(particles + entries, sizeof(int), error);
    bool allocated = partners->first && partners->partners && partners->exceptions && scratch;
    if (allocated)
        fill(partners, model, scratch, scratch + particles);
    else
        mat_partners_destroy(partners);
    free(scratch);
    return allocated;
}

void mat_partners_destroy(MatPartners *partners) {
    free(partners->first);
    free(partners->partners);
    free(partners->exceptions);
    *partners = (MatPartners){NULL, NULL, NULL};
}

static int compare_ints(const void *first, const void *second) {
    int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

bool mat_are_partners(const MatPartners *partners, int i, int j) {
    const int *first = partners->first;
    return first && bsearch(&j, partners->partners + first[i], first[i + 1] - first[i], sizeof j, compare_ints);
}
