#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·A·B + beta·C for small matrices.
#include "skeleton/staged.glsl"

#define MOST_RUNS (W == 4 ? 2 : 4)
#define MOST_COLUMNS (MOST_RUNS * W)
#define PART_LOOP(i, count, most) UNROLL(i, count)
#include "skeleton/part.glsl"

#if SIZE >= 4
void storeInTriangle(View d, Unit unit, uvec4 sums, bool addsC, uvec4 c) {
    T beta = addsC ? scalar(1, firstProblem() + unit.problem) : T(0);
    bool written[W], all = true;
    uvec4 results = uvec4(0);
    UNROLL(i, W) if (i < UNIT) {
        uvec2 at = placeOf(d, unit, i);
        T sum = resultAt(sums, i);
        if (HAS(MIRRORED)) sum = plus(sum, conjugated(slots[mirroredSlot(d, slotOf(d, unit) + i, at)], HAS(SPECIAL_DIAGONAL)));
        if (!isNothing(beta)) sum = plus(sum, times(beta, meantAt(at, resultAt(c, i))));
        setResult(results, i, meantAt(at, sum));
        written[i] = isStored(d, at);
        all = all && written[i];
    }
    if (!unit.exists || addsC && keepsC(scalar(0, firstProblem() + unit.problem), beta)) return;
    Address first = addressOf(D, d, unit);
    if (all) storeResults(first, results, PACKED, false);
    else UNROLL(i, W) if (PACKED && written[i]) store(first + i * SIZE, resultAt(results, i));
}
#endif

// With beta·c if addsC. A unit spans problems only where they share their beta.
void storeRound(View d, uint round, bool addsC, uvec4 c) {
    Unit unit = unitAt(d, round);
    uvec4 results = stagedResults(d, unit);
#if SIZE >= 4
    if (isPartial(D)) {
        storeInTriangle(d, unit, results, addsC, c);
        return;
    }
#endif
    if (addsC) {
        T beta = scalar(1, firstProblem() + unit.problem);
        if (!isNothing(beta)) results = plusBeta(results, beta, c);
    }
    if (unit.exists) storeResults(addressOf(D, d, unit), results, PACKED, isNarrow(D));
}

void storeD(View d) {
    const uint MOST_AT_ONCE = 6 * W, AT_ONCE = ROUNDS_D < MOST_AT_ONCE ? ROUNDS_D : MOST_AT_ONCE;
    if (MAY_READ_C) {
        for (uint round = 0; round < d.rounds; round += AT_ONCE) {
            uvec4 c[MOST_AT_ONCE];
            EACH_ROUND(r, AT_ONCE) c[r] = fetched(C, d, min(round + r, d.rounds - 1));
            EACH_ROUND(r, AT_ONCE) if (round + r < d.rounds) storeRound(d, round + r, true, c[r]);
        }
    } else if (OWN) {
        EACH_ROUND(r, ROUNDS_D) storeRound(d, r, false, uvec4(0));
    } else {
        ROLLED(r, d.rounds) storeRound(d, r, false, uvec4(0));
    }
}

// An invocation's rows, and its columns, are spread evenly over its problem.
uvec2 lanes, lane;

// Its i-th row or column. What one past the end reads, within the capacity, reaches only sums that are not stored.
uint lineOf(uint side, uint i) { return OWN ? lane[side] + i * lanes[side] : min(lane[side] + i * lanes[side], shape()[side] - 1); }

bool hasLine(uint side, uint i) { return OWN && (i + 1) * lanes[side] <= shape()[side] || lane[side] + i * lanes[side] < shape()[side]; }

void multiplyAt(View a, View b, uint k) {
    Slice slice;
    PART_LOOP(i, PART_M, MOST_RUNS * W) SET_NUMBER(slice.a[i / W], i % W, slots[slotAt(a, lineOf(0, i), k)])
    PART_LOOP(j, PART_N, MOST_COLUMNS) SET_NUMBER(slice.b[j / W], j % W, slots[slotAt(b, k, lineOf(1, j))])
    multiply(slice);
}

void multiplyAll(View a, View b) {
#ifdef TYPE_C64
    // Spelt out, a long sum would outgrow the instruction cache.
    const uint RUN = 4, IN_RUNS = K > 24 ? K - K % RUN : 0;
    ROLLED(run, IN_RUNS / RUN) UNROLL(k, RUN) multiplyAt(a, b, run * RUN + k);
#else
    const uint IN_RUNS = 0;
#endif
    if (OWN) UNROLL(k, forTheDriver(K - IN_RUNS)) multiplyAt(a, b, IN_RUNS + k);
    else ROLLED(k, shape().z) multiplyAt(a, b, k);
}

#if SIZE >= 4 && !defined(PORTABLE)
// The sum for one element, without the zeros that complete a triangular input.
T sumOfStored(View a, View b, uint row, uint column) {
    uint diagonal = isPartial(A) ? row : column, end = hasFirstTerms() ? diagonal + 1 : shape().z;
    Floats sum = Floats(0), x = sum, y = sum;
    [[dont_unroll]] for (uint k = hasFirstTerms() ? 0 : diagonal; k < end; k++) {
        SET_NUMBER(x, 0, slots[slotAt(a, row, k)])
        SET_NUMBER(y, 0, slots[slotAt(b, k, column)])
        sum = multiplyAdd(x, y[0], sum);
#ifdef COMPLEX
        sum = multiplyAdd(timesI(x), y[1], sum);
#endif
    }
    return numberAt(sum, 0);
}

// Has a bit for each NaN in a run.
uint nansOf(uint run, uint j, Floats x) {
    uint nans = 0;
    UNROLL(i, W) if (run * W + i < PART_M && hasLine(0, run * W + i) && hasLine(1, j) && isNaN(numberAt(x, i))) nans |= 1 << i;
    return nans << (run * W + j * PART_M);
}

// Puts x in place i of a run, if it has one.
Floats replaced(Floats run, uint place, T x) {
    UNROLL(i, W) if (i == place) SET_NUMBER(run, i, x)
    return run;
}

// Those zeros are no terms, so the NaNs that they may have made are worked out again.
void mend(View a, View b) {
    uint nans = 0;
    EACH_SUM(i, j) nans |= nansOf(i, j, sums[i][j]);
    [[dont_unroll]] for (; nans != 0; nans &= nans - 1) {
        uint row = uint(findLSB(nans)) % PART_M, column = uint(findLSB(nans)) / PART_M;
        T sum = sumOfStored(a, b, lineOf(0, row), lineOf(1, column));
        EACH_SUM(i, j) sums[i][j] = replaced(sums[i][j], j == column ? row - i * W : W, sum);
    }
}
#else
void mend(View a, View b) {}
#endif

void stashRun(View d, uint run, uint j, Floats results) {
    UNROLL(i, W) if (run * W + i < PART_M && hasLine(0, run * W + i) && hasLine(1, j)) slots[slotAt(d, lineOf(0, run * W + i), lineOf(1, j))] = numberAt(results, i);
}

void main() {
    View a, b, d;
    stageInputs(a, b, d);
    lanes = (shape().xy + uvec2(PART_M, PART_N) - 1) / uvec2(PART_M, PART_N);
    problem = gl_LocalInvocationIndex / (lanes.x * lanes.y);
    lane = laneAt(gl_LocalInvocationIndex - problem * lanes.x * lanes.y, lanes.x, lanes.y);
    // From a known zero a compiler would make the first term a bare product, and might then fuse that one in place of the second.
    EACH_SUM(i, j) sums[i][j] = Floats(asFloat(Real(OPAQUE_ONE - 1)));
    if (problem < problemsHere()) {
        T alpha = scalar(0, firstProblem() + problem), beta = scalar(1, firstProblem() + problem);
        multiplyAll(a, b);
        if (HAS(3 * PARTIAL) && !HAS(MIRRORED)) mend(a, b);
        EACH_SUM(i, j) sums[i][j] = floatsOf(finished(sums[i][j]));
        if (!isUnit(alpha)) EACH_SUM(i, j) sums[i][j] = floatsOf(timesAlpha(bitsOf(sums[i][j]), alpha, beta));
    }
    barrier();
    if (problem < problemsHere()) EACH_SUM(i, j) stashRun(d, i, j, sums[i][j]);
    barrier();
    storeD(d);
}
