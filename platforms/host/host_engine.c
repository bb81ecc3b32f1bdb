#include "platforms/host/host_engine.h"

#include <stdlib.h>
#include <string.h>

void mat_host_trial_destroy(MatHostTrial *trial) {
    free(trial->positions);
}

/* The work on one particle's move, less the part of it that the strain accounts for. */
static double work_since(const MatHostTrial *trial, const MatEvaluation *evaluation, int i) {
    const MatStrain *strain = evaluation->request->trial;
    double move[3], work = 0;
    for (int a = 0; a < 3; a++)
        move[a] = evaluation->frame->positions[i][a] - mat_dot(strain->map[a], trial->positions[i]);
    mat_box_nearest_image(&evaluation->frame->box, move);
    for (int a = 0; a < 3; a++)
        work += trial->forces[i][a] * move[a] + trial->new_forces[i][a] * mat_dot(strain->inverse[a], move);
    return work / 2;
}

static bool evaluate_trial(const MatHostEngine *functions, void *engine, MatHostTrial *trial,
                           const MatEvaluation *evaluation) {
    size_t count = evaluation->model->num_particles, bytes = count * sizeof *trial->forces;
    if (!trial->positions && !(trial->positions = mat_allocate(3, bytes, evaluation->error)))
        return false;
    trial->forces = trial->positions + count, trial->new_forces = trial->forces + count;

    MatFrame frame = *evaluation->frame;
    MatRequest request = *evaluation->request;
    frame.forces = memset(trial->new_forces, 0, bytes), request.forces = true;
    if (!functions->evaluate(
            engine, &(MatEvaluation){evaluation->model, &frame, &request, evaluation->totals, evaluation->error}))
        return false;
    for (size_t i = 0; i < count; i++) {
        evaluation->totals->work += work_since(trial, evaluation, (int)i);
        for (int a = 0; evaluation->frame->forces && a < 3; a++)
            evaluation->frame->forces[i][a] += trial->new_forces[i][a];
    }
    memcpy(trial->positions, frame.positions, bytes);
    memcpy(trial->forces, trial->new_forces, bytes);
    return true;
}

static void add_electric_field(const MatEvaluation *evaluation) {
    const MatModel *model = evaluation->model;
    const MatFrame *frame = evaluation->frame;
    for (int i = 0; i < model->num_particles; i++) {
        for (int a = 0; frame->forces && a < 3; a++)
            frame->forces[i][a] += model->charges[i] * model->electric_field[a];
        if (!evaluation->request->omit_field_energy)
            mat_add_energy(evaluation, i, -model->charges[i] * mat_dot(model->electric_field, frame->positions[i]));
    }
}

bool mat_host_evaluate(const MatHostEngine *functions, void *engine, MatHostTrial *trial,
                       const MatEvaluation *evaluation) {
    const MatRequest *request = evaluation->request;
    size_t count = evaluation->model->num_particles;
    *evaluation->totals = (MatTotals){0};
    if (request->particle_energies)
        memset(request->particle_energies, 0, count * sizeof(double));
    if (request->particle_virials)
        memset(request->particle_virials, 0, count * sizeof(double[9]));
    if (!(request->trial ? evaluate_trial(functions, engine, trial, evaluation)
                         : functions->evaluate(engine, evaluation)))
        return false;
    if (mat_has_electric_field(evaluation->model) && !request->omit_field)
        add_electric_field(evaluation);
    return true;
}
