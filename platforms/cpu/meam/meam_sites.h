/* What cpu_meam.c gives the vectorized work for one atom. */
#ifndef MAT_CPU_MEAM_SITES_H
#define MAT_CPU_MEAM_SITES_H

#include "core/meam/meam_potential.h"
#include "platforms/cpu/meam/tally.h"

/* All that an atom needs of one type of neighbor. */
typedef struct {
    float element[MAT_MEAM_ELEMENT_REALS];
    float first_row, unused[3];                 /* of the pair's spline */
    float inner[MAT_MEAM_MAX_ELEMENTS];         /* by the screener's type: Cmin */
    float limits[MAT_MEAM_MAX_ELEMENTS + 2][2]; /* likewise, as in MatMeamPotential. It is read four floats at a time */
} MatCpuMeamPair;

/* By compact type. */
typedef struct {
    MatMeamSettings settings;
    MatTypesInUse types;
    MatCpuMeamPair *pairs; /* [atom's][neighbor's] */
    float (*pair_rows)[4];
} MatCpuMeamTables;

/* One thread's. Start from all zeros. */
typedef struct {
    MatCpuTally tally;
    MatCpuBuffer neighbors, triples;
    char apart[64]; /* from the next thread's cache line */
} MatCpuMeamScratch;

typedef struct {
    const MatCpuMeamTables *tables;
    const MatCpuNeighbors *neighbors;
    MatCpuChunk *chunk;
    MatCpuMeamScratch *scratch;
    MatTotals *totals; /* the chunk's, which get a virial of the kind MAT_MEAM_VIRIAL_TO_OWNER */
    int virial;        /* not MAT_MEAM_VIRIAL_SHARED */
    bool slopes;
} MatCpuMeamTask;

/* Finds one atom's energy, and tallies the forces that come from it. A failure's error is the chunk's. */
typedef bool MatCpuMeamKernel(const MatCpuMeamTask *task, int atom, double *energy);

#endif
