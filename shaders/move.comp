#version 450
#extension GL_GOOGLE_include_directive : require
// D = S with zeros below its rows, or the identity. With an info, the members whose solve failed are left alone.
#define GROUP 128u
#include "lib/solver.glsl"

const uint HAS_INFO = 1 << 21, IDENTITY = 1 << 24;

layout(push_constant) uniform Arguments {
    Start source, d;
    Address info;
    ivec2 sourceSteps, dSteps;
    // Where this dispatch starts in each matrix.
    ivec2 corner;
    int sourceRows;
    uint invocations, rows, rowsMagic, columns, columnsMagic, flags;
    uint unused[9];
} args;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= args.invocations) return;
    uint columns = quotient(index, args.rows, args.rowsMagic), batch = quotient(columns, args.columns, args.columnsMagic);
    int i = args.corner.x + int(index - columns * args.rows), j = args.corner.y + int(columns - batch * args.columns);
    if (FLAG(HAS_INFO) && loadInteger(args.info, batch, FLAG(WIDE_INFO)) != 0) return;
    T x = fromReal(FLAG(IDENTITY) && i == j ? ONE : Real(0));
    if (i < args.sourceRows) x = load(offsetBy(located(args.source, batch, FLAG(TABLES)), i * args.sourceSteps.x + j * args.sourceSteps.y));
    store(offsetBy(located(args.d, batch, FLAG(OUTPUT_TABLE)), i * args.dSteps.x + j * args.dSteps.y), x);
}
