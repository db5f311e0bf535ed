#version 450
#extension GL_GOOGLE_include_directive : require
// A = x·(alpha·y) + A. OPTION conjugates y.
#define OPERANDS 3
#define READS 7
#define WRITES 4
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return !isZero(factors[0]);
}

void apply(T factors[FACTORS], inout T values[OPERANDS]) {
    values[2] = add(mul(values[0], mul(factors[0], conjugated(values[1], FLAG(OPTION)))), watched(values[2]));
}
