// The skeleton of the routines that work on a few values of each batch. After including this, a kernel defines solve.
#include "lib/arithmetic.glsl"
#include "lib/divide.glsl"

layout(push_constant) uniform Arguments {
    Start operands[5];
    // tables has a bit for each operand.
    uint count, tables;
} args;

void solve();

// A kernel names its operands' numbers.
Address addressOf(uint operand) {
    return located(args.operands[operand], gl_GlobalInvocationID.x, ((args.tables >> operand) & 1) != 0);
}

void main() {
    careful = true;
    if (gl_GlobalInvocationID.x < args.count) solve();
}
