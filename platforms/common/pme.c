#include "platforms/common/pme.h"

#include "core/pme_mesh.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TILE_THREADS = 512, MOST_MESHES = 6, REPEATS_TO_RECORD = 30 };

/* The most of one charge that a mesh point can get. */
static const double LARGEST_WEIGHT = 0.22;

static size_t count_points(const int mesh[3]) {
    return (size_t)mesh[0] * mesh[1] * mesh[2];
}

static size_t count_waves(const int mesh[3]) {
    return (size_t)mesh[0] * mesh[1] * (mesh[2] / 2 + 1);
}

/* A window, and the map of its rows. */
static size_t window_bytes(const MatGpu *gpu) {
    const int *window = gpu->settings.window;
    return count_points(window) * mat_gpu_real_size(gpu) + ((size_t)window[0] * window[1] + window[2]) * sizeof(int);
}

static MatVariant pme_variant(const MatGpu *gpu) {
    return (MatVariant){MAT_PROGRAM_PME, TILE_THREADS, .fewest_blocks = gpu->device.limits.double_precision ? 1 : 2};
}

static void transform(MatGpu *gpu, bool forward) {
    if (!gpu->failed)
        mat_gpu_check(gpu, gpu->device.transform(gpu->device.owner, gpu->settings.mesh, forward, &gpu->error));
}

/* Whether a pattern comes back from a transform and its inverse. On PoCL, OpenMM's FFT is wrong at some sizes. */
static bool transforms_well(MatGpu *gpu) {
    size_t points = count_points(gpu->settings.mesh);
    double *values = mat_gpu_host_memory(gpu, gpu->bytes[MAT_ARRAY_mesh] / sizeof(float), sizeof *values);
    for (size_t k = 0; values && k < points; k++)
        values[k] = (double)(k * k % 101);
    mat_gpu_upload_reals(gpu, MAT_ARRAY_charge_mesh, values, points);
    transform(gpu, true);
    transform(gpu, false);
    mat_gpu_download_reals(gpu, MAT_ARRAY_mesh, values, points);
    bool right = true;
    for (size_t k = 0; values && k < points; k++)
        right &= fabs(values[k] / (double)points - (double)(k * k % 101)) < 0.01;
    free(values);
    return right || gpu->failed;
}

static bool choose_mesh(MatGpu *gpu, const MatModel *model, const int least[3], int mesh[3]) {
    const double(*box)[3] = (const double(*)[3])gpu->settings.box;
    return !gpu->failed && mat_gpu_check(gpu, mat_pme_grid_for_box(model->pair, least, box, mesh, &gpu->error));
}

static void reserve_mesh(MatGpu *gpu, const MatModel *model) {
    int *mesh = gpu->settings.mesh;
    size_t real = mat_gpu_real_size(gpu);
    for (int attempt = 1; !gpu->failed; attempt++) {
        mat_gpu_reserve(gpu, MAT_ARRAY_charge_mesh, count_points(mesh) * real);
        mat_gpu_reserve(gpu, MAT_ARRAY_mesh, count_points(mesh) * real);
        mat_gpu_reserve(gpu, MAT_ARRAY_spectrum, count_waves(mesh) * 2 * real);
        if (!gpu->device.limits.doubtful_fft || transforms_well(gpu))
            return;
        if (attempt == MOST_MESHES)
            mat_gpu_check(gpu, mat_fail(&gpu->error, "OpenMM's FFT gives wrong results on this device, so PME cannot "
                                                     "run on it. Choose another platform."));
        choose_mesh(gpu, model, (int[3]){mesh[0] + 1, mesh[1] + 1, mesh[2] + 1}, mesh);
    }
}

static void prepare_mesh(MatPme *pme, MatGpu *gpu, const MatModel *model) {
    MatSettings *settings = &gpu->settings;
    int wanted[3], *mesh = settings->mesh;
    if (!choose_mesh(gpu, model, model->pme_grid, wanted) || memcmp(wanted, pme->wanted_mesh, sizeof wanted) == 0)
        return;
    memcpy(pme->wanted_mesh, wanted, sizeof wanted);
    pme->repeats = 0;
    memcpy(mesh, wanted, sizeof wanted);
    reserve_mesh(gpu, model);
    size_t count = (size_t)mesh[0] + mesh[1] + mesh[2];
    double *moduli = mat_gpu_host_memory(gpu, count, sizeof *moduli);
    for (int k = 0, first = 0; moduli && k < 3; first += mesh[k++])
        mat_pme_moduli(mesh[k], moduli + first);
    mat_gpu_upload_reals(gpu, MAT_ARRAY_moduli, moduli, count);
    free(moduli);

    MatVariant variant = pme_variant(gpu);
    mat_gpu_launch(gpu, &variant, "clear_charges", mat_gpu_each(gpu, count_points(mesh)));
}

/* Sizes the window to hold a brick's atoms wherever the lists let them stray, and the fixed point to hold a halo's. */
static void describe_tiles(MatGpu *gpu, const MatNeighbors *neighbors, double largest_charge) {
    MatSettings *settings = &gpu->settings;
    double skin = neighbors->radius - settings->range, stencil = 0, points = 1;
    for (int k = 0; k < 3; k++) {
        double steps = (double)settings->mesh[k] / settings->bricks[k];
        settings->window[k] = (int)ceil(steps * (1 + skin / neighbors->lattice.heights[k])) + MAT_PME_ORDER;
        points *= settings->window[k];
        stencil += MAT_PME_ORDER / 2.0 * sqrt(mat_dot(settings->box[k], settings->box[k])) / settings->mesh[k];
    }
    double atoms = (double)settings->members / neighbors->report.tiles;
    if (points > 125 * atoms || mat_gpu_resident_blocks(gpu, window_bytes(gpu)) == 0)
        memset(settings->window, 0, sizeof settings->window);
    double contributors = neighbors->report.largest_halo * pow(fmax(stencil / settings->range, 1), 3);
    /* A mesh point really gets a thousandth of that bound, and a real holds a hundredth of it exactly. */
    int bits = gpu->device.limits.double_precision ? 59 : 30;
    settings->charge_scale = ldexp(1, bits - ilogb(LARGEST_WEIGHT * largest_charge * contributors));
}

static void begin(MatPme *pme, MatGpu *gpu, const MatModel *model, const MatNeighbors *neighbors) {
    MatSettings *settings = &gpu->settings;
    mat_gpu_enter_phase(gpu, MAT_PHASE_PME);
    settings->alpha = mat_pair_alpha(model->pair);
    settings->coulomb = MAT_COULOMB / mat_pair_field_settings(model->pair)->dielectric;
    settings->component = -1, settings->want_mesh_virial = false;
    prepare_mesh(pme, gpu, model);
    if (!gpu->failed)
        describe_tiles(gpu, neighbors, pme->largest_charge);
}

/* A failure may have left charges on the mesh. */
static void end(MatPme *pme, const MatGpu *gpu) {
    if (gpu->failed)
        pme->wanted_mesh[0] = 0;
}

static void queue_by_tile(MatGpu *gpu, const MatNeighbors *neighbors, const char *kernel) {
    MatVariant variant = pme_variant(gpu);
    MatLaunch launch = {neighbors->report.tiles, mat_min(TILE_THREADS, gpu->device.limits.most_threads),
                        window_bytes(gpu), gpu->settings.window[0] == 0 ? 2 : 0};
    mat_gpu_launch(gpu, &variant, kernel, launch);
}

/* From the charges on the mesh to their potential. Returns the number of blocks that convolved. */
static int queue_solve(MatGpu *gpu, bool needs_potential) {
    const MatSettings *settings = &gpu->settings;
    MatVariant variant = pme_variant(gpu);
    MatLaunch by_wave = mat_gpu_each(gpu, count_waves(settings->mesh));
    if (settings->want_mesh_virial) {
        by_wave.blocks = mat_min(by_wave.blocks, MAT_SUM_BLOCKS);
        by_wave.shared_bytes = by_wave.threads * sizeof(double[MAT_SUMS]);
    }
    transform(gpu, true);
    mat_gpu_launch(gpu, &variant, "convolve", by_wave);
    if (needs_potential)
        transform(gpu, false);
    return by_wave.blocks;
}

static int queue_sum(MatGpu *gpu, const MatNeighbors *neighbors, bool gathers) {
    queue_by_tile(gpu, neighbors, "spread_charges");
    int blocks = queue_solve(gpu, gathers);
    if (gathers)
        queue_by_tile(gpu, neighbors, "gather_potential");
    return blocks;
}

int mat_queue_pme(MatPme *pme, MatGpu *gpu, const MatModel *model, const MatNeighbors *neighbors, bool by_particle) {
    MatSettings *settings = &gpu->settings;
    begin(pme, gpu, model, neighbors);
    settings->want_mesh_virial = settings->want_virial && !by_particle;
    int blocks = queue_sum(gpu, neighbors, settings->want_forces || settings->want_energy);
    for (int a = 0; by_particle && a < 3; a++)
        for (int b = a; b < 3; b++) {
            settings->component = 3 * a + b;
            queue_sum(gpu, neighbors, true);
        }
    end(pme, gpu);
    return settings->want_mesh_virial ? blocks : 0;
}

/* The solve is seven short kernels, which take the host longer to launch than a small system takes to run. */
static void queue_solve_again(MatPme *pme, MatGpu *gpu) {
    const MatSettings *settings = &gpu->settings;
    MatSolveInputs inputs = {
        .alpha = settings->alpha, .coulomb = settings->coulomb, .charge_scale = settings->charge_scale};
    memcpy(inputs.box, settings->box, sizeof inputs.box);
    bool same = gpu->device.limits.can_record;
    for (size_t k = 0; k < sizeof inputs / sizeof(double); k++)
        same &= ((double *)&inputs)[k] == ((double *)&pme->solved)[k];
    pme->solved = inputs;
    pme->repeats = same ? mat_min(pme->repeats + 1, REPEATS_TO_RECORD + 1) : 0;
    if (pme->repeats == REPEATS_TO_RECORD)
        mat_gpu_steer(gpu, MAT_QUEUE_RECORD);
    if (pme->repeats <= REPEATS_TO_RECORD)
        queue_solve(gpu, true);
    if (pme->repeats == REPEATS_TO_RECORD)
        mat_gpu_steer(gpu, MAT_QUEUE_KEEP);
    if (pme->repeats >= REPEATS_TO_RECORD && !gpu->failed)
        mat_gpu_steer(gpu, MAT_QUEUE_REPLAY);
}

void mat_queue_pme_aside(MatPme *pme, MatGpu *gpu, const MatModel *model, const MatNeighbors *neighbors) {
    mat_gpu_steer(gpu, MAT_QUEUE_ASIDE);
    begin(pme, gpu, model, neighbors);
    queue_by_tile(gpu, neighbors, "spread_charges");
    queue_solve_again(pme, gpu);
    mat_gpu_steer(gpu, MAT_QUEUE_AWAIT);
    queue_by_tile(gpu, neighbors, "gather_potential");
    mat_gpu_steer(gpu, MAT_QUEUE_JOIN);
    end(pme, gpu);
}
