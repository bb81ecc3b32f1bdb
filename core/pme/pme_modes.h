/* The weight of a Fourier mode in PME. This file is compiled as C, as CUDA and as OpenCL, after pme_waves.h. Whatever
 * includes it defines INLINE and the type `real`. */

/* A mode with the structure factor S has the energy `weight` |S|^2 / 2. Its virial has in place of the weight:
 * weight 1 + along_wave k⊗k + along_normal n⊗n. */
typedef struct {
    real weight, along_wave, along_normal;
    real k[3];
} MatPmeMode;

/* The long part's spectrum is (c / sinh c) sinh(u) / u, with u^2 = c^2 - k^2. This also gives its slope by k^2. */
INLINE real mat_pme_spectrum(real c, real k2, real *slope) {
    real z = c * c - k2, u = sqrt(fabs(z)), least = exp(-c), norm = 2 * c / (1 - least * least), value;
    if (fabs(z) < (real)0.1) {
        *slope = -norm * least * (1 + z / 10 * (1 + z / 28 * (1 + z / 54))) / 6;
        return norm * least * (1 + z / 6 * (1 + z / 20 * (1 + z / 42 * (1 + z / 72))));
    }
    if (z > 0) {
        real rising = exp(-k2 / (u + c)), falling = exp(-u - c);
        value = norm * (rising - falling) / (2 * u);
        *slope = (value - norm * (rising + falling) / 2) / (2 * z);
    } else {
        value = norm * least * sin(u) / u;
        *slope = (value - norm * least * cos(u)) / (2 * z);
    }
    return value;
}

/* With an open axis, Coulomb's law is cut off at half the mesh's height R along it. If the slab is thin enough, each
 * charge then meets all the others and none of their images. That multiplies a mode by 1 - cos(k_n R) exp(-p R), where
 * p is the length of k within the plane. It is exact for polar and charged slabs too. */
INLINE void mat_pme_cut_off_images(const MatPmeWaves *waves, bool odd, real k2, real p, MatPmeMode *mode) {
    real height = (real)waves->half_height;
    if (k2 == 0) {
        mode->weight = -(real)waves->scale * height * height / 2;
        mode->along_normal = -2 * mode->weight;
        return;
    }
    real images = (odd ? -1 : 1) * exp(-p * height), by_strain = p > 0 ? mode->weight * images * height / p : 0;
    mode->along_wave = mode->along_wave * (1 - images) + by_strain;
    mode->along_normal = -by_strain * k2;
    mode->weight *= 1 - images;
}

/* `index` counts modes along each axis, from 0 up to the mesh's size. */
INLINE MatPmeMode mat_pme_mode(const MatPmeWaves *waves, const int index[3], const int size[3]) {
    MatPmeMode mode = {0, 0, 0, {0, 0, 0}};
    real in_plane[3] = {0, 0, 0};
    bool odd = false;
    for (int axis = 0; axis < 3; axis++) {
        int wave = 2 * index[axis] < size[axis] ? index[axis] : index[axis] - size[axis];
        odd = axis == waves->open_axis ? wave & 1 : odd;
        for (int a = 0; a < 3; a++) {
            mode.k[a] += wave * (real)waves->steps[axis][a];
            in_plane[a] += axis == waves->open_axis ? 0 : wave * (real)waves->steps[axis][a];
        }
    }
    real k2 = mode.k[0] * mode.k[0] + mode.k[1] * mode.k[1] + mode.k[2] * mode.k[2], slope;
    if (k2 > 0) {
        real spectrum = mat_pme_spectrum((real)waves->bandwidth, k2, &slope), scale = (real)waves->scale / k2;
        mode.weight = scale * spectrum;
        mode.along_wave = 2 * scale * (slope - spectrum / k2);
    }
    if (waves->open_axis >= 0) {
        real p = sqrt(in_plane[0] * in_plane[0] + in_plane[1] * in_plane[1] + in_plane[2] * in_plane[2]);
        mat_pme_cut_off_images(waves, odd, k2, p, &mode);
    }
    return mode;
}

INLINE real mat_pme_virial_weight(const MatPmeWaves *waves, const MatPmeMode *mode, int a, int b) {
    return (a == b ? mode->weight : 0) + mode->along_wave * mode->k[a] * mode->k[b] +
           mode->along_normal * (real)(waves->normal[a] * waves->normal[b]);
}
