/* The reciprocal part of smooth particle-mesh Ewald. A tile works on a window of the mesh in shared memory; an atom
 * outside the window goes to the mesh itself.
 *
 * Charges are spread as whole numbers of a small unit. A window sums them as integers, and the mesh as reals that are
 * small enough to be exact, so the order does not matter and results repeat. */

#define ORDER MAT_PME_ORDER
#define POINTS(k)                                                                                                      \
    UNROLL                                                                                                             \
    for (int k = 0; k < ORDER; k++)
#define AT_ONCE 12 /* loads that a thread has in flight */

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
        double center = (tile->brick[k] - origin_brick(job, k) + 0.5) * job->pme.points_per_brick[k];
        if (job->lists.per_period[k] == 0)
            center -= job->pme.size[k] * floor(center / job->pme.size[k]);
        double corner = floor(center - 0.5 * (job->pme.window[k] - ORDER));
        window.corner[k] = (int)corner;
        window.center[k] = (real)(center - corner);
    }
    window.points = job->pme.window[0] * job->pme.window[1] * job->pme.window[2];
    return window;
}

/* What a step along one axis adds to an index into the mesh. */
INLINE int mesh_offset(const Job *job, const Window *window, int axis, int step) {
    int size = job->pme.size[axis], index = (window->corner[axis] + step) % size;
    return (index < 0 ? index + size : index) * (axis < 2 ? job->pme.size[2] : 1) * (axis < 1 ? job->pme.size[1] : 1);
}

INLINE int mesh_index(const Job *job, const Window *window, int x, int y, int z) {
    return mesh_offset(job, window, 0, x) + mesh_offset(job, window, 1, y) + mesh_offset(job, window, 2, z);
}

INLINE int window_index(const Job *job, int x, int y, int z) {
    return (x * job->pme.window[1] + y) * job->pme.window[2] + z;
}

/* Tabulates where each of the window's rows, and each step along them, lies in the mesh. */
INLINE void map_window(const Job *job, const Window *window, LOCAL_ARG int *map) {
    int depth = job->pme.window[2], rows = job->pme.window[0] * job->pme.window[1];
    for (int k = LOCAL_ID; k < depth + rows; k += LOCAL_SIZE) {
        int x = (k - depth) / job->pme.window[1], y = k - depth - x * job->pme.window[1];
        map[k] = k < depth ? mesh_offset(job, window, 2, k)
                           : mesh_offset(job, window, 0, x) + mesh_offset(job, window, 1, y);
    }
    SYNC_THREADS
}

INLINE int mesh_index_of_point(const Job *job, LOCAL_ARG const int *map, int point) {
    int depth = job->pme.window[2], row = (int)((point + 0.5f) * (1.0f / depth));
    return map[depth + row] + map[point - row * depth];
}

INLINE real mesh_steps_per_nm(const Job *job, int axis, int k) {
    return (real)job->pme.points_per_nm[axis][k];
}

INLINE void make_stencil(const Job *job, const Window *window, real4 atom, Stencil *stencil) {
    stencil->inside = true;
    AXES(k) {
        real u = window->center[k] + atom.x * mesh_steps_per_nm(job, k, 0) + atom.y * mesh_steps_per_nm(job, k, 1) +
                 atom.z * mesh_steps_per_nm(job, k, 2);
        stencil->first[k] = (int)floor(u);
        stencil->inside &= stencil->first[k] >= 0 && stencil->first[k] <= job->pme.window[k] - ORDER;
        mat_pme_weigh(u - floor(u), stencil->weights[k], stencil->slopes[k]);
    }
}

/* Element k of five, without indexing an array that should stay in registers. */
INLINE real pick(const real values[ORDER], int k) {
    return k == 0 ? values[0] : k == 1 ? values[1] : k == 2 ? values[2] : k == 3 ? values[3] : values[4];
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
        real g[3], x[3], charge = without_type(job, job->labels[tile.first + own]) * (real)job->pme.charge_scale;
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
    for (unsigned int point = GLOBAL_ID; point < job->pme.size[0] * job->pme.size[1] * job->pme.size[2];
         point += GLOBAL_SIZE)
        job->charge_mesh[point] = 0;
}

MAT_KERNEL(clear_charges) {
    clear_charge_mesh(job);
}

/* Turns the charges' spectrum into the potential's. With a component, the potential is that of one component of the
 * virial instead of the energy. It also clears the charges, which have been transformed by now. */
MAT_KERNEL(convolve) {
    unsigned int depth = job->pme.size[2] / 2 + 1, count = job->pme.size[0] * job->pme.size[1] * depth;
    int size[3] = {job->pme.size[0], job->pme.size[1], job->pme.size[2]};
    real charge_unit = (real)(1 / job->pme.charge_scale);
    double sums[MAT_SUMS] = {0};
    for (unsigned int index = GLOBAL_ID; index < count; index += GLOBAL_SIZE) {
        real2 value = job->spectrum[index];
        value.x *= charge_unit, value.y *= charge_unit;
        unsigned int row = index / depth, plane = row / size[1];
        int wave[3] = {(int)plane, (int)(row - plane * size[1]), (int)(index - row * depth)};
        real correction = job->corrections[wave[0]] * job->corrections[size[0] + wave[1]] *
                          job->corrections[size[0] + size[1] + wave[2]];
        MatPmeMode mode = mat_pme_mode(&job->pme.waves, wave, size);
        real weight = mode.weight;
        if (job->pme.sums_virial || job->pme.component >= 0) {
            /* A mode stands for its mirror image too, unless that is on the mesh already. */
            real power = (wave[2] == 0 ? 0.5f : 1) * correction * (value.x * value.x + value.y * value.y);
            AXES(a)
                AXES(b) {
                    real for_virial = mat_pme_virial_weight(&job->pme.waves, &mode, a, b);
                    sums[MAT_SUM_VIRIAL + 3 * a + b] += power * for_virial;
                    weight = job->pme.component == 3 * a + b ? for_virial : weight;
                }
        }
        job->spectrum[index] = make_real2(value.x * weight * correction, value.y * weight * correction);
    }
    clear_charge_mesh(job);
    if (job->pme.sums_virial)
        report_sums(job, sums, (LOCAL_ARG double *)shared);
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
        int slot = job->slot_of[tile.first + own], component = job->pme.component;
        Stencil stencil;
        make_stencil(job, &window, atom, &stencil);
        real charge = without_type(job, atom.w), slopes[3], force[3];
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
        if (job->frame.want_forces)
            add_force(job, slot, force);
        if (job->frame.want_energy)
            job->energies[job->particle_of[slot]] += energy;
    }
}
