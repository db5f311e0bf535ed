#version 450
#extension GL_GOOGLE_include_directive : require
// y = alpha·x + y.
const uint X = 1, Y = 2, READS = X | Y, WRITES = Y;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return !isZero(factors[0]);
}

void apply(T factors[FACTORS], inout T x, inout T y, inout T unused) { y = add(mul(factors[0], x), watched(y)); }
