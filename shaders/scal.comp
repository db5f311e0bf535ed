#version 450
#extension GL_GOOGLE_include_directive : require
// x = alpha·x.
const uint X = 1, READS = X, WRITES = X;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return !isOne(factors[0]);
}

void apply(T factors[FACTORS], inout T x, inout T unused, inout T unusedToo) { x = mul(factors[0], x, isNarrow(0)); }
