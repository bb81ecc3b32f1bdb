/* The assertions of the C tests. */
#ifndef CHECKS_H
#define CHECKS_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, "", __FILE__, __LINE__)
#define CHECK_NEAR(value, expected, tolerance) CHECK(fabs((value) - (expected)) <= (tolerance))
#define CHECK_SAYS(text, part) check(strstr((text), (part)) != NULL, (part), (text), __FILE__, __LINE__)

static inline void check(bool holds, const char *what, const char *detail, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n%s\n", file, line, what, detail);
        abort();
    }
}

#endif
