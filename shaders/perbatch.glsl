// The skeleton of the routines that work on a few values of each batch. After including this, a kernel defines solve.
#include "arithmetic.glsl"
#include "divide.glsl"

layout(push_constant) uniform Arguments {
    Start operands[5];
    // tables has a bit for each operand.
    uint count, tables;
} args;

void solve();

Address addressOf(uint operand) {
    return located(args.operands[operand], gl_GlobalInvocationID.x, (args.tables >> operand & 1) != 0);
}

void main() {
    careful = true;
    if (gl_GlobalInvocationID.x < args.count) solve();
}
