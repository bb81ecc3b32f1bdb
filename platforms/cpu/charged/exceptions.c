#include "platforms/cpu/charged/exceptions.h"

#include "core/model/faults.h"
#include <math.h>
#include <stdlib.h>

enum { SHORTEST_STRETCH = 256, EXCEPTION_NANOSECONDS = 50 };

typedef struct MatCpuStretch {
    int begin, end;
    bool succeeded;
    MatTotals totals;
    MatError error;
} Stretch;

typedef struct {
    Stretch *stretches;
    const MatEvaluation *evaluation;
} Task;

static void cut_stretches(MatCpuExceptions *exceptions, const MatModel *model, int *last_use) {
    for (int k = 0; k < model->num_exceptions; k++)
        last_use[model->exceptions[k].particle1] = last_use[model->exceptions[k].particle2] = k;
    for (int k = 0, begin = 0, open_until = 0; k < model->num_exceptions; k++) {
        int first = last_use[model->exceptions[k].particle1], second = last_use[model->exceptions[k].particle2];
        open_until = first > open_until ? first : open_until;
        open_until = second > open_until ? second : open_until;
        if (open_until == k && (k + 1 - begin >= SHORTEST_STRETCH || k + 1 == model->num_exceptions)) {
            exceptions->stretches[exceptions->num_stretches++] = (Stretch){.begin = begin, .end = k + 1};
            begin = k + 1;
        }
    }
}

bool mat_cpu_exceptions_create(MatCpuExceptions *exceptions, const MatModel *model, MatError *error) {
    *exceptions = (MatCpuExceptions){0};
    if (model->num_exceptions == 0)
        return true;
    int *last_use = mat_allocate(model->num_particles, sizeof(int), error);
    exceptions->stretches = mat_allocate(model->num_exceptions / SHORTEST_STRETCH + 1, sizeof(Stretch), error);
    bool succeeded = last_use && exceptions->stretches;
    if (succeeded)
        cut_stretches(exceptions, model, last_use);
    free(last_use);
    return succeeded;
}

void mat_cpu_exceptions_destroy(MatCpuExceptions *exceptions) {
    free(exceptions->stretches);
}

static bool add_exception(const MatEvaluation *evaluation, int k) {
    if (!evaluation->frame->forces)
        return mat_add_exceptions(evaluation, k, k + 1);
    int particle = evaluation->model->exceptions[k].particle1;
    const double *force = evaluation->frame->forces[particle], before[3] = {force[0], force[1], force[2]};
    if (!mat_add_exceptions(evaluation, k, k + 1))
        return false;
    for (int a = 0; a < 3; a++)
        if (fabs(force[a] - before[a]) > MAT_MAX_FORCE)
            mat_note_overflow(&evaluation->totals->hazards, particle);
    return true;
}

static void add_stretch(void *data, int index, int thread) {
    (void)thread;
    const Task *task = data;
    Stretch *stretch = &task->stretches[index];
    MatEvaluation evaluation = *task->evaluation;
    evaluation.totals = &stretch->totals;
    evaluation.error = &stretch->error;
    stretch->totals = (MatTotals){0};
    stretch->succeeded = true;
    for (int k = stretch->begin; k < stretch->end && stretch->succeeded; k++)
        stretch->succeeded = add_exception(&evaluation, k);
}

bool mat_cpu_exceptions_add(const MatCpuExceptions *exceptions, const MatCpuWorkers *workers,
                            const MatEvaluation *evaluation) {
    mat_cpu_for_each(workers, exceptions->num_stretches,
                     (double)evaluation->model->num_exceptions * EXCEPTION_NANOSECONDS, add_stretch,
                     &(Task){exceptions->stretches, evaluation});
    for (int k = 0; k < exceptions->num_stretches; k++) {
        const Stretch *stretch = &exceptions->stretches[k];
        if (!stretch->succeeded) {
            *evaluation->error = stretch->error;
            return false;
        }
        mat_cpu_add_totals(evaluation->totals, &stretch->totals);
    }
    return true;
}
