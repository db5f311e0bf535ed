#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·(a sum of partial products) + beta·C. A holds k dense matrices for each batch, and a sum takes WIDTH of them, in order.
#define GROUP 128u
#include "skeleton/product.glsl"

// An invocation has LOADS in flight, shared between so many sums.
layout(constant_id = 1) const uint SUMS = 1;
const uint WIDTH = 64, LOADS = 4 * W, MOST_SUMS = W, AT_ONCE = LOADS / SUMS;

uint indexOf(uint sum) { return (gl_WorkGroupID.x * SUMS + sum) * GROUP + gl_LocalInvocationIndex; }

uvec2 placeOf(uint index) { return uvec2(index - index / args.m * args.m, index / args.m); }

Address resultAddress(uint operand, uint batch, uvec2 at) {
    return matrixOf(operand, batch) + (uint64_t(at.y) * args.leading[operand] + at.x) * resultSize(operand);
}

void main() {
    careful = true;
    uint size = args.m * args.n, folds = (args.k + WIDTH - 1) / WIDTH, batch = gl_WorkGroupID.y / folds;
    uint first = (gl_WorkGroupID.y - batch * folds) * WIDTH, end = min(first + WIDTH, args.k);
    Address partials = strided(args.starts[A], batch);

    uvec4 c[MOST_SUMS];
    T sums[MOST_SUMS];
    UNROLL(s, MOST_SUMS) {
        sums[s] = NEUTRAL;
        c[s] = s < SUMS && MAY_READ_C ? loadResults(resultAddress(C, batch, placeOf(min(indexOf(s), size - 1))), false, isNarrow(C)) : uvec4(0);
    }
    [[dont_unroll]] for (uint at = first; at < end; at += AT_ONCE) {
        T terms[LOADS];
        UNROLL(i, LOADS) {
            uint term = min(at + i / SUMS, end - 1) * size + min(indexOf(i % SUMS), size - 1);
            terms[i] = resultAt(loadResults(partials + uint64_t(term * T_SIZE), false, false), 0);
        }
        UNROLL(i, LOADS) sums[i % SUMS] = plus(sums[i % SUMS], at + i / SUMS < end ? terms[i] : NEUTRAL);
    }
    T alpha = scalar(0, batch), beta = scalar(1, batch);
    if (keepsC(alpha, beta)) return;
    UNROLL(s, MOST_SUMS) if (s < SUMS && indexOf(s) < size) {
        uvec2 at = placeOf(indexOf(s));
        uvec4 result = timesAlpha(oneResult(sums[s]), alpha, beta);
        if (!isNothing(beta)) result = plusBeta(result, beta, oneResult(meantAt(at, resultAt(c[s], 0))));
        if (isWritten(at)) storeResults(resultAddress(D, gl_WorkGroupID.y, at), oneResult(meantAt(at, resultAt(result, 0))), false, isNarrow(D));
    }
}
