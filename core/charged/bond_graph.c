#include "core/charged/bond_graph.h"

#include <stdlib.h>

#define MAX_EXCEPTIONS 500000000

typedef struct {
    int num_particles;
    size_t *start; /* particle i's partners are partners[start[i]] up to partners[start[i + 1]] */
    int *partners;
    int *queue;
    bool *reached;
} Graph;

static bool check_bonds(int num_particles, const int *bonds, int num_bonds, MatError *error) {
    if (num_bonds < 0)
        return mat_fail(error, "The number of bonds cannot be negative, but is %d.", num_bonds);
    for (size_t i = 0; i < (size_t)num_bonds; i++) {
        int first = bonds[2 * i], second = bonds[2 * i + 1];
        if (first < 0 || first >= num_particles || second < 0 || second >= num_particles)
            return mat_fail(error,
                            "The bond between particles %d and %d has an index out of range: the force has %d "
                            "particles.",
                            first, second, num_particles);
        if (first == second)
            return mat_fail(error, "Bond %zu joins particle %d to itself.", i, first);
    }
    return true;
}

static bool build_graph(Graph *graph, const int *bonds, int num_bonds, MatError *error) {
    size_t particles = (size_t)graph->num_particles, ends = 2 * (size_t)num_bonds;
    graph->start = mat_allocate(particles + 2, sizeof(size_t), error);
    graph->partners = mat_allocate(ends, sizeof(int), error);
    graph->queue = mat_allocate(particles, sizeof(int), error);
    graph->reached = mat_allocate(particles, sizeof(bool), error);
    if (!graph->start || !graph->partners || !graph->queue || !graph->reached)
        return false;
    for (size_t end = 0; end < ends; end++)
        graph->start[bonds[end] + 2]++;
    for (size_t i = 0; i < particles; i++)
        graph->start[i + 2] += graph->start[i + 1];
    for (size_t end = 0; end < ends; end++)
        graph->partners[graph->start[bonds[end] + 1]++] = bonds[end ^ 1];
    return true;
}

/* Searches three bonds out from one particle, and returns how many of higher index it reaches. */
static int search(const Graph *graph, int origin, const double *coulomb_scales, const double *pair_scales,
                  MatException *found) {
    int head = 0, tail = 1, count = 0;
    graph->queue[0] = origin;
    graph->reached[origin] = true;
    for (int depth = 0; depth < 3; depth++) {
        for (int shell_end = tail; head < shell_end; head++) {
            int from = graph->queue[head];
            for (size_t k = graph->start[from]; k < graph->start[from + 1]; k++) {
                int to = graph->partners[k];
                if (graph->reached[to])
                    continue;
                graph->reached[to] = true;
                graph->queue[tail++] = to;
                if (to > origin && found)
                    found[count] = (MatException){origin, to, coulomb_scales[depth], pair_scales[depth]};
                count += to > origin;
            }
        }
    }
    for (int k = 0; k < tail; k++)
        graph->reached[graph->queue[k]] = false;
    return count;
}

MatException *mat_exceptions_from_bonds(int num_particles, const int *bonds, int num_bonds,
                                        const double coulomb_scales[3], const double pair_scales[3], int *count,
                                        MatError *error) {
    Graph graph = {.num_particles = num_particles};
    MatException *exceptions = NULL;
    if (check_bonds(num_particles, bonds, num_bonds, error) && build_graph(&graph, bonds, num_bonds, error)) {
        size_t total = 0;
        for (int i = 0; i < num_particles && total <= MAX_EXCEPTIONS; i++)
            total += (size_t)search(&graph, i, coulomb_scales, pair_scales, NULL);
        if (total > MAX_EXCEPTIONS)
            mat_fail(error, "These bonds make more than %d exceptions, which is the limit.", MAX_EXCEPTIONS);
        else
            exceptions = mat_allocate(total, sizeof(MatException), error);
    }
    *count = 0;
    for (int i = 0; exceptions && i < num_particles; i++)
        *count += search(&graph, i, coulomb_scales, pair_scales, exceptions + *count);
    free(graph.start);
    free(graph.partners);
    free(graph.queue);
    free(graph.reached);
    return exceptions;
}
