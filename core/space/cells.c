#include "core/space/cells.h"

#include "core/model/faults.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_IN_REACH = 2, NO_ROW = -1, SHORT_SORT = 12, DENSITY_PROBES = 16, CROWD_STRIDE = 64 };

/* A point before it has its place. */
typedef struct {
    double x;
    int particle;
    int row;
    int16_t image[3]; /* relative to the home point; the neighbor limit keeps it in range */
} Entry;

struct MatCellsScratch {
    Entry *entries, *sorted;
    int *home_of_particle;
    int *slots; /* a hash table of rows, twice as long as row_capacity */
    int entry_capacity, point_capacity, particle_capacity, row_capacity;
};
typedef struct MatCellsScratch Scratch;

typedef struct {
    MatCells *cells;
    const MatModel *model;
    const MatBox *box;
    const double (*positions)[3];
    double margin[3]; /* the reach, as a fraction of each periodic axis */
    MatError *error;
} Build;

static int *find_slot(const MatCells *cells, int64_t y, int64_t z) {
    uint64_t mask = 2 * (uint64_t)cells->scratch->row_capacity - 1;
    uint64_t hash = ((uint64_t)y * 0x9E3779B97F4A7C15U + (uint64_t)z * 0xC2B2AE3D27D4EB4FU) >> 32;
    for (;; hash++) {
        int *slot = &cells->scratch->slots[hash & mask];
        if (*slot == NO_ROW || (cells->rows[*slot].y == y && cells->rows[*slot].z == z))
            return slot;
    }
}

static void index_rows(MatCells *cells) {
    memset(cells->scratch->slots, NO_ROW, 2 * (size_t)cells->scratch->row_capacity * sizeof(int));
    for (int row = 0; row < cells->num_rows; row++)
        *find_slot(cells, cells->rows[row].y, cells->rows[row].z) = row;
}

/* `array` is the address of a pointer. Its contents are kept. */
static bool resize(void *array, size_t count, size_t size, MatError *error) {
    void *memory;
    memcpy((void *)&memory, array, sizeof memory);
    memory = realloc(memory, count * size);
    if (!memory)
        return mat_fail(error, "Out of memory while allocating %.1f MB for cell lists.", (double)(count * size) / 1e6);
    memcpy(array, (void *)&memory, sizeof memory);
    return true;
}

static bool grow_rows(MatCells *cells, MatError *error) {
    Scratch *scratch = cells->scratch;
    size_t capacity = scratch->row_capacity ? 2 * (size_t)scratch->row_capacity : 64;
    if (!resize((void *)&cells->rows, capacity, sizeof(MatRow), error) ||
        !resize((void *)&scratch->slots, 2 * capacity, sizeof(int), error))
        return false;
    scratch->row_capacity = (int)capacity;
    index_rows(cells);
    return true;
}

static bool grow_entries(const Build *build) {
    Scratch *scratch = build->cells->scratch;
    size_t capacity = (size_t)scratch->entry_capacity + scratch->entry_capacity / 4 + build->model->num_particles;
    if (capacity > INT_MAX / 2)
        return mat_fail(build->error, "The system has too many particles and periodic images (over %d).", INT_MAX / 2);
    if (!resize((void *)&scratch->entries, capacity, sizeof(Entry), build->error))
        return false;
    scratch->entry_capacity = (int)capacity;
    return true;
}

static bool reserve_points(const Build *build) {
    MatCells *cells = build->cells;
    Scratch *scratch = cells->scratch;
    MatError *error = build->error;
    if (scratch->particle_capacity < build->model->num_particles) {
        if (!resize((void *)&scratch->home_of_particle, build->model->num_particles, sizeof(int), error))
            return false;
        scratch->particle_capacity = build->model->num_particles;
    }
    if (scratch->point_capacity < cells->num_points + MAT_CELLS_PADDING) {
        size_t count = (size_t)cells->num_points + cells->num_points / 16 + MAT_CELLS_PADDING;
        if (!resize((void *)&cells->x, count, sizeof(double), error) ||
            !resize((void *)&cells->y, count, sizeof(double), error) ||
            !resize((void *)&cells->z, count, sizeof(double), error) ||
            !resize((void *)&cells->particle, count, sizeof(int), error) ||
            !resize((void *)&cells->home, count, sizeof(int), error) ||
            !resize((void *)&cells->shift, count, sizeof *cells->shift, error) ||
            !resize((void *)&scratch->sorted, count, sizeof(Entry), error))
            return false;
        scratch->point_capacity = (int)count;
    }
    cells->bytes = scratch->point_capacity * (6 * sizeof(double) + 2 * sizeof(int) + sizeof(Entry)) +
                   scratch->entry_capacity * sizeof(Entry) + scratch->particle_capacity * sizeof(int) +
                   scratch->row_capacity * (sizeof(MatRow) + 2 * sizeof(int));
    return true;
}

/* floor(), without the library call that baseline x86-64 needs. */
static double round_down(double x) {
    if (!(fabs(x) < 1e18))
        return x;
    double truncated = (double)(int64_t)x;
    return truncated > x ? truncated - 1 : truncated;
}

static int64_t row_coordinate(const MatCells *cells, double x) {
    double scaled = x / cells->row_width;
    return fabs(scaled) < 1e18 ? (int64_t)round_down(scaled) : (int64_t)copysign(1e18, scaled);
}

static void locate(const Build *build, const Entry *entry, double shift[3], double point[3]) {
    const double *position = build->positions[entry->particle];
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = entry->image[axis] - round_down(mat_dot(build->box->duals[axis], position));
    mat_box_translate(build->box, position, shift, point);
}

/* Until the rows are laid out, a row's `end` counts its points. */
static bool add_entry(const Build *build, Entry entry) {
    MatCells *cells = build->cells;
    if (cells->num_points == cells->scratch->entry_capacity && !grow_entries(build))
        return false;
    if (cells->num_rows == cells->scratch->row_capacity && !grow_rows(cells, build->error))
        return false;
    double shift[3], point[3];
    locate(build, &entry, shift, point);
    if (!isfinite(point[0] + point[1] + point[2]))
        return mat_fault_coordinate(entry.particle, build->error);
    int64_t y = row_coordinate(cells, point[1]), z = row_coordinate(cells, point[2]);
    int *slot = find_slot(cells, y, z);
    if (*slot == NO_ROW) {
        *slot = cells->num_rows++;
        cells->rows[*slot] = (MatRow){.y = y, .z = z, .begin = *slot};
    }
    cells->rows[*slot].end++;
    entry.x = point[0];
    entry.row = *slot;
    cells->scratch->entries[cells->num_points++] = entry;
    return true;
}

static bool add_particle(const Build *build, int particle, MatImages images) {
    int low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        double fraction = mat_dot(build->box->duals[axis], build->positions[particle]);
        if (!(fabs(fraction) < MAT_MAX_BOXES_OUT))
            return mat_fault_coordinate(particle, build->error);
        fraction -= round_down(fraction);
        low[axis] = -(int)(build->margin[axis] + fraction);
        high[axis] = build->box->periodic[axis] ? (int)(build->margin[axis] + 1 - fraction) : 0;
    }
    bool half = images == MAT_IMAGES_HALF;
    for (int c = half ? 0 : low[2]; c <= high[2]; c++)
        for (int b = half && !c ? 0 : low[1]; b <= high[1]; b++)
            for (int a = half && !c && !b ? 0 : low[0]; a <= high[0]; a++)
                if (!add_entry(build, (Entry){.particle = particle, .image = {(int16_t)a, (int16_t)b, (int16_t)c}}))
                    return false;
    build->cells->num_homes++;
    return true;
}

static int compare_rows(const void *first, const void *second) {
    const MatRow *a = first, *b = second;
    return a->z != b->z ? (a->z > b->z) - (a->z < b->z) : (a->y > b->y) - (a->y < b->y);
}

/* A stable merge sort. qsort's calls through a pointer would double the time of a build. */
static void sort_by_x(Entry *entries, Entry *spare, int count) { // NOLINT(misc-no-recursion)
    if (count <= SHORT_SORT) {
        for (int k = 1; k < count; k++) {
            Entry entry = entries[k];
            int place = k;
            for (; place > 0 && entries[place - 1].x > entry.x; place--)
                entries[place] = entries[place - 1];
            entries[place] = entry;
        }
        return;
    }
    int half = count / 2;
    sort_by_x(entries, spare, half);
    sort_by_x(entries + half, spare, count - half);
    memcpy(spare, entries, half * sizeof(Entry));
    for (int left = 0, right = half; left < half;) {
        bool take_right = right < count && entries[right].x < spare[left].x;
        entries[left + right - half] = *(take_right ? &entries[right] : &spare[left]);
        right += take_right;
        left += !take_right;
    }
}

static void sort_entries(MatCells *cells) {
    Scratch *scratch = cells->scratch;
    qsort(cells->rows, cells->num_rows, sizeof(MatRow), compare_rows);
    int *next_place = scratch->slots; /* by a row's first number, which its `begin` still holds */
    for (int row = 0, begin = 0; row < cells->num_rows; row++) {
        MatRow *placed = &cells->rows[row];
        next_place[placed->begin] = begin;
        placed->begin = begin;
        begin = placed->end += begin;
    }
    for (int p = 0; p < cells->num_points; p++)
        scratch->sorted[next_place[scratch->entries[p].row]++] = scratch->entries[p];
    for (const MatRow *row = cells->rows; row < cells->rows + cells->num_rows; row++)
        sort_by_x(scratch->sorted + row->begin, scratch->entries, row->end - row->begin);
    index_rows(cells);
}

static void store_points(const Build *build) {
    MatCells *cells = build->cells;
    Scratch *scratch = cells->scratch;
    for (int p = 0; p < cells->num_points; p++) {
        const Entry *entry = &scratch->sorted[p];
        double point[3];
        locate(build, entry, cells->shift[p], point);
        cells->x[p] = entry->x;
        cells->y[p] = point[1];
        cells->z[p] = point[2];
        cells->particle[p] = entry->particle;
        if (!entry->image[0] && !entry->image[1] && !entry->image[2])
            scratch->home_of_particle[entry->particle] = p;
    }
    for (int p = 0; p < cells->num_points; p++)
        cells->home[p] = scratch->home_of_particle[cells->particle[p]];
    for (int p = cells->num_points; p < cells->num_points + MAT_CELLS_PADDING; p++) {
        cells->x[p] = cells->y[p] = cells->z[p] = 0;
        cells->particle[p] = cells->home[p] = 0;
    }
}

/* The volume, area or length of a ball of this squared radius in 0 to 3 dimensions. */
static double ball_measure(int dimensions, double radius2) {
    static const double unit_ball[] = {1, 2, MAT_PI, 4 * MAT_PI / 3};
    return radius2 > 0 ? unit_ball[dimensions] * pow(radius2, dimensions / 2.0) : 0;
}

/* The neighbors of one particle, if every particle were spread evenly along the periodic axes. */
static double smeared_neighbors(const Build *build, int particle, int dimensions, double cell_measure) {
    double range = build->model->range, sum = 0;
    for (int other = 0; other < build->model->num_particles; other++) {
        if (build->model->types[other] == MAT_NO_TYPE)
            continue;
        double d[3], back[3];
        for (int k = 0; k < 3; k++)
            d[k] = build->positions[other][k] - build->positions[particle][k];
        for (int axis = 0; axis < 3; axis++)
            back[axis] = -mat_dot(build->box->duals[axis], d);
        mat_box_translate(build->box, d, back, d);
        sum += ball_measure(dimensions, range * range - mat_dot(d, d));
    }
    return sum / cell_measure;
}

/* Refuses a box so small that making the images would itself take too much memory. */
static bool check_images(const Build *build) {
    const MatBox *box = build->box;
    const MatModel *model = build->model;
    double range = model->range;
    if (range < box->thinnest / 2 && build->cells->reach < box->thinnest)
        return true;

    double neighbors = 2 * build->cells->reach / box->thinnest, gram[3][3];
    int dimensions = box->periodic[0] + box->periodic[1] + box->periodic[2];
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            gram[a][b] = mat_dot(box->vectors[a], box->vectors[b]) + (a == b && !box->periodic[a]);
    double determinant = 0;
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        determinant += gram[0][a] * (gram[1][b] * gram[2][c] - gram[1][c] * gram[2][b]);
        if (box->periodic[b] && box->periodic[c])
            neighbors = fmax(neighbors,
                             ball_measure(2, range * range) / sqrt(gram[b][b] * gram[c][c] - gram[b][c] * gram[b][c]));
    }
    int stride = dimensions == 3 ? model->num_particles : model->num_particles / DENSITY_PROBES + 1;
    bool occupied = false;
    for (int particle = 0; particle < model->num_particles; particle++)
        if (model->types[particle] != MAT_NO_TYPE) {
            occupied = true;
            neighbors = fmax(neighbors, smeared_neighbors(build, particle, dimensions, sqrt(determinant)));
            particle += stride - 1;
        }
    return !occupied || neighbors <= MAT_MAX_NEIGHBORS || mat_fault_too_many_neighbors(model, neighbors, build->error);
}

static int count_within(const MatCells *cells, const MatScan *scan, int p, double range) {
    int count = 0;
    for (const MatRun *run = scan->runs; run < scan->runs + scan->num_runs; run++)
        for (int q = run->begin; q < run->end; q++) {
            double d[3] = {cells->x[p] - cells->x[q], cells->y[p] - cells->y[q], cells->z[p] - cells->z[q]};
            count += q != p && mat_dot(d, d) < range * range;
        }
    return count;
}

/* Refuses a clump. It must crowd at least one row, so only points in crowded stretches have their neighbors counted. */
static bool check_crowding(const Build *build) {
    const MatCells *cells = build->cells;
    const int crowd = MAT_MAX_NEIGHBORS / MAT_CELLS_MAX_RUNS;
    for (int row = 0; row < cells->num_rows; row++) {
        const MatRow *points = &cells->rows[row];
        if (points->end - points->begin < crowd)
            continue;
        MatScan scan;
        mat_scan_start(&scan, cells, row);
        for (int p = points->begin; p + crowd <= points->end; p += CROWD_STRIDE) {
            if (cells->x[p + crowd - 1] - cells->x[p] > 2 * cells->reach)
                continue;
            int middle = p + crowd / 2;
            mat_scan_advance(&scan, cells, middle, middle);
            int neighbors = count_within(cells, &scan, middle, build->model->range);
            if (neighbors > MAT_MAX_NEIGHBORS)
                return mat_fault_too_many_neighbors(build->model, neighbors, build->error);
        }
    }
    return true;
}

static bool fill(const Build *build, MatImages images) {
    MatCells *cells = build->cells;
    if (!cells->scratch && !(cells->scratch = mat_allocate(1, sizeof(Scratch), build->error)))
        return false;
    if (!cells->scratch->row_capacity && !grow_rows(cells, build->error))
        return false;
    index_rows(cells);
    if (!check_images(build))
        return false;
    for (int particle = 0; particle < build->model->num_particles; particle++)
        if (build->model->types[particle] != MAT_NO_TYPE && !add_particle(build, particle, images))
            return false;
    if (!reserve_points(build))
        return false;
    sort_entries(cells);
    store_points(build);
    return check_crowding(build);
}

bool mat_cells_build(MatCells *cells, const MatModel *model, const MatBox *box, const double (*positions)[3],
                     double reach, MatImages images, MatError *error) {
    /* The hair of extra reach keeps rounding from losing a pair that lies on the cutoff. */
    cells->reach = reach * (1 + 1e-9);
    cells->row_width = cells->reach / ROWS_IN_REACH;
    cells->num_points = cells->num_homes = cells->num_rows = 0;
    Build build = {cells, model, box, positions, {0}, error};
    for (int axis = 0; axis < 3; axis++)
        build.margin[axis] = cells->reach * sqrt(mat_dot(box->duals[axis], box->duals[axis]));
    if (fill(&build, images))
        return true;
    cells->num_points = cells->num_homes = cells->num_rows = 0;
    return false;
}

void mat_cells_destroy(MatCells *cells) {
    if (cells->scratch) {
        free(cells->scratch->entries);
        free(cells->scratch->sorted);
        free(cells->scratch->home_of_particle);
        free(cells->scratch->slots);
    }
    free(cells->scratch);
    free(cells->x);
    free(cells->y);
    free(cells->z);
    free(cells->particle);
    free(cells->home);
    free(cells->shift);
    free(cells->rows);
    *cells = (MatCells){0};
}

void mat_scan_start(MatScan *scan, const MatCells *cells, int row) {
    scan->num_runs = 0;
    for (int dz = -ROWS_IN_REACH; dz <= ROWS_IN_REACH; dz++)
        for (int dy = -ROWS_IN_REACH; dy <= ROWS_IN_REACH; dy++) {
            int other = *find_slot(cells, cells->rows[row].y + dy, cells->rows[row].z + dz);
            if (other == NO_ROW)
                continue;
            if (other == row)
                scan->own_run = scan->num_runs;
            scan->runs[scan->num_runs] = (MatRun){cells->rows[other].begin, cells->rows[other].begin};
            scan->row_ends[scan->num_runs++] = cells->rows[other].end;
        }
}

/* The first point from p on that is not below x. Leaping keeps a short row beside a long one cheap. */
static int skip_below(const double *xs, int p, int end, double x) {
    for (int leap = 64; leap < end - p && xs[p + leap] < x;) {
        p += leap;
        leap = 2 * (leap < (end - p) / 2 && xs[p + 2 * leap] < x ? leap : 32);
    }
    while (p < end && xs[p] < x)
        p++;
    return p;
}

void mat_scan_advance(MatScan *scan, const MatCells *cells, int first, int last) {
    double low = cells->x[first] - cells->reach, high = cells->x[last] + cells->reach;
    high += fabs(high) * 0x1p-52; /* far out, the sum above may round back onto the point itself */
    for (int k = 0; k < scan->num_runs; k++) {
        MatRun *run = &scan->runs[k];
        run->begin = skip_below(cells->x, run->begin, scan->row_ends[k], low);
        run->end = skip_below(cells->x, run->end > run->begin ? run->end : run->begin, scan->row_ends[k], high);
    }
}
