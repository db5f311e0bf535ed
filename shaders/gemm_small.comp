#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·A·B + beta·C for small matrices. A workgroup copies several whole problems into shared memory
// much as they lie, each invocation works out a part of one, and the results leave the same way.
#define GROUP_IS_CONSTANT
#define NEVER_GUARDED
// shape has a byte each for m, n and k.
#define SIZES uint shape, perGroup, problems
// A pipeline for one shape has constants from M on in place of the arguments. Its workgroups are all full.
layout(constant_id = 4) const uint M = 0;
// A bit for each turned input, those that are named below, and from bit 6 on the structure.
layout(constant_id = 8) const uint LAYOUTS = 0;
#define STRUCTURE (M != 0 ? (LAYOUTS >> 6 & 31) | (LAYOUTS & SPECIAL_DIAGONAL) : args.flags)
#include "skeleton/product.glsl"

layout(constant_id = 2) const uint PART_M = 4;
layout(constant_id = 3) const uint PART_N = 4;
layout(constant_id = 5) const uint N = 0;
layout(constant_id = 6) const uint K = 0;
layout(constant_id = 7) const uint PER_GROUP = 0;
// For A, B and D, the elements of padding in shared memory: after each line in the low byte, and after each problem in the high one.
layout(constant_id = 9) const uint PADS_A = 0;
layout(constant_id = 10) const uint PADS_B = 0;
layout(constant_id = 11) const uint PADS_D = 0;
layout(constant_id = 12) const uint CAPACITY = 1;
// Beside a loop over k, NVIDIA does not always unroll those over a part in time to keep it in registers.
#define MOST_RUNS (W == 4 ? 2 : 4)
#define MOST_COLUMNS (MOST_RUNS * W)
#define PART_LOOP(i, count, most) UNROLL(i, most) if (i < (count))
#include "skeleton/part.glsl"

const bool OWN = M != 0;
// No operand has gaps between its lines; or between its problems either.
const bool TIGHT_LINES = (LAYOUTS & 4) != 0, TIGHT_BATCH = (LAYOUTS & 8) != 0;
// Elements move in units of W, and not singly. A round, in which each invocation moves one unit, keeps to one problem.
const bool PACKED = (LAYOUTS & 16) != 0, BY_PROBLEM = (LAYOUTS & 32) != 0;
const uint UNIT = PACKED ? W : 1, MOST_PROBLEMS = OWN ? PER_GROUP : GROUP;

// An invocation has so many rounds of an operand in flight: for one shape, all.
const uint MOST_ROUNDS = 16 * W;
#define ROUNDS_FOR(elements) (((elements) + UNIT * GROUP - 1) / (UNIT * GROUP))
#define ROUNDS(elements) (BY_PROBLEM ? PER_GROUP * ROUNDS_FOR(elements) : OWN ? ROUNDS_FOR(PER_GROUP * (elements)) : W)
const uint ROUNDS_A = ROUNDS(M * K), ROUNDS_B = ROUNDS(K * N), ROUNDS_D = ROUNDS(M * N);

shared T slots[CAPACITY];
shared Address members[TIGHT_BATCH ? 1 : 4 * MOST_PROBLEMS];

uvec3 shape() { return OWN ? uvec3(M, N, K) : (uvec3(args.shape) >> uvec3(0, 8, 16)) & 0xff; }
uint firstProblem() { return gl_WorkGroupID.x * (OWN ? PER_GROUP : args.perGroup); }
uint problemsHere() { return OWN ? PER_GROUP : min(args.perGroup, args.problems - firstProblem()); }

// How this workgroup's matrices of one operand lie in shared memory, in elements.
struct View {
    uint lineLength, elements, linePad, problemPad, start;
    // From one row, column and problem to the next.
    uvec3 steps;
    uint rounds;
    // Of a triangle, each line has the elements from the diagonal on.
    bool tails;
};

View viewOf(uint operand, uvec2 dims, uint pads, uint start) {
    bool turned = operand < C && (OWN ? ((LAYOUTS >> operand) & 1) != 0 : FLAG(TURNED << operand));
    if (turned) dims = dims.yx;
    uint linePad = OWN ? pads & 0xff : ~dims.x & 1, problemPad = OWN ? pads >> 8 : ~dims.y & 1;
    uvec3 steps = uvec3(1, dims.x + linePad, (dims.x + linePad) * dims.y + problemPad);
    uint rounds = BY_PROBLEM ? PER_GROUP * ROUNDS_FOR(dims.x * dims.y) : ROUNDS_FOR(problemsHere() * dims.x * dims.y);
    return View(dims.x, dims.x * dims.y, linePad, problemPad, start, turned ? steps.yxz : steps, rounds, HAS(LOWER) != turned);
}

// What an invocation moves in a round. One that does not exist repeats the last, so that no load hides behind a bounds test.
struct Unit {
    bool exists;
    // index counts the units of all problems, and first the elements of its own.
    uint index, problem, first;
};

Unit unitAt(View view, uint round) {
    uint problem = BY_PROBLEM ? round / ROUNDS_FOR(view.elements) : 0, before = (round - problem * ROUNDS_FOR(view.elements)) * GROUP;
    uint units = (BY_PROBLEM ? 1 : problemsHere()) * view.elements / UNIT, index = before + gl_LocalInvocationIndex;
    bool exists = OWN && before + GROUP <= units || index < units;
    if (!OWN || before + GROUP > units) index = min(index, units - 1);
    if (BY_PROBLEM) return Unit(exists, problem * units + index, problem, index * UNIT);
    problem = index * UNIT / view.elements;
    return Unit(exists, index, problem, index * UNIT - problem * view.elements);
}

uint slotOf(View view, Unit unit) {
    uint lines = unit.index * UNIT / view.lineLength;
    return UNIT * (view.start / UNIT + unit.index + lines * (view.linePad / UNIT) + unit.problem * (view.problemPad / UNIT));
}

Address addressOf(uint operand, View view, Unit unit) {
    uint size = operand < C ? SIZE : resultSize(operand), line = unit.first / view.lineLength;
    if (TIGHT_BATCH) return args.starts[operand].base + uint64_t(firstProblem()) * (view.elements * size) + uint64_t(unit.index * UNIT * size);
    Address matrix = members[operand * MOST_PROBLEMS + unit.problem];
    return matrix + (TIGHT_LINES ? uint64_t(unit.first * size) : (uint64_t(line) * args.leading[operand] + (unit.first - line * view.lineLength)) * size);
}

// The place in its line, and the line, of a unit's i-th element.
uvec2 placeOf(View view, Unit unit, uint i) {
    bool inOneLine = view.lineLength % UNIT == 0 || UNIT == 1;
    uint first = inOneLine ? unit.first : (unit.first + i) % view.elements, line = first / view.lineLength;
    return uvec2(first - line * view.lineLength + (inOneLine ? i : 0), line);
}

bool isStored(View view, uvec2 at) { return view.tails ? at.x >= at.y : at.x <= at.y; }

uint mirroredSlot(View view, uint slot, uvec2 at) { return slot + (at.x - at.y) * (view.lineLength + view.linePad - 1); }

uvec4 fetched(uint operand, View view, uint round) {
    Unit unit = unitAt(view, round);
    // In place of a unit outside a triangle, the one on the diagonal costs no traffic.
    if (OWN && isPartial(operand) && view.lineLength % UNIT == 0) {
        ivec2 at = ivec2(placeOf(view, unit, 0) / UNIT);
        int units = view.tails ? max(at.y - at.x, 0) : min(at.y - at.x, 0);
        unit.index += units;
        unit.first += units * UNIT;
    }
    Address at = addressOf(operand, view, unit);
    return operand == C ? loadResults(at, PACKED, isNarrow(C)) : PACKED ? loadInputs(at) : loadOne(at);
}

// Completes a matrix of which a triangle is stored.
void stashOfTriangle(View view, uint slot, uvec2 at, T x) {
    if (HAS(SPECIAL_DIAGONAL) && at.x == at.y) x = fromReal(HAS(MIRRORED) ? realPart(x) : ONE);
    if (!HAS(MIRRORED)) {
        slots[slot] = isStored(view, at) ? x : T(0);
    } else if (isStored(view, at)) {
        slots[mirroredSlot(view, slot, at)] = conjugated(x, HAS(SPECIAL_DIAGONAL));
        slots[slot] = x;
    }
}

void stash(uint operand, View view, uint round, uvec4 loaded) {
    Unit unit = unitAt(view, round);
    uint slot = slotOf(view, unit);
    if (unit.exists) UNROLL(i, W) if (i < UNIT) {
        T x = conjugated(element(loaded, i), FLAG(CONJUGATE << operand));
        if (isPartial(operand)) stashOfTriangle(view, slot + i, placeOf(view, unit, i), x);
        else slots[slot + i] = x;
    }
}

void stashInputs(View a, View b, uint round) {
    uvec4 loaded[2][MOST_ROUNDS];
    UP_TO(r, ROUNDS_A, MOST_ROUNDS) loaded[A][r] = fetched(A, a, round + r);
    UP_TO(r, ROUNDS_B, MOST_ROUNDS) loaded[B][r] = fetched(B, b, round + r);
    UP_TO(r, ROUNDS_A, MOST_ROUNDS) stash(A, a, round + r, loaded[A][r]);
    UP_TO(r, ROUNDS_B, MOST_ROUNDS) stash(B, b, round + r, loaded[B][r]);
}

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
    uint slot = slotOf(d, unit);
    uvec4 results = uvec4(0);
    UNROLL(i, W) if (i < UNIT) setResult(results, i, slots[slot + i]);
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
            UP_TO(r, AT_ONCE, MOST_AT_ONCE) c[r] = fetched(C, d, min(round + r, d.rounds - 1));
            UP_TO(r, AT_ONCE, MOST_AT_ONCE) if (round + r < d.rounds) storeRound(d, round + r, true, c[r]);
        }
    } else if (OWN) {
        UNROLL(r, ROUNDS_D) storeRound(d, r, false, uvec4(0));
    } else {
        ROLLED(r, d.rounds) storeRound(d, r, false, uvec4(0));
    }
}

// An invocation's rows, and its columns, are spread evenly over its problem.
uvec2 lanes, lane;
uint problem;

// Its i-th row or column. What one past the end reads, within the capacity, reaches only sums that are not stored.
uint lineOf(uint side, uint i) { return OWN ? lane[side] + i * lanes[side] : min(lane[side] + i * lanes[side], shape()[side] - 1); }

bool hasLine(uint side, uint i) { return OWN && (i + 1) * lanes[side] <= shape()[side] || lane[side] + i * lanes[side] < shape()[side]; }
uint slotAt(View view, uint row, uint column) { return view.start + row * view.steps.x + column * view.steps.y + problem * view.steps.z; }

void multiplyAt(View a, View b, uint k) {
    Slice slice;
    PART_LOOP(i, PART_M, MOST_RUNS * W) SET_NUMBER(slice.a[i / W], i % W, slots[slotAt(a, lineOf(0, i), k)])
    PART_LOOP(j, PART_N, MOST_COLUMNS) SET_NUMBER(slice.b[j / W], j % W, slots[slotAt(b, k, lineOf(1, j))])
    multiply(slice);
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
    View a = viewOf(A, shape().xz, PADS_A, 0), b = viewOf(B, shape().zy, PADS_B, problemsHere() * a.steps.z), d = viewOf(D, shape().xy, PADS_D, 0);
    if (!TIGHT_BATCH) {
        uint nth = min(gl_LocalInvocationIndex, problemsHere() - 1);
        Address found[4];
        UNROLL(o, 4) found[o] = matrixOf(o, firstProblem() + nth);
        if (nth == gl_LocalInvocationIndex) UNROLL(o, 4) members[o * MOST_PROBLEMS + nth] = found[o];
        barrier();
    }
    if (OWN) stashInputs(a, b, 0);
    else [[dont_unroll]] for (uint round = 0; round < max(a.rounds, b.rounds); round += ROUNDS_A) stashInputs(a, b, round);
    barrier();

    lanes = (shape().xy + uvec2(PART_M, PART_N) - 1) / uvec2(PART_M, PART_N);
    problem = gl_LocalInvocationIndex / (lanes.x * lanes.y);
    lane = laneAt(gl_LocalInvocationIndex - problem * lanes.x * lanes.y, lanes.x, lanes.y);
    // From a known zero a compiler would make the first term a bare product, and might then fuse that one in place of the second.
    EACH_SUM(i, j) sums[i][j] = Floats(asFloat(Real(OPAQUE_ONE - 1)));
    if (problem < problemsHere()) {
        T alpha = scalar(0, firstProblem() + problem), beta = scalar(1, firstProblem() + problem);
        if (OWN) UNROLL(k, K) multiplyAt(a, b, k);
        else ROLLED(k, shape().z) multiplyAt(a, b, k);
        if (HAS(3 * PARTIAL) && !HAS(MIRRORED)) mend(a, b);
        EACH_SUM(i, j) sums[i][j] = floatsOf(finished(sums[i][j]));
        if (!isUnit(alpha)) EACH_SUM(i, j) sums[i][j] = floatsOf(timesAlpha(bitsOf(sums[i][j]), alpha, beta));
    }
    barrier();
    if (problem < problemsHere()) EACH_SUM(i, j) stashRun(d, i, j, sums[i][j]);
    barrier();
    storeD(d);
}
