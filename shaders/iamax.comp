#version 450
#extension GL_GOOGLE_include_directive : require
// result = the index of the largest |Re x| + |Im x|. Or of the SMALLEST.
#include "skeleton/search.glsl"

// Either way, magnitudes above Inf's come out negative.
Signed keyOf(T x) {
    Real flip = FLAG(SMALLEST) ? ~Real(0) : Real(0), offset = FLAG(SMALLEST) ? INF + 1 : ~SIGN - INF;
    return Signed((absSum(x) ^ flip) + offset);
}

void finish(Acc total, Problem problem) { storeIndex(total, problem); }
