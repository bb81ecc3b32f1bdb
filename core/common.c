#include "core/common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool mat_fail(MatError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

void *mat_allocate(size_t count, size_t size, MatError *error) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        mat_fail(error, "Out of memory while allocating %.1f MB.", (double)count * (double)size / 1e6);
    return memory;
}
