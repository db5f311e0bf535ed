#version 450
#extension GL_GOOGLE_include_directive : require
#define TRANSPOSED
#include "skeleton/gemv.glsl"

uvec4 fetchedY;

void fetchResult(Address at) { fetchedY = loadY(at, WIDE_Y); }

void update(Address at, Problem problem, T alpha, Acc total, T beta) {
    storeY(at, updated(alpha, total.rows[0], beta, valueOfY(FETCHES_RESULT ? fetchedY : loadY(at, WIDE_Y))));
}
