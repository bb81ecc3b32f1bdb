#include "platforms/gpu/frame/frame.h"

#include "core/model/faults.h"
#include <string.h>

/* More types would take too many of a float's bits, and are looked up by particle instead. */
enum { MOST_PACKED_TYPES = 64 };

static void clear_status(MatGpuFrame *frame) {
    mat_gpu_upload(frame->gpu, &frame->arrays.status, &(MatStatus){0}, sizeof(MatStatus));
}

void mat_frame_init(MatGpuFrame *frame, MatGpu *gpu, int particles, int padded_particles) {
    *frame = (MatGpuFrame){.settings = {.particles = particles, .padded_particles = padded_particles}, .gpu = gpu};
    frame->arrays.mirror.address = gpu->device.mirror_address;
    clear_status(frame);
}

void mat_frame_destroy(MatGpuFrame *frame) {
    mat_wrapping_destroy(&frame->wrapping);
}

static int type_mask(int num_types) {
    int mask = 0;
    while (mask + 1 < num_types)
        mask = 2 * mask + 1;
    return mask < MOST_PACKED_TYPES ? mask : 0;
}

void mat_frame_upload_particles(MatGpuFrame *frame, const MatPartners *partners) {
    MatGpu *gpu = frame->gpu;
    MatFrameSettings *settings = &frame->settings;
    const MatModel *model = frame->model;
    size_t count = model->num_particles;
    int members = 0;
    for (size_t i = 0; i < count; i++)
        members += model->types[i] != MAT_NO_TYPE;
    settings->members = members;
    settings->has_charges = model->charges != NULL;
    settings->has_exceptions = model->num_exceptions > 0;
    settings->relabeled = true;
    memcpy(settings->electric_field, model->electric_field, sizeof model->electric_field);
    mat_gpu_upload(gpu, &frame->arrays.types, model->types, count * sizeof(int));
    if (settings->has_charges)
        mat_gpu_upload(gpu, &frame->arrays.charges, model->charges, count * sizeof(double));
    if (partners && settings->has_exceptions) {
        mat_gpu_upload(gpu, &frame->arrays.first_partner, partners->first, (count + 1) * sizeof(int));
        mat_gpu_upload(gpu, &frame->arrays.partners, partners->partners, partners->first[count] * sizeof(int));
    }
}

void mat_frame_upload_types(MatGpuFrame *frame) {
    frame->settings.type_mask = type_mask(frame->types.count);
    mat_gpu_upload(frame->gpu, &frame->arrays.compact_types, frame->types.compact, sizeof frame->types.compact);
}

void mat_frame_bind(MatGpuFrame *frame, const MatGpuContext *context) {
    frame->arrays.posq.address = context->posq;
    frame->arrays.posq_correction.address = context->posq_correction;
    frame->arrays.velm.address = context->velm;
    frame->arrays.particle_of.address = context->atom_index;
    frame->arrays.forces.address = context->forces;
    frame->num_sums = 0;
}

void mat_frame_begin(MatGpuFrame *frame, const MatGpuContext *context, const MatRequest *request) {
    MatGpu *gpu = frame->gpu;
    MatFrameSettings *settings = &frame->settings;
    const bool *periodic = frame->model->periodic;
    if (gpu->failed || !mat_gpu_check(gpu, mat_box_init(&frame->box, context->box, periodic, &gpu->error)))
        return;
    mat_frame_bind(frame, context);
    memcpy(settings->box, context->box, sizeof settings->box);
    memcpy(settings->duals, frame->box.duals, sizeof settings->duals);
    settings->thinnest = frame->box.thinnest;

    frame->request = request;
    settings->dynamics = request->dynamics;
    settings->moving = request->moving;
    settings->want_forces = request->forces;
    settings->want_energy = request->energy || request->particle_energies || request->heat_flux;
    settings->want_virial = request->virial || request->particle_virials || request->heat_flux;
    settings->want_field_energy =
        settings->want_energy && mat_has_electric_field(frame->model) && !request->omit_field_energy;
    settings->unwrap =
        context->cell_offsets && (settings->want_field_energy || !(periodic[0] && periodic[1] && periodic[2]));

    size_t plane = settings->particles * mat_gpu_real_size(gpu);
    if (settings->unwrap)
        mat_wrapping_update(&frame->wrapping, gpu, context, settings->particles, &frame->arrays.cell_offsets);
    if (settings->want_energy)
        mat_gpu_reserve(gpu, &frame->arrays.energies, plane);
    if (settings->want_virial)
        mat_gpu_reserve(gpu, &frame->arrays.virials, 9 * plane);
}

MatProgram mat_frame_program(const MatGpuFrame *frame) {
    MatProgram program = mat_plain_program();
    MAT_ADD_PART(&program, frame, MatFrameSettings, MAT_FRAME_ARRAYS, frame);
    mat_add_source(&program, MAT_SOURCE_frame);
    return program;
}

static void launch_own(MatGpuFrame *frame, const char *kernel, MatLaunch launch) {
    MatProgram program = mat_frame_program(frame);
    mat_add_source(&program, MAT_SOURCE_totals);
    mat_add_source(&program, MAT_SOURCE_field);
    mat_launch(frame->gpu, &program, kernel, launch);
}

void mat_frame_publish(MatGpuFrame *frame) {
    MatGpu *gpu = frame->gpu;
    if (!gpu->device.note_published)
        return;
    launch_own(frame, "publish", (MatLaunch){.blocks = 1, .threads = MAT_GROUP});
    if (!gpu->failed)
        mat_gpu_check(gpu, gpu->device.note_published(gpu->device.owner, &gpu->error));
}

void mat_frame_add_electric_field(MatGpuFrame *frame) {
    if (mat_has_electric_field(frame->model) && !frame->request->omit_field)
        launch_own(frame, "add_electric_field", mat_gpu_each(frame->gpu, frame->settings.particles));
}

MatLaunch mat_frame_summing(MatGpuFrame *frame, size_t threads) {
    MatLaunch launch = mat_gpu_each(frame->gpu, threads);
    launch.blocks = mat_min(launch.blocks, MAT_SUM_BLOCKS);
    launch.shared_bytes = launch.threads * sizeof(double[MAT_SUMS]);
    frame->settings.first_sum = frame->num_sums;
    frame->num_sums += launch.blocks;
    return launch;
}

static void note_hazard(MatHazards *hazards, const MatFault *fault) {
    if (fault->kind == MAT_FAULT_COLLAPSE)
        mat_note_collapse(hazards, fault->particles[0], fault->particles[1], fault->distance);
    else if (fault->kind == MAT_FAULT_OVERFLOW)
        mat_note_overflow(hazards, fault->particles[0]), hazards->clipped = true;
}

static bool describe_fault(const MatModel *model, const MatFault *fault, MatError *error) {
    if (fault->kind == MAT_FAULT_COORDINATE)
        return mat_fault_coordinate(fault->particles[0], error);
    if (fault->kind == MAT_FAULT_FAR_OUT)
        return mat_fault_far_out(fault->particles[0], error);
    if (fault->kind == MAT_FAULT_COINCIDENT)
        return mat_fault_coincident(fault->particles[0], fault->particles[1], error);
    MatHazards hazards = {0};
    note_hazard(&hazards, fault);
    return mat_refuse_hazards(model, &hazards, error);
}

const MatMirror *mat_frame_await(MatGpuFrame *frame, int serial) {
    MatGpu *gpu = frame->gpu;
    const MatMirror *mirror = mat_gpu_read_mirror(gpu, serial);
    MatStatus status;
    if (mirror && mirror->signal & MAT_SIGNAL_FAULT && mat_gpu_download(gpu, &frame->arrays.status, &status)) {
        clear_status(frame);
        mat_gpu_check(gpu, describe_fault(frame->model, &status.fault, &gpu->error));
    }
    return gpu->failed ? NULL : mirror;
}

static void add_sums(const MatGpuFrame *frame, const MatMirror *mirror, MatTotals *totals) {
    for (int row = 0; mirror && row < frame->num_sums; row++) {
        totals->energy += mirror->sums[row][0];
        totals->work += mirror->sums[row][MAT_SUM_WORK];
        for (int k = 0; k < 9; k++)
            totals->virial[k / 3][k % 3] += mirror->sums[row][MAT_SUM_VIRIAL + k];
    }
}

/* The kernels write nothing for a particle that takes no part. */
static void read_particles(MatGpuFrame *frame, const MatArray *array, double *values, size_t width) {
    const MatModel *model = frame->model;
    if (values)
        mat_gpu_download_reals(frame->gpu, array, values, model->num_particles * width);
    for (int i = 0; values && i < model->num_particles; i++)
        if (model->types[i] == MAT_NO_TYPE)
            memset(values + i * width, 0, width * sizeof *values);
}

void mat_frame_read_results(MatGpuFrame *frame, MatTotals *totals) {
    const MatFrameSettings *settings = &frame->settings;
    bool has_sums = (settings->want_energy || settings->want_virial) && !frame->request->heat_flux;
    if (settings->dynamics && !has_sums)
        return;
    mat_gpu_enter_phase(frame->gpu, MAT_NUM_PHASES);
    launch_own(frame, "sum_observables", mat_frame_summing(frame, has_sums ? settings->particles / 4 : 0));
    const MatMirror *mirror = mat_frame_await(frame, -1);
    add_sums(frame, mirror, totals);
    for (int k = 0; mirror && k < MAT_HAZARD_KINDS; k++)
        note_hazard(&totals->hazards, &mirror->hazards[k]);
    read_particles(frame, &frame->arrays.energies, frame->request->particle_energies, 1);
    read_particles(frame, &frame->arrays.virials, frame->request->particle_virials, 9);
}
