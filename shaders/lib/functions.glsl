// Elementary functions from additions, multiplications and exact divisions alone, so that every device gives the same bits.
// docs/numerics.md has their errors.
#include "lib/divide.glsl"
#include "lib/root.glsl"

// A constant. The compiler works its value out in f64.
#define NUMBER(value) asReal(Float(value))

// LN2_HIGH has so few bits that its product with any exponent is exact.
#ifdef DOUBLE
#define LN2_HIGH NUMBER(6.93147180369123816490e-01lf)
#define LN2_LOW NUMBER(1.90821492927058770002e-10lf)
#else
#define LN2_HIGH NUMBER(0.693145751953125lf)
#define LN2_LOW NUMBER(1.42860682030941723e-06lf)
#endif

// A step of Horner's rule.
Real timesPlus(const Real a, const Real b, const Real c) { return hardwareAdd(hardwareMul(a, b), c); }
#define STEP(sum, x, coefficient) sum = timesPlus(sum, x, NUMBER(coefficient))

Real twoTo(int exponent) { return withTop(Real(0), uint(exponent + BIAS) << TOP_MANTISSA); }

// For a divisor that is not 0, and operands far from the ends of the range.
Real moderateQuotient(Real a, Real b) {
    bool wasCareful = careful;
    careful = false;
    Real q = divide(a, b);
    careful = wasCareful;
    return q;
}

// Returns m such that exp(x) = (1 + m)·2^k.
Real reducedExp(Real x, out int k) {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    Real shifter = twoTo(MANTISSA) | (IMPLICIT >> 1);
    Real shifted = hardwareAdd(hardwareMul(x, NUMBER(1.44269504088896340736lf)), shifter), whole = hardwareSub(shifted, shifter);
    k = int(uint(shifted) - uint(shifter));
    Real r = hardwareSub(hardwareSub(x, hardwareMul(whole, LN2_HIGH)), hardwareMul(whole, LN2_LOW));
#ifdef DOUBLE
    Real sum = NUMBER(1.0lf / 6227020800.0lf);
    STEP(sum, r, 1.0lf / 479001600);
    STEP(sum, r, 1.0lf / 39916800);
    STEP(sum, r, 1.0lf / 3628800);
    STEP(sum, r, 1.0lf / 362880);
    STEP(sum, r, 1.0lf / 40320);
    STEP(sum, r, 1.0lf / 5040);
#else
    Real sum = NUMBER(1.0lf / 5040);
#endif
    STEP(sum, r, 1.0lf / 720);
    STEP(sum, r, 1.0lf / 120);
    STEP(sum, r, 1.0lf / 24);
    STEP(sum, r, 1.0lf / 6);
    STEP(sum, r, 0.5lf);
    return hardwareAdd(r, hardwareMul(hardwareMul(r, r), sum));
}

// Beyond this, exp overflows or rounds to 0.
#define EXP_LIMIT NUMBER(0.7lf * (BIAS + MANTISSA + 1))

Real exponential(Real x) {
    int k;
    Real fraction = hardwareAdd(ONE, reducedExp((x & SIGN) | min(magnitude(x), EXP_LIMIT), k));
    // 2^k itself may be out of range. Only the second product rounds.
    return isNaN(x) ? x : mul(hardwareMul(fraction, twoTo(k >> 1)), twoTo(k - (k >> 1)));
}

// 1/d for d from 1 to 2, by Newton's rule. It is a little less exact than a division, and takes a third as long.
// The first guess, from the bits, and the step that makes it good to 13 bits have Moroz, Samotyy and Horyachyy's constants.
Real reciprocal(Real d) {
    Real y = NUMBER(0.707846105lf) + ONE - d;
    y = hardwareMul(hardwareMul(y, NUMBER(1.9395974lf)), hardwareSub(NUMBER(1.436142lf), hardwareMul(d, y)));
    UNROLL(i, REAL_SIZE == 4 ? 1 : 3) y = hardwareAdd(y, hardwareMul(y, hardwareSub(ONE, hardwareMul(d, y))));
    return y;
}

Real sigmoid(Real x) {
    // With so much added, k can go straight into the exponent's field.
    const int HEADROOM = 96;
    int k;
    Real fraction = hardwareAdd(ONE, reducedExp(SIGN | min(magnitude(x), EXP_LIMIT), k));
    Real small = mul(withTop(fraction, top(fraction) + uint(k + HEADROOM << TOP_MANTISSA)), twoTo(-HEADROOM));
    Real lower = mul(small, reciprocal(hardwareAdd(ONE, small)));
    return isNaN(x) ? x : Signed(x) < 0 ? lower : hardwareSub(ONE, lower);
}

Real hyperbolicTangent(Real x) {
    Real size = min(magnitude(x), NUMBER(20));
    int k;
    Real m = reducedExp(hardwareAdd(size, size), k);
    Real expLessOne = hardwareAdd(hardwareMul(m, twoTo(k)), hardwareSub(twoTo(k), ONE));
    Real tangent = moderateQuotient(expLessOne, hardwareAdd(expLessOne, twoTo(1)));
    return isNaN(x) || size < twoTo(-MANTISSA / 2 - 2) ? x : (x & SIGN) | tangent;
}

Real logarithm(Real x) {
    int exponent;
    Real fraction = split(x, exponent);
    if (fraction > NUMBER(1.41421356237309504880lf)) {
        fraction -= IMPLICIT;
        exponent++;
    }
    // log(1 + f) = 2·atanh(s) = f - s·(f - tail).
    Real f = hardwareSub(fraction, ONE), s = moderateQuotient(f, hardwareAdd(f, twoTo(1))), z = hardwareMul(s, s);
#ifdef DOUBLE
    Real sum = NUMBER(2.0lf / 21);
    STEP(sum, z, 2.0lf / 19);
    STEP(sum, z, 2.0lf / 17);
    STEP(sum, z, 2.0lf / 15);
    STEP(sum, z, 2.0lf / 13);
    STEP(sum, z, 2.0lf / 11);
    STEP(sum, z, 2.0lf / 9);
#else
    Real sum = NUMBER(2.0lf / 9);
#endif
    STEP(sum, z, 2.0lf / 7);
    STEP(sum, z, 2.0lf / 5);
    STEP(sum, z, 2.0lf / 3);
    Real whole = asReal(Float(exponent));
    Real small = hardwareSub(hardwareMul(s, hardwareSub(f, hardwareMul(z, sum))), hardwareMul(whole, LN2_LOW));
    Real ordinary = hardwareAdd(hardwareMul(whole, LN2_HIGH), hardwareSub(f, small));
    return isZero(x) ? SIGN | INF : x > INF ? NAN : x == INF ? x : ordinary;
}

Real anySquareRoot(Real x) {
    if (isZero(x) || x == INF) return x;
    if (x > INF) return NAN;
    bool subnormal = field(x) == 0;
    return squareRoot(subnormal ? lifted(x) : x) - fieldBits(subnormal ? LIFT / 2 : 0);
}
