/* The reciprocal part of smooth particle-mesh Ewald. A tile works on a window of the mesh in shared memory; an atom
 * outside the window goes to the mesh itself.
 *
 * Charges are spread as whole numbers of a small unit. A window sums them as integers, and the mesh as reals that are
 * small enough to be exact, so the order does not matter and results repeat. */

#define ORDER 5
#define POINTS(k)                                                                                                      \
    UNROLL                                                                                                             \
    for (int k = 0; k < ORDER; k++)
#define AT_ONCE 12 /* loads that a thread has in flight */
#define PI 3.14159265358979323846

#ifdef USE_DOUBLE_PRECISION
#define add_whole(at, x) atom_add((LOCAL_ARG mm_ulong *)(at), (mm_ulong)(mm_long)rint(x))
#else
#define add_whole(at, x) atomic_add(at, (int)rint(x))
#endif

typedef struct {
    int corner[3];  /* the window's first mesh point */
    real center[3]; /* of the brick, in mesh steps from that point */
    int points;
} Window;

typedef struct {
    int first[3]; /* from the window's corner */
    real weights[3][ORDER], slopes[3][ORDER];
    bool inside;
} Stencil;

INLINE Window open_window(const Job *job, const MatTile *tile) {
    Window window;
    AXES(k) {
        double center = (tile->brick[k] + 0.5) * job->s.per_period[k] * job->s.mesh[k];
        double corner = floor(center - 0.5 * (job->s.window[k] - ORDER));
        window.corner[k] = (int)corner;
        window.center[k] = (real)(center - corner);
    }
    window.points = job->s.window[0] * job->s.window[1] * job->s.window[2];
    return window;
}

/* What a step along one axis adds to an index into the mesh. */
INLINE int mesh_offset(const Job *job, const Window *window, int axis, int step) {
    int size = job->s.mesh[axis], index = (window->corner[axis] + step) % size;
    return (index < 0 ? index + size : index) * (axis < 2 ? job->s.mesh[2] : 1) * (axis < 1 ? job->s.mesh[1] : 1);
}

INLINE int mesh_index(const Job *job, const Window *window, int x, int y, int z) {
    return mesh_offset(job, window, 0, x) + mesh_offset(job, window, 1, y) + mesh_offset(job, window, 2, z);
}

INLINE int window_index(const Job *job, int x, int y, int z) {
    return (x * job->s.window[1] + y) * job->s.window[2] + z;
}

/* Tabulates where each of the window's rows, and each step along them, lies in the mesh. */
INLINE void map_window(const Job *job, const Window *window, LOCAL_ARG int *map) {
    int depth = job->s.window[2], rows = job->s.window[0] * job->s.window[1];
    for (int k = LOCAL_ID; k < depth + rows; k += LOCAL_SIZE) {
        int x = (k - depth) / job->s.window[1], y = k - depth - x * job->s.window[1];
        map[k] = k < depth ? mesh_offset(job, window, 2, k)
                           : mesh_offset(job, window, 0, x) + mesh_offset(job, window, 1, y);
    }
    SYNC_THREADS
}

INLINE int mesh_index_of_point(const Job *job, LOCAL_ARG const int *map, int point) {
    int depth = job->s.window[2], row = (int)((point + 0.5f) * (1.0f / depth));
    return map[depth + row] + map[point - row * depth];
}

/* Raises cardinal B-splines by one order, to `order`. */
INLINE void raise_order(real w[ORDER], real t, int order) {
    real scale = (real)1 / (order - 1);
    w[order - 1] = 0;
    POINTS(j) {
        int k = ORDER - 1 - j;
        if (k < order)
            w[k] = scale * ((k > 0 ? (t + (order - 1 - k)) * w[k > 0 ? k - 1 : 0] : 0) + ((k + 1) - t) * w[k]);
    }
}

INLINE real mesh_steps_per_nm(const Job *job, int axis, int k) {
    return (real)(job->s.duals[axis][k] * job->s.mesh[axis]);
}

INLINE void make_stencil(const Job *job, const Window *window, real4 atom, Stencil *stencil) {
    stencil->inside = true;
    AXES(k) {
        real u = window->center[k] + atom.x * mesh_steps_per_nm(job, k, 0) + atom.y * mesh_steps_per_nm(job, k, 1) +
                 atom.z * mesh_steps_per_nm(job, k, 2);
        real t = u - floor(u), *w = stencil->weights[k];
        stencil->first[k] = (int)floor(u);
        stencil->inside &= stencil->first[k] >= 0 && stencil->first[k] <= job->s.window[k] - ORDER;
        w[0] = 1;
        UNROLL
        for (int order = 2; order < ORDER; order++)
            raise_order(w, t, order);
        POINTS(j)
            stencil->slopes[k][j] = (j > 0 ? w[j > 0 ? j - 1 : 0] : 0) - (j < ORDER - 1 ? w[j] : 0);
        raise_order(w, t, ORDER);
    }
}

/* Element k of five, without indexing an array that should stay in registers. */
INLINE real pick(const real values[ORDER], int k) {
    return k == 0 ? values[0] : k == 1 ? values[1] : k == 2 ? values[2] : k == 3 ? values[3] : values[4];
}

INLINE real charge_in(const Job *job, real parameter) {
    return from_bits(to_bits(parameter) & ~(real_bits)job->s.type_mask);
}

INLINE void spread_atom(const Job *job, const Window *window, const Stencil *at, real charge,
                        LOCAL_ARG real_bits *local_mesh, bool inside) {
    for (int a = 0; a < ORDER; a++) {
        real plane = charge * pick(at->weights[0], a);
        POINTS(b) {
            int x = at->first[0] + a, y = at->first[1] + b;
            real line = plane * at->weights[1][b];
            POINTS(c) {
                if (inside)
                    add_whole(local_mesh + window_index(job, x, y, at->first[2]) + c, line * at->weights[2][c]);
                else
                    add_real(job->charge_mesh + mesh_index(job, window, x, y, at->first[2] + c),
                             rint(line * at->weights[2][c]));
            }
        }
    }
}

/* This may run before place_atoms has, so it finds the positions itself. If the tiles prove stale, nothing is gathered.
 */
MAT_KERNEL(spread_charges) {
    LOCAL_ARG real_bits *local_mesh = (LOCAL_ARG real_bits *)shared;
    MatTile tile = job->tiles[GROUP_ID];
    Window window = open_window(job, &tile);
    for (int point = LOCAL_ID; point < window.points; point += LOCAL_SIZE)
        local_mesh[point] = 0;
    LOCAL_ARG int *map = (LOCAL_ARG int *)(local_mesh + window.points);
    map_window(job, &window, map);
    for (int own = LOCAL_ID; own < tile.count; own += LOCAL_SIZE) {
        real g[3], x[3], charge = charge_in(job, job->parameters[tile.first + own]) * (real)job->s.charge_scale;
        follow_atom(job, tile.first + own, g, x);
        bricks_to_nm(job, g, x);
        Stencil stencil;
        make_stencil(job, &window, make_real4(x[0], x[1], x[2], 0), &stencil);
        if (stencil.inside)
            spread_atom(job, &window, &stencil, charge, local_mesh, true);
        else
            spread_atom(job, &window, &stencil, charge, local_mesh, false);
    }
    SYNC_THREADS
    for (int point = LOCAL_ID; point < window.points; point += LOCAL_SIZE)
        if (local_mesh[point] != 0)
            add_real(job->charge_mesh + mesh_index_of_point(job, map, point), (real)local_mesh[point]);
}

INLINE void clear_charge_mesh(const Job *job) {
    for (unsigned int point = GLOBAL_ID; point < job->s.mesh[0] * job->s.mesh[1] * job->s.mesh[2]; point += GLOBAL_SIZE)
        job->charge_mesh[point] = 0;
}

MAT_KERNEL(clear_charges) {
    clear_charge_mesh(job);
}

/* Turns the charges' spectrum into the potential's. With a component, the potential is that of one component of the
 * virial instead of the energy. It also clears the charges, which have been transformed by now. */
MAT_KERNEL(convolve) {
    unsigned int depth = job->s.mesh[2] / 2 + 1, count = job->s.mesh[0] * job->s.mesh[1] * depth;
    real decay = (real)(PI * PI / (job->s.alpha * job->s.alpha));
    real scale = (real)(job->s.coulomb / (PI * job->s.box[0][0] * job->s.box[1][1] * job->s.box[2][2]));
    real charge_unit = (real)(1 / job->s.charge_scale);
    double sums[MAT_SUMS] = {0};
    for (unsigned int index = GLOBAL_ID; index < count; index += GLOBAL_SIZE) {
        real2 value = job->spectrum[index];
        value.x *= charge_unit, value.y *= charge_unit;
        unsigned int row = index / depth, plane = row / job->s.mesh[1];
        int wave[3] = {(int)plane, (int)(row - plane * job->s.mesh[1]), (int)(index - row * depth)}, offset = 0;
        real m[3] = {0, 0, 0}, modulus = 1;
        AXES(axis) {
            int signed_wave = 2 * wave[axis] < job->s.mesh[axis] ? wave[axis] : wave[axis] - job->s.mesh[axis];
            AXES(k)
                m[k] += signed_wave * (real)job->s.duals[axis][k];
            modulus *= job->moduli[offset + wave[axis]];
            offset += job->s.mesh[axis];
        }
        real m2 = index == 0 ? 1 : m[0] * m[0] + m[1] * m[1] + m[2] * m[2];
        real influence = index == 0 ? 0 : scale * EXP(-decay * m2) / (m2 * modulus), factor = influence;
        if (job->s.want_mesh_virial || job->s.component >= 0) {
            bool has_mirror_wave = wave[2] != 0 && 2 * wave[2] != job->s.mesh[2];
            real energy = (has_mirror_wave ? 1 : 0.5f) * influence * (value.x * value.x + value.y * value.y);
            AXES(a)
                AXES(b) {
                    real strain = (a == b) - 2 * (1 / m2 + decay) * m[a] * m[b];
                    sums[1 + 3 * a + b] += energy * strain;
                    if (job->s.component == 3 * a + b)
                        factor = influence * strain;
                }
        }
        job->spectrum[index] = make_real2(value.x * factor, value.y * factor);
    }
    clear_charge_mesh(job);
    if (job->s.want_mesh_virial)
        block_sums(sums, (LOCAL_ARG double *)shared, job->mirror->mesh_sums[GROUP_ID]);
}

/* The potential at an atom, and its derivatives along the mesh's axes. */
INLINE real interpolate(const Job *job, const Window *window, const Stencil *at, LOCAL_ARG const real *local_mesh,
                        bool inside, real slopes[3]) {
    real potential = 0;
    AXES(k)
        slopes[k] = 0;
    for (int a = 0; a < ORDER; a++) {
        real plane = 0, plane_y = 0, plane_z = 0;
        POINTS(b) {
            int x = at->first[0] + a, y = at->first[1] + b;
            real line = 0, line_z = 0;
            POINTS(c) {
                real value = inside ? local_mesh[window_index(job, x, y, at->first[2]) + c]
                                    : job->mesh[mesh_index(job, window, x, y, at->first[2] + c)];
                line += value * at->weights[2][c];
                line_z += value * at->slopes[2][c];
            }
            plane += line * at->weights[1][b];
            plane_y += line * at->slopes[1][b];
            plane_z += line_z * at->weights[1][b];
        }
        real weight = pick(at->weights[0], a);
        potential += plane * weight;
        slopes[0] += plane * pick(at->slopes[0], a);
        slopes[1] += plane_y * weight;
        slopes[2] += plane_z * weight;
    }
    return potential;
}

MAT_KERNEL(gather_potential) {
    LOCAL_ARG real *local_mesh = (LOCAL_ARG real *)shared;
    if (job->status->build.trouble)
        return;
    MatTile tile = job->tiles[GROUP_ID];
    Window window = open_window(job, &tile);
    LOCAL_ARG int *map = (LOCAL_ARG int *)(local_mesh + window.points);
    map_window(job, &window, map);
    for (int first = LOCAL_ID; first < window.points; first += AT_ONCE * LOCAL_SIZE) {
        real values[AT_ONCE];
        UNROLL
        for (int k = 0; k < AT_ONCE; k++)
            values[k] = read_only(job->mesh +
                                  mesh_index_of_point(job, map, min(first + k * (int)LOCAL_SIZE, window.points - 1)));
        UNROLL
        for (int k = 0; k < AT_ONCE; k++)
            if (first + k * (int)LOCAL_SIZE < window.points)
                local_mesh[first + k * LOCAL_SIZE] = values[k];
    }
    SYNC_THREADS
    for (int own = LOCAL_ID; own < tile.count; own += LOCAL_SIZE) {
        real4 atom = load_real4(job->atoms + tile.first + own);
        int slot = job->slot_of[tile.first + own], component = job->s.component;
        Stencil stencil;
        make_stencil(job, &window, atom, &stencil);
        real charge = charge_in(job, atom.w), slopes[3], force[3];
        real energy = 0.5f * charge *
                      (stencil.inside ? interpolate(job, &window, &stencil, local_mesh, true, slopes)
                                      : interpolate(job, &window, &stencil, local_mesh, false, slopes));
        if (component >= 0) {
            GLOBAL real *virial = job->virials + (size_t)job->particle_of[slot] * 9;
            int transposed = component % 3 * 3 + component / 3;
            virial[component] += energy;
            if (transposed != component)
                virial[transposed] += energy;
            continue;
        }
        AXES(k) {
            force[k] = 0;
            AXES(axis)
                force[k] -= charge * slopes[axis] * mesh_steps_per_nm(job, axis, k);
        }
        if (job->s.want_forces)
            add_force(job, slot, force);
        if (job->s.want_energy)
            job->energies[job->particle_of[slot]] += energy;
    }
}
