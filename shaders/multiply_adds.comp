#version 450
#extension GL_GOOGLE_include_directive : require
// Nothing but multiply-adds, in independent chains: x = x·factor + its invocation. Every workgroup stores the same totals.
#include "lib/address.glsl"

const uint CHAINS = 16, PER_ROUND = 32;

layout(push_constant) uniform Arguments {
    Address totals;
    float factor;
    uint rounds;
} args;

void main() {
    precise Float x[CHAINS], total = 0;
    UNROLL(i, CHAINS) x[i] = Float(gl_LocalInvocationIndex + i);
    ROLLED(round, args.rounds) UNROLL(step, PER_ROUND) UNROLL(i, CHAINS) x[i] = fma(x[i], Float(args.factor), Float(gl_LocalInvocationIndex));
    UNROLL(i, CHAINS) total += x[i];
    store(args.totals + gl_LocalInvocationIndex * SIZE, asReal(total));
}
