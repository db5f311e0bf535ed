#version 450
#extension GL_GOOGLE_include_directive : require
// y = x, bit for bit.
#define BITS_ONLY
#define NEVER_WATCH
const uint X = 1, Y = 2, READS = X, WRITES = Y;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

void apply(T factors[FACTORS], inout T x, inout T y, inout T unused) { y = x; }
