#version 450
#extension GL_GOOGLE_include_directive : require
// x = alpha, bit for bit.
#define BITS_ONLY
#define NEVER_WATCH
const uint X = 1, READS = 0, WRITES = X;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    factors[0] = scalar(0, point);
    return true;
}

void apply(T factors[FACTORS], inout T x, inout T unused, inout T alsoUnused) { x = factors[0]; }
