#version 450
#extension GL_GOOGLE_include_directive : require
// result = the index of the largest x, and y = that element.
#define KEEPS_VALUE
#include "search.glsl"

Signed keyOf(Real x) {
    Signed size = Signed(magnitude(x));
    return isNaN(x) ? LOWEST : Signed(x) < 0 ? -size : size;
}

void finish(Acc total, Problem problem) {
    storeIndex(total, problem);
    store(strided(args.y.start, problem.batch), total.value);
}
