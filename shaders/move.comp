#version 450
#extension GL_GOOGLE_include_directive : require
// D = S with zeros below its rows, or the identity. With an info, the members whose solve failed are left alone.
// For least squares it also finds out whether A or B lies near an end of the range, and scales them on the way.
// With REFLECTORS, D is those of S in full, and beside them the same times their weights.
#define GROUP 128u
#include "lib/solver.glsl"

const uint MEASURES = 1 << 18, SCALES = 1 << 19, UPPER_ONLY = 1 << 20, HAS_INFO = 1 << 21, REFLECTORS = 1 << 22, IDENTITY = 1 << 24;

layout(push_constant) uniform Arguments {
    Start source, d, weights;
    // Each problem has two words of range for A, and two for B.
    Address info, ranges;
    ivec2 sourceSteps, dSteps;
    // Where this dispatch starts in each matrix.
    ivec2 corner;
    // How many times A's shift counts, in the rows that are solved for, and B's. MEASURES is for the one that counts.
    ivec2 shifts;
    // With REFLECTORS, solvedRows is their number.
    int sourceRows, solvedRows;
    uint invocations, rows, rowsMagic, columns, columnsMagic, flags;
} args;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= args.invocations) return;
    uint columns = quotient(index, args.rows, args.rowsMagic), batch = quotient(columns, args.columns, args.columnsMagic);
    int i = args.corner.x + int(index - columns * args.rows), j = args.corner.y + int(columns - batch * args.columns), shift = 0;
    if (FLAG(HAS_INFO) && loadInteger(args.info, batch, FLAG(WIDE_INFO)) != 0 || FLAG(UPPER_ONLY) && i > j) return;
    Address from = offsetBy(located(args.source, batch, FLAG(TABLES)), i * args.sourceSteps.x + j * args.sourceSteps.y);
    Address to = offsetBy(located(args.d, batch, FLAG(OUTPUT_TABLE)), i * args.dSteps.x + j * args.dSteps.y);
    if (FLAG(REFLECTORS)) {
        T v = i > j ? conjugated(load(from), FLAG(CONJUGATE)) : fromReal(i == j ? ONE : Real(0));
        store(to, v);
        store(offsetBy(to, args.solvedRows * args.dSteps.y), mul(v, load(offsetBy(located(args.weights, batch, FLAG(LIST_TABLE)), j))));
        return;
    }
    if (FLAG(MEASURES)) {
        // All who write a word write the same, and most find it written.
        bvec2 range = rangeOf(largestPart(load(from)));
        UNROLL(k, 2) {
            Address word = advanced(args.ranges, batch, 16) + 8 * args.shifts.y + 4 * k;
            if (range[k] && WordIn(word).value == 0) WordOut(word).value = 1;
        }
        return;
    }
    if (FLAG(SCALES)) {
        ivec2 shifts = args.shifts * shiftsFor(bvec4(LooseIn(advanced(args.ranges, batch, 16)).value));
        shift = (i < args.solvedRows ? shifts.x : 0) + shifts.y;
        if (shift == 0 && from == to) return;
    }
    T x = fromReal(FLAG(IDENTITY) && i == j ? ONE : Real(0));
    if (i < args.sourceRows) x = load(from);
    store(to, shift == 0 ? x : scaled(x, shift));
}
