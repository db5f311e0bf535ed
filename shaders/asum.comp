#version 450
#extension GL_GOOGLE_include_directive : require
// result = Σ |Re x| + |Im x|. Or for real types the SIGNED sum.
#define Term Real
#include "skeleton/vectors.glsl"
#include "skeleton/sum.glsl"

#ifdef COMPLEX
Real term(T x, T unused) { return absSum(watched(x)); }
#else
const uint SIGNED = CONJUGATE;
Real term(T x, T unused) { return withTop(watched(x), top(x) & (FLAG(SIGNED) ? ~0u : ~0u >> 1)); }
#endif

void finish(Acc total, Problem problem) {
    careful = true;
    storeReal(resultAddress(problem), rounded(total.rows[0]));
}
