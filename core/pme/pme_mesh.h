/* The choice of a PME mesh. */
#ifndef MAT_PME_MESH_H
#define MAT_PME_MESH_H

#include "core/model/model.h"
#include "core/pme/ewald_split.h"
#include "core/pme/pme_waves.h"
#include "core/space/box.h"

MAT_BEGIN_C

#define MAT_PME_MAX_POINTS 1e9
#define MAT_PME_MAX_MESHES 4

typedef struct {
    int size[3];                /* each a product of 2, 3, 5 and 7 */
    double points_per_nm[3][3]; /* row k . x counts mesh points along axis k */
    MatPmeWaves waves;
} MatPmeMesh;

/* The reciprocal sum is that over all of these. Nearly always there is one.
 *
 * The mesh is chosen for the System's default box, and grows in steps if the box outgrows it. Two meshes give slightly
 * different energies, so over the last percent before a step the energy passes smoothly from one to the next. */
typedef struct {
    int count;
    MatPmeMesh meshes[MAT_PME_MAX_MESHES];
} MatPmeMeshes;

/* What a reciprocal sum is for. */
typedef struct {
    const MatEwaldSplit *split;
    double coulomb; /* Coulomb's constant, over the dielectric */
    const MatModel *model;
} MatPmeSource;

/* `thickness` is at least that of the charges along an open axis. At most one axis may be open. */
bool mat_pme_choose_meshes(const MatPmeSource *source, const MatBox *box, double thickness, const MatRequest *request,
                           MatPmeMeshes *meshes, MatError *error);

/* That thickness, or 0 if all axes are periodic. */
double mat_pme_thickness(const MatModel *model, const MatBox *box, const double (*positions)[3]);

/* The smallest size along an axis that is at least this. */
double mat_fft_size(double least);

/* What undoes the window's smoothing, for each mode along an axis. A mode's weight is multiplied by all three. */
void mat_pme_corrections(int size, double *corrections);

MAT_END_C
#endif
