/* The choice of PME's meshes, and the formulas that every platform's PME shares. */
#include "core/pme/pme_mesh.h"
#include "tests/core/checks.h"

typedef double real, lanes;
#include "core/pme/pme_formulas.h"

static MatError error;
static const MatModel model = {.default_box = {{4, 0, 0}, {0, 0.1, 0}, {0, 0, 8}}};

/* The default box, stretched along x and z. */
static bool choose(double x, double z, double thickness, MatRequest request, MatPmeMeshes *meshes) {
    const MatEwaldSplit split = mat_ewald_split(5e-4, 1);
    MatBox box;
    CHECK(mat_box_init(&box, (const double[3][3]){{4 * x, 0, 0}, {0, 0.1, 0}, {0, 0, 8 * z}},
                       (bool[]){true, true, thickness == 0}, &error));
    return mat_pme_choose_meshes(&(MatPmeSource){&split, 1, &model}, &box, thickness, &request, meshes, &error);
}

static void test_sizes(void) {
    MatPmeMeshes meshes;
    const int *size = meshes.meshes[0].size;
    CHECK(choose(1, 1, 0, (MatRequest){.energy = true}, &meshes) && meshes.count == 1);
    CHECK(size[0] == 32 && size[1] == 6 && size[2] == 64);
    CHECK(choose(0.5, 2, 0, (MatRequest){.forces = true}, &meshes) && size[0] == 32 && size[2] > 128 / 1.05 &&
          size[2] < 150);
    CHECK(choose(1, 1, 20, (MatRequest){.forces = true}, &meshes) && size[2] >= 2 * 21 * 8);
    CHECK(!choose(1e4, 1e4, 0, (MatRequest){.forces = true}, &meshes));
    CHECK_SAYS(error.message, "PME would need a mesh");
    CHECK(!choose(1, 1, 1e7, (MatRequest){.forces = true}, &meshes));
    CHECK_SAYS(error.message, "has an ion left the slab?");
}

/* The energy's meshes have shares that sum to 1, so their mean size must change smoothly with the box. */
static void test_blending(void) {
    double last[2] = {32, 64};
    for (int step = 0; step < 3000; step++) {
        double x = 1 + 1e-4 * step, z = 1 + 1.1e-4 * step, sum = 0, mean[2] = {0, 0};
        MatPmeMeshes meshes, alone;
        CHECK(choose(x, z, 0, (MatRequest){.energy = true}, &meshes));
        CHECK(choose(x, z, 0, (MatRequest){.forces = true}, &alone) && alone.count == 1);
        for (const MatPmeMesh *mesh = meshes.meshes; mesh < meshes.meshes + meshes.count; mesh++) {
            double share = mesh->waves.scale / alone.meshes[0].waves.scale;
            sum += share, mean[0] += share * mesh->size[0], mean[1] += share * mesh->size[2];
        }
        CHECK_NEAR(sum, 1, 1e-12);
        for (int k = 0; k < 2; last[k] = mean[k], k++)
            CHECK_NEAR(mean[k], last[k], 0.2);
    }
    CHECK(last[0] > 39 && last[1] > 80);
}

static void test_window(void) {
    for (int step = 0; step <= 10; step++) {
        double weights[MAT_PME_ORDER], slopes[MAT_PME_ORDER], later[MAT_PME_ORDER], unused[MAT_PME_ORDER], sum = 0,
                                                                                                           center = 0;
        mat_pme_weigh(step / 10.0, weights, slopes);
        mat_pme_weigh(step / 10.0 + 1e-7, later, unused);
        for (int k = 0; k < MAT_PME_ORDER; k++) {
            CHECK_NEAR((later[k] - weights[k]) / 1e-7, slopes[k], 1e-6);
            sum += weights[k], center += k * weights[k];
        }
        CHECK_NEAR(sum, 1, 1e-14);
        CHECK_NEAR(center, 1.5 + step / 10.0, 1e-14);
    }
}

/* Its three branches must join. */
static void test_spectrum(void) {
    double slope, unused;
    CHECK_NEAR(mat_pme_spectrum(14, 0, &slope), 1, 1e-14);
    for (int step = -300; step <= 300; step++) {
        double k2 = 14 * 14 + 1e-3 * step, value = mat_pme_spectrum(14, k2, &slope);
        CHECK_NEAR((mat_pme_spectrum(14, k2 + 1e-3, &unused) - value) / 1e-3, slope, 1e-4 * fabs(slope));
    }
}

int main(void) {
    test_sizes();
    test_blending();
    test_window();
    test_spectrum();
    return 0;
}
