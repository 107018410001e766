/* Nothing but multiply-adds, in 8 chains of VECTOR that do not wait for each other. With a step of
 * 1, which the compiler cannot know, each adds 1, and the sums stay exact. */
kernel void peak(int rounds, int step, global const VECTOR *start, global VECTOR *out)
{
    const size_t item = get_global_id(0);
    const VECTOR by = (float)step;
    VECTOR x[8];
#pragma unroll
    for (int i = 0; i < 8; i++)
        x[i] = start[i] + (float)(item % 8);
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 128; i++)
            x[i % 8] = x[i % 8] * by + by;
    out[item] = x[0] + x[1] + x[2] + x[3] + x[4] + x[5] + x[6] + x[7];
}
