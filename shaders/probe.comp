#version 450
#extension GL_GOOGLE_include_directive : require
// Shows whether the device keeps subnormals: (a, b) becomes (a·b, a + a).
#include "lib/exponent.glsl"

layout(push_constant) uniform Arguments { Address pair; } args;

void main() {
    if (gl_LocalInvocationID.x != 0) return;
    Real a = load(args.pair), b = load(args.pair + 8);
    store(args.pair, hardwareMul(a, b));
    store(args.pair + 8, hardwareAdd(a, a));
}
