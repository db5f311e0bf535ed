#version 450
#extension GL_GOOGLE_include_directive : require
// (x, y) = (c·x + s·y, c·y − conj(s)·x).
#define OPERANDS 2
#define READS 3
#define WRITES 3
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    UNROLL(i, 2) factors[i] = scalar(i, point);
    return true;
}

void apply(T factors[FACTORS], inout T values[OPERANDS]) {
    Real c = realPart(factors[0]);
    T s = factors[1], x = values[0], y = values[1];
    values[0] = add(mul(c, x), mul(s, y, isNarrow(1)));
    values[1] = sub(mul(c, y), mul(conjugated(s, true), x, isNarrow(1)));
}
