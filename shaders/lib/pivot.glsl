// Substitution multiplies by a pivot's reciprocal, which takes the division out of the chain from one unknown to the next.
// Unlike newton.glsl's Divisor, it is correctly rounded, and as in BLAS an infinite pivot gives zeros.
#include "lib/divide.glsl"

// The reciprocal is factor·scale. The scale is a power of two that keeps the factor in range, and mostly 1.
struct Pivot {
    T factor;
    Real scale;
};

bool isTame(Real x) { return uint(field(x) - (BIAS - BIAS / 4)) <= BIAS / 2; }
bool isTame(Pair x) { return (isTame(x.x) || isZero(x.x)) && (isTame(x.y) || isZero(x.y)) && !isZero(x); }

Pivot pivotOf(T diagonal) {
    if (isTame(diagonal)) {
        careful = false;
        T factor = divide(fromReal(ONE), diagonal);
        careful = true;
        return Pivot(factor, ONE);
    }
    int shift = -(exponentOf(diagonal) >> 1);
    return Pivot(divide(fromReal(ONE), scaled(diagonal, shift)), ONE + fieldBits(shift));
}

// That of a unit diagonal is real, so that an Inf in one part does not spoil the other.
T applied(Pivot pivot, T x, bool unit) { return mul(pivot.scale, mul(pivot.factor, x, unit)); }

// NVIDIA spends an instruction on a float's sign, and many terms share their x. A double's is free, and copies of x would cost registers.
Real fused(Real t, Real x, Real sum, bool subtracts) {
    bool ofT = subtracts && REAL_SIZE == 8, ofX = subtracts && REAL_SIZE == 4;
    return asReal(fma(ofT ? -asFloat(t) : asFloat(t), ofX ? -asFloat(x) : asFloat(x), asFloat(sum)));
}

T withProduct(T sum, T t, T x, bool subtracts) {
#if defined(PORTABLE)
    return subtracts ? sub(sum, mul(t, x)) : add(sum, mul(t, x));
#elif defined(COMPLEX)
    return Pair(fused(t.y, x.y, fused(t.x, x.x, sum.x, subtracts), !subtracts), fused(t.x, x.y, fused(t.y, x.x, sum.y, subtracts), subtracts));
#else
    return fused(t, x, sum, subtracts);
#endif
}
