// IEEE addition and multiplication, also on devices that flush subnormals.
//
// There a kernel first runs its plain arithmetic and watches the inputs. If all
// are zero or at least 2^-MODERATE, every product, and every sum of products and
// inputs, is a multiple of the least normal number, so nothing was flushed.
// Otherwise it sets careful and does that piece of work again.
#include "lib/exponent.glsl"

#if defined(ALWAYS_WATCH)
#define WATCH true
#elif defined(NEVER_WATCH)
#define WATCH false
#else
#define WATCH GUARD
#endif

const int MODERATE = (BIAS - 1 - MANTISSA) / 2;

bool careful = false;
uint smallestSeen = ~0u, largestSeen = 0;

// Orders numbers by magnitude, roughly, with zero last.
uint rank(Real x) {
#ifdef DOUBLE
    return top(x - 1) << 1;
#else
    return (x << 1) - 1;
#endif
}

bool belowField(uint rank, int least) { return rank < (uint(least) << (TOP_MANTISSA + 1)) - 1; }

Real watched(Real x) {
    if (WATCH) smallestSeen = min(smallestSeen, rank(x));
    return x;
}

Pair watched(Pair x) { return Pair(watched(x.x), watched(x.y)); }

// Also watches for an x of 2^MODERATE or more.
Real bounded(Real x) {
    largestSeen = max(largestSeen, top(x) << 1);
    return watched(x);
}

// Reports whether the work since the last call has to be done again.
bool suspect() {
    bool extreme = belowField(smallestSeen, BIAS - MODERATE) || !belowField(largestSeen, BIAS + MODERATE);
    smallestSeen = ~0u;
    largestSeen = 0;
    return WATCH && extreme;
}

// From this exponent field up, a subnormal is too small to change a sum, and no sum is subnormal.
const int COARSE = MANTISSA + 4;

Real add(Real a, Real b) {
    if (GUARD && careful && max(magnitude(a), magnitude(b)) - 1 < fieldBits(COARSE) - 1) {
        return lowered(hardwareAdd(lifted(a), lifted(b)));
    }
    return hardwareAdd(a, b);
}

Real sub(Real a, Real b) { return GUARD && careful ? add(a, negated(b)) : hardwareSub(a, b); }

// A subnormal becomes normal, and keeps its sign: enough beside a zero, an Inf or a NaN.
Real unflushable(Real x) { return field(x) == 0 && !isZero(x) ? x | IMPLICIT : x; }

Real softMul(Real a, Real b) {
    if (isZero(a) || isZero(b) || !isFinite(Pair(a, b))) return hardwareMul(unflushable(a), unflushable(b));
    int aExponent, bExponent;
    Real x = split(a, aExponent), y = split(b, bExponent), product = hardwareMul(x, y);
    // The low words suffice, since the high ones cancel.
    Real excess = significand(x) * significand(y) - (significand(product) << (MANTISSA + field(product) - BIAS));
    return ((a ^ b) & SIGN) | composed(product, aExponent + bExponent, Signed(excess));
}

Real mul(Real a, Real b) {
    if (GUARD && careful && belowField(min(rank(a), rank(b)), BIAS - MODERATE)) return softMul(a, b);
    return GUARD ? hardwareMul(watched(a), watched(b)) : hardwareMul(a, b);
}

Pair add(Pair a, Pair b) { return Pair(add(a.x, b.x), add(a.y, b.y)); }
Pair sub(Pair a, Pair b) { return Pair(sub(a.x, b.x), sub(a.y, b.y)); }
Pair mul(Real a, Pair b) { return Pair(mul(a, b.x), mul(a, b.y)); }

// A real a multiplies each part alone, so that an Inf in one does not spoil the other.
Pair mul(Pair a, Pair b, bool aIsReal) {
    Pair product = mul(a.x, b);
    if (aIsReal) return product;
    return Pair(sub(product.x, mul(a.y, b.y)), add(product.y, mul(a.y, b.x)));
}

Pair mul(Pair a, Pair b) { return mul(a, b, false); }
Real mul(Real a, Real b, bool aIsReal) { return mul(a, b); }

// alpha·x + beta·y, where what stands beside a zero scalar counts as unread. Adding -0 changes nothing, and -0 + +0 is +0.
T scaledSum(T alpha, T x, T beta, T y) {
    T left = mul(alpha, x), right = mul(beta, y), noLeft = T(isZero(beta) ? Real(0) : SIGN);
    return add(isZero(alpha) ? noLeft : left, isZero(beta) ? T(SIGN) : right);
}

T fromReal(Real x) {
#ifdef COMPLEX
    return T(x, 0);
#else
    return x;
#endif
}

// BLAS's magnitude.
Real absSum(Real x) { return magnitude(x); }
Real absSum(Pair x) { return magnitude(add(magnitude(x.x), magnitude(x.y))); }
