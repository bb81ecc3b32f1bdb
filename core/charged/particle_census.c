#include "core/charged/particle_census.h"

#include "core/charged/charged_model.h"

void mat_census_take(MatCensus *census, const MatModel *model) {
    *census = (MatCensus){{0}, 0, 0};
    for (int i = 0; i < model->num_particles; i++)
        if (model->types[i] != MAT_NO_TYPE) {
            census->type_counts[model->types[i]]++;
            census->net_charge += model->charges[i];
            census->sum_of_squared_charges += model->charges[i] * model->charges[i];
        }
}

/* One over the volume, or 0 if there are no terms that need it. */
static double density_of(const MatModel *model, double volume) {
    return model->periodic[0] && model->periodic[1] && model->periodic[2] ? 1 / volume : 0;
}

void mat_census_enthalpies(const MatModel *model, const MatCensus *census, double volume, double *by_type,
                           double by_charge[2]) {
    double virial_by_type[MAT_MAX_TYPES];
    MatVolumeTerms terms = {by_type, virial_by_type, 0, 0};
    mat_pair_volume_terms(mat_field_of(model), census->type_counts, census->net_charge, &terms);
    for (int type = 0; type < model->num_types; type++)
        by_type[type] = (by_type[type] + virial_by_type[type]) * density_of(model, volume);
    by_charge[0] = (terms.energy_by_charge + terms.virial_by_charge) * density_of(model, volume);
    by_charge[1] = mat_pair_self_energy(mat_field_of(model));
}

void mat_census_add_terms(const MatModel *model, const MatCensus *census, double volume, const MatRequest *request,
                          MatTotals *totals) {
    double energy_by_type[MAT_MAX_TYPES], virial_by_type[MAT_MAX_TYPES];
    MatVolumeTerms terms = {energy_by_type, virial_by_type, 0, 0};
    mat_pair_volume_terms(mat_field_of(model), census->type_counts, census->net_charge, &terms);
    double self = mat_pair_self_energy(mat_field_of(model)), density = density_of(model, volume);

    double energy = census->net_charge * terms.energy_by_charge, virial = census->net_charge * terms.virial_by_charge;
    for (int type = 0; type < model->num_types; type++) {
        energy += census->type_counts[type] * energy_by_type[type];
        virial += census->type_counts[type] * virial_by_type[type];
    }
    totals->energy += self * census->sum_of_squared_charges + energy * density;
    for (int a = 0; a < 3; a++)
        totals->virial[a][a] += virial * density;

    for (int i = 0; (request->particle_energies || request->particle_virials) && i < model->num_particles; i++) {
        int type = model->types[i];
        if (type == MAT_NO_TYPE)
            continue;
        double q = model->charges[i];
        if (request->particle_energies)
            request->particle_energies[i] +=
                self * q * q + (energy_by_type[type] + q * terms.energy_by_charge) * density;
        for (size_t a = 0; request->particle_virials && a < 3; a++)
            request->particle_virials[9 * (size_t)i + 4 * a] +=
                (virial_by_type[type] + q * terms.virial_by_charge) * density;
    }
}
