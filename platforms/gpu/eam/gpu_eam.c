/* The embedded-atom family on a GPU: a pass for the densities, one more for cd's pair terms, and one for the forces. */
#include "core/eam/eam_model.h"
#include "platforms/gpu/family.h"
#include "platforms/gpu/passes/fast_rows.h"
#include "platforms/gpu/passes/row_list.h"

#include "platforms/gpu/eam/eam_job.h"

/* As in eam.cl. */
enum { PASS_DENSITY, PASS_MIXING, PASS_FORCES };

/* The functions are phi for each pair of types, the densities, and then adp's u and w for each pair. */
typedef struct {
    MAT_PART_MEMBERS(MatEamSettings, MAT_EAM_ARRAYS);
    MatPasses passes;
    MatEamFormat format;
    int hosts; /* that have a density of their own from each source */
} Eam;

static MatFunction function_at(const void *state, const MatGpuFrame *frame, int index) {
    const Eam *eam = state;
    int pairs = mat_count_type_pairs(frame), densities = frame->types.count * eam->hosts;
    if (index < pairs)
        return mat_pair_function(frame, &mat_radial_phi, index);
    index -= pairs;
    if (index < densities) {
        const MatRadial density = {frame->model, &mat_radial_density, .a = frame->types.types[index / eam->hosts],
                                   .b = frame->types.types[index % eam->hosts]};
        return (MatFunction){density, .share = 1.0 / frame->types.count, .value_in_step = true};
    }
    index -= densities;
    return mat_pair_function(frame, index < pairs ? &mat_radial_dipole : &mat_radial_quadrupole, index % pairs);
}

static void upload_splines(Eam *eam, const MatGpuFrame *frame) {
    const MatEamPotential *potential = mat_eam_of(frame->model);
    MatRowList radial = {.gpu = frame->gpu}, embedding = {.gpu = frame->gpu};
    for (int index = 0; index < eam->passes.num_functions; index++) {
        const MatFunction function = function_at(eam, frame, index);
        mat_rows_append(&radial, mat_eam_spline(&function.radial)->rows, potential->r_phi->intervals);
    }
    for (int type = 0; type < frame->types.count; type++)
        mat_rows_append(&embedding, potential->embedding[frame->types.types[type]].rows,
                        potential->embedding->intervals);
    for (int k = 0; k < potential->tables.num_mixing; k++)
        mat_rows_append(&embedding, &(double[4]){potential->tables.mixing[k]}, 1);
    mat_rows_upload(&radial, &eam->arrays.spline_rows);
    mat_rows_upload(&embedding, &eam->arrays.embedding_rows);
    eam->settings = (MatEamSettings){.per_r = mat_real(1 / potential->r_phi->spacing),
                                     .per_rho = 1 / potential->embedding->spacing,
                                     .rho_min = potential->tables.rho_min,
                                     .rho_max = potential->tables.rho_max,
                                     .r_rows = potential->r_phi->intervals,
                                     .rho_rows = potential->embedding->intervals,
                                     .mixing_terms = potential->tables.num_mixing};
}

static void describe_passes(Eam *eam, const MatGpuFrame *frame) {
    MatPasses *passes = &eam->passes;
    bool adp = eam->format == MAT_EAM_ADP, cd = eam->format == MAT_EAM_CD;
    int pairs = mat_count_type_pairs(frame), angular = adp ? 2 * pairs : 0;
    passes->num_functions = pairs + frame->types.count * eam->hosts + angular;
    passes->force_curves = (MatCurves){passes->num_functions - angular, passes->num_functions + angular};
    passes->force_planes = 1 + cd + 2 * adp;
    passes->reads = 1 + 2 * cd + passes->force_planes;
    passes->lookups = (frame->types.count == 1 ? 3 : 4) + 6 * adp;
    passes->many_registers = adp;
    passes->build_cost = 2.5;
}

static void set_model(void *state, MatGpuFrame *frame, const MatGpuUpdate *update) {
    if (!update->needs_tables || frame->types.count == 0)
        return;
    Eam *eam = state;
    const MatModel *model = frame->model;
    const MatDeviceLimits *limits = &frame->gpu->device.limits;
    eam->format = mat_eam_of(model)->tables.format;
    eam->hosts = mat_eam_density_depends_on_host(&mat_eam_of(model)->tables) ? frame->types.count : 1;
    describe_passes(eam, frame);
    upload_splines(eam, frame);
    /* In double precision a file means its own spline. */
    if (limits->double_precision)
        return;
    /* Pairs reach about half of a spline's rows. */
    double rows = eam->passes.num_functions * model->range / model->table_spacing / 2;
    bool cached = rows * sizeof(float[4]) < (double)limits->processor_shared_bytes;
    MatFunctions functions = {function_at, eam, mat_eam_judge(model, &frame->types),
                              eam->passes.lookups * (cached ? MAT_CACHED_LOOKUP : MAT_UNCACHED_LOOKUP)};
    mat_upload_fast_rows(&eam->passes, frame, &functions);
}

static int compact_type(const MatTypesInUse *types, int element) {
    return mat_type_is_in_use(types, element) ? types->compact[element] : MAT_NO_TYPE;
}

static void queue_pass(Eam *eam, const MatNeighbors *neighbors, int index) {
    const MatGpuFrame *frame = neighbors->frame;
    bool cd = eam->format == MAT_EAM_CD;
    MatProgram program = mat_pair_program(neighbors, eam->format != MAT_EAM_ADP);
    MAT_ADD_PART(&program, eam, MatEamSettings, MAT_EAM_ARRAYS, eam);
    mat_define(&program, "HOSTS", eam->hosts);
    mat_define(&program, "HELIUM", eam->format == MAT_EAM_HE);
    mat_define(&program, "ADP", eam->format == MAT_EAM_ADP);
    mat_define(&program, "CD", cd);
    mat_define(&program, "HEAT_FLUX", index != PASS_DENSITY && frame->request->heat_flux);
    mat_define(&program, "FIRST_ELEMENT", cd ? compact_type(&frame->types, 0) : 0);
    mat_define(&program, "SECOND_ELEMENT", cd ? compact_type(&frame->types, 1) : 0);

    MatPass pass = {index,
                    MAT_PHASE_FORCE,
                    .forces = true,
                    .observe = frame->settings.want_virial,
                    .curves = eam->passes.force_curves,
                    .planes = eam->passes.force_planes,
                    .keeps_forces = frame->request->heat_flux}; /* a step nearly always follows */
    if (index != PASS_FORCES) {
        int first = frame->settings.want_energy || index == PASS_MIXING ? 0 : mat_count_type_pairs(frame);
        pass = (MatPass){index,
                         MAT_PHASE_DENSITY,
                         .observe = frame->settings.want_energy,
                         .first = index == PASS_DENSITY,
                         .curves = {first, eam->passes.num_functions - first},
                         .planes = index == PASS_MIXING ? 2 : 1};
    }
    mat_queue_pass(&eam->passes, neighbors, program, MAT_SOURCE_eam, &pass);
}

static void queue(void *state, MatGpuFrame *frame, MatNeighbors *neighbors) {
    Eam *eam = state;
    const MatListClient client = mat_passes_as_client(&eam->passes, frame, false);
    size_t plane = frame->settings.members * 4 * mat_gpu_real_size(frame->gpu);
    mat_gpu_reserve(frame->gpu, &eam->arrays.embedded, plane);
    mat_gpu_reserve(frame->gpu, &eam->arrays.extras, eam->passes.force_planes > 1 ? 2 * plane : 0);
    if (mat_repeat_kept_forces(&eam->passes, neighbors, &client))
        return;
    do {
        mat_neighbors_queue(neighbors, &client);
        queue_pass(eam, neighbors, PASS_DENSITY);
        if (eam->format == MAT_EAM_CD)
            queue_pass(eam, neighbors, PASS_MIXING);
        if (frame->settings.want_forces || frame->settings.want_virial)
            queue_pass(eam, neighbors, PASS_FORCES);
    } while (mat_neighbors_must_repeat(neighbors));
}

static void add_statistics(const void *state, const MatStatus *status, MatStatistics *statistics) {
    statistics->atoms_past_table = status->tally;
    statistics->table_error = ((const Eam *)state)->passes.fast_error;
}

const MatGpuFamily mat_gpu_eam = {sizeof(Eam), set_model, queue, .add_statistics = add_statistics};
