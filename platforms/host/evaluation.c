#include "platforms/host/evaluation.h"

void mat_add_energy(const MatEvaluation *evaluation, int particle, double energy) {
    evaluation->totals->energy += energy;
    if (evaluation->request->particle_energies)
        evaluation->request->particle_energies[particle] += energy;
}

void mat_add_virial(const MatEvaluation *evaluation, int particle, int a, int b, double virial) {
    evaluation->totals->virial[a][b] += virial;
    if (evaluation->request->particle_virials)
        evaluation->request->particle_virials[9 * (size_t)particle + 3 * (size_t)a + b] += virial;
}

void mat_add_pair(const MatEvaluation *evaluation, int i, int j, const double d[3], double energy,
                  const double force[3]) {
    const MatRequest *request = evaluation->request;
    double(*forces)[3] = evaluation->frame->forces;
    evaluation->totals->energy += energy;
    for (int a = 0; forces && a < 3; a++) {
        forces[i][a] += force[a];
        forces[j][a] -= force[a];
    }
    if (request->particle_energies) {
        request->particle_energies[i] += energy / 2;
        request->particle_energies[j] += energy / 2;
    }
    for (int k = 0; request->virial && k < 9; k++)
        evaluation->totals->virial[k / 3][k % 3] += d[k / 3] * force[k % 3];
    for (int k = 0; request->particle_virials && k < 9; k++) {
        request->particle_virials[9 * (size_t)i + k] += d[k / 3] * force[k % 3] / 2;
        request->particle_virials[9 * (size_t)j + k] += d[k / 3] * force[k % 3] / 2;
    }
}
