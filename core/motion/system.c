#include "core/motion/system.h"

#include "core/space/box.h"
#include <string.h>

void mat_system_run(MatSystem *system, int task, MatMotionSettings settings, double sums[MAT_MOTION_SUMS]) {
    double unused[MAT_MOTION_SUMS];
    settings.particles = system->particles, settings.bodies = system->bodies;
    system->run(system, task, &settings, memset(sums ? sums : unused, 0, sizeof unused));
}

MatSnapshot mat_system_save(MatSystem *system, int place) {
    system->fill(system, MAT_MOTION_copies, NULL, system->particles * sizeof(double[2][3]));
    mat_system_run(system, MAT_TASK_SAVE, (MatMotionSettings){.place = place}, NULL);
    MatSnapshot snapshot = {.place = system->failed ? -1 : place};
    memcpy(snapshot.box, system->box, sizeof snapshot.box);
    return snapshot;
}

void mat_system_restore(MatSystem *system, const MatSnapshot *snapshot) {
    if (snapshot->place < 0)
        return;
    bool failed = system->failed;
    system->failed = false;
    memcpy(system->box, snapshot->box, sizeof system->box);
    system->set_box(system);
    mat_system_run(system, MAT_TASK_RESTORE, (MatMotionSettings){.place = snapshot->place}, NULL);
    system->failed |= failed;
}

void mat_system_map_box(MatSystem *system, const double map[3][3], const double from[3][3]) {
    double box[3][3];
    for (int axis = 0; axis < 3; axis++)
        for (int a = 0; a < 3; a++)
            box[axis][a] = mat_dot(map[a], from[axis]);
    memcpy(system->box, box, sizeof box);
    system->set_box(system);
}

void mat_system_strain(MatSystem *system, const double map[3][3], bool velocities) {
    MatMotionSettings settings = {.with_velocities = velocities};
    memcpy(settings.map, map, sizeof settings.map);
    mat_invert(map, settings.velocity_map);
    mat_system_run(system, MAT_TASK_STRAIN_BODIES, settings, NULL);
    mat_system_map_box(system, map, system->box);
}
