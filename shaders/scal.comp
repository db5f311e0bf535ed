#version 450
#extension GL_GOOGLE_include_directive : require
// x = alpha·x.
#define OPERANDS 1
#define READS 1
#define WRITES 1
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return !isOne(factors[0]);
}

void apply(T factors[FACTORS], inout T values[OPERANDS]) { values[0] = mul(factors[0], values[0], isNarrow(0)); }
