#version 450
#extension GL_GOOGLE_include_directive : require
// result = the index of the largest |Re x| + |Im x|. OPTION seeks the smallest.
#include "search.glsl"

// Either way, magnitudes above Inf's come out negative.
Signed keyOf(T x) {
    Real flip = FLAG(OPTION) ? ~Real(0) : Real(0), offset = FLAG(OPTION) ? INF + 1 : ~SIGN - INF;
    return Signed((absSum(x) ^ flip) + offset);
}

void finish(Acc total, Problem problem) { storeIndex(total, problem); }
