#version 450
#extension GL_GOOGLE_include_directive : require
// y = alpha·x + beta·y. The vector beside a zero scalar counts as unread.
#define OPERANDS 2
#define READS 3
#define WRITES 2
#include "elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    UNROLL(i, 2) factors[i] = scalar(i, point);
    return true;
}

void apply(T factors[FACTORS], inout T values[OPERANDS]) {
    // Adding -0 changes nothing, and -0 + +0 is +0.
    T left = mul(factors[0], values[0]), right = mul(factors[1], values[1]);
    T noLeft = T(isZero(factors[1]) ? Real(0) : SIGN);
    values[1] = add(isZero(factors[0]) ? noLeft : left, isZero(factors[1]) ? T(SIGN) : right);
}
