/* On an NVIDIA GPU each of these functions comes from libdevice. */
kernel void maths(global const float *in, global float *out)
{
    const size_t i = get_global_id(0);
    const float x = in[i];
    out[i] = sin(x) + cos(x) * exp(x) + log(x) + pow(x, 1.5f) + atan(x) + tanh(x);
}
