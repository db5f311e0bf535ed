#version 450
#extension GL_GOOGLE_include_directive : require
// result = the index of the largest x, and y = that element. Or of the SMALLEST.
#define KEEPS_VALUE
#include "skeleton/search.glsl"

Signed keyOf(Real x) {
    x ^= FLAG(SMALLEST) ? SIGN : Real(0);
    Real key = Signed(x) < 0 ? SIGN - x : x;
    // The NaNs with a plus sign wrap around, to below those with a minus sign.
    return Signed(key + (~SIGN - INF));
}

void finish(Acc total, Problem problem) {
    storeIndex(total, problem);
    store(strided(args.y.start, problem.batch), total.value);
}
