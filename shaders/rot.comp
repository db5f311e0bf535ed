#version 450
#extension GL_GOOGLE_include_directive : require
// (x, y) = (c·x + s·y, c·y − conj(s)·x).
const uint X = 1, Y = 2, READS = X | Y, WRITES = X | Y;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    UNROLL(i, 2) factors[i] = scalar(i, point);
    return true;
}

void apply(T factors[FACTORS], inout T x, inout T y, inout T unused) {
    Real c = realPart(factors[0]);
    T s = factors[1], oldX = x;
    x = add(mul(c, x), mul(s, y, isNarrow(1)));
    y = sub(mul(c, y), mul(conjugated(s, true), oldX, isNarrow(1)));
}
