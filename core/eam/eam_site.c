#include "core/eam/eam_site.h"

#include "core/space/box.h"
#include <math.h>

MatEamSite mat_eam_site(const MatEamPotential *potential, int element, const MatEamSums *sums) {
    const MatEamTables *tables = &potential->tables;
    MatSample embedding = mat_eam_embedding(potential, element, sums->rho);
    MatEamSite site = {embedding.value, embedding.slope, 0, 1};
    if (tables->format == MAT_EAM_ADP) {
        double trace = sums->lambda[0][0] + sums->lambda[1][1] + sums->lambda[2][2];
        site.energy += mat_dot(sums->mu, sums->mu) / 2 - trace * trace / 6;
        for (int a = 0; a < 3; a++)
            site.energy += mat_dot(sums->lambda[a], sums->lambda[a]) / 2;
    } else if (tables->format == MAT_EAM_CD && sums->rho == 0)
        site.pair_scale = NAN;
    else if (tables->format == MAT_EAM_CD) {
        double concentration = sums->rho_second / sums->rho;
        MatSample scale = mat_eam_mixing(potential, concentration);
        site.pair_scale = scale.value;
        site.by_rho_second = scale.slope * sums->mixed_pairs / (2 * sums->rho);
        site.by_rho -= concentration * site.by_rho_second;
    }
    return site;
}
