#include "core/eam/eam_model.h"
#include "platforms/cpu/eam/eam_passes.h"

MAT_SIMD_BUILDS(MatCpuEamKernelsByForm, mat_cpu_eam_kernels);

// clang-format off
#define VALUE(kind) {&mat_radial_##kind, false}
#define SLOPE(kind) {&mat_radial_##kind, true}
// clang-format on

static const MatCpuPassColumns plain_values = {{VALUE(density)}, {VALUE(phi)}};
static const MatCpuPassColumns adp_values = {{VALUE(density)}, {VALUE(phi), VALUE(dipole), VALUE(quadrupole)}};
static const MatCpuPassColumns slopes[MAT_CPU_NUM_EAM_FORMS] = {
    [MAT_CPU_METAL] = {.by_pair = {SLOPE(phi), SLOPE(density)}},
    [MAT_CPU_ALLOY] = {{SLOPE(density)}, {SLOPE(phi)}},
    [MAT_CPU_CD] = {{SLOPE(density)}, {SLOPE(phi), VALUE(phi)}},
    [MAT_CPU_ADP] = {{SLOPE(density)},
                     {SLOPE(phi), SLOPE(dipole), SLOPE(quadrupole), VALUE(dipole), VALUE(quadrupole)}},
};

static MatCpuEamForm form_of(const MatEamTables *file, int num_elements) {
    if (file->format == MAT_EAM_ADP)
        return MAT_CPU_ADP;
    if (num_elements <= 1)
        return MAT_CPU_METAL;
    return file->format == MAT_EAM_CD ? MAT_CPU_CD : MAT_CPU_ALLOY;
}

static bool set_model(void *state, const MatCpuUpdate *update, MatError *error) {
    if (!update->needs_tables)
        return true;
    MatCpuEam *eam = state;
    const MatEamTables *file = &mat_eam_of(update->model)->tables;
    const MatTypesInUse *types = update->types;
    const MatCpuEamForm form = form_of(file, types->count);
    /* cd's x is a ratio of densities, however small they are. */
    const MatCpuTablePlan plan = {form == MAT_CPU_ADP ? &adp_values : &plain_values, &slopes[form],
                                  mat_eam_density_depends_on_host(file), .follows_file = form == MAT_CPU_CD};
    MatRadialJudge judge = mat_eam_judge(update->model, types);
    if (!mat_cpu_tables_fit(&eam->pairs.tables, &plan, update->model, types, &judge, error))
        return false;
    eam->form = form;
    eam->first_element = mat_type_is_in_use(types, 0) ? types->compact[0] : MAT_NO_TYPE;
    eam->second_element = mat_type_is_in_use(types, 1) ? types->compact[1] : MAT_NO_TYPE;
    return true;
}

/* cd leaves a pair unscaled if either atom has no density, which only a pass over the densities can tell. */
static bool mark_atoms_without_density(MatCpuPass pass, MatCpuPassKernel *sum_values) {
    pass.energy = false;
    if (!mat_cpu_pass_run(&pass, sum_values))
        return false;
    MatCpuPoint *points = pass.neighbors->points.data;
    for (size_t p = 0; p < (size_t)pass.neighbors->cells.num_points; p++)
        if (isnan(pass.sites[pass.site_floats * p + MAT_SITE_PAIR_SCALE]))
            points[p].type |= MAT_CPU_MARK;
    return true;
}

static bool evaluate(void *state, const MatCpuJob *job) {
    MatCpuEam *eam = state;
    const MatCpuEamKernels *kernels = &(*mat_cpu_eam_kernels[job->workers->simd])[eam->form];
    MatCpuPass pass;
    if (!mat_cpu_passes_begin(&pass, &eam->pairs, mat_cpu_eam_site_floats(eam->form), job))
        return false;
    pass.state = eam;
    pass.slopes |= eam->form == MAT_CPU_CD;
    if (eam->form == MAT_CPU_CD && !mark_atoms_without_density(pass, kernels->values[false]))
        return false;
    eam->atoms_past_table = 0;
    if (!mat_cpu_pass_run(&pass, kernels->values[pass.energy]))
        return false;
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_DENSITY);
    MatCpuEamVirial virial = job->evaluation->request->heat_flux ? MAT_CPU_FLUX_VIRIAL
                             : pass.virial                       ? MAT_CPU_VIRIAL
                                                                 : MAT_CPU_NO_VIRIAL;
    if (pass.slopes && !mat_cpu_pass_run(&pass, kernels->slopes[virial]))
        return false;
    mat_cpu_passes_end(&pass);
    mat_stopwatch_lap(job->stopwatch, MAT_PHASE_FORCE);
    return true;
}

static void add_statistics(const void *state, MatStatistics *statistics) {
    const MatCpuEam *eam = state;
    mat_cpu_pairs_add_statistics(&eam->pairs, statistics);
    statistics->atoms_past_table = eam->atoms_past_table;
}

static void destroy(void *state) {
    mat_cpu_pairs_destroy(&((MatCpuEam *)state)->pairs);
}

const MatCpuFamily mat_cpu_eam = {sizeof(MatCpuEam), destroy, set_model, evaluate, add_statistics};
