// Exact work on exponents. None of it gives the hardware a subnormal.
#include "lib/address.glsl"

Real hardwareAdd(Real a, Real b) {
    precise Float sum = asFloat(a) + asFloat(b);
    return asReal(sum);
}

Real hardwareSub(Real a, Real b) {
    precise Float difference = asFloat(a) - asFloat(b);
    return asReal(difference);
}

Real hardwareMul(Real a, Real b) {
    precise Float product = asFloat(a) * asFloat(b);
    return asReal(product);
}

// Times 2^LIFT, every subnormal is far inside the normal range.
const int LIFT = 16 * REAL_SIZE;
const Real LIFTED_LEAST_NORMAL = Real(LIFT + 1) << MANTISSA;

Real lifted(Real x) {
    if (field(x) != 0) return x + fieldBits(LIFT);
    return (x & SIGN) | hardwareSub(magnitude(x) | LIFTED_LEAST_NORMAL, LIFTED_LEAST_NORMAL);
}

// Undoes lifted, for a multiple of the least lifted subnormal.
Real lowered(Real x) {
    if (field(x) > LIFT) return x - fieldBits(LIFT);
    return (x & SIGN) | (hardwareAdd(magnitude(x), LIFTED_LEAST_NORMAL) - LIFTED_LEAST_NORMAL);
}

// The significand of a normal number, as an integer.
Real significand(Real x) { return withField(x, 1); }

// Splits a finite x that is not zero into a positive number in [1, 2) and an exponent.
Real split(Real x, out int exponent) {
    bool subnormal = field(x) == 0;
    if (subnormal) x = lifted(x);
    exponent = field(x) - BIAS - (subnormal ? LIFT : 0);
    return withField(x, BIAS);
}

// Returns x·2^exponent for a positive normal x. If x was rounded, excess has
// the sign of what was lost, so that a subnormal result is rounded only once.
Real composed(Real x, int exponent, Signed excess) {
    int resultField = field(x) + exponent;
    if (resultField > 2 * BIAS) return INF;
    if (resultField > 0) return x + fieldBits(exponent);
    Real extended = (significand(x) << 2) + Real(sign(excess));
    int shift = min(3 - resultField, MANTISSA + 5);
    return (extended + (Real(1) << (shift - 1)) - 1 + ((extended >> shift) & 1)) >> shift;
}

// x·2^exponent, rounded once.
Real scaled(Real x, int exponent) {
    if (isZero(x) || !isFinite(x)) return x;
    int own;
    Real fraction = split(x, own);
    return (x & SIGN) | composed(fraction, own + exponent, 0);
}

Pair scaled(Pair x, int exponent) { return Pair(scaled(x.x, exponent), scaled(x.y, exponent)); }

// An inexact x has a few ulp of error. What may have overflowed through that error alone stays finite.
Real scaled(Real x, int exponent, bool inexact) {
    const Real SLACK = 3;
    bool barelyOver = inexact && isFinite(x) && field(x) + exponent == 2 * BIAS + 1 && (x & (IMPLICIT - 1)) < SLACK;
    return barelyOver ? (x & SIGN) | (INF - 1) : scaled(x, exponent);
}

// floor(log2 |x|), or 0 where there is none.
int exponentOf(Real x) {
    int exponent = 0;
    if (!isZero(x) && isFinite(x)) split(x, exponent);
    return exponent;
}

int exponentOf(Pair x) { return exponentOf(max(magnitude(x.x), magnitude(x.y))); }
