// The skeleton of the kernels for small matrices. A workgroup copies several whole problems into shared memory
// much as they lie, each invocation works out a part of one, and the results leave the same way.
#define GROUP_IS_CONSTANT
#define NEVER_GUARDED
// shape has a byte each for m, n and k.
#define SIZES uint shape, perGroup, problems
// A pipeline for one shape has constants from M on in place of the arguments. Its workgroups are all full.
layout(constant_id = 4) const uint M = 0;
// A bit for each turned input, those that are named below, and in bits 6 to 10 the structure.
layout(constant_id = 8) const uint LAYOUTS = 0;
#ifndef OWN
#define OWN (M != 0)
#endif
#define STRUCTURE (OWN ? (LAYOUTS >> 6 & 31) | (LAYOUTS & SPECIAL_DIAGONAL) : args.flags)
#include "skeleton/product.glsl"

layout(constant_id = 2) const uint PART_M = 4;
layout(constant_id = 3) const uint PART_N = 4;
layout(constant_id = 5) const uint N = 0;
layout(constant_id = 6) const uint K = 1;
layout(constant_id = 7) const uint PER_GROUP = 0;
// For A, B and D, the elements of padding in shared memory: after each line in the low byte, and after each problem in the high one.
layout(constant_id = 9) const uint PADS_A = 0;
layout(constant_id = 10) const uint PADS_B = 0;
layout(constant_id = 11) const uint PADS_D = 0;
layout(constant_id = 12) const uint CAPACITY = 1;

// No operand has gaps between its lines; or between its problems either.
const bool TIGHT_LINES = (LAYOUTS & 4) != 0, TIGHT_BATCH = (LAYOUTS & 8) != 0;
// Elements move in units of W, and not singly. A round, in which each invocation moves one unit, keeps to one problem.
const bool PACKED = (LAYOUTS & 16) != 0, BY_PROBLEM = (LAYOUTS & 32) != 0;
// B is the identity, and is not staged.
const bool IDENTITY = (LAYOUTS & 1 << 11) != 0;
const uint UNIT = PACKED ? W : 1, MOST_PROBLEMS = OWN ? PER_GROUP : GROUP;

// An invocation has so many rounds of an operand in flight: for one shape, all.
const uint MOST_ROUNDS = 16 * W;
#define ROUNDS_FOR(elements) (((elements) + UNIT * GROUP - 1) / (UNIT * GROUP))
#define ROUNDS(elements) (BY_PROBLEM ? PER_GROUP * ROUNDS_FOR(elements) : OWN ? ROUNDS_FOR(PER_GROUP * (elements)) : W)
const uint ROUNDS_A = ROUNDS(M * K), ROUNDS_B = IDENTITY ? 0 : ROUNDS(K * N), ROUNDS_D = ROUNDS(M * N);

// spirv.Unrolled leaves a loop with this count to the driver. Mesa 22 compiles that several times as fast, but NVIDIA leaves it rolled beside doubles.
uint forTheDriver(uint count) { return count; }
#ifdef DOUBLE
#define EACH_ROUND(r, count) UNROLL(r, count)
#else
#define EACH_ROUND(r, count) UNROLL(r, forTheDriver(count))
#endif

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
    EACH_ROUND(r, ROUNDS_A) loaded[A][r] = fetched(A, a, round + r);
    EACH_ROUND(r, ROUNDS_B) loaded[B][r] = fetched(B, b, round + r);
    EACH_ROUND(r, ROUNDS_A) stash(A, a, round + r, loaded[A][r]);
    EACH_ROUND(r, ROUNDS_B) stash(B, b, round + r, loaded[B][r]);
}

// The problem of which this invocation works out a part.
uint problem;

uint slotAt(View view, uint row, uint column) { return view.start + row * view.steps.x + column * view.steps.y + problem * view.steps.z; }

void stageInputs(out View a, out View b, out View d) {
    a = viewOf(A, shape().xz, PADS_A, 0);
    b = viewOf(B, shape().zy, PADS_B, problemsHere() * a.steps.z);
    d = viewOf(D, shape().xy, PADS_D, 0);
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
}

uvec4 stagedResults(View d, Unit unit) {
    uint slot = slotOf(d, unit);
    uvec4 results = uvec4(0);
    UNROLL(i, W) if (i < UNIT) setResult(results, i, slots[slot + i]);
    return results;
}
