#version 450
#extension GL_GOOGLE_include_directive : require
// Exchanges x and y, bit for bit.
#define NEVER_WATCH
#define OPERANDS 2
#define READS 3
#define WRITES 3
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) { return true; }

void apply(T factors[FACTORS], inout T values[OPERANDS]) { values = T[](values[1], values[0]); }
