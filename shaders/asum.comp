#version 450
#extension GL_GOOGLE_include_directive : require
// result = Σ |Re x| + |Im x|.
#define Term Real
#include "skeleton/vectors.glsl"
#include "skeleton/sum.glsl"

Real term(T x, T unused) { return absSum(watched(x)); }

void finish(Acc total, Problem problem) {
    careful = true;
    storeReal(resultAddress(problem), rounded(total.rows[0]));
}
