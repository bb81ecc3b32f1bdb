/* What a structure analysis is asked for. This is compiled as C, as CUDA and as OpenCL. */
#ifndef MAT_STRUCTURE_JOB_H
#define MAT_STRUCTURE_JOB_H

/* As OVITO numbers them. */
#define MAT_STRUCTURE_OTHER 0
#define MAT_STRUCTURE_FCC 1
#define MAT_STRUCTURE_HCP 2
#define MAT_STRUCTURE_BCC 3
#define MAT_STRUCTURE_ICOSAHEDRAL 4

#define MAT_TOO_FEW_NEIGHBORS (-1) /* within the range */
#define MAT_MOST_NEAREST 32

typedef struct {
    double range_squared;
    int centrosymmetry_neighbors; /* or 0 for the type of structure */
    int unused;
} MatStructureSettings;

#endif
