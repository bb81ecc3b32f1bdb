#include "platforms/reference/reference_pme.h"

#include "platforms/reference/reference_fft.h"
#include <stdlib.h>

typedef double real, lanes;
#include "core/pme/pme_formulas.h"

enum { ORDER = MAT_PME_ORDER, POTENTIAL = -1 };

typedef struct {
    const MatEvaluation *evaluation;
    const MatPmeMesh *mesh;
    double complex *spectrum, *values;
    double *corrections[3];
} Sum;

typedef struct {
    size_t offsets[3][ORDER];
    double weights[3][ORDER], slopes[3][ORDER];
} Stencil;

static Stencil stencil_of(const Sum *sum, int particle) {
    const int *size = sum->mesh->size;
    Stencil stencil;
    size_t stride = 1;
    for (int axis = 2; axis >= 0; stride *= size[axis--]) {
        double place = mat_dot(sum->mesh->points_per_nm[axis], sum->evaluation->frame->positions[particle]);
        mat_pme_weigh(place - floor(place), stencil.weights[axis], stencil.slopes[axis]);
        size_t first = (size_t)(fmod(floor(place), size[axis]) + size[axis]);
        for (int k = 0; k < ORDER; k++)
            stencil.offsets[axis][k] = (first + k) % size[axis] * stride;
    }
    return stencil;
}

static void spread(const Sum *sum) {
    const MatModel *model = sum->evaluation->model;
    for (int i = 0; i < model->num_particles; i++) {
        const Stencil at = stencil_of(sum, i);
        for (int x = 0; x < ORDER; x++)
            for (int y = 0; y < ORDER; y++)
                for (int z = 0; z < ORDER; z++)
                    sum->spectrum[at.offsets[0][x] + at.offsets[1][y] + at.offsets[2][z]] +=
                        model->charges[i] * at.weights[0][x] * at.weights[1][y] * at.weights[2][z];
    }
}

/* Weighs the modes for the potential, which also gives the totals, or for one component of the virial. */
static void convolve(const Sum *sum, int a, int b) {
    const MatPmeMesh *mesh = sum->mesh;
    MatTotals *totals = sum->evaluation->totals;
    size_t point = 0;
    for (int x = 0; x < mesh->size[0]; x++)
        for (int y = 0; y < mesh->size[1]; y++)
            for (int z = 0; z < mesh->size[2]; z++, point++) {
                const MatPmeMode mode = mat_pme_mode(&mesh->waves, (int[]){x, y, z}, mesh->size);
                double correction = sum->corrections[0][x] * sum->corrections[1][y] * sum->corrections[2][z];
                double complex charges = sum->spectrum[point];
                double weight = a == POTENTIAL ? mode.weight : mat_pme_virial_weight(&mesh->waves, &mode, a, b);
                sum->values[point] = correction * weight * charges;
                double power = a == POTENTIAL ? correction * creal(charges * conj(charges)) / 2 : 0;
                totals->energy += power * mode.weight;
                for (int k = 0; sum->evaluation->request->virial && k < 9; k++)
                    totals->virial[k / 3][k % 3] += power * mat_pme_virial_weight(&mesh->waves, &mode, k / 3, k % 3);
            }
}

/* The mesh's value at a particle, and its gradient in mesh steps. */
static double interpolate(const Sum *sum, int particle, double gradient[3]) {
    const Stencil at = stencil_of(sum, particle);
    double value = gradient[0] = gradient[1] = gradient[2] = 0;
    for (int x = 0; x < ORDER; x++)
        for (int y = 0; y < ORDER; y++)
            for (int z = 0; z < ORDER; z++) {
                double here = creal(sum->values[at.offsets[0][x] + at.offsets[1][y] + at.offsets[2][z]]);
                value += here * at.weights[0][x] * at.weights[1][y] * at.weights[2][z];
                gradient[0] += here * at.slopes[0][x] * at.weights[1][y] * at.weights[2][z];
                gradient[1] += here * at.weights[0][x] * at.slopes[1][y] * at.weights[2][z];
                gradient[2] += here * at.weights[0][x] * at.weights[1][y] * at.slopes[2][z];
            }
    return value;
}

static bool gather(const Sum *sum, int a, int b) {
    const MatEvaluation *evaluation = sum->evaluation;
    const MatRequest *request = evaluation->request;
    if (!mat_reference_fft(sum->values, sum->mesh->size, 1, evaluation->error))
        return false;
    for (int i = 0; i < evaluation->model->num_particles; i++) {
        double charge = evaluation->model->charges[i], gradient[3], share = charge * interpolate(sum, i, gradient) / 2;
        if (a != POTENTIAL) {
            request->particle_virials[9 * (size_t)i + 3 * (size_t)a + b] += share;
            request->particle_virials[9 * (size_t)i + 3 * (size_t)b + a] += a == b ? 0 : share;
            continue;
        }
        if (request->particle_energies)
            request->particle_energies[i] += share;
        for (int k = 0; evaluation->frame->forces && k < 9; k++)
            evaluation->frame->forces[i][k % 3] -= charge * gradient[k / 3] * sum->mesh->points_per_nm[k / 3][k % 3];
    }
    return true;
}

static bool solve(const Sum *sum) {
    const MatRequest *request = sum->evaluation->request;
    spread(sum);
    if (!mat_reference_fft(sum->spectrum, sum->mesh->size, -1, sum->evaluation->error))
        return false;
    convolve(sum, POTENTIAL, POTENTIAL);
    if ((request->forces || request->particle_energies) && !gather(sum, POTENTIAL, POTENTIAL))
        return false;
    for (int b = 0; request->particle_virials && b < 3; b++)
        for (int a = 0; a <= b; a++) {
            convolve(sum, a, b);
            if (!gather(sum, a, b))
                return false;
        }
    return true;
}

bool mat_reference_pme(const MatEvaluation *evaluation, const MatPmeMesh *mesh) {
    const int *size = mesh->size;
    size_t points = (size_t)size[0] * size[1] * size[2];
    double complex *values = mat_allocate(2 * points, sizeof *values, evaluation->error);
    double *corrections =
        values ? mat_allocate((size_t)size[0] + size[1] + size[2], sizeof(double), evaluation->error) : NULL;
    bool succeeded = corrections != NULL;
    if (succeeded) {
        const Sum sum = {evaluation,
                         mesh,
                         values,
                         values + points,
                         {corrections, corrections + size[0], corrections + size[0] + size[1]}};
        for (int axis = 0; axis < 3; axis++)
            mat_pme_corrections(size[axis], sum.corrections[axis]);
        succeeded = solve(&sum);
    }
    free(values);
    free(corrections);
    return succeeded;
}
