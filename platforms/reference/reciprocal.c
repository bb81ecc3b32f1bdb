/* PME's reciprocal part, on OpenMM's own sum. That has no virial, so the virial comes from straining the cell. */
#include "core/pme_mesh.h"
#include "platforms/reference/host_terms.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* On a fixed mesh the energy is smooth in the strain, so central differences are good to about 1e-10. */
static const double STRAIN = 1e-5;

typedef struct {
    const MatEvaluation *evaluation;
    const MatHostServices *services;
    MatReciprocalSum sum;
    double (*positions)[3], *charges, *potentials;
} Mesh;

/* Wraps the charged particles into the box, and stretches component a of both by `strain` times component b. With
 * a <= b the box stays lower triangular. */
static void place(Mesh *mesh, int a, int b, double strain) {
    const MatFrame *frame = mesh->evaluation->frame;
    for (int i = 0; i < mesh->sum.num_particles; i++) {
        if (mesh->charges[i] == 0)
            continue;
        double shift[3];
        for (int axis = 0; axis < 3; axis++)
            shift[axis] = -floor(mat_dot(frame->box.duals[axis], frame->positions[i]));
        mat_box_translate(&frame->box, frame->positions[i], shift, mesh->positions[i]);
        mesh->positions[i][a] += strain * mesh->positions[i][b];
    }
    memcpy(mesh->sum.box, frame->box.vectors, sizeof mesh->sum.box);
    for (int axis = 0; axis < 3; axis++)
        mesh->sum.box[axis][a] += strain * mesh->sum.box[axis][b];
}

static bool run_sum(const Mesh *mesh, double (*forces)[3], double *potentials, double *energy) {
    MatReciprocalSum sum = mesh->sum;
    sum.forces = forces;
    sum.potentials = potentials;
    sum.energy = energy;
    return mesh->services->reciprocal_sum(mesh->services->host, &sum, mesh->evaluation->error);
}

static bool add_forces_and_energy(Mesh *mesh) {
    const MatEvaluation *evaluation = mesh->evaluation;
    double *shares = evaluation->request->particle_energies, energy = 0;
    if (!evaluation->frame->forces && !evaluation->request->energy && !shares)
        return true;
    place(mesh, 0, 0, 0);
    if (!run_sum(mesh, evaluation->frame->forces, shares ? mesh->potentials : NULL, &energy))
        return false;
    evaluation->totals->energy += energy;
    for (int i = 0; shares && i < mesh->sum.num_particles; i++)
        shares[i] += mesh->charges[i] * mesh->potentials[i] / 2;
    return true;
}

/* A particle's virial is minus the derivative of its energy, q potential / 2, by the strain. */
static bool add_virial_component(Mesh *mesh, int a, int b) {
    for (int side = -1; side <= 1; side += 2) {
        place(mesh, a, b, side * STRAIN);
        if (!run_sum(mesh, NULL, mesh->potentials, NULL))
            return false;
        for (int i = 0; i < mesh->sum.num_particles; i++) {
            double share = -side * mesh->charges[i] * mesh->potentials[i] / (4 * STRAIN);
            mat_add_virial(mesh->evaluation, i, a, b, share);
            if (a != b)
                mat_add_virial(mesh->evaluation, i, b, a, share);
        }
    }
    return true;
}

static bool add_all(Mesh *mesh) {
    const MatModel *model = mesh->evaluation->model;
    const MatRequest *request = mesh->evaluation->request;
    double screening = sqrt(mat_pair_field_settings(model->pair)->dielectric);
    for (int i = 0; i < model->num_particles; i++)
        mesh->charges[i] = model->charges[i] / screening;
    mesh->sum.positions = (const double(*)[3])mesh->positions;
    mesh->sum.charges = mesh->charges;
    if (!add_forces_and_energy(mesh))
        return false;
    for (int b = 0; (request->virial || request->particle_virials) && b < 3; b++)
        for (int a = 0; a <= b; a++)
            if (!add_virial_component(mesh, a, b))
                return false;
    return true;
}

bool mat_add_reciprocal(const MatEvaluation *evaluation, const MatHostServices *services) {
    const MatModel *model = evaluation->model;
    MatError *error = evaluation->error;
    Mesh mesh = {.evaluation = evaluation, .services = services};
    mesh.sum.num_particles = model->num_particles;
    mesh.sum.alpha = mat_pair_alpha(model->pair);
    if (!mat_pme_grid_for_box(model->pair, model->pme_grid, evaluation->frame->box.vectors, mesh.sum.grid, error))
        return false;
    mesh.positions = mat_allocate(model->num_particles, sizeof *mesh.positions, error);
    mesh.charges = mat_allocate(model->num_particles, sizeof(double), error);
    mesh.potentials = mat_allocate(model->num_particles, sizeof(double), error);
    bool succeeded = mesh.positions && mesh.charges && mesh.potentials && add_all(&mesh);
    free(mesh.positions);
    free(mesh.charges);
    free(mesh.potentials);
    return succeeded;
}
