kernel void count(global float *launches)
{
    launches[0] += 1;
}
