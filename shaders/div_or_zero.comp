#version 450
#extension GL_GOOGLE_include_directive : require
// z = alpha·(x / y), and 0 where y is 0.
#define ALWAYS_WATCH // the quick division takes moderate operands only
const uint X = 1, Y = 2, Z = 4, READS = X | Y, WRITES = Z;
#include "skeleton/elementwise.glsl"
#include "lib/divide.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return true;
}

// Both are scaled as high as their products allow, so that small parts keep
// their bits. For moderate operands that would change nothing.
Pair divide(Pair x, Pair y) {
    const int HIGHEST = REAL_SIZE == 4 ? 60 : 500;
    int xExponent, yExponent;
    if (careful) {
        if (isFinite(x) && !isFinite(y) && !isNaN(y)) return Pair(0);
        xExponent = exponentOf(x);
        yExponent = exponentOf(y);
        x = scaled(x, HIGHEST - xExponent);
        y = scaled(y, HIGHEST - yExponent);
    }
    Pair q = divide(mul(watched(x), conjugated(watched(y), true)), squaredModulus(y));
    return careful ? Pair(scaled(q.x, xExponent - yExponent, true), scaled(q.y, xExponent - yExponent, true)) : q;
}

void apply(T factors[FACTORS], inout T x, inout T y, inout T z) {
    T alpha = factors[0];
    // The quick division suspects a NaN in x.
    bool poisoned = careful && isNaN(x) || isNaN(alpha);
    T scaledQuotient = mul(alpha, divide(x, y), isReal(alpha)), beside0 = T(poisoned ? NAN : Real(0));
    z = isZero(y) ? beside0 : scaledQuotient;
}
