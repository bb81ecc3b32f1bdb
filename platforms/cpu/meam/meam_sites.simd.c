/* One atom's energy and the forces that come from it, as in core/meam/meam_site.h, but in vectors: first of neighbors,
 * then of the pairs that may be open, and then of the triples that screen those. */
#include "platforms/cpu/meam/meam_sites.h"
#include "platforms/cpu/simd/simd.h"
#include <tgmath.h>

#define NUMBER Floats
#define UNROLL UNROLLED
#define GLOBAL
typedef float real;

#include "core/meam/meam_terms.h"

/* Neighbors whose squared distance is within this factor of the nearest's do nearly all of the whole screening. */
#define CLOSE 1.8F

/* A vector of pairs as they would be with no screening. */
typedef struct {
    Floats u[3], per_r, densities[4], decays[4], t[4], t_below[4], phi[2];
    Floats screening, fade_rate;
} Bonds;

typedef struct {
    const MatCpuMeamTask *task;
    const MatMeamSettings *settings;
    const MatCpuMeamPair *types; /* by a neighbor's */

    int count;
    float *x[3], *squares;
    uint32_t *type_of, *points, *close;
    Quad *ways, *gradients; /* the fourth of a way is its type */

    int num_pairs;
    uint32_t *ends; /* the neighbor at the end of each */
    float *screenings, *energies;
    Bonds *bonds;

    size_t num_triples;
    uint32_t *pair_of, *end_of, *screener_of;
    float *factors, *by_a, *by_b, *by_w; /* the last three are slopes of the factor's logarithm */
} Site;

INLINE void *take(char **room, size_t bytes) {
    *room += bytes;
    return *room - bytes;
}

static bool lay_out_neighbors(Site *site, size_t listed) {
    size_t vectors = listed / LANES + 2, row = vectors * sizeof(Floats);
    MatCpuBuffer *buffer = &site->task->scratch->neighbors;
    if (!mat_cpu_reserve(buffer, 18 * row + vectors * sizeof(Bonds), 0, &site->task->chunk->error))
        return false;
    char *room = buffer->data;
    for (int a = 0; a < 3; a++)
        site->x[a] = take(&room, row);
    site->squares = take(&room, row), site->screenings = take(&room, row), site->energies = take(&room, row);
    site->type_of = take(&room, row), site->points = take(&room, row), site->close = take(&room, row);
    site->ends = take(&room, row), site->ways = take(&room, 4 * row), site->gradients = take(&room, 4 * row);
    site->bonds = take(&room, 0);
    return true;
}

static bool lay_out_triples(Site *site) {
    size_t row = ((size_t)site->num_pairs * site->count / LANES + 2) * sizeof(Floats);
    MatCpuBuffer *buffer = &site->task->scratch->triples;
    if (!mat_cpu_reserve(buffer, 7 * row, 0, &site->task->chunk->error))
        return false;
    char *room = buffer->data;
    site->pair_of = take(&room, row), site->end_of = take(&room, row), site->screener_of = take(&room, row);
    site->factors = take(&room, row), site->by_a = take(&room, row), site->by_b = take(&room, row);
    site->by_w = take(&room, row);
    return true;
}

INLINE Floats dot3(const Floats u[3], const Floats v[3]) {
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

/* Keeps the listed neighbors that are within range. The vector after the last is far away. */
static void gather_neighbors(Site *site, uint32_t own, MatCpuList list) {
    const MatCpuNeighbors *neighbors = site->task->neighbors;
    const MatCpuPoint *center = (const MatCpuPoint *)((const char *)neighbors->points.data + own);
    const Floats range = splat((float)(site->settings->cutoff * site->settings->cutoff * site->settings->reach));
    uint32_t *listed = site->close;
    for (size_t k = 0; k < list.count; k++)
        listed[k] = list.offsets[k * list.stride];
    store(listed + list.count, splat_word(own));
    int count = 0;
    for (size_t first = 0; first < list.count; first += LANES) {
        Floats d[4];
        gather4(neighbors->points.data, listed + first, 1, d);
        for (int a = 0; a < 3; a++)
            d[a] = to_floats((Words)d[a] - center->x[a]) * (float)neighbors->unit;
        Mask inside = less(dot3(d, d), range) & below(lane_numbers(), splat_word(list.count - first));
        for (int a = 0; a < 3; a++)
            pack(site->x[a] + count, inside, (Words)d[a]);
        pack(site->squares + count, inside, (Words)dot3(d, d));
        pack(site->type_of + count, inside, (Words)d[3]);
        pack(site->points + count, inside, load(listed + first));
        count += count_lanes(inside);
    }
    for (int a = 0; a < 3; a++)
        store(site->x[a] + count, splat_word(0));
    store(site->squares + count, (Words)splat(1e9F)), store(site->type_of + count, splat_word(0));
    for (int m = 0; m < count; m++)
        site->ways[m] = (Quad){site->x[0][m], site->x[1][m], site->x[2][m], (float)(int)site->type_of[m]};
    site->count = count;
}

INLINE void load_ways(const Site *site, int first, Floats ways[4]) {
    for (int a = 0; a < 3; a++)
        ways[a] = (Floats)load(site->x[a] + first);
    ways[3] = (Floats)load(site->squares + first);
}

INLINE Floats dot_with(const Site *site, const Floats ways[3], int m) {
    return ways[0] * site->x[0][m] + ways[1] * site->x[1][m] + ways[2] * site->x[2][m];
}

static float least_square(const Site *site) {
    Floats least = splat(1e9F);
    for (int first = 0; first < site->count; first += LANES)
        least = smaller(least, (Floats)load(site->squares + first));
    float result = least[0];
    for (int lane = 1; lane < LANES; lane++)
        result = least[lane] < result ? least[lane] : result;
    return result;
}

/* Lists the pairs within the cutoff that no close neighbor screens wholly. */
static void find_pairs(Site *site, float nearest) {
    int num_close = 0, count = 0;
    for (int first = 0; first < site->count; first += LANES) {
        Mask is_close = less((Floats)load(site->squares + first), splat(CLOSE * nearest));
        pack(site->close + num_close, is_close, lane_numbers() + first);
        num_close += count_lanes(is_close);
    }
    for (int first = 0; first < site->count; first += LANES) {
        Floats u[4], inner[MAT_MEAM_MAX_ELEMENTS], deepest = {0};
        load_ways(site, first, u);
        for (int type = 0; type < site->task->tables->types.count; type += 4)
            gather4(site->types->inner + type, site->type_of + first, sizeof *site->types, inner + type);
        for (int c = 0; c < num_close; c++) {
            int k = (int)site->close[c];
            deepest = larger(deepest, -outside_ellipse(u[3], splat(site->squares[k]), dot_with(site, u, k),
                                                       inner[site->type_of[k]]));
        }
        /* The margin spares a pair from its own end, which is on the ellipse but for rounding. */
        Mask open = less(deepest, 1e-4F * u[3] * u[3]) &
                    less(u[3], splat((float)(site->settings->cutoff * site->settings->cutoff)));
        pack(site->ends + count, open, lane_numbers() + first);
        count += count_lanes(open);
    }
    store(site->ends + count, splat_word(site->ends[0]));
    site->num_pairs = count;
}

static void find_triples(Site *site) {
    const Floats widest = splat((float)site->settings->widest);
    size_t count = 0;
    for (int pair = 0; pair < site->num_pairs; pair++) {
        int j = (int)site->ends[pair];
        for (int first = 0; first < site->count; first += LANES) {
            Floats v[4];
            load_ways(site, first, v);
            Mask inside = less(outside_ellipse(splat(site->squares[j]), v[3], dot_with(site, v, j), widest), splat(0)) &
                          differ(lane_numbers() + first, splat_word(j));
            pack(site->screener_of + count, inside, lane_numbers() + first);
            store(site->pair_of + count, splat_word(pair)), store(site->end_of + count, splat_word(j));
            count += count_lanes(inside);
        }
    }
    store(site->screener_of + count, splat_word(0)), store(site->end_of + count, splat_word(0));
    site->num_triples = count;
}

static void screen_pairs(Site *site) {
    for (size_t first = 0; first < site->num_triples; first += LANES) {
        Floats u[4], v[4], limits[4];
        uint32_t places[LANES];
        gather4(site->ways, site->end_of + first, sizeof(Quad), u);
        gather4(site->ways, site->screener_of + first, sizeof(Quad), v);
        store(places, truncated(u[3] * (float)sizeof *site->types + v[3] * (float)sizeof(float[2])));
        gather4(site->types->limits, places, 1, limits);
        Ellipse ellipse = ellipse_through(dot3(u, u), dot3(v, v), dot3(u, v));
        Floats y = (limits[0] - ellipse.c) * limits[1];
        Mask screens = less(splat(0), y);
        y = smaller(keep(screens, y), splat(1));
        Floats rate = -fade_rate(y) * limits[1];
        store(site->factors + first, (Words)fade(y));
        store(site->by_a + first, (Words)keep(screens, 2 * rate * ellipse.by_a));
        store(site->by_b + first, (Words)keep(screens, 2 * rate * ellipse.by_b));
        store(site->by_w + first, (Words)keep(screens, rate * ellipse.by_w));
    }
    for (int first = 0; first < site->num_pairs; first += LANES)
        store(site->screenings + first,
              (Words)keep(below(lane_numbers() + first, splat_word(site->num_pairs)), splat(1)));
    for (size_t triple = 0; triple < site->num_triples; triple++)
        site->screenings[site->pair_of[triple]] *= site->factors[triple];
}

INLINE void describe_bonds(const Site *site, int first, Bonds *bonds) {
    const Element *source = (const Element *)site->types->element;
    const float per_row = (float)site->settings->per_row, per_fade = (float)site->settings->per_fade;
    Floats way[4], beta[4], first_row[4], c[4];
    uint32_t places[LANES];
    gather4(site->ways, site->ends + first, sizeof(Quad), way);
    store(places, truncated(way[3]));
    gather4(source->beta, places, sizeof *site->types, beta);
    gather4(source->amplitude, places, sizeof *site->types, bonds->densities);
    gather4(source->t, places, sizeof *site->types, bonds->t);
    if (site->settings->averages_t)
        gather4(source->t_below, places, sizeof *site->types, bonds->t_below);
    gather4(&site->types->first_row, places, sizeof *site->types, first_row);

    Floats r = root(dot3(way, way)), per_re = bonds->t[3];
    bonds->per_r = 1 / r;
    for (int a = 0; a < 3; a++)
        bonds->u[a] = way[a] * bonds->per_r;
    for (int l = 0; l < 4; l++)
        bonds->densities[l] *= exponential(beta[l] * (1 - r * per_re)), bonds->decays[l] = beta[l] * per_re;

    Words row = truncated(r * per_row);
    store(places, row + truncated(first_row[0]));
    gather4(site->task->tables->pair_rows, places, sizeof(float[4]), c);
    pair_energy(site->settings, c, to_floats(row), r, bonds->per_r, dot3(way, way) - r * r, bonds->phi);

    Floats y = smaller(larger(1 - ((float)site->settings->cutoff - r) * per_fade, splat(0)), splat(1));
    bonds->screening = fade(y) * (Floats)load(site->screenings + first);
    bonds->fade_rate = fade_rate(y) * per_fade;
}

/* Returns the atom's energy, and leaves the embedding's slopes by its sums. */
static float find_energy(const Site *site, int type, float by[MOMENTS + 2]) {
    Floats sums[MOMENTS + 2] = {{0}};
    for (int first = 0; first < site->num_pairs; first += LANES) {
        Bonds *bonds = &site->bonds[first / LANES];
        describe_bonds(site, first, bonds);
        Floats densities[4];
        for (int l = 0; l < 4; l++)
            densities[l] = bonds->densities[l] * bonds->screening;
        add_harmonics(densities, bonds->u, sums);
        for (int l = 0; site->settings->averages_t && l < 3; l++)
            sums[SUM_T + l] += bonds->t[l] * densities[0], sums[SUM_T_BELOW + l] += bonds->t_below[l] * densities[0];
        sums[MOMENTS] += bonds->screening * bonds->phi[0];
    }
    for (int m = 0; m < MOMENTS + 2; m += 4) {
        const Quad totals = sum_lanes(sums + m);
        memcpy(by + m, &totals, sizeof totals);
    }
    return by[MOMENTS] / 2 + embed_sums((const Element *)site->types[type].element, site->settings, by);
}

static void find_gradients(const Site *site, const float by[MOMENTS]) {
    memset(site->gradients, 0, site->count * sizeof(Quad));
    for (int first = 0; first < site->num_pairs; first += LANES) {
        const Bonds *bonds = &site->bonds[first / LANES];
        Floats by_density = splat(by[0]), gradient[3];
        for (int l = 0; site->settings->averages_t && l < 3; l++)
            by_density += by[SUM_T + l] * bonds->t[l] + by[SUM_T_BELOW + l] * bonds->t_below[l];
        Floats effect =
            neighbor_effect(by, by_density, bonds->densities, bonds->decays, bonds->u, bonds->per_r, gradient);
        Floats energy = bonds->screening * (effect + bonds->phi[0] / 2);
        for (int a = 0; a < 3; a++)
            gradient[a] = bonds->screening * (gradient[a] + bonds->phi[1] / 2 * bonds->u[a]) +
                          energy * bonds->fade_rate * bonds->u[a];
        store(site->energies + first, (Words)energy);
        for (int lane = 0; lane < LANES && first + lane < site->num_pairs; lane++)
            site->gradients[site->ends[first + lane]] = (Quad){gradient[0][lane], gradient[1][lane], gradient[2][lane]};
    }
    for (size_t triple = 0; triple < site->num_triples; triple++) {
        uint32_t j = site->end_of[triple], k = site->screener_of[triple];
        float energy = site->energies[site->pair_of[triple]];
        const Quad u = energy * site->ways[j], v = energy * site->ways[k];
        site->gradients[j] += site->by_a[triple] * u + site->by_w[triple] * v;
        site->gradients[k] += site->by_b[triple] * v + site->by_w[triple] * u;
    }
}

static void give_forces(const Site *site, uint32_t own) {
    const MatCpuMeamTask *task = site->task;
    const Quad flip = {-1, -1, -1, 0}, mark = {0, 0, 0, 1};
    MatCpuTally tally = task->scratch->tally;
    Quad total = {0}, virial[3] = {{0}};
    for (int m = 0; m < site->count; m++) {
        const Quad force = site->gradients[m] * flip;
        Quad *sums = (Quad *)mat_cpu_tally_of(&tally, site->points[m]);
        sums[0] += force + mark, total += force;
        for (int a = 0; task->virial && a < 3; a++)
            *(task->virial == MAT_MEAM_VIRIAL_TO_MOVER ? sums + 1 + a : virial + a) += site->ways[m][a] * force;
    }
    *(Quad *)mat_cpu_tally_of(&tally, own) += mark - total;
    task->scratch->tally = tally;
    for (int c = 0; task->virial && c < 9; c++)
        task->totals->virial[c / 3][c % 3] += virial[c / 3][c % 3];
}

static bool refuse_coincidence(const Site *site, int atom) {
    int m = 0;
    while (site->squares[m] > 0)
        m++;
    return mat_fault_coincident(site->task->chunk->particles[atom],
                                site->task->neighbors->cells.particle[site->points[m] / sizeof(MatCpuPoint)],
                                &site->task->chunk->error);
}

MatCpuMeamKernel VARIANT_NAME(mat_cpu_meam_site);

bool VARIANT_NAME(mat_cpu_meam_site)(const MatCpuMeamTask *task, int atom, double *energy) {
    const MatCpuList list = mat_cpu_list_of(task->neighbors, task->chunk, atom);
    uint32_t own = task->chunk->offsets[atom];
    int type = (int)((const MatCpuPoint *)task->neighbors->points.data)[own / sizeof(MatCpuPoint)].type;
    Site site = {task, &task->tables->settings,
                 .types = task->tables->pairs + (size_t)type * task->tables->types.count};
    if (!lay_out_neighbors(&site, list.count))
        return false;
    gather_neighbors(&site, own, list);
    float nearest = least_square(&site), by[MOMENTS + 2];
    if (nearest == 0)
        return refuse_coincidence(&site, atom);
    find_pairs(&site, nearest);
    if (!lay_out_triples(&site))
        return false;
    find_triples(&site);
    screen_pairs(&site);
    *energy = find_energy(&site, type, by);
    if (task->slopes) {
        find_gradients(&site, by);
        give_forces(&site, own);
    }
    return true;
}
