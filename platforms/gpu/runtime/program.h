/* Puts a program together, compiles it the first time that it is seen, and launches its kernels.
 *
 * Kernels are given a Job, which is made of parts. Each folder has its own: a struct of settings and a list of arrays,
 * declared in a file NAME_job.h that the host and the kernels both compile. A kernel reads job->NAME.setting and
 * job->array, and gets only the parts that its program asked for. */
#ifndef MAT_GPU_PROGRAM_H
#define MAT_GPU_PROGRAM_H

#include "kernel_sources.h"
#include "platforms/gpu/runtime/gpu.h"

enum { MAT_MOST_PARTS = 5, MAT_MOST_SOURCES = 12, MAT_MOST_DEFINES = 24 };

/* All that decides the compiled code. Its strings must be constants, since they are compared by address. */
typedef struct {
    int most_threads, fewest_blocks; /* bounds that limit the registers */
    int exact_threads;               /* or 0 */
    int num_headers, num_sources, num_defines;
    intptr_t values[MAT_MOST_DEFINES];
    const char *headers[MAT_MOST_PARTS + 1], *sources[MAT_MOST_SOURCES], *names[MAT_MOST_DEFINES];
} MatRecipe;

typedef struct {
    const char *settings_field, *array_fields; /* as the kernels declare them */
    const void *settings;                      /* these two are read at each launch */
    const MatArray *arrays;
    size_t settings_bytes, num_arrays;
} MatPart;

typedef struct {
    MatRecipe recipe;
    int num_parts;
    MatPart parts[MAT_MOST_PARTS];
} MatProgram;

/* The host's side of a part, as two members of a struct. */
#define MAT_AS_ARRAY(type, name) MatArray name;
#define MAT_PART_MEMBERS(Settings, ARRAYS)                                                                             \
    Settings settings;                                                                                                 \
    struct {                                                                                                           \
        ARRAYS(MAT_AS_ARRAY)                                                                                           \
    } arrays

/* Adds the part whose members `owner` points to. */
#define MAT_ADD_PART(program, name, Settings, ARRAYS, owner)                                                           \
    do {                                                                                                               \
        _Static_assert(sizeof(Settings) % sizeof(uint64_t) == 0, "parts are packed without padding");                  \
        mat_add_header(program, MAT_SOURCE_##name##_job);                                                              \
        (program)->parts[(program)->num_parts++] =                                                                     \
            (MatPart){"X(" #Settings ", " #name ")",      #ARRAYS "(X)",    &(owner)->settings,                        \
                      (const MatArray *)&(owner)->arrays, sizeof(Settings), sizeof(owner)->arrays / sizeof(MatArray)}; \
    } while (0)

/* The same for a part that has no arrays. */
#define MAT_ADD_SETTINGS(program, name, Settings, settings)                                                            \
    do {                                                                                                               \
        mat_add_header(program, MAT_SOURCE_##name##_job);                                                              \
        (program)->parts[(program)->num_parts++] =                                                                     \
            (MatPart){"X(" #Settings ", " #name ")", "", settings, NULL, sizeof(Settings), 0};                         \
    } while (0)

/* A program for mat_gpu_each. */
MatProgram mat_plain_program(void);

/* Headers come before the Job's definition, and sources after it, each in the order added. */
void mat_add_header(MatProgram *program, const char *header);
void mat_add_source(MatProgram *program, const char *source);
void mat_define(MatProgram *program, const char *name, int value);

void mat_launch(MatGpu *gpu, const MatProgram *program, const char *kernel, MatLaunch launch);

void mat_forget_programs(MatGpu *gpu);

#endif
