#version 450
#extension GL_GOOGLE_include_directive : require
// C = A·x, where the steps of x say which side it stands on.
#define OPERANDS 3
#define READS 3
#define WRITES 4
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

void apply(T factors[FACTORS], inout T values[OPERANDS]) { values[2] = mul(values[0], values[1]); }
