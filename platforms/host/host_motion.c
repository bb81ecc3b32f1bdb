#include "platforms/host/host_motion.h"

#include <string.h>
#include <tgmath.h>

/* The items are cut into this many shares. Fewer than the second number are not worth waking threads for. */
enum { SHARES = 64, FEWEST_FOR_THREADS = 8000 };

#define GLOBAL
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#define AXES(k) for (int k = 0; (k) < 3; (k)++) // NOLINT(bugprone-macro-parentheses): a declaration.
#define AS_FIELD(type, name) type *name;        // NOLINT(bugprone-macro-parentheses): likewise.
#define AS_VALUE(type, name) particles->arrays[MAT_MOTION_##name],

typedef struct {
    MatMotionSettings motion;
    MatHostParticles particles;
    MAT_MOTION_ARRAYS(AS_FIELD)
} Job;

INLINE int particle_in(const Job *job, int slot) {
    (void)job;
    return slot;
}

INLINE double mass_of(const Job *job, int slot) {
    return job->particles.masses[slot];
}

INLINE void get_position(const Job *job, int slot, double x[3]) {
    memcpy(x, job->particles.positions[slot], sizeof(double[3]));
}

INLINE void set_position(const Job *job, int slot, const double x[3]) {
    AXES(a)
        job->particles.positions[slot][a] = x[a];
}

INLINE void get_velocity(const Job *job, int slot, double v[3]) {
    memcpy(v, job->particles.velocities[slot], sizeof(double[3]));
}

INLINE void set_velocity(const Job *job, int slot, const double v[3]) {
    AXES(a)
        job->particles.velocities[slot][a] = v[a];
}

INLINE void get_force(const Job *job, int slot, double force[3]) {
    memcpy(force, job->particles.forces[slot], sizeof(double[3]));
}

INLINE double get_energy_and_virial(const Job *job, int slot, double virial[3][3]) {
    memcpy(virial, job->particles.virials + 9 * (size_t)slot, sizeof(double[9]));
    return job->particles.energies[slot];
}

#include "core/motion/motion_tasks.h"

typedef struct {
    Job job;
    int task, num_threads;
    double sums[SHARES][MAT_MOTION_SUMS];
} Work;

static void run_shares(void *data, int thread) {
    Work *work = data;
    const Job job = work->job;
    long long items = mat_task_items(work->task, &job.motion);
    for (int share = thread * SHARES / work->num_threads; share < (thread + 1) * SHARES / work->num_threads; share++) {
        double sums[MAT_MOTION_SUMS] = {0};
        for (int item = (int)(items * share / SHARES), end = (int)(items * (share + 1) / SHARES); item < end; item++)
            run_task(&job, work->task, item, sums);
        memcpy(work->sums[share], sums, sizeof sums);
    }
}

void mat_host_run_task(const MatHostServices *services, const MatHostParticles *particles, int task,
                       const MatMotionSettings *settings, double sums[MAT_MOTION_SUMS]) {
    Work work = {{*settings, *particles, MAT_MOTION_ARRAYS(AS_VALUE)},
                 task,
                 .num_threads = settings->particles < FEWEST_FOR_THREADS ? 1 : services->num_threads};
    if (work.num_threads == 1)
        run_shares(&work, 0);
    else
        services->run(services->host, run_shares, &work);
    for (int share = 0; share < SHARES; share++)
        mat_merge_motion_sums(sums, work.sums[share]);
}
