/* C = A B, row-major, for any m, n and k. A work-group of GROUP x GROUP items computes a tile of
 * C, and each item EACH x EACH of its elements. */

#define TILE (GROUP * EACH)
#define DEPTH 8

kernel __attribute__((reqd_work_group_size(GROUP, GROUP, 1))) void
sgemm(int m, int n, int k, global const float *restrict a, global const float *restrict b,
      global float *restrict c)
{
    local float a_tile[DEPTH][TILE + 1];
    local float b_tile[DEPTH][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * TILE;
    float sum[EACH][EACH] = {{0}};

    for (int start = 0; start < k; start += DEPTH) {
#pragma unroll
        for (int turn = 0; turn < DEPTH * EACH / GROUP; turn++) {
            const int i = (turn * GROUP + y) * GROUP + x;
            const int row = top + i / DEPTH;
            const int a_depth = start + i % DEPTH;
            a_tile[i % DEPTH][i / DEPTH] = row < m && a_depth < k ? a[row * k + a_depth] : 0.0f;
            const int column = left + i % TILE;
            const int b_depth = start + i / TILE;
            b_tile[i / TILE][i % TILE] = column < n && b_depth < k ? b[b_depth * n + column] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int depth = 0; depth < DEPTH; depth++)
#pragma unroll
            for (int i = 0; i < EACH; i++)
#pragma unroll
                for (int j = 0; j < EACH; j++)
                    sum[i][j] += a_tile[depth][y + i * GROUP] * b_tile[depth][x + j * GROUP];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < EACH; i++)
#pragma unroll
        for (int j = 0; j < EACH; j++) {
            const int row = top + y + i * GROUP;
            const int column = left + x + j * GROUP;
            if (row < m && column < n)
                c[row * n + column] = sum[i][j];
        }
}
