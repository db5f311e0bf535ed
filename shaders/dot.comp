#version 450
#extension GL_GOOGLE_include_directive : require
// result = Σ x·y. CONJUGATE is for x.
#if defined(TYPE_F16) || defined(TYPE_F32WIDE)
#define NEVER_WATCH // widened inputs are never small
#endif
#define TWO_INPUTS
#define Term T
#include "skeleton/vectors.glsl"
#include "skeleton/sum.glsl"

T term(T x, T y) { return mul(conjugated(x, FLAG(CONJUGATE)), y); }

void finish(Acc total, Problem problem) {
    careful = true;
#ifdef HALF
    if (FLAG(WIDE_OUTPUT)) PartOut(resultAddress(problem)).value = rounded(total.rows[0]);
    else
#endif
    store(resultAddress(problem), rounded(total.rows[0]));
}
