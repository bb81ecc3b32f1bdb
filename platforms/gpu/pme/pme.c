#include "platforms/gpu/pme/pme.h"

#include "platforms/gpu/pme/plans.h"
#include <math.h>
#include <string.h>

enum { TILE_THREADS = 512, REPEATS_TO_RECORD = 30 };

/* The most of one charge that a mesh point can get. */
static const double LARGEST_WEIGHT = 0.22;

static void launch(const MatPme *pme, const MatNeighbors *neighbors, const char *kernel, MatLaunch size) {
    MatGpu *gpu = neighbors->frame->gpu;
    MatProgram program = mat_neighbors_program(neighbors);
    program.recipe.most_threads = TILE_THREADS;
    program.recipe.fewest_blocks = gpu->device.limits.double_precision ? 1 : 2;
    mat_add_header(&program, MAT_SOURCE_pme_waves);
    MAT_ADD_PART(&program, pme, MatPmeSettings, MAT_PME_ARRAYS, pme);
    mat_add_source(&program, "typedef real lanes;\n");
    mat_add_source(&program, MAT_SOURCE_pme_modes);
    mat_add_source(&program, MAT_SOURCE_pme_window);
    mat_add_source(&program, MAT_SOURCE_pme);
    mat_launch(gpu, &program, kernel, size);
}

/* A window, and the map of its rows. */
static size_t window_bytes(const MatPme *pme, const MatGpu *gpu) {
    const int *window = pme->settings.window;
    return mat_count_points(window) * mat_gpu_real_size(gpu) +
           ((size_t)window[0] * window[1] + window[2]) * sizeof(int);
}

/* Sizes the window to hold a brick's atoms wherever the lists let them go, and the fixed point to hold a halo's. */
static void describe_tiles(MatPme *pme, const MatNeighbors *neighbors) {
    MatPmeSettings *settings = &pme->settings;
    const MatGpuFrame *frame = neighbors->frame;
    const MatLattice *lattice = &neighbors->lattice;
    double skin = neighbors->radius - frame->model->range, stencil = 0, points = 1;
    for (int k = 0; k < 3; k++) {
        double steps = settings->points_per_brick[k] = mat_dot(settings->points_per_nm[k], lattice->edges[k]);
        settings->window[k] = (int)ceil(steps * (1 + skin / lattice->heights[k])) + MAT_PME_ORDER;
        points *= settings->window[k];
        stencil += MAT_PME_ORDER / 2.0 * sqrt(mat_dot(lattice->edges[k], lattice->edges[k])) / steps;
    }
    double atoms = (double)frame->settings.members / neighbors->report.tiles;
    if (points > 125 * atoms || mat_resident_blocks(&frame->gpu->device.limits, window_bytes(pme, frame->gpu)) == 0)
        memset(settings->window, 0, sizeof settings->window);
    double contributors = neighbors->report.largest_halo * pow(fmax(stencil / frame->model->range, 1), 3);
    /* A mesh point really gets a thousandth of that bound, and a real holds a hundredth of it exactly. */
    int bits = frame->gpu->device.limits.double_precision ? 59 : 30;
    settings->charge_scale = ldexp(1, bits - ilogb(LARGEST_WEIGHT * pme->largest_charge * contributors));
}

static MatPmeMeshes choose_meshes(const MatPme *pme, const MatNeighbors *neighbors) {
    const MatGpuFrame *frame = neighbors->frame;
    MatGpu *gpu = frame->gpu;
    double thickness = 0;
    for (int k = 0; k < 3; k++)
        thickness += frame->box.periodic[k] ? 0 : mat_neighbors_extent(neighbors, k);
    MatPmeMeshes meshes;
    mat_gpu_enter_phase(gpu, MAT_PHASE_PME);
    if (gpu->failed || !mat_gpu_check(gpu, mat_pme_choose_meshes(&pme->source, &frame->box, thickness, frame->request,
                                                                 &meshes, &gpu->error)))
        meshes.count = 0;
    return meshes;
}

static void begin(MatPme *pme, const MatNeighbors *neighbors, const MatPmeMesh *mesh) {
    MatGpu *gpu = neighbors->frame->gpu;
    mat_pme_use_mesh(pme, gpu, mesh);
    pme->settings.component = -1, pme->settings.sums_virial = false;
    if (gpu->failed)
        return;
    size_t points = mat_count_points(pme->settings.size);
    if (points > pme->clear_points) {
        launch(pme, neighbors, "clear_charges", mat_gpu_each(gpu, points));
        pme->clear_points = points;
        pme->repeats = 0; /* the arrays or the plan may be new */
    }
    describe_tiles(pme, neighbors);
}

/* A failure may have left charges on the mesh. */
static void end(MatPme *pme, const MatGpu *gpu) {
    if (gpu->failed)
        pme->clear_points = 0;
}

static void queue_by_tile(const MatPme *pme, const MatNeighbors *neighbors, const char *kernel) {
    const MatGpu *gpu = neighbors->frame->gpu;
    int threads =
        mat_min(TILE_THREADS, mat_min(gpu->device.limits.most_threads, gpu->device.limits.most_undeclared_threads));
    launch(pme, neighbors, kernel,
           (MatLaunch){neighbors->report.tiles, threads, window_bytes(pme, gpu), pme->settings.window[0] == 0 ? 2 : 0});
}

/* From the charges on the mesh to their potential. */
static void queue_solve(const MatPme *pme, const MatNeighbors *neighbors, bool needs_potential) {
    MatGpuFrame *frame = neighbors->frame;
    size_t modes = mat_count_modes(pme->settings.size);
    mat_pme_transform(pme, frame->gpu, true);
    launch(pme, neighbors, "convolve",
           pme->settings.sums_virial ? mat_frame_summing(frame, modes) : mat_gpu_each(frame->gpu, modes));
    if (needs_potential)
        mat_pme_transform(pme, frame->gpu, false);
}

static void queue_sum(const MatPme *pme, const MatNeighbors *neighbors, bool gathers) {
    queue_by_tile(pme, neighbors, "spread_charges");
    queue_solve(pme, neighbors, gathers);
    if (gathers)
        queue_by_tile(pme, neighbors, "gather_potential");
}

void mat_queue_pme(MatPme *pme, const MatNeighbors *neighbors) {
    const MatGpuFrame *frame = neighbors->frame;
    const MatPmeMeshes meshes = choose_meshes(pme, neighbors);
    bool by_particle = frame->request->particle_virials || frame->request->heat_flux;
    for (int k = 0; k < meshes.count; k++) {
        begin(pme, neighbors, &meshes.meshes[k]);
        pme->settings.sums_virial = frame->settings.want_virial && !by_particle;
        queue_sum(pme, neighbors, frame->settings.want_forces || frame->settings.want_energy);
        for (int a = 0; by_particle && a < 3; a++)
            for (int b = a; b < 3; b++) {
                pme->settings.component = 3 * a + b;
                queue_sum(pme, neighbors, true);
            }
    }
    end(pme, frame->gpu);
}

/* The solve is seven short kernels, which take the host longer to launch than a small system takes to run. */
static void queue_solve_again(MatPme *pme, const MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    MatPmeSettings inputs = {.waves = pme->settings.waves, .charge_scale = pme->settings.charge_scale};
    memcpy(inputs.size, pme->settings.size, sizeof inputs.size);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time.
    bool same = gpu->device.limits.can_record && memcmp(&inputs, &pme->solved, sizeof inputs) == 0;
    pme->solved = inputs;
    pme->repeats = same ? mat_min(pme->repeats + 1, REPEATS_TO_RECORD + 1) : 0;
    if (pme->repeats == REPEATS_TO_RECORD)
        mat_gpu_stream(gpu, MAT_STREAM_RECORD);
    if (pme->repeats <= REPEATS_TO_RECORD)
        queue_solve(pme, neighbors, true);
    if (pme->repeats == REPEATS_TO_RECORD)
        mat_gpu_stream(gpu, MAT_STREAM_KEEP);
    if (pme->repeats >= REPEATS_TO_RECORD && !gpu->failed)
        mat_gpu_stream(gpu, MAT_STREAM_REPLAY);
}

void mat_queue_pme_beside(MatPme *pme, const MatNeighbors *neighbors) {
    MatGpu *gpu = neighbors->frame->gpu;
    const MatPmeMeshes meshes = choose_meshes(pme, neighbors);
    if (meshes.count == 0)
        return;
    mat_gpu_stream(gpu, MAT_STREAM_SIDE);
    begin(pme, neighbors, &meshes.meshes[0]); /* forces alone are never blended */
    queue_by_tile(pme, neighbors, "spread_charges");
    queue_solve_again(pme, neighbors);
    mat_gpu_stream(gpu, MAT_STREAM_AWAIT);
    queue_by_tile(pme, neighbors, "gather_potential");
    mat_gpu_stream(gpu, MAT_STREAM_JOIN);
    end(pme, gpu);
}
