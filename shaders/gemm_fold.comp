#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·(a sum of partial products) + beta·C. A holds k dense matrices for each batch, and a sum takes a chunk of them, in order.
#define GROUP 128u
#include "skeleton/product.glsl"

void main() {
    const uint AT_ONCE = 4 * W;
    careful = true;
    uint index = gl_GlobalInvocationID.x, size = args.m * args.n, column = index / args.m, row = index - column * args.m;
    if (index >= size) return;
    uint chunks = (args.k + (1 << LOG_CHUNK) - 1) >> LOG_CHUNK, batch = gl_WorkGroupID.y / chunks;
    uint first = (gl_WorkGroupID.y - batch * chunks) << LOG_CHUNK, end = min(first + (1 << LOG_CHUNK), args.k);

    Address partials = strided(args.starts[A], batch);
    uvec4 c = uvec4(0);
    if (MAY_READ_C) c = loadResults(matrixOf(C, batch) + (uint64_t(column) * args.leading[C] + row) * resultSize(C), false, isNarrow(C));
    T sum = NEUTRAL;
    [[dont_unroll]] for (uint at = first; at < end; at += AT_ONCE) {
        T terms[AT_ONCE];
        UNROLL(i, AT_ONCE) terms[i] = resultAt(loadResults(partials + uint64_t((min(at + i, end - 1) * size + index) * T_SIZE), false, false), 0);
        UNROLL(i, AT_ONCE) sum = plus(sum, at + i < end ? terms[i] : NEUTRAL);
    }
    Address d = matrixOf(D, gl_WorkGroupID.y) + (uint64_t(column) * args.leading[D] + row) * resultSize(D);
    T beta = scalar(1, batch);
    uvec4 result = timesAlpha(oneResult(sum), scalar(0, batch), beta);
    storeResults(d, isNothing(beta) ? result : plusBeta(result, beta, c), false, isNarrow(D));
}
