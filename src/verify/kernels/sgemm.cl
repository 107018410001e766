/* C = A B, row-major, for any m, n and k. A work-group of ACROSS x DOWN items computes a tile of C.
 * Each item holds QUADS times 4 rows of it, and in each row VECTORS vectors of WIDTH columns.
 * While the group multiplies one slice of A and B, DEPTH deep, it fetches the next. */

#define ITEMS (ACROSS * DOWN)
#define ROWS (DOWN * QUADS * 4)
#define COLUMNS (ACROSS * VECTORS * WIDTH)
#define A_SHARE (ROWS * DEPTH / 4 / ITEMS)
#define B_SHARE (COLUMNS * DEPTH / WIDTH / ITEMS)
/* 32 items in a row form a patch that is this wide, so that they share most of what they read. */
#define PATCH (ACROSS < 8 ? ACROSS : 8)

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define UNROLLED _Pragma("unroll")
#define FOR(i, count) UNROLLED for (int i = 0; i < (count); i++)
#define INLINE static __attribute__((always_inline))

typedef JOIN(float, WIDTH) vector;

/* A's rows are its columns here. The padding spreads them over the banks of local memory. */
struct slice {
    vector b[DEPTH][COLUMNS / WIDTH];
    float4 a[DEPTH][ROWS / 4 + 1];
};

struct share {
    float4 a[A_SHARE];
    vector b[B_SHARE];
};

struct factors {
    float4 a[QUADS];
    vector b[VECTORS];
};

INLINE void stash(local struct slice *slice, const struct share *share, int item)
{
    FOR (i, A_SHARE) {
        const int at = item + i * ITEMS;
        const int depth = at % (DEPTH / 4) * 4;
        const int row = at / (DEPTH / 4);
        ((local float *)slice->a[depth])[row] = share->a[i].x;
        ((local float *)slice->a[depth + 1])[row] = share->a[i].y;
        ((local float *)slice->a[depth + 2])[row] = share->a[i].z;
        ((local float *)slice->a[depth + 3])[row] = share->a[i].w;
    }
    FOR (i, B_SHARE) {
        const int at = item + i * ITEMS;
        slice->b[at / (COLUMNS / WIDTH)][at % (COLUMNS / WIDTH)] = share->b[i];
    }
}

INLINE void pick(struct factors *factors, local const struct slice *slice, int depth, int x, int y)
{
    FOR (i, QUADS)
        factors->a[i] = slice->a[depth][y + i * DOWN];
    FOR (j, VECTORS)
        factors->b[j] = slice->b[depth][x + j * ACROSS];
}

INLINE void accumulate(vector sum[QUADS * 4][VECTORS], const struct factors *factors)
{
    FOR (i, QUADS) {
        FOR (j, VECTORS) {
            sum[4 * i][j] += factors->a[i].x * factors->b[j];
            sum[4 * i + 1][j] += factors->a[i].y * factors->b[j];
            sum[4 * i + 2][j] += factors->a[i].z * factors->b[j];
            sum[4 * i + 3][j] += factors->a[i].w * factors->b[j];
        }
    }
}

/* Zeros stand for what lies past k. Past m or n, any number will do, as no such sum is stored. */
INLINE void fetch(struct share *share, int m, int n, int k, global const float *restrict a,
                  global const float *restrict b, int start, int item)
{
    const bool whole = k % 4 == 0 && n % WIDTH == 0 && start + DEPTH <= k;
    const int top = get_group_id(1) * ROWS;
    const int left = get_group_id(0) * COLUMNS;
#define A_ROW(i) (a + (size_t)min(top + (item + i * ITEMS) / (DEPTH / 4), m - 1) * k)
#define A_DEPTH(i) (start + (item + i * ITEMS) % (DEPTH / 4) * 4)
#define B_DEPTH(i) (start + (item + i * ITEMS) / (COLUMNS / WIDTH))
#define B_COLUMN(i) (left + (item + i * ITEMS) % (COLUMNS / WIDTH) * WIDTH)
    if (whole) {
        FOR (i, A_SHARE)
            share->a[i] = *(global const float4 *)(A_ROW(i) + A_DEPTH(i));
        FOR (i, B_SHARE)
            share->b[i] =
                *(global const vector *)(b + (size_t)B_DEPTH(i) * n + min(B_COLUMN(i), n - WIDTH));
        return;
    }
    float part[WIDTH];
    FOR (i, A_SHARE) {
        FOR (e, 4)
            part[e] = A_DEPTH(i) + e < k ? A_ROW(i)[A_DEPTH(i) + e] : 0;
        share->a[i] = vload4(0, part);
    }
    FOR (i, B_SHARE) {
        FOR (e, WIDTH)
            part[e] = B_DEPTH(i) < k ? b[(size_t)B_DEPTH(i) * n + min(B_COLUMN(i) + e, n - 1)] : 0;
        share->b[i] = JOIN(vload, WIDTH)(0, part);
    }
}

INLINE void store(global float *row, int column, int n, vector value)
{
    if (n % WIDTH == 0 && column < n) {
        *(global vector *)(row + column) = value;
        return;
    }
    float part[WIDTH];
    JOIN(vstore, WIDTH)(value, 0, part);
    FOR (e, WIDTH)
        if (column + e < n)
            row[column + e] = part[e];
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void sgemm(int m, int n, int k,
                                                                     global const float *restrict a,
                                                                     global const float *restrict b,
                                                                     global float *restrict c)
{
    local struct slice slices[2];
    const int item = get_local_id(0) % ITEMS; /* tells any compiler how small it is */
    const int x = item % PATCH + item / (PATCH * DOWN) * PATCH;
    const int y = item / PATCH % DOWN;
    vector sum[QUADS * 4][VECTORS] = {{0}};
    struct share share;
    struct factors factors[2];

    fetch(&share, m, n, k, a, b, 0, item);
    stash(slices, &share, item);
    barrier(CLK_LOCAL_MEM_FENCE);
    pick(factors, slices, 0, x, y);
    for (int start = 0, now = 0; start < k; start += DEPTH, now ^= 1) {
        fetch(&share, m, n, k, a, b, start + DEPTH, item);
        FOR (depth, DEPTH - 1) {
            pick(factors + (depth + 1) % 2, slices + now, depth + 1, x, y);
            accumulate(sum, factors + depth % 2);
        }
        stash(slices + (now ^ 1), &share, item);
        barrier(CLK_LOCAL_MEM_FENCE);
        pick(factors, slices + (now ^ 1), 0, x, y);
        accumulate(sum, factors + 1);
    }

    FOR (i, QUADS * 4) {
        const int row = get_group_id(1) * ROWS + (y + i / 4 * DOWN) * 4 + i % 4;
        FOR (j, VECTORS)
            if (row < m)
                store(c + (size_t)row * n, get_group_id(0) * COLUMNS + (x + j * ACROSS) * WIDTH, n,
                      sum[i][j]);
    }
}
