/* What libdevice lacks, or defines otherwise than OpenCL. maths.cl includes this for float and for
 * double: REAL is the type, NV(name) is libdevice's function and OWN(name) the one made here. */

static REAL OWN(acospi)(REAL x)
{
    return acos(x) / (REAL)M_PI;
}

static REAL OWN(asinpi)(REAL x)
{
    return asin(x) / (REAL)M_PI;
}

static REAL OWN(atanpi)(REAL x)
{
    return atan(x) / (REAL)M_PI;
}

static REAL OWN(atan2pi)(REAL y, REAL x)
{
    return atan2(y, x) / (REAL)M_PI;
}

static REAL OWN(degrees)(REAL x)
{
    return x * (REAL)(180 / M_PI);
}

static REAL OWN(radians)(REAL x)
{
    return x * (REAL)(M_PI / 180);
}

/* OpenCL fixes the signs of these three's zeros and poles. */
static REAL OWN(sinpi)(REAL x)
{
    const REAL sine = NV(sinpi)(x);
    return sine == 0 ? copysign((REAL)0, x) : sine;
}

static REAL OWN(cospi)(REAL x)
{
    return NV(cospi)(x) + 0;
}

static REAL OWN(tanpi)(REAL x)
{
    return OWN(sinpi)(x) / OWN(cospi)(x);
}

/* Beside the largest number, libdevice's error of one ulp would be infinity. */
static REAL OWN(hypot)(REAL x, REAL y)
{
    const REAL most = fmax(fabs(x), fabs(y));
    return fmin(fabs(x), fabs(y)) < most * (REAL)0x1p-27 ? most : NV(hypot)(x, y);
}

static int OWN(ilogb)(REAL x)
{
    return isnan(x) ? FP_ILOGBNAN : NV(ilogb)(x);
}

static REAL OWN(powr)(REAL x, REAL y)
{
    const bool undefined =
        x < 0 || isunordered(x, y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? NAN : pow(fabs(x), y);
}

static REAL OWN(pown)(REAL x, int n)
{
    /* Few multiplications stay within the limit of 16 ulp. */
    if (n >= 0 && n <= 8)
        return NV(powi)(x, n);
    /* A float holds only the upper bits of a large n. */
    const int rest = sizeof x == sizeof(float) && abs(n) > 1U << FLT_MANT_DIG ? n % 256 : 0;
    const REAL most = pow(x, (REAL)(n - rest));
    return rest ? most * pow(x, (REAL)rest) : most;
}

static REAL OWN(rootn)(REAL x, int n)
{
    const bool odd = n & 1;
    if (n == 0 || (x < 0 && !odd))
        return NAN;
    const REAL exponent = 1 / (REAL)n;
    REAL root = pow(fabs(x), exponent);
    /* The exponent's rounding error counts log(x) times. */
    const REAL lost = fma(-exponent, (REAL)n, (REAL)1) * exponent;
    if (root != 0 && isfinite(root))
        root = fma(root, lost * log(fabs(x)), root);
    return odd ? copysign(root, x) : root;
}

static REAL OWN(lgamma_r)(REAL x, __private int *sign)
{
    const REAL below = floor(x);
    const bool odd = floor(below / 2) * 2 != below;
    *sign = x > 0 ? 1 : !(x > below) ? 0 : odd ? -1 : 1;
    return lgamma(x);
}

static REAL OWN(fract)(REAL x, __private REAL *whole)
{
    const REAL below_one = (REAL)(sizeof x == sizeof(float) ? 1 - 0x1p-24 : 1 - 0x1p-53);
    *whole = floor(x);
    if (x == 0 || isinf(x))
        return copysign((REAL)0, x);
    return isnan(x) ? x : fmin(x - *whole, below_one);
}

static REAL OWN(sincos)(REAL x, __private REAL *cosine)
{
    REAL sine = 0;
    NV(sincos)(x, &sine, cosine);
    return sine;
}

/* libdevice gives three bits of the quotient, and OpenCL wants seven. */
static REAL OWN(remquo)(REAL x, REAL y, __private int *quotient)
{
    const REAL divisor = fabs(y);
    const REAL reduced = fmod(fabs(x), 128 * divisor);
    const REAL rest = remainder(reduced, divisor);
    const int bits = isnan(rest) ? 0 : (int)rint(reduced / divisor - rest / divisor) & 127;
    *quotient = signbit(x) == signbit(y) ? bits : -bits;
    return signbit(x) ? -rest : rest;
}
