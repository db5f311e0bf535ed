#version 450
#extension GL_GOOGLE_include_directive : require
// With a = alpha·A(i, l), b = alpha·B(l, j) and c = beta·C(i, j), D(i, j) is the least of c and all a + b,
// or with SUMS c plus the sum of the lesser of each a and b. Minima skip NaNs. A sum is taken step by step, and each step by rising l.
#define NEVER_WATCH
#include "lib/arithmetic.glsl"

const uint SUMS = 1 << 15, TURNED = 1 << 16;
const uint A = 0, B = 1, C = 2, D = 3;
const uint LANES = 16, PART = 4, SIDE = LANES * PART, STEP = 16;

layout(push_constant) uniform Arguments {
    uvec4 scalars[2];
    Start starts[4];
    uvec4 leading;
    uint m, n, k, flags;
} args;

shared T panels[2 * STEP * (SIDE + 1)];

uint slotOf(uint operand, uint x, uint l) { return (operand * STEP + l) * (SIDE + 1) + x; }

Address addressOf(uint operand, uint along, uint line) {
    return located(args.starts[operand], gl_WorkGroupID.y, FLAG(TABLES)) + (uint64_t(line) * args.leading[operand] + along) * SIZE;
}

// NVIDIA flushes subnormals in a comparison, but not in a difference. This takes those from below -0 to -Inf.
bool isLess(T x, T y) { return sub(x, y) - SIGN - 1 < INF; }

T scaledBy(T scalar, T x) { return isZero(scalar) ? T(0) : mul(scalar, x); }

// x is a row of A or a column of B. TURNED says that l, and not x, runs along an operand's lines.
void loadPanel(uint operand, uint firstX, uint firstL, T alpha) {
    ROLLED(round, SIDE * STEP / GROUP) {
        uint index = gl_LocalInvocationID.x + round * GROUP;
        bool turned = FLAG(TURNED << operand);
        uvec2 place = turned ? uvec2(index / STEP, index % STEP) : uvec2(index % SIDE, index / SIDE);
        uvec2 at = min(uvec2(firstX, firstL) + place, uvec2(operand == A ? args.m : args.n, args.k) - 1);
        panels[slotOf(operand, place.x, place.y)] = scaledBy(alpha, load(turned ? addressOf(operand, at.y, at.x) : addressOf(operand, at.x, at.y)));
    }
}

T lesser(T x, T y) { return isLess(y, x) ? y : x; }
T joined(T total, T more) { return FLAG(SUMS) ? add(total, more) : lesser(total, more); }

void takePanels(bool sums, uint count, uvec2 lane, inout T parts[PART * PART]) {
    ROLLED(l, count) UNROLL(e, PART * PART) {
        T a = panels[slotOf(A, lane.x + e % PART * LANES, l)], b = panels[slotOf(B, lane.y + e / PART * LANES, l)];
        parts[e] = sums ? add(parts[e], isNaN(a) ? b : lesser(a, b)) : lesser(parts[e], add(a, b));
    }
}

void main() {
    careful = true;
    uint down = (args.m + SIDE - 1) / SIDE;
    uvec2 corner = SIDE * uvec2(gl_WorkGroupID.x % down, gl_WorkGroupID.x / down), lane = uvec2(gl_LocalInvocationID.x % LANES, gl_LocalInvocationID.x / LANES);
    T alpha = scalarValue(args.scalars[0], args.flags, gl_WorkGroupID.y), beta = scalarValue(args.scalars[1], args.flags >> 1, gl_WorkGroupID.y);
    T nothing = FLAG(SUMS) ? T(0) : INF, totals[PART * PART];
    UNROLL(e, PART * PART) totals[e] = nothing;
    [[dont_unroll]] for (uint first = 0; first < args.k; first += STEP) {
        ROLLED(operand, 2) loadPanel(operand, operand == A ? corner.x : corner.y, first, alpha);
        barrier();
        T parts[PART * PART];
        UNROLL(e, PART * PART) parts[e] = nothing;
        // Each loop is compiled for its own semiring.
        if (FLAG(SUMS)) takePanels(true, min(args.k - first, STEP), lane, parts);
        else takePanels(false, min(args.k - first, STEP), lane, parts);
        UNROLL(e, PART * PART) totals[e] = joined(totals[e], parts[e]);
        barrier();
    }
    ROLLED(e, PART * PART) {
        uvec2 at = corner + lane + LANES * uvec2(e % PART, e / PART);
        if (at.x >= args.m || at.y >= args.n) continue;
        T total = totals[0], c = T(0);
        UNROLL(other, PART * PART) if (other == e) total = totals[other];
        if (!isZero(beta)) c = mul(beta, load(addressOf(C, at.x, at.y)));
        store(addressOf(D, at.x, at.y), args.k == 0 ? c : isZero(beta) ? total : joined(total, c));
    }
}
