/* Chooses the lists' skin, and where their anchors go, from how long they last. It counts steps and never reads a
 * clock, so runs repeat.
 *
 * An anchor is the position that an atom's list was built for. While atoms travel, each anchor is put ahead of its
 * atom, and the skin balances longer lists against more frequent builds. A solid can instead be settled: anchors go to
 * the atoms' mean positions, and the skin is made wider than their vibrations, so that the lists are seldom rebuilt. */
#ifndef MAT_GPU_SKIN_H
#define MAT_GPU_SKIN_H

#include "platforms/gpu/neighbors/planner.h"

typedef struct {
    double width;
    bool settled;
    int steps;        /* of dynamics, since the last build */
    int samples;      /* in the mean positions; while negative, builds until they are tried again */
    double per_step;  /* the skin that traveling atoms use up in a step */
    double top_speed; /* at the last build that was not settled */
    double amplitude; /* the farthest that an atom is from its mean position */
    double lifetime;  /* of settled lists, in steps */
} MatSkin;

MatSkin mat_skin_initial(void);

/* Call when particles may have joined that have no mean position. */
void mat_skin_forget_means(MatSkin *skin);

/* Tells the next build where to put the anchors. `expired` is whether moving atoms made it necessary. */
void mat_skin_describe(const MatSkin *skin, bool expired, MatBuildSettings *settings);

/* Takes note of a build that succeeded. */
void mat_skin_observe(MatSkin *skin, const MatBuildSettings *settings, const MatBuildReport *report);

/* Call when moving atoms have made the lists stale. `listed` is the number of entries in all of them. */
void mat_skin_adapt(MatSkin *skin, double range, double listed, double build_cost);

#endif
