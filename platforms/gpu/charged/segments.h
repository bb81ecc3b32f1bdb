/* The exact rows of charged pairs: fine cubics in r^2, in segments that end wherever a function is not smooth. */
#ifndef MAT_GPU_SEGMENTS_H
#define MAT_GPU_SEGMENTS_H

#include "platforms/gpu/frame/frame.h"

/* The functions are the terms of each pair of types, Coulomb, and its excluded form. Returns their worst force error.
 */
double mat_upload_segments(const MatGpuFrame *frame, MatArray *segments, MatArray *rows);

#endif
