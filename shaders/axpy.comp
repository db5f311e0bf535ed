#version 450
#extension GL_GOOGLE_include_directive : require
// y = alpha·x + y.
#define OPERANDS 2
#define READS 3
#define WRITES 2
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return !isZero(factors[0]);
}

void apply(T factors[FACTORS], inout T values[OPERANDS]) { values[1] = add(mul(factors[0], values[0]), watched(values[1])); }
