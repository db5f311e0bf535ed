#version 450
#extension GL_GOOGLE_include_directive : require
// (x, y) = H·(x, y). The third operand is the flag and H; with HOST_PARAM, H is in the scalars instead.
#define FACTORS 4
const uint X = 1, Y = 2, READS = X | Y, WRITES = X | Y;
#include "skeleton/elementwise.glsl"

const Real MINUS_TWO = SIGN | (ONE + IMPLICIT);

bool prepare(uvec3 point, inout Real h[FACTORS]) {
    if (FLAG(HOST_PARAM)) {
        UNROLL(i, FACTORS) h[i] = element(args.scalars[i / 2], i % 2 * V / 2);
        return true;
    }
    Address param = addressOf(2, point);
    Real flag = load(param);
    UNROLL(i, FACTORS) h[i] = load(param + (i + 1) * SIZE);
    if (isZero(flag)) {
        h[0] = h[3] = ONE;
    } else if (!isNegative(flag)) {
        h[1] = negated(ONE);
        h[2] = ONE;
    }
    return flag != MINUS_TWO;
}

void apply(Real h[FACTORS], inout Real x, inout Real y, inout Real unused) {
    Real oldX = x;
    x = add(mul(h[0], x), mul(h[2], y));
    y = add(mul(h[1], oldX), mul(h[3], y));
}
