# shellcheck shell=bash disable=SC2154  # $scratch and $checkout are namespace.bash's
# What the CUDA device makes of OpenCL C, judged by the PTX. tests/e2e/fake-gpu.sh calls these, with
# the build registered in ./vendors.

# ptx_of_file FILE [OPTION]
ptx_of_file() {
    rm -f last.ptx
    FAKE_CUDA_PTX=$PWD/last.ptx clsetup compile "$1" --vendors vendors -- "${@:2}" >&2 || fail "$1 does not build"
    cat last.ptx
}

# ptx_of STATEMENT [OPTION]: in a kernel, whose floats are x[].
ptx_of() {
    printf '%s\n' '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' \
        "kernel void k(global float *x) { $1; }" >statement.cl
    ptx_of_file statement.cl "${@:2}"
}

# lacks TEXT STATEMENT
lacks() {
    local ptx
    ptx=$(ptx_of "$2")
    [[ $ptx != *"$1"* ]] || fail "the PTX of '$2' has $1"
}

options_choose_instructions() {
    expect 'cvt\.rni\.f32' ptx_of 'x[0] = rint(x[1])'
    expect 'sqrt\.approx\.f32' ptx_of 'x[0] = sqrt(x[1])'
    expect 'sqrt\.approx\.ftz\.f32' ptx_of 'x[0] = sqrt(x[1])' -cl-denorms-are-zero
    expect 'mul(\.rn)?\.ftz\.f32' ptx_of 'x[0] *= x[1]' -cl-denorms-are-zero
    expect 'sqrt\.rn\.f32' ptx_of 'x[0] = sqrt(x[1])' -cl-fp32-correctly-rounded-divide-sqrt
    expect 'sin\.approx\.ftz\.f32' ptx_of 'x[0] = sin(x[1])' -cl-fast-relaxed-math
    lacks sin.approx 'x[0] = sin(x[1])'
    expect 'div\.full\.f32' ptx_of 'x[0] /= x[1]'
    expect 'div\.rn\.f32' ptx_of 'x[0] /= x[1]' -cl-fp32-correctly-rounded-divide-sqrt
    expect 'div\.approx\.ftz\.f32' ptx_of 'x[0] /= x[1]' -cl-fast-relaxed-math
    expect 'fma\.rn\.f32' ptx_of 'const float product = x[1] * x[2]; x[0] += product'
    expect 'f16x2' ptx_of 'global half2 *h = (global half2 *)x; x[0] = 3 * as_float(h[1] + h[2])'
    expect 'cvt\.f32\.f16' ptx_of 'x[0] = vloada_half(2, (global half *)x)'
    expect 'cvt\.rz\.f16\.f32' ptx_of 'vstorea_half_rtz(x[1], 0, (global half *)x)'
    local type
    for type in half int double; do
        expect 'setp\.lt' ptx_of "global ${type}2 *v = (global ${type}2 *)x; *(global short2 *)x = convert_short2(v[1] < v[2])"
    done
    expect 'mov\.b16\s+(%rs[0-9]+), \1' ptx_of '*(global uchar *)x = as_ushort(convert_half_rtz(x[1]))'
    # The bytes of "%5d,%5d".
    expect '\{37, 53, 100, 44, 37, 53, 100(, 0)?\}' ptx_of 'printf("%5v2hld", (int2)x[0])'
}

code_suits_the_gpu() {
    lacks __local_depot 'float own[192]; for (int i = 0; i < 192; i++) own[i] = x[i] * x[i + 1];
        for (int i = 0; i < 192; i++) x[i] = own[191 - i]'
    lacks .u8 'typedef struct { float all[200]; } row; *(global row *)x = (row){0}'
    lacks .u8 'typedef struct { float all[200]; } row; *(global row *)x = ((global row *)x)[1]'
    expect 'membar\.cta' ptx_of 'x[0] = 1; mem_fence(CLK_LOCAL_MEM_FENCE); x[1] = 2'
    expect 'cvt\.rni\.u32\.f32' ptx_of '*(global uchar *)x = convert_uchar_sat_rte(x[1])'
    echo 'kernel void k(global int *v, int a, int b, int c) {
        if (a > 0 && ((a * b + c) ^ (a * c - b)) * (b + 3) + a > b) *v = v[a];
    }' >guard.cl
    # The load has one guard, not two.
    expect '^1$' grep -c '@.* bra' <(ptx_of_file guard.cl)
    echo 'kernel void k(global float *x, image2d_t image, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) sum += read_imagef(image, (int2)(i, 0)).x;
        *x = sum;
    }' >loop.cl
    # The loop is unrolled, and the driver is given a kernel for the plain orders of channels.
    expect '^([4-9]|[1-9][0-9])$' grep -c 'tex\.2d' <(ptx_of_file loop.cl)
    expect '0x00000000; // orders' cat last.ptx
}

# every_overload_assembles CLANG PTXAS
every_overload_assembles() {
    local names file
    mapfile -t names < <(clinfo --raw | grep -E ' CL_DEVICE_(EXTENSIONS|OPENCL_C_FEATURES) ' |
        grep -oE '\b(cl|__opencl_c)_\w+')
    mkdir overloads
    expect '^([7-9]|1[0-9])[0-9]{3} overloads' python3 "$checkout/tests/e2e/overloads.py" "$1" overloads "${names[@]}"
    for file in overloads/*; do
        ptx_of_file "$file" "-cl-std=${file:10:5}" >overloads.ptx
        "$2" -O0 -arch=sm_75 overloads.ptx -o /dev/null
    done
}
