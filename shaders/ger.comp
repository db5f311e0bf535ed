#version 450
#extension GL_GOOGLE_include_directive : require
// A = x·(alpha·y) + A. CONJUGATE is for y.
const uint X = 1, Y = 2, A = 4, READS = X | Y | A, WRITES = A;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return !isZero(factors[0]);
}

void apply(T factors[FACTORS], inout T x, inout T y, inout T a) {
    a = add(mul(x, mul(factors[0], conjugated(y, FLAG(CONJUGATE)))), watched(a));
}
