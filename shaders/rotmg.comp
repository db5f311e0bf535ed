#version 450
#extension GL_GOOGLE_include_directive : require
// Finds the modified rotation that zeroes the second of (sqrt(d1)·x1, sqrt(d2)·y1).
#include "skeleton/perbatch.glsl"

const uint D1 = 0, D2 = 1, X1 = 2, Y1 = 3, PARAM = 4;

const Real IDENTITY = SIGN | (ONE + IMPLICIT), FULL = SIGN | ONE, UNIT_DIAGONAL = 0, UNIT_CORNERS = ONE;

// The entries that the flag implies are filled in too.
struct Modified {
    Real flag, h11, h21, h12, h22, d1, d2, x1;
};

const Modified FAILED = Modified(FULL, 0, 0, 0, 0, 0, 0, 0);

// Brings |d| between 2^-24 and 2^24, and scales its row to match.
void rescale(inout Real flag, inout Real d, inout Pair row, inout Real x) {
    const int STEP = 12;
    while (!isZero(d) && isFinite(d)) {
        int step = magnitude(d) <= fieldBits(BIAS - 2 * STEP) ? -STEP : magnitude(d) >= fieldBits(BIAS + 2 * STEP) ? STEP : 0;
        if (step == 0) break;
        flag = FULL;
        d = scaled(d, -2 * step);
        row = scaled(row, step);
        x = scaled(x, step);
    }
}

Modified modified(Real d1, Real d2, Real x1, Real y1) {
    Real p1 = mul(d1, x1), p2 = mul(d2, y1), q1 = mul(p1, x1), q2 = mul(p2, y1);
    if (isNegative(d1)) return FAILED;
    if (isZero(p2)) return Modified(IDENTITY, 0, 0, 0, 0, d1, d2, x1);

    bool firstLeads = magnitude(q1) > magnitude(q2) && !isNaN(q1);
    Real ratio = divide(firstLeads ? y1 : x1, firstLeads ? x1 : y1), weights = divide(firstLeads ? p2 : p1, firstLeads ? p1 : p2);
    Real u = add(ONE, mul(weights, ratio));
    if (firstLeads ? isZero(u) || isNegative(u) || isNaN(u) : isNegative(q2)) return FAILED;

    Pair d = divide(firstLeads ? Pair(d1, d2) : Pair(d2, d1), u);
    Pair upper = firstLeads ? Pair(ONE, weights) : Pair(weights, ONE);
    Pair lower = firstLeads ? Pair(negated(ratio), ONE) : Pair(negated(ONE), ratio);
    Real flag = firstLeads ? UNIT_DIAGONAL : UNIT_CORNERS, x = mul(firstLeads ? x1 : y1, u), none = 0;
    rescale(flag, d.x, upper, x);
    rescale(flag, d.y, lower, none);
    return Modified(flag, upper.x, lower.x, upper.y, lower.y, d.x, d.y, x);
}

void solve() {
    Modified found = modified(load(addressOf(D1)), load(addressOf(D2)), load(addressOf(X1)), load(addressOf(Y1)));
    store(addressOf(D1), found.d1);
    store(addressOf(D2), found.d2);
    store(addressOf(X1), found.x1);
    Address param = addressOf(PARAM);
    store(param, found.flag);
    if (found.flag == FULL || found.flag == UNIT_CORNERS) {
        store(param + SIZE, found.h11);
        store(param + 4 * SIZE, found.h22);
    }
    if (found.flag == FULL || found.flag == UNIT_DIAGONAL) {
        store(param + 2 * SIZE, found.h21);
        store(param + 3 * SIZE, found.h12);
    }
}
