#include "platforms/gpu/neighbors/skin.h"

#include "core/space/skin.h"
#include <math.h>
#include <string.h>

enum { FEWEST_SAMPLES = 6, MOST_SAMPLES = 12, PATIENCE = 24, PAUSE = 200 };

static const double INITIAL = 0.06, THINNEST = 0.02, THICKEST = 0.2;

/* An anchor is at most this share of the distance allowed from its atom, and leads it by no longer than atoms fly
 * straight, in ps. */
static const double LEAD_SHARE = 0.9, SETTLED_SHARE = 0.7, LONGEST_LEAD = 0.025;

/* A settled skin starts this much wider than the vibrations, and grows until builds take this share of the time. */
static const double AMPLITUDE_MARGIN = 1.1, BUILD_SHARE = 0.03;

/* What a build's launches cost on a large GPU, in list entries walked. */
static const double LAUNCHES_IN_ENTRIES = 1.6e7;

MatSkin mat_skin_initial(void) {
    return (MatSkin){.width = INITIAL};
}

void mat_skin_forget_means(MatSkin *skin) {
    skin->samples = mat_min(skin->samples, 0);
}

void mat_skin_describe(const MatSkin *skin, bool expired, MatBuildSettings *settings) {
    double lead = (skin->settled ? SETTLED_SHARE : LEAD_SHARE) * skin->width / 2;
    settings->settled = skin->settled && expired;
    settings->lead_limit = (float)lead;
    settings->lead_time = skin->top_speed > 0 ? (float)fmin(lead / skin->top_speed, LONGEST_LEAD) : 0;
    settings->mean_weight = expired && skin->samples >= 0 ? 1.0F / (float)mat_min(skin->samples + 1, MOST_SAMPLES) : 0;
}

static double float_in(int bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double blend(double old, double new) {
    return old == 0 ? new : (old + new) / 2;
}

void mat_skin_observe(MatSkin *skin, const MatBuildSettings *settings, const MatBuildReport *report) {
    skin->steps = 0;
    if (float_in(report->top_speed) > 0)
        skin->top_speed = float_in(report->top_speed);
    if (settings->mean_weight > 0)
        skin->amplitude = blend(skin->amplitude, float_in(report->amplitude));
    if (settings->mean_weight > 0 || skin->samples < 0)
        skin->samples = mat_min(skin->samples + 1, PATIENCE);
}

void mat_skin_adapt(MatSkin *skin, double range, double listed, double build_cost) {
    double build = build_cost + LAUNCHES_IN_ENTRIES / fmax(listed, 1);
    double aim = build / BUILD_SHARE, settled_width = 2 * AMPLITUDE_MARGIN * skin->amplitude;
    if (skin->settled) {
        skin->lifetime += (fmin(skin->steps, 2 * aim) - skin->lifetime) / 4;
        settled_width = skin->width * (skin->steps < aim ? 1.03 : 0.99);
    } else {
        skin->per_step = blend(skin->per_step, skin->width / skin->steps);
        skin->lifetime = aim;
    }

    double width = fmin(fmax(mat_cheapest_skin(range, build, skin->per_step), THINNEST), THICKEST);
    bool settle = skin->samples >= FEWEST_SAMPLES && settled_width <= THICKEST &&
                  mat_step_cost(range, settled_width, build, skin->lifetime) <
                      mat_step_cost(range, width, build, width / skin->per_step);
    /* Keeping the means costs a little, so they are dropped for a while when they do not pay. */
    if (!settle && (skin->settled || skin->samples >= PATIENCE))
        skin->samples = -PAUSE, skin->amplitude = 0;
    skin->settled = settle;
    skin->width = settle ? fmax(settled_width, THINNEST) : width;
}
