#include "platforms/common/passes.h"

#include "core/partners.h"
#include <math.h>
#include <stdlib.h>

/* As in kernels/sums.cl. */
typedef enum { PASS_VALUES, PASS_MIXING, PASS_FORCES } Pass;

/* The threads that a multiprocessor's registers can hold. */
static int resident_threads(const MatGpu *gpu, const MatModel *model) {
    bool heavy = gpu->device.limits.double_precision || (model->eam && model->eam->dipole);
    return heavy ? 768 : 1024;
}

static bool is_underfilled(const MatGpu *gpu, const MatModel *model) {
    return gpu->settings.members <= resident_threads(gpu, model) / 2 * gpu->device.limits.multiprocessors;
}

static int usable_threads(const MatGpu *gpu, const MatModel *model, bool leave_room) {
    int threads = resident_threads(gpu, model);
    return !leave_room ? threads : is_underfilled(gpu, model) ? threads / 2 : threads / 4 * 3;
}

static size_t table_bytes(const MatGpu *gpu, const MatTables *tables, MatCurves curves) {
    return (size_t)curves.count * tables->fast_rows * 4 * mat_gpu_real_size(gpu);
}

/* How many copies of the rows fit beside a halo. With none, they are read from global memory. */
static int copies_that_fit(const MatGpu *gpu, const MatTables *tables, MatCurves curves, size_t staged_bytes) {
    size_t rest = MAT_SHARED_HEADER + staged_bytes, bytes = table_bytes(gpu, tables, curves);
    if (mat_gpu_resident_blocks(gpu, rest + MAT_CHUNK * bytes) > 0)
        return MAT_CHUNK;
    /* Fewer copies gain little, and are not worth a block. */
    int blocks = mat_min(mat_gpu_resident_blocks(gpu, rest + bytes), 2), copies = MAT_CHUNK / 2;
    while (copies > 0 && mat_gpu_resident_blocks(gpu, rest + copies * bytes) < mat_max(blocks, 1))
        copies /= 2;
    return copies;
}

MatStagingNeeds mat_staging_needs(const MatGpu *gpu, const MatModel *model, const MatTables *tables, bool leave_room) {
    MatStagingNeeds needs = {mat_staged_atom_bytes(gpu, model, true), 0,
                             usable_threads(gpu, model, leave_room && !is_underfilled(gpu, model)), leave_room};
    if (tables->fast_rows) {
        MatCurves curves = mat_tables_curves(tables, model, true, false);
        int copies = copies_that_fit(gpu, tables, curves, mat_modest_halo_bytes(gpu, model));
        needs.table_bytes = (copies == MAT_CHUNK ? copies : copies > 0) * table_bytes(gpu, tables, curves);
    }
    /* Rows in global memory need the cache, which is the same memory. */
    if (needs.table_bytes == 0)
        needs.table_bytes = gpu->device.limits.processor_shared_bytes / 2;
    return needs;
}

static void queue_pass(MatGpu *gpu, const MatModel *model, const MatTables *tables, const MatNeighbors *neighbors,
                       bool leave_room, Pass pass) {
    MatSettings *settings = &gpu->settings;
    const MatDeviceLimits *limits = &gpu->device.limits;
    bool forces = pass == PASS_FORCES;
    MatVariant variant = mat_tables_variant(tables, model, MAT_PROGRAM_PASS);
    variant.most_threads = resident_threads(gpu, model);
    variant.pass = pass, variant.wide = neighbors->wide;
    variant.observe = forces ? settings->want_virial : settings->want_energy;
    variant.hold_forces = forces && settings->hold_forces;

    MatCurves curves = mat_tables_curves(tables, model, forces, variant.observe || pass == PASS_MIXING);
    size_t staged = neighbors->wide ? 0 : settings->halo_capacity * mat_staged_atom_bytes(gpu, model, forces);
    int copies = tables->fast_rows ? copies_that_fit(gpu, tables, curves, staged) : 0;
    variant.fast_rows = tables->fast_rows, variant.fast_bits = tables->fast_bits;
    variant.first_curve = curves.first, variant.curves = curves.count, variant.copies = copies;

    MatLaunch launch = {.shared_bytes = MAT_SHARED_HEADER + staged + copies * table_bytes(gpu, tables, curves)};
    int blocks = mat_min(mat_gpu_resident_blocks(gpu, launch.shared_bytes), copies > 0 ? 2 : 1);
    int tiles = settings->rebuilt ? settings->slots : neighbors->report.tiles;

    /* With too few atoms to fill the device, long lists are shared out among more warps. */
    size_t shares_bytes = 3 * mat_gpu_real_size(gpu) * variant.most_threads;
    variant.split = forces && !variant.observe && model->pair && is_underfilled(gpu, model) &&
                    mat_gpu_resident_blocks(gpu, launch.shared_bytes + shares_bytes) > 0;
    if (variant.split)
        launch.shared_bytes += shares_bytes, blocks = 1;
    launch.cached_blocks = copies == 0 || neighbors->wide ? blocks : 0;
    launch.threads =
        mat_min(usable_threads(gpu, model, leave_room) / blocks / MAT_GROUP * MAT_GROUP, limits->most_threads);
    launch.blocks = mat_min(blocks * limits->multiprocessors, tiles);
    mat_gpu_enter_phase(gpu, forces || model->pair ? MAT_PHASE_FORCE : MAT_PHASE_DENSITY);
    mat_gpu_launch(gpu, &variant, "run_pass", launch);
    settings->publish = false;
}

void mat_queue_passes(MatGpu *gpu, const MatModel *model, const MatTables *tables, const MatNeighbors *neighbors,
                      bool leave_room) {
    MatSettings *settings = &gpu->settings;
    bool cd = model->eam && model->eam->tables.format == MAT_EAM_CD;
    if (cd || (model->eam && model->eam->dipole))
        mat_gpu_reserve(gpu, MAT_ARRAY_extras, 8 * mat_gpu_real_size(gpu) * settings->members);
    settings->publish = true;
    if (model->eam || settings->want_energy)
        queue_pass(gpu, model, tables, neighbors, leave_room, PASS_VALUES);
    if (cd)
        queue_pass(gpu, model, tables, neighbors, leave_room, PASS_MIXING);
    if (settings->want_forces || settings->want_virial)
        queue_pass(gpu, model, tables, neighbors, leave_room, PASS_FORCES);
    if (settings->want_forces && settings->hold_forces) {
        MatVariant variant = mat_gpu_plain_variant(MAT_PROGRAM_SORT);
        mat_gpu_launch(gpu, &variant, "deliver_forces", mat_gpu_each_cached(gpu, settings->particles));
    }
}

void mat_upload_exceptions(MatGpu *gpu, const MatModel *model) {
    MatPartners partners = {0};
    gpu->settings.has_exceptions = model->num_exceptions > 0;
    if (gpu->failed || model->num_exceptions == 0 ||
        !mat_gpu_check(gpu, mat_partners_create(&partners, model, &gpu->error)))
        return;
    size_t count = partners.first[model->num_particles];
    double(*scales)[2] = mat_gpu_host_memory(gpu, count, sizeof *scales);
    for (size_t k = 0; scales && k < count; k++) {
        const MatException *exception = &model->exceptions[partners.exceptions[k]];
        scales[k][0] = exception->coulomb_scale, scales[k][1] = exception->pair_scale;
    }
    mat_gpu_upload(gpu, MAT_ARRAY_first_partner, partners.first, (model->num_particles + 1) * sizeof(int));
    mat_gpu_upload(gpu, MAT_ARRAY_partners, partners.partners, count * sizeof(int));
    mat_gpu_upload(gpu, MAT_ARRAY_scales, scales, count * sizeof *scales);
    free(scales);
    mat_partners_destroy(&partners);
}

void mat_queue_exceptions(MatGpu *gpu, const MatModel *model, const MatTables *tables) {
    if (!gpu->settings.has_exceptions)
        return;
    MatVariant variant = mat_tables_variant(tables, model, MAT_PROGRAM_EXCEPTIONS);
    mat_gpu_launch(gpu, &variant, "add_exceptions", mat_gpu_each_cached(gpu, gpu->settings.members));
}
