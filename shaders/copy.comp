#version 450
#extension GL_GOOGLE_include_directive : require
// y = x, bit for bit.
#define BITS_ONLY
#define NEVER_WATCH
#define OPERANDS 2
#define READS 1
#define WRITES 2
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

void apply(T factors[FACTORS], inout T values[OPERANDS]) { values[1] = values[0]; }
