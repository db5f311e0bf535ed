#version 450
#extension GL_GOOGLE_include_directive : require
// Shows whether the device keeps subnormals: (a, b) becomes (a·b, a + a). Or, if FUSED, what its multiply-add makes of a·a + b.
#include "lib/exponent.glsl"

layout(push_constant) uniform Arguments { Address pair; } args;

void main() {
    if (gl_LocalInvocationID.x != 0) return;
    Real a = load(args.pair), b = load(args.pair + 8);
#ifdef FUSED
    precise Float sum = fma(asFloat(a), asFloat(a), asFloat(b));
    store(args.pair, asReal(sum));
#else
    store(args.pair, hardwareMul(a, b));
    store(args.pair + 8, hardwareAdd(a, a));
#endif
}
