kernel void copy(global const float4 *restrict from, global float4 *restrict to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}
