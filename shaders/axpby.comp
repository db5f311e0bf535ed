#version 450
#extension GL_GOOGLE_include_directive : require
// y = alpha·x + beta·y. The vector beside a zero scalar counts as unread.
const uint X = 1, Y = 2, READS = X | Y, WRITES = Y;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    UNROLL(i, 2) factors[i] = scalar(i, point);
    return true;
}

void apply(T factors[FACTORS], inout T x, inout T y, inout T unused) { y = scaledSum(factors[0], x, factors[1], y); }
