#include "platforms/cpu/pme.h"

#include "platforms/cpu/pme_grid.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER = MAT_PME_ORDER, POTENTIAL = -1, UNCHARGED = -ORDER };
_Static_assert(ORDER == MAT_FFT_LINES + 1, "a stencil's row is one vector and one more point");

/* Where a particle is on the mesh. */
typedef struct {
    float fraction[3], charge;
    int corner[3]; /* of its stencil; corner[0] is UNCHARGED for a particle that adds nothing */
} Site;

struct MatCpuPme {
    const MatHostServices *services;
    MatPmeGrid grid;
    MatPmeKernel kernel;
    bool kernel_is_stale;
    Site *sites;
    int num_sites;
    MatTotals *thread_totals;
    const MatEvaluation *evaluation;
};

MatCpuPme *mat_cpu_pme_create(const MatHostServices *services, MatError *error) {
    MatCpuPme *pme = mat_allocate(1, sizeof *pme, error);
    if (!pme)
        return NULL;
    pme->services = services;
    pme->thread_totals = mat_allocate(services->num_threads, sizeof(MatTotals), error);
    if (pme->thread_totals)
        return pme;
    free(pme);
    return NULL;
}

void mat_cpu_pme_destroy(MatCpuPme *pme) {
    if (!pme)
        return;
    mat_pme_grid_destroy(&pme->grid);
    free(pme->sites);
    free(pme->thread_totals);
    free(pme);
}

size_t mat_cpu_pme_bytes(const MatCpuPme *pme) {
    return pme->grid.bytes + pme->num_sites * sizeof(Site);
}

typedef struct {
    int begin, end;
} Share;

static Share share_of(const MatCpuPme *pme, int count, int thread) {
    long long threads = pme->services->num_threads, total = count;
    return (Share){(int)(total * thread / threads), (int)(total * (thread + 1) / threads)};
}

static void locate_sites(void *data, int thread) {
    const MatCpuPme *pme = data;
    const MatFrame *frame = pme->evaluation->frame;
    Share particles = share_of(pme, pme->num_sites, thread);
    for (int i = particles.begin; i < particles.end; i++) {
        Site *site = &pme->sites[i];
        *site = (Site){.charge = (float)pme->evaluation->model->charges[i], .corner = {UNCHARGED}};
        for (int axis = 0; site->charge != 0 && axis < 3; axis++) {
            double turns = mat_dot(frame->box.duals[axis], frame->positions[i]);
            turns = fabs(turns) < 1e18 ? turns - (double)(long long)turns : 0;
            double place = (turns < 0 ? turns + 1 : turns) * pme->grid.size[axis];
            int corner = (int)place;
            site->fraction[axis] = (float)(place - corner);
            site->corner[axis] = corner < pme->grid.size[axis] ? corner : 0;
        }
    }
}

/* The B-spline's weights and their slopes, with the three axes in the first three lanes. */
static inline void weigh(const Site *site, MatFftLanes weights[ORDER], MatFftLanes slopes[ORDER]) {
    MatFftLanes t = {site->fraction[0], site->fraction[1], site->fraction[2], 0}, u = 1 - t;
    MatFftLanes t3 = t * t * t, u3 = u * u * u;
    weights[0] = u3 * u * (1.0F / 24);
    weights[1] = (1 + u * (4 + u * (6 + u * (4 - 4 * u)))) * (1.0F / 24);
    weights[2] = (11 + t * u * (12 + 6 * t * u)) * (1.0F / 24);
    weights[3] = (1 + t * (4 + t * (6 + t * (4 - 4 * t)))) * (1.0F / 24);
    weights[4] = t3 * t * (1.0F / 24);
    slopes[0] = u3 * (-1.0F / 6);
    slopes[1] = (1 + u * (3 + u * (3 - 4 * u))) * (-1.0F / 6);
    slopes[2] = (u - t) * (1 + t * u) / 2;
    slopes[3] = (1 + t * (3 + t * (3 - 4 * t))) * (1.0F / 6);
    slopes[4] = t3 * (1.0F / 6);
}

static MatFftLanes first_four_along_z(const MatFftLanes weights[ORDER]) {
    return (MatFftLanes){weights[0][2], weights[1][2], weights[2][2], weights[3][2]};
}

static int wrapped(int index, int size) {
    return index < size ? index : index - size;
}

static void spread_site(const MatPmeGrid *grid, const Site *site, Share planes) {
    MatFftLanes weights[ORDER], slopes[ORDER];
    weigh(site, weights, slopes);
    MatFftLanes along_z = first_four_along_z(weights);
    for (int a = 0; a < ORDER; a++) {
        int x = wrapped(site->corner[0] + a, grid->size[0]);
        if (x < planes.begin || x >= planes.end)
            continue;
        for (int b = 0; b < ORDER; b++) {
            float *row = mat_pme_grid_row(grid, x, wrapped(site->corner[1] + b, grid->size[1])) + site->corner[2];
            float charge = site->charge * weights[a][0] * weights[b][1];
            *(MatFftLanes *)row += charge * along_z;
            row[ORDER - 1] += charge * weights[ORDER - 1][2];
        }
    }
}

/* Each thread owns some planes and takes from every particle what falls on them, so no sum depends on the threads. */
static void spread_and_transform(void *data, int thread) {
    const MatCpuPme *pme = data;
    const MatPmeGrid *grid = &pme->grid;
    Share planes = share_of(pme, grid->size[0], thread);
    float *first = mat_pme_grid_row(grid, planes.begin, 0);
    memset(first, 0, (mat_pme_grid_row(grid, planes.end, 0) - first) * sizeof(float));
    for (const Site *site = pme->sites; site < pme->sites + pme->num_sites; site++) {
        int low = site->corner[0], high = low + ORDER;
        if ((low < planes.end && high > planes.begin) || high - grid->size[0] > planes.begin)
            spread_site(grid, site, planes);
    }
    for (int x = planes.begin; x < planes.end; x++)
        mat_pme_grid_forward(grid, x, thread);
}

static void convolve(void *data, int thread) {
    const MatCpuPme *pme = data;
    const MatRequest *request = pme->evaluation->request;
    bool summing = pme->kernel.a == POTENTIAL && (request->energy || request->virial);
    MatTotals totals = {0};
    Share sheets = share_of(pme, pme->grid.size[2], thread);
    for (int kz = sheets.begin; kz < sheets.end; kz++) {
        if (pme->kernel_is_stale)
            mat_pme_grid_set_kernel(&pme->grid, &pme->kernel, kz);
        mat_pme_grid_convolve(&pme->grid, &pme->kernel, kz, thread, summing ? &totals : NULL, request->virial);
    }
    pme->thread_totals[thread] = totals;
}

static void transform_back(void *data, int thread) {
    const MatCpuPme *pme = data;
    Share planes = share_of(pme, pme->grid.size[0], thread);
    for (int x = planes.begin; x < planes.end; x++)
        mat_pme_grid_backward(&pme->grid, x, thread);
}

static float sum_along_z(MatFftLanes first, float last, const MatFftLanes weights[ORDER]) {
    first *= first_four_along_z(weights);
    return (first[0] + first[1]) + (first[2] + first[3]) + last * weights[ORDER - 1][2];
}

/* The mesh's value at a site, and its gradient in mesh steps. */
static float interpolate(const MatPmeGrid *grid, const Site *site, float gradient[3]) {
    MatFftLanes weights[ORDER], slopes[ORDER], value = {0}, by_x = {0}, by_y = {0};
    MatFftLanes last = {0}; /* the same three sums for the fifth point of each row */
    weigh(site, weights, slopes);
    for (int a = 0; a < ORDER; a++) {
        int x = wrapped(site->corner[0] + a, grid->size[0]);
        MatFftLanes plane = {0}, plane_by_y = {0};
        float plane_last = 0, plane_last_by_y = 0;
        for (int b = 0; b < ORDER; b++) {
            const float *row = mat_pme_grid_row(grid, x, wrapped(site->corner[1] + b, grid->size[1])) + site->corner[2];
            plane += weights[b][1] * *(const MatFftLanes *)row;
            plane_by_y += slopes[b][1] * *(const MatFftLanes *)row;
            plane_last += weights[b][1] * row[ORDER - 1];
            plane_last_by_y += slopes[b][1] * row[ORDER - 1];
        }
        value += weights[a][0] * plane;
        by_x += slopes[a][0] * plane;
        by_y += weights[a][0] * plane_by_y;
        last +=
            (MatFftLanes){weights[a][0] * plane_last, slopes[a][0] * plane_last, weights[a][0] * plane_last_by_y, 0};
    }
    gradient[0] = sum_along_z(by_x, last[1], weights);
    gradient[1] = sum_along_z(by_y, last[2], weights);
    gradient[2] = sum_along_z(value, last[0], slopes);
    return sum_along_z(value, last[0], weights);
}

static void gather(void *data, int thread) {
    const MatCpuPme *pme = data;
    const MatRequest *request = pme->evaluation->request;
    const MatFrame *frame = pme->evaluation->frame;
    int a = pme->kernel.a, b = pme->kernel.b;
    Share particles = share_of(pme, pme->num_sites, thread);
    for (int i = particles.begin; i < particles.end; i++) {
        const Site *site = &pme->sites[i];
        if (site->corner[0] == UNCHARGED)
            continue;
        float gradient[3];
        double half = (double)site->charge * interpolate(&pme->grid, site, gradient) / 2;
        if (a != POTENTIAL) {
            double(*virial)[3] = (double(*)[3])(request->particle_virials + 9 * (size_t)i);
            virial[a][b] += half;
            virial[b][a] += a == b ? 0 : half;
            continue;
        }
        if (request->particle_energies)
            request->particle_energies[i] += half;
        for (int axis = 0; frame->forces && axis < 3; axis++)
            for (int k = 0; k < 3; k++)
                frame->forces[i][k] -=
                    (double)site->charge * gradient[axis] * pme->grid.size[axis] * frame->box.duals[axis][k];
    }
}

static bool same_kernel(const MatPmeKernel *first, const MatPmeKernel *second) {
    bool same = first->alpha == second->alpha && first->constant == second->constant && first->a == second->a &&
                first->b == second->b;
    for (int k = 0; k < 9; k++)
        same = same && first->box.vectors[k / 3][k % 3] == second->box.vectors[k / 3][k % 3];
    return same;
}

/* Takes the charges through the mesh once, for the potential or for one component of the particles' virials. */
static void solve(MatCpuPme *pme, int a, int b, bool gathering) {
    const MatHostServices *services = pme->services;
    const MatPairField *field = pme->evaluation->model->pair;
    MatPmeKernel kernel = {pme->evaluation->frame->box, mat_pair_alpha(field),
                           MAT_COULOMB / mat_pair_field_settings(field)->dielectric, a, b};
    pme->kernel_is_stale = pme->kernel_is_stale || !same_kernel(&kernel, &pme->kernel);
    pme->kernel = kernel;
    services->run(services->host, spread_and_transform, pme);
    services->run(services->host, convolve, pme);
    pme->kernel_is_stale = false;
    if (gathering) {
        services->run(services->host, transform_back, pme);
        services->run(services->host, gather, pme);
    }
}

static bool fit_to(MatCpuPme *pme, const MatEvaluation *evaluation) {
    const MatModel *model = evaluation->model;
    int size[3];
    if (!mat_pme_grid_for_box(model->pair, model->pme_grid, evaluation->frame->box.vectors, size, evaluation->error))
        return false;
    if (memcmp(size, pme->grid.size, sizeof size) != 0) {
        pme->kernel_is_stale = true;
        mat_pme_grid_destroy(&pme->grid);
        if (!mat_pme_grid_create(&pme->grid, size, pme->services->num_threads, evaluation->error)) {
            mat_pme_grid_destroy(&pme->grid);
            return false;
        }
    }
    if (!pme->sites || pme->num_sites != model->num_particles) {
        free(pme->sites);
        pme->sites = mat_allocate(model->num_particles, sizeof(Site), evaluation->error);
        pme->num_sites = model->num_particles;
    }
    return pme->sites != NULL;
}

bool mat_cpu_pme_add(MatCpuPme *pme, const MatEvaluation *evaluation) {
    const MatRequest *request = evaluation->request;
    if (mat_pair_field_settings(evaluation->model->pair)->method != MAT_COULOMB_PME)
        return true;
    if (!fit_to(pme, evaluation))
        return false;
    pme->evaluation = evaluation;
    pme->services->run(pme->services->host, locate_sites, pme);
    solve(pme, POTENTIAL, POTENTIAL, evaluation->frame->forces || request->particle_energies);
    for (int thread = 0; thread < pme->services->num_threads; thread++) {
        evaluation->totals->energy += pme->thread_totals[thread].energy;
        for (int k = 0; k < 9; k++)
            evaluation->totals->virial[k / 3][k % 3] += pme->thread_totals[thread].virial[k / 3][k % 3];
    }
    for (int b = 0; request->particle_virials && b < 3; b++)
        for (int a = 0; a <= b; a++)
            solve(pme, a, b, true);
    return true;
}
