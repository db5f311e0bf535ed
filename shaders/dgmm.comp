#version 450
#extension GL_GOOGLE_include_directive : require
// C = A·x, where the steps of x say which side it stands on.
const uint A = 1, X = 2, C = 4, READS = A | X, WRITES = C;
#define SLICES
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

void apply(T factors[FACTORS], inout T a, inout T x, inout T c) { c = mul(a, x); }
