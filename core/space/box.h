/* A triclinic box of any size, with any of its axes open. */
#ifndef MAT_BOX_H
#define MAT_BOX_H

#include "core/common.h"

MAT_BEGIN_C

typedef struct {
    double vectors[3][3]; /* one a row; an open axis has zeros */
    double duals[3][3];   /* duals[k] . x is the fractional coordinate along a periodic axis; an open axis has zeros */
    double thinnest;      /* the least distance between opposite periodic faces, or infinity */
    double volume;        /* of the vectors as given, the open ones too */
    bool periodic[3];
} MatBox;

/* Fails if a vector is not finite, or the periodic ones are not independent. */
bool mat_box_init(MatBox *box, const double vectors[3][3], const bool periodic[3], MatError *error);

static inline double mat_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void mat_cross(const double a[3], const double b[3], double product[3]) {
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

void mat_invert(const double matrix[3][3], double inverse[3][3]);

/* moved = x + shift[0] a + shift[1] b + shift[2] c. The two may be the same array. */
static inline void mat_box_translate(const MatBox *box, const double x[3], const double shift[3], double moved[3]) {
    for (int k = 0; k < 3; k++)
        moved[k] =
            x[k] + (shift[0] * box->vectors[0][k] + shift[1] * box->vectors[1][k] + shift[2] * box->vectors[2][k]);
}

/* Brings the tilts of a box in OpenMM's form within half of an edge. Returns whether any was not. */
bool mat_reduce_box(double vectors[3][3]);

/* Moves a molecule's atoms together by periodic vectors, until their center is in the box as OpenMM has it. */
void mat_wrap_molecule(const double vectors[3][3], const bool periodic[3], const int *atoms, int count,
                       double (*positions)[3]);

/* Replaces a displacement by its shortest image, however small or tilted the box is. */
void mat_box_nearest_image(const MatBox *box, double d[3]);

/* Calls `visit` with each image of d, other than d itself, that is shorter than `range`. */
void mat_box_other_images(const MatBox *box, const double d[3], double range,
                          void (*visit)(void *data, const double image[3]), void *data);

MAT_END_C
#endif
