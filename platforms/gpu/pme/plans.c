#include "platforms/gpu/pme/plans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SIZES = 6 };

void mat_pme_transform(const MatPme *pme, MatGpu *gpu, bool forward) {
    MatArray from = forward ? pme->arrays.charge_mesh : pme->arrays.spectrum,
             to = forward ? pme->arrays.spectrum : pme->arrays.mesh;
    if (!gpu->failed)
        mat_gpu_check(gpu, gpu->device.run_fft(gpu->device.owner, pme->plan, from, to, forward, &gpu->error));
}

static void reserve_meshes(MatPme *pme, MatGpu *gpu, const int size[3]) {
    size_t real = mat_gpu_real_size(gpu);
    bool moved = mat_gpu_reserve(gpu, &pme->arrays.charge_mesh, mat_count_points(size) * real);
    moved |= mat_gpu_reserve(gpu, &pme->arrays.mesh, mat_count_points(size) * real);
    moved |= mat_gpu_reserve(gpu, &pme->arrays.spectrum, mat_count_modes(size) * 2 * real);
    if (moved)
        pme->clear_points = 0;
}

/* Whether a pattern comes back from a transform and its inverse. On PoCL, OpenMM's FFT is wrong at some sizes. */
static bool transforms_well(MatPme *pme, MatGpu *gpu, const int size[3]) {
    size_t points = mat_count_points(size);
    double *values = mat_gpu_host_memory(gpu, pme->arrays.mesh.bytes / sizeof(float), sizeof *values);
    for (size_t k = 0; values && k < points; k++)
        values[k] = (double)(k * k % 101);
    mat_gpu_upload_reals(gpu, &pme->arrays.charge_mesh, values, points);
    mat_pme_transform(pme, gpu, true);
    mat_pme_transform(pme, gpu, false);
    mat_gpu_download_reals(gpu, &pme->arrays.mesh, values, points);
    bool right = true;
    for (size_t k = 0; values && k < points; k++)
        right &= fabs(values[k] / (double)points - (double)(k * k % 101)) < 0.01;
    free(values);
    return right || gpu->failed;
}

static void plan_transforms(MatPme *pme, MatGpu *gpu, int size[3]) {
    for (int attempt = 1; !gpu->failed; attempt++) {
        reserve_meshes(pme, gpu, size);
        if (gpu->failed || !mat_gpu_check(gpu, gpu->device.plan_fft(gpu->device.owner, pme->plan, size, &gpu->error)) ||
            !gpu->device.limits.doubtful_fft || transforms_well(pme, gpu, size))
            return;
        if (attempt == MOST_SIZES)
            mat_gpu_check(gpu, mat_fail(&gpu->error, "OpenMM's FFT gives wrong results on this device, so PME cannot "
                                                     "run on it. Choose another platform."));
        for (int k = 0; k < 3; k++)
            size[k] = (int)mat_fft_size(size[k] + 1);
    }
}

static void make_plan(MatPme *pme, MatGpu *gpu, const int wanted[3]) {
    MatPmePlan *plan = &pme->plans[pme->plan];
    memcpy(plan->size, wanted, sizeof plan->size);
    plan_transforms(pme, gpu, plan->size);
    size_t count = (size_t)plan->size[0] + plan->size[1] + plan->size[2];
    double *corrections = mat_gpu_host_memory(gpu, count, sizeof *corrections);
    for (int k = 0, first = 0; corrections && k < 3; first += plan->size[k++])
        mat_pme_corrections(plan->size[k], corrections + first);
    mat_gpu_upload_reals(gpu, &plan->corrections, corrections, count);
    free(corrections);
    memcpy(plan->wanted, gpu->failed ? (int[3]){0} : wanted, sizeof plan->wanted);
    pme->clear_points = 0;
}

void mat_pme_use_mesh(MatPme *pme, MatGpu *gpu, const MatPmeMesh *mesh) {
    int found = -1, oldest = 0;
    for (int k = 0; k < MAT_FFT_PLANS; k++) {
        found = memcmp(pme->plans[k].wanted, mesh->size, sizeof mesh->size) == 0 ? k : found;
        oldest = pme->plans[k].last_use < pme->plans[oldest].last_use ? k : oldest;
    }
    pme->plan = found >= 0 ? found : oldest;
    MatPmePlan *plan = &pme->plans[pme->plan];
    if (found < 0)
        make_plan(pme, gpu, mesh->size);
    reserve_meshes(pme, gpu, plan->size);
    plan->last_use = ++pme->uses;
    pme->arrays.corrections = plan->corrections;
    pme->settings.waves = mesh->waves;
    for (int axis = 0; axis < 3; axis++) {
        pme->settings.size[axis] = plan->size[axis];
        for (int a = 0; a < 3; a++)
            pme->settings.points_per_nm[axis][a] = mesh->points_per_nm[axis][a] * plan->size[axis] / mesh->size[axis];
    }
}
