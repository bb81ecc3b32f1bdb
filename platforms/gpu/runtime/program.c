#include "platforms/gpu/runtime/program.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 12 };

struct MatCompiled {
    MatRecipe recipe;
    void *handle;
    struct {
        const char *name;
        void *handle;
    } kernels[MOST_KERNELS];
    MatCompiled *next;
};

MatProgram mat_plain_program(void) {
    return (MatProgram){.recipe = {.most_threads = MAT_PLAIN_THREADS, .fewest_blocks = 1}};
}

void mat_add_header(MatProgram *program, const char *header) {
    assert(program->recipe.num_headers <= MAT_MOST_PARTS);
    program->recipe.headers[program->recipe.num_headers++] = header;
}

void mat_add_source(MatProgram *program, const char *source) {
    assert(program->recipe.num_sources < MAT_MOST_SOURCES);
    program->recipe.sources[program->recipe.num_sources++] = source;
}

void mat_define(MatProgram *program, const char *name, int value) {
    MatRecipe *recipe = &program->recipe;
    assert(recipe->num_defines < MAT_MOST_DEFINES);
    recipe->names[recipe->num_defines] = name;
    recipe->values[recipe->num_defines++] = value;
}

void mat_forget_programs(MatGpu *gpu) {
    while (gpu->compiled) {
        MatCompiled *next = gpu->compiled->next;
        free(gpu->compiled);
        gpu->compiled = next;
    }
}

static void write_source(FILE *text, const MatRecipe *recipe, const MatProgram *program) {
    fprintf(text,
            "#define MAT_KERNEL_CODE\n#define MOST_THREADS %d\n#define FEWEST_BLOCKS %d\n#define EXACT_THREADS %d\n",
            recipe->most_threads, recipe->fewest_blocks, recipe->exact_threads);
    for (int k = 0; k < recipe->num_defines; k++)
        fprintf(text, "#define %s %d\n", recipe->names[k], (int)recipe->values[k]);
    for (int k = 0; k < recipe->num_headers; k++)
        fputs(recipe->headers[k], text);
    fputs("#define JOB_SETTINGS(X)", text);
    for (int k = 0; k < program->num_parts; k++)
        fprintf(text, " %s", program->parts[k].settings_field);
    fputs("\n#define JOB_ARRAYS(X)", text);
    for (int k = 0; k < program->num_parts; k++)
        fprintf(text, " %s", program->parts[k].array_fields);
    fprintf(text, "\n%s%s", MAT_SOURCE_portable, MAT_SOURCE_blocks);
    for (int k = 0; k < recipe->num_sources; k++)
        fputs(recipe->sources[k], text);
}

static bool compile(MatGpu *gpu, const MatProgram *program, MatCompiled *compiled) {
    const MatRecipe *recipe = &compiled->recipe;
    char *source = NULL;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (text)
        write_source(text, recipe, program);
    bool succeeded = text && fclose(text) == 0
                         ? gpu->device.compile(gpu->device.owner, source, recipe->most_threads * recipe->fewest_blocks,
                                               &compiled->handle, &gpu->error)
                         : mat_fail(&gpu->error, "Out of memory while assembling a kernel.");
    free(source);
    return mat_gpu_check(gpu, succeeded);
}

static MatCompiled *find_program(MatGpu *gpu, const MatProgram *program, int threads) {
    MatRecipe recipe = program->recipe;
    recipe.exact_threads = threads > gpu->device.limits.most_undeclared_threads ? threads : 0;
    for (MatCompiled *compiled = gpu->compiled; compiled; compiled = compiled->next)
        if (memcmp(&compiled->recipe, &recipe, sizeof recipe) == 0)
            return compiled;
    MatCompiled *compiled = mat_gpu_host_memory(gpu, 1, sizeof *compiled);
    if (!compiled)
        return NULL;
    *compiled = (MatCompiled){.recipe = recipe, .next = gpu->compiled};
    if (compile(gpu, program, compiled))
        return gpu->compiled = compiled;
    free(compiled);
    return NULL;
}

static void *find_kernel(MatGpu *gpu, MatCompiled *compiled, const char *name) {
    int k = 0;
    while (compiled->kernels[k].name && strcmp(compiled->kernels[k].name, name) != 0)
        k++;
    void **handle = &compiled->kernels[k].handle;
    if (!compiled->kernels[k].name &&
        !mat_gpu_check(gpu, gpu->device.find_kernel(gpu->device.owner, compiled->handle, name, handle, &gpu->error)))
        return NULL;
    compiled->kernels[k].name = name;
    return *handle;
}

static void pack(const MatProgram *program, MatArguments *arguments) {
    uint64_t *next = arguments->data;
    arguments->count = 0;
    for (const MatPart *part = program->parts; part < program->parts + program->num_parts; part++) {
        memcpy(next, part->settings, part->settings_bytes);
        next += part->settings_bytes / sizeof *next;
        arguments->sizes[arguments->count++] = part->settings_bytes;
    }
    for (const MatPart *part = program->parts; part < program->parts + program->num_parts; part++)
        for (size_t k = 0; k < part->num_arrays; k++) {
            *next++ = part->arrays[k].address;
            arguments->sizes[arguments->count++] = sizeof *next;
        }
}

static bool arguments_fit(const MatProgram *program) {
    size_t bytes = 0, count = 0;
    for (const MatPart *part = program->parts; part < program->parts + program->num_parts; part++) {
        bytes += part->settings_bytes + part->num_arrays * sizeof(uint64_t);
        count += 1 + part->num_arrays;
    }
    return bytes <= sizeof((MatArguments *)NULL)->data && count <= MAT_MOST_ARGUMENTS;
}

void mat_launch(MatGpu *gpu, const MatProgram *program, const char *kernel, MatLaunch launch) {
    if (gpu->failed ||
        !mat_gpu_check(gpu, arguments_fit(program) || mat_fail(&gpu->error, "%s has too many arguments.", kernel)))
        return;
    MatCompiled *compiled = find_program(gpu, program, launch.threads);
    void *handle = compiled ? find_kernel(gpu, compiled, kernel) : NULL;
    MatArguments arguments;
    pack(program, &arguments);
    if (handle)
        mat_gpu_check(gpu, gpu->device.launch(gpu->device.owner, handle, &arguments, &launch, &gpu->error));
}
