#version 450
#extension GL_GOOGLE_include_directive : require
// Exchanges x and y, bit for bit.
#define BITS_ONLY
#define NEVER_WATCH
const uint X = 1, Y = 2, READS = X | Y, WRITES = X | Y;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

// Both stores wait for both loads: on NVIDIA a store to a line that is still being loaded is slow.
void apply(T factors[FACTORS], inout T x, inout T y, inout T unused) {
    T difference = (x ^ y) & Real(-Signed(OPAQUE_ONE));
    x ^= difference;
    y ^= difference;
}
