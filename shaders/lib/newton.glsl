// The solvers' reciprocals and roots, by Newton's method from a guess that is made of the bits. Every device runs the same plain
// operations, with no subnormal among them. The results are within 0.53 ulp, so they are exact where they can be.

// A number whose exponent field is this far from both ends needs no scaling.
const int HEADROOM = REAL_SIZE == 4 ? 42 : 200, SHIFT = HEADROOM + MANTISSA - MANTISSA % 2;
const Real ONE_HALF = ONE - IMPLICIT;

Real leadingBits(Real x, int count) { return x & ~((Real(1) << (MANTISSA + 1 - count)) - 1); }

// For an x with headroom. It is not finite where x is not, or is 0.
Real reciprocal(Real x) {
    const int SHORT = REAL_SIZE == 4 ? 12 : 21;
    float near = uintBitsToFloat(REAL_SIZE == 4 ? top(x) : (top(x) << 3 & 0x7fffff) | 0x3f800000);
    precise float guess = uintBitsToFloat(0x7ef311c7 - floatBitsToUint(near));
    guess *= 2.0 - near * guess;
#ifdef DOUBLE
    guess *= 2.0 - near * guess;
    Real rough = withTop(Real(0), (floatBitsToUint(guess) >> 3) + (top(ONE) - (0x3f800000 >> 3)) + top(ONE) - (top(x) & top(SIGN | INF)));
#else
    Real rough = leadingBits(floatBitsToUint(guess), SHORT);
#endif
    // Both products are exact.
    Real high = leadingBits(x, MANTISSA + 1 - SHORT), e = hardwareSub(hardwareSub(ONE, hardwareMul(high, rough)), hardwareMul(hardwareSub(x, high), rough));
    return hardwareAdd(rough, hardwareMul(rough, hardwareAdd(e, hardwareMul(hardwareMul(e, e), hardwareAdd(ONE, e)))));
}

// The power of two that brings a number of that exponent field near 1.
Real normalizer(int exponent) { return fieldBits(2 * BIAS - exponent); }
int clampedField(Real x) { return clamp(field(x), 1, 2 * BIAS - 1); }

Pair reciprocal(Pair x) {
    Real scale = normalizer(clampedField(largestPart(x)));
    x = mul(scale, x);
    return mul(scale, mul(reciprocal(squaredModulus(x)), conjugated(x, true)));
}

// A divisor, ready to be multiplied by. Near the ends of the range it is scaled first, and so is the dividend.
struct Divisor {
    Real scale;
    T inverse;
};

Divisor divisorOf(T x) {
    int exponent = field(largestPart(x));
    Real scale = exponent < HEADROOM ? ONE + fieldBits(SHIFT) : exponent > 2 * BIAS - HEADROOM ? ONE - fieldBits(SHIFT) : ONE;
    return Divisor(scale, reciprocal(mul(scale, x)));
}

T divided(T x, Divisor by) { return mul(mul(by.scale, x), by.inverse); }

// 1/√x to half of the precision or more, for a normal x > 0.
Real roughInverseRoot(Real x) {
    Real y = withTop(Real(0), (REAL_SIZE == 4 ? 0x5f375a86 : 0x5fe6eb50) - (top(x) >> 1));
    UNROLL(k, REAL_SIZE == 4 ? 2 : 3) y = hardwareMul(y, hardwareSub(ONE + (IMPLICIT >> 1), hardwareMul(hardwareMul(x, y), hardwareMul(ONE_HALF, y))));
    return y;
}

// This one is only within 1.5 ulp, but 1 gives 1.
Real inverseRoot(Real x) {
    Real y = roughInverseRoot(x);
    return hardwareAdd(y, hardwareMul(hardwareMul(ONE_HALF, y), hardwareSub(ONE, hardwareMul(hardwareMul(x, y), y))));
}

// The square root of an x that is not negative. That of Inf is NaN.
Real root(Real x) {
    bool tiny = field(x) < HEADROOM;
    x = mul(x, tiny ? ONE + fieldBits(SHIFT) : ONE);
    Real y = roughInverseRoot(x), rough = leadingBits(hardwareMul(x, y), (MANTISSA + 1) / 2), halved = hardwareMul(ONE_HALF, y);
    Real rest = hardwareMul(hardwareSub(x, hardwareMul(rough, rough)), halved);
    return hardwareMul(hardwareAdd(rough, hardwareAdd(rest, hardwareMul(rest, hardwareMul(rest, halved)))), tiny ? ONE - fieldBits(SHIFT / 2) : ONE);
}
