#version 450
#extension GL_GOOGLE_include_directive : require
// Exchanges x and y, bit for bit.
#define NEVER_WATCH
#define OPERANDS 2
#define READS 3
#define WRITES 3
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

// Both stores wait for both loads: on NVIDIA a store to a line that is still being loaded is slow.
void apply(T factors[FACTORS], inout T values[OPERANDS]) {
    T difference = (values[0] ^ values[1]) & Real(-Signed(OPAQUE_ONE));
    UNROLL(o, OPERANDS) values[o] ^= difference;
}
