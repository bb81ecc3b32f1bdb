/* Chooses the lists' skin, and where their anchors go, from how long they last. It counts steps and never reads a
 * clock, so runs repeat.
 *
 * In flight, anchors lead their atoms, and the skin balances longer lists against more frequent builds. A solid can
 * instead be settled: anchors go to the atoms' mean positions, and a skin that covers the vibrations seldom wears out.
 */
#ifndef MAT_GPU_SKIN_H
#define MAT_GPU_SKIN_H

#include "platforms/common/device.h"

typedef struct {
    double width;
    bool settled;
    int steps;        /* of dynamics, since the last build */
    int samples;      /* in the mean positions; while negative, builds until they are tried again */
    double wear;      /* skin used up in a step of flight */
    double top_speed; /* at the last build in flight */
    double stray;     /* the farthest that an atom is from its mean position */
    double lifetime;  /* of settled lists, in steps */
} MatSkin;

MatSkin mat_skin_initial(void);

/* Call when particles may have joined that have no mean position. */
void mat_skin_forget_means(MatSkin *skin);

/* Tells the next build where to put the anchors. `outrun` is whether atoms in motion made it necessary. */
void mat_skin_describe(const MatSkin *skin, bool outrun, MatSettings *settings);

/* Takes note of a build that succeeded. */
void mat_skin_observe(MatSkin *skin, const MatSettings *settings, const MatBuildReport *report);

/* Call when atoms in motion have outrun the lists. `listed` is the number of entries in all of them. */
void mat_skin_adapt(MatSkin *skin, double range, double listed, bool two_passes);

#endif
