#include "platforms/cpu/pme/pme.h"

#include <stdlib.h>
#include <string.h>

typedef float real;
typedef MatFftLanes lanes;
#include "core/pme/pme_formulas.h"

enum { ORDER = MAT_PME_ORDER, UNCHARGED = -ORDER };
_Static_assert(ORDER == MAT_FFT_LINES + 1, "a stencil's row is one vector and one more point");

/* Where a particle is on the mesh. */
typedef struct {
    float fraction[3], charge;
    int corner[3]; /* of its stencil; corner[0] is UNCHARGED for a particle that adds nothing */
} Site;

/* The sum on one mesh. */
typedef struct {
    const MatHostServices *services;
    const MatEvaluation *evaluation;
    const MatPmeMesh *mesh;
    MatPmeGrid *grid;
    bool weights_are_stale;
    Site *sites;
    int num_sites;
    MatTotals *thread_totals;
} Sum;

void mat_cpu_pme_destroy(MatCpuPme *pme) {
    for (int k = 0; k < MAT_PME_MAX_MESHES; k++)
        mat_pme_grid_destroy(&pme->grids[k]);
    free(pme->sites.data);
    free(pme->thread_totals.data);
}

size_t mat_cpu_pme_bytes(const MatCpuPme *pme) {
    size_t bytes = pme->sites.bytes;
    for (int k = 0; k < MAT_PME_MAX_MESHES; k++)
        bytes += pme->grids[k].bytes;
    return bytes;
}

typedef struct {
    int begin, end;
} Share;

static Share share_of(const Sum *sum, int count, int thread) {
    long long threads = sum->services->num_threads, total = count;
    return (Share){(int)(total * thread / threads), (int)(total * (thread + 1) / threads)};
}

static void locate_sites(void *data, int thread) {
    const Sum *sum = data;
    const MatFrame *frame = sum->evaluation->frame;
    double duals[3][3];
    for (int axis = 0; axis < 3; axis++)
        for (int a = 0; a < 3; a++)
            duals[axis][a] = sum->mesh->points_per_nm[axis][a] / sum->mesh->size[axis];
    Share particles = share_of(sum, sum->num_sites, thread);
    for (int i = particles.begin; i < particles.end; i++) {
        Site *site = &sum->sites[i];
        *site = (Site){.charge = (float)sum->evaluation->model->charges[i], .corner = {UNCHARGED}};
        for (int axis = 0; site->charge != 0 && axis < 3; axis++) {
            double turns = mat_dot(duals[axis], frame->positions[i]);
            turns = fabs(turns) < 1e18 ? turns - (double)(long long)turns : 0;
            double place = (turns < 0 ? turns + 1 : turns) * sum->grid->size[axis];
            int corner = (int)place;
            site->fraction[axis] = (float)(place - corner);
            site->corner[axis] = corner < sum->grid->size[axis] ? corner : 0;
        }
    }
}

/* The three axes take the first three lanes. */
static inline void weigh(const Site *site, MatFftLanes weights[ORDER], MatFftLanes slopes[ORDER]) {
    mat_pme_weigh((MatFftLanes){site->fraction[0], site->fraction[1], site->fraction[2], 0}, weights, slopes);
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
    const Sum *sum = data;
    const MatPmeGrid *grid = sum->grid;
    Share planes = share_of(sum, grid->size[0], thread);
    float *first = mat_pme_grid_row(grid, planes.begin, 0);
    memset(first, 0, (mat_pme_grid_row(grid, planes.end, 0) - first) * sizeof(float));
    for (const Site *site = sum->sites; site < sum->sites + sum->num_sites; site++) {
        int low = site->corner[0], high = low + ORDER;
        if ((low < planes.end && high > planes.begin) || high - grid->size[0] > planes.begin)
            spread_site(grid, site, planes);
    }
    for (int x = planes.begin; x < planes.end; x++)
        mat_pme_grid_forward(grid, x, thread);
}

static void convolve(void *data, int thread) {
    const Sum *sum = data;
    const MatRequest *request = sum->evaluation->request;
    bool summing = sum->grid->a == MAT_PME_POTENTIAL && (request->energy || request->virial);
    MatTotals totals = {0};
    Share sheets = share_of(sum, sum->grid->size[2], thread);
    for (int kz = sheets.begin; kz < sheets.end; kz++) {
        if (sum->weights_are_stale)
            mat_pme_grid_weigh(sum->grid, kz);
        mat_pme_grid_convolve(sum->grid, kz, thread, summing ? &totals : NULL, request->virial);
    }
    sum->thread_totals[thread] = totals;
}

static void transform_back(void *data, int thread) {
    const Sum *sum = data;
    Share planes = share_of(sum, sum->grid->size[0], thread);
    for (int x = planes.begin; x < planes.end; x++)
        mat_pme_grid_backward(sum->grid, x, thread);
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
    const Sum *sum = data;
    const MatRequest *request = sum->evaluation->request;
    const MatFrame *frame = sum->evaluation->frame;
    int a = sum->grid->a, b = sum->grid->b;
    Share particles = share_of(sum, sum->num_sites, thread);
    for (int i = particles.begin; i < particles.end; i++) {
        const Site *site = &sum->sites[i];
        if (site->corner[0] == UNCHARGED)
            continue;
        float gradient[3];
        double half = (double)site->charge * interpolate(sum->grid, site, gradient) / 2;
        if (a != MAT_PME_POTENTIAL) {
            double(*virial)[3] = (double(*)[3])(request->particle_virials + 9 * (size_t)i);
            virial[a][b] += half;
            virial[b][a] += a == b ? 0 : half;
            continue;
        }
        if (request->particle_energies)
            request->particle_energies[i] += half;
        for (int axis = 0; frame->forces && axis < 3; axis++)
            for (int k = 0; k < 3; k++)
                frame->forces[i][k] -= (double)site->charge * gradient[axis] * sum->mesh->points_per_nm[axis][k];
    }
}

/* Takes the charges through the mesh once, for the potential or for one component of the particles' virials. */
static void solve(Sum *sum, int a, int b, bool gathering) {
    const MatHostServices *services = sum->services;
    sum->weights_are_stale = mat_pme_grid_aim(sum->grid, &sum->mesh->waves, a, b);
    services->run(services->host, spread_and_transform, sum);
    services->run(services->host, convolve, sum);
    if (gathering) {
        services->run(services->host, transform_back, sum);
        services->run(services->host, gather, sum);
    }
}

static bool add_mesh(Sum *sum) {
    const MatEvaluation *evaluation = sum->evaluation;
    const MatRequest *request = evaluation->request;
    if (memcmp(sum->mesh->size, sum->grid->size, sizeof sum->mesh->size) != 0) {
        mat_pme_grid_destroy(sum->grid);
        if (!mat_pme_grid_create(sum->grid, sum->mesh->size, sum->services->num_threads, evaluation->error)) {
            mat_pme_grid_destroy(sum->grid);
            return false;
        }
    }
    sum->services->run(sum->services->host, locate_sites, sum);
    solve(sum, MAT_PME_POTENTIAL, MAT_PME_POTENTIAL, evaluation->frame->forces || request->particle_energies);
    for (int thread = 0; thread < sum->services->num_threads; thread++)
        mat_cpu_add_totals(evaluation->totals, &sum->thread_totals[thread]);
    for (int b = 0; request->particle_virials && b < 3; b++)
        for (int a = 0; a <= b; a++)
            solve(sum, a, b, true);
    return true;
}

bool mat_cpu_pme_add(MatCpuPme *pme, const MatPmeMeshes *meshes, const MatHostServices *services,
                     const MatEvaluation *evaluation) {
    int count = evaluation->model->num_particles;
    for (int k = 0; k < meshes->count; k++)
        if (!mat_cpu_reserve(&pme->sites, count * sizeof(Site), 0, evaluation->error) ||
            !mat_cpu_reserve(&pme->thread_totals, services->num_threads * sizeof(MatTotals), 0, evaluation->error) ||
            !add_mesh(&(Sum){services, evaluation, &meshes->meshes[k], &pme->grids[k], .sites = pme->sites.data,
                             .num_sites = count, .thread_totals = pme->thread_totals.data}))
            return false;
    return true;
}
