/* Charged pairs on a GPU: a pass for the energy if it is wanted, one for the forces, the exceptions, and PME. */
#include "core/charged/charged_model.h"
#include "core/charged/particle_census.h"
#include "platforms/gpu/charged/segments.h"
#include "platforms/gpu/family.h"
#include "platforms/gpu/passes/fast_rows.h"
#include "platforms/gpu/pme/pme.h"
#include <math.h>
#include <stdlib.h>

#include "platforms/gpu/charged/charged_job.h"

typedef struct {
    MAT_PART_MEMBERS(MatChargedSettings, MAT_CHARGED_ARRAYS);
    MatPasses passes;
    MatPme pme;
    MatCensus census;
    bool folded;                   /* each type has one charge, so its fast rows hold Coulomb too */
    double charges[MAT_MAX_TYPES]; /* those, by the model's type */
    double largest_charge;         /* that unfolded rows are accurate enough for */
    bool has_fast_rows;
    double exact_error;
} Charged;

static MatFunction function_at(const void *state, const MatGpuFrame *frame, int index) {
    const Charged *charged = state;
    if (index == mat_count_type_pairs(frame))
        return (MatFunction){{.model = frame->model, .kind = &mat_radial_coulomb}, .share = 1};
    MatFunction terms = mat_pair_function(frame, &mat_radial_terms, index);
    if (charged->folded)
        terms.radial.charges = charged->charges[terms.radial.a] * charged->charges[terms.radial.b];
    return terms;
}

static void note_charges(Charged *charged, const MatModel *model) {
    bool seen[MAT_MAX_TYPES] = {false}, uniform = true, changed = false;
    bool has_coulomb = mat_settings_of(model)->method != MAT_COULOMB_NONE;
    for (int i = 0; has_coulomb && i < model->num_particles; i++) {
        int type = model->types[i];
        if (type == MAT_NO_TYPE)
            continue;
        if (model->charges[i] != charged->charges[type]) {
            uniform &= !seen[type];
            changed = true;
            charged->charges[type] = model->charges[i];
        }
        seen[type] = true;
    }
    double largest = has_coulomb ? mat_largest_charge(model) : 0;
    if (uniform != charged->folded || (uniform && changed) || largest > charged->largest_charge ||
        !charged->has_fast_rows) {
        charged->has_fast_rows = false;
        charged->largest_charge = 1.25 * largest;
    }
    charged->folded = uniform;
}

static void upload_fast_rows(Charged *charged, const MatGpuFrame *frame) {
    MatPasses *passes = &charged->passes;
    passes->num_functions = mat_count_type_pairs(frame) + !charged->folded;
    passes->force_curves = (MatCurves){passes->num_functions, passes->num_functions};
    passes->force_planes = passes->reads = 1;
    passes->lookups = charged->folded ? 1 : 2;
    passes->build_cost = 3.2;
    MatFunctions functions = {function_at, charged, mat_charged_judge(charged->largest_charge),
                              2 * MAT_UNCACHED_LOOKUP};
    mat_upload_fast_rows(passes, frame, &functions);
    charged->has_fast_rows = !frame->gpu->failed;
}

static void upload_scales(Charged *charged, const MatGpuFrame *frame, const MatPartners *partners) {
    size_t count = partners->first[frame->model->num_particles];
    double(*scales)[2] = mat_gpu_host_memory(frame->gpu, count, sizeof *scales);
    for (size_t k = 0; scales && k < count; k++) {
        const MatException *exception = &frame->model->exceptions[partners->exceptions[k]];
        scales[k][0] = exception->coulomb_scale, scales[k][1] = exception->pair_scale;
    }
    mat_gpu_upload(frame->gpu, &charged->arrays.scales, scales, count * sizeof *scales);
    free(scales);
}

static void set_model(void *state, MatGpuFrame *frame, const MatGpuUpdate *update) {
    Charged *charged = state;
    const MatModel *model = frame->model;
    mat_census_take(&charged->census, model);
    if (update->partners && model->num_exceptions > 0)
        upload_scales(charged, frame, update->partners);
    if (frame->types.count == 0)
        return;
    if (update->needs_tables) {
        double cutoff = mat_settings_of(model)->cutoff;
        charged->settings = (MatChargedSettings){
            model->range, cutoff,
            .excluded_tail = cutoff * mat_pair_scaled_coulomb(mat_field_of(model), 0, cutoff).value};
        charged->exact_error = mat_upload_segments(frame, &charged->arrays.segments, &charged->arrays.segment_rows);
        charged->has_fast_rows = false;
    }
    note_charges(charged, model);
    if (!charged->has_fast_rows)
        upload_fast_rows(charged, frame);
    charged->pme.source = mat_pme_source(model);
    charged->pme.largest_charge = charged->largest_charge;
}

static MatProgram charged_program(const Charged *charged, const MatNeighbors *neighbors) {
    MatProgram program = mat_pair_program(neighbors, true);
    MAT_ADD_PART(&program, charged, MatChargedSettings, MAT_CHARGED_ARRAYS, charged);
    mat_add_source(&program, MAT_SOURCE_segments);
    return program;
}

static void queue_passes(Charged *charged, const MatNeighbors *neighbors, bool leaves_room) {
    const MatFrameSettings *frame = &neighbors->frame->settings;
    MatPasses *passes = &charged->passes;
    MatProgram program = charged_program(charged, neighbors);
    mat_define(&program, "FOLDED", charged->folded);
    const MatPass energy = {
        0, MAT_PHASE_FORCE, .observe = true, .first = true, .curves = {0, passes->num_functions}, .planes = 1};
    const MatPass forces = {1,
                            MAT_PHASE_FORCE,
                            .forces = true,
                            .observe = frame->want_virial,
                            .first = !frame->want_energy,
                            .curves = passes->force_curves,
                            .planes = 1,
                            .has_long_lists = true,
                            .leaves_room = leaves_room};
    if (frame->want_energy)
        mat_queue_pass(passes, neighbors, program, MAT_SOURCE_charged, &energy);
    if (frame->want_forces || frame->want_virial)
        mat_queue_pass(passes, neighbors, program, MAT_SOURCE_charged, &forces);
}

static void add_enthalpies(Charged *charged, const MatNeighbors *neighbors) {
    const MatGpuFrame *frame = neighbors->frame;
    double by_type[MAT_MAX_TYPES];
    mat_census_enthalpies(frame->model, &charged->census, frame->box.volume, by_type,
                          charged->settings.enthalpy_by_charge);
    mat_gpu_upload(frame->gpu, &charged->arrays.enthalpy_by_type, by_type, frame->model->num_types * sizeof *by_type);
    MatProgram program = charged_program(charged, neighbors);
    mat_add_source(&program, MAT_SOURCE_census);
    mat_launch(frame->gpu, &program, "add_enthalpies", mat_gpu_each(frame->gpu, frame->settings.particles));
}

static void queue(void *state, MatGpuFrame *frame, MatNeighbors *neighbors) {
    Charged *charged = state;
    MatGpu *gpu = frame->gpu;
    bool has_pme = charged->pme.source.split && charged->largest_charge > 0;
    const MatListClient client = mat_passes_as_client(&charged->passes, frame, has_pme);
    /* PME's short kernels can hide beside the pass, if the tiles and their charges are known beforehand. Only forces
     * can be added to from both streams. */
    bool beside = has_pme && !frame->settings.want_energy && !frame->settings.want_virial && !gpu->timing;
    do {
        if (beside)
            mat_gpu_stream(gpu, MAT_STREAM_FORK);
        mat_neighbors_queue(neighbors, &client);
        beside &= !frame->settings.relabeled;
        if (beside)
            mat_gpu_stream(gpu, MAT_STREAM_MARK);
        queue_passes(charged, neighbors, beside);
        if (beside)
            mat_queue_pme_beside(&charged->pme, neighbors);
    } while (mat_neighbors_must_repeat(neighbors));

    if (frame->settings.has_exceptions) {
        MatProgram program = charged_program(charged, neighbors);
        mat_add_source(&program, MAT_SOURCE_exceptions);
        mat_launch(gpu, &program, "add_exceptions", mat_gpu_each_cached(gpu, frame->settings.members));
    }
    if (has_pme && !beside)
        mat_queue_pme(&charged->pme, neighbors);
    if (frame->request->heat_flux)
        add_enthalpies(charged, neighbors);
}

static void add_on_host(const void *state, const MatGpuFrame *frame, MatTotals *totals) {
    mat_census_add_terms(frame->model, &((const Charged *)state)->census, frame->box.volume, frame->request, totals);
}

static void add_statistics(const void *state, const MatStatus *status, MatStatistics *statistics) {
    (void)status;
    const Charged *charged = state;
    statistics->table_error = fmax(charged->exact_error, charged->passes.fast_error);
}

const MatGpuFamily mat_gpu_charged = {sizeof(Charged), set_model, queue, add_on_host, add_statistics};
