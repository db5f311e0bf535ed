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

void apply(T factors[FACTORS], inout T x, inout T y, inout T z) {
    T alpha = factors[0];
    // The quick division suspects a NaN in x.
    bool poisoned = careful && isNaN(x) || isNaN(alpha);
    T scaledQuotient = mul(alpha, divide(x, y), isReal(alpha)), beside0 = T(poisoned ? NAN : Real(0));
    z = isZero(y) ? beside0 : scaledQuotient;
}
