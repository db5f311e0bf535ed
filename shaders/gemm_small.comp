#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·A·B + beta·C for small matrices. A workgroup moves several whole problems through shared
// memory, and each invocation works out W rows of COLUMNS columns of one.
#define GROUP 128u
// shape has a byte each for m, n, k and the problems of a workgroup. Each problem has slot packets of shared memory.
#define SIZES uint shape, slot, problems
#include "skeleton/product.glsl"

// Operands are moved in units of 1 element; or of W, if all are aligned and none is turned.
layout(constant_id = 1) const uint UNIT = 1;
// An invocation moves up to ROUNDS units of each operand: from so many lines of each of its problems.
layout(constant_id = 2) const uint LINE_ROUNDS = 4;
// A pipeline for one shape has these in place of the arguments, and a bit for each turned input.
layout(constant_id = 3) const uint M = 0;
layout(constant_id = 4) const uint N = 0;
layout(constant_id = 5) const uint K = 0;
layout(constant_id = 6) const uint PER_GROUP = 0;
layout(constant_id = 7) const uint SLOT = 0;
layout(constant_id = 8) const uint TURNS = 0;

const bool PACKED = UNIT == W;
const uint COLUMNS = 4, MOST_ROUNDS = 4 * W, ROUNDS = MOST_ROUNDS / UNIT;

// A slot holds A and then B, column by column, and later D.
shared Floats slots[M != 0 ? PER_GROUP * SLOT : 1280];

uint shape(int byte, uint known) { return M != 0 ? known : bitfieldExtract(args.shape, 8 * byte, 8); }
uint perGroup() { return shape(3, PER_GROUP); }
uint slot() { return M != 0 ? SLOT : args.slot; }
uint firstProblem() { return gl_WorkGroupID.x * perGroup(); }
uint problemsHere() { return min(perGroup(), args.problems - firstProblem()); }
bool isTurned(uint operand) { return UNIT == 1 && operand < C && (M != 0 ? ((TURNS >> operand) & 1) != 0 : FLAG(TURNED << operand)); }
uint runsOf(uint length) { return (length + W - 1) / W; }

// Walk is an invocation's way through an operand. A team covers a few whole lines of a problem at a time, and
// the teams cover neighbouring problems. So neighbours move neighbours, and every step is the same for all.
struct Walk {
    uint problem, teams;
    uint line, linesAtOnce, lines;
    uint inLine;
    // In shared memory, in elements.
    uint place, lineStep;
};

Walk walkOf(uint operand, uvec2 size, uint start, uint pitch) {
    uvec2 steps = uvec2(1, pitch * W);
    if (isTurned(operand)) {
        size = size.yx;
        steps = steps.yx;
    }
    uint perLine = size.x / UNIT, linesAtOnce = (size.y + LINE_ROUNDS - 1) / LINE_ROUNDS, teams = GROUP / (perLine * linesAtOnce);
    uint invocation = gl_LocalInvocationIndex, lineOfAll = invocation / perLine, team = lineOfAll / linesAtOnce;
    uint inLine = (invocation - lineOfAll * perLine) * UNIT, line = lineOfAll - team * linesAtOnce;
    uint place = (team * slot() + start) * W + inLine * steps.x + line * steps.y;
    return Walk(team < teams ? team : GROUP, teams, line, linesAtOnce, size.y, inLine, place, linesAtOnce * steps.y);
}

uint problemOf(Walk walk, uint round) { return walk.problem + round / LINE_ROUNDS * walk.teams; }

// The tests that are the same for all come first, so that a pipeline for one shape drops most of them.
bool moves(Walk walk, uint round) {
    uint linesOn = round % LINE_ROUNDS * walk.linesAtOnce;
    return round / LINE_ROUNDS * walk.teams < perGroup() && linesOn < walk.lines && problemOf(walk, round) < problemsHere() &&
           (linesOn + walk.linesAtOnce <= walk.lines || walk.line + linesOn < walk.lines);
}

uint placeOf(Walk walk, uint round) { return walk.place + round % LINE_ROUNDS * walk.lineStep + round / LINE_ROUNDS * walk.teams * slot() * W; }

#define EACH_ROUND(r) UP_TO(r, ROUNDS, MOST_ROUNDS)

// Finds the invocation's first unit in each of its problems.
void locate(uint operand, uint size, Walk walk, out Address at[MOST_ROUNDS]) {
    Start start = args.starts[operand];
    uint64_t offset = (uint64_t(walk.line) * args.leading[operand] + walk.inLine) * size;
    if (FLAG(TABLE << operand)) {
        UP_TO(p, ROUNDS / LINE_ROUNDS, MOST_ROUNDS) at[p] = member(start, firstProblem() + min(walk.problem + p * walk.teams, problemsHere() - 1)) + offset;
    } else {
        Address first = strided(start, firstProblem() + walk.problem) + offset;
        UP_TO(p, ROUNDS / LINE_ROUNDS, MOST_ROUNDS) at[p] = advanced(first, p * walk.teams, start.batch);
    }
}

#define ADDRESS(at, operand, size, walk, r) (at[r / LINE_ROUNDS] + uint64_t(r % LINE_ROUNDS * walk.linesAtOnce * size) * args.leading[operand])

void loadAll(uint operand, Walk walk, Address at[MOST_ROUNDS], out uvec4 loaded[MOST_ROUNDS]) {
    EACH_ROUND(r) if (moves(walk, r)) {
        Address from = ADDRESS(at, operand, SIZE, walk, r);
        loaded[r] = PACKED ? loadInputs(from) : loadOne(from);
    }
}

void stash(uint operand, uint place, uvec4 unit) {
    Floats numbers = widenedInputs(unit, operand);
    if (PACKED) slots[place / W] = numbers;
    else UNROLL(part, PARTS) slots[place / W][place % W * PARTS + part] = numbers[part];
}

void stashAll(uint operand, Walk walk, uvec4 loaded[MOST_ROUNDS]) { EACH_ROUND(r) if (moves(walk, r)) stash(operand, placeOf(walk, r), loaded[r]); }

uvec4 scaledSums(uint place) {
    if (PACKED) return bitsOf(slots[place / W]);
    Floats sums = Floats(0);
    UNROLL(part, PARTS) sums[part] = slots[place / W][place % W * PARTS + part];
    return bitsOf(sums);
}

uvec4 withC(uvec4 scaled, uvec4 c, uint problem) {
    T beta = scalar(1, firstProblem() + problem);
    return isNothing(beta) ? scaled : plusBeta(scaled, beta, c);
}

void storeD(Walk walk) {
    Address at[MOST_ROUNDS];
    uvec4 results[MOST_ROUNDS];
    if (MAY_READ_C) {
        locate(C, resultSize(C), walk, at);
        EACH_ROUND(r) if (moves(walk, r)) results[r] = loadResults(ADDRESS(at, C, resultSize(C), walk, r), PACKED, isNarrow(C));
        EACH_ROUND(r) if (moves(walk, r)) results[r] = withC(scaledSums(placeOf(walk, r)), results[r], problemOf(walk, r));
    } else {
        EACH_ROUND(r) if (moves(walk, r)) results[r] = scaledSums(placeOf(walk, r));
    }
    locate(D, resultSize(D), walk, at);
    EACH_ROUND(r) if (moves(walk, r)) storeResults(ADDRESS(at, D, resultSize(D), walk, r), results[r], PACKED, isNarrow(D));
}

Floats sums[COLUMNS];

// Adds count terms, given the place of A's packet for the first and the places of B's.
void multiply(uint a, uint aStep, uint b, uint bStep, uint count) {
    Floats right[COLUMNS];
    UNROLL(j, COLUMNS) right[j] = slots[b + j * bStep];
    UP_TO(i, count, W) {
        Floats left = slots[a + i * aStep];
        UNROLL(j, COLUMNS) sums[j] = withProducts(sums[j], left, right[j], i);
    }
}

void main() {
    uint m = shape(0, M), n = shape(1, N), k = shape(2, K);
    // An odd pitch spreads B's columns over the banks.
    uint down = runsOf(m), across = (n + COLUMNS - 1) / COLUMNS, pitchB = runsOf(k) | 1;
    Walk walks[2] = {walkOf(A, uvec2(m, k), 0, down), walkOf(B, uvec2(k, n), k * down, pitchB)};
    Address at[2][MOST_ROUNDS];
    uvec4 loaded[2][MOST_ROUNDS];
    UNROLL(o, 2) locate(o, SIZE, walks[o], at[o]);
    UNROLL(o, 2) loadAll(o, walks[o], at[o], loaded[o]);
    UNROLL(o, 2) stashAll(o, walks[o], loaded[o]);
    barrier();

    uint invocation = gl_LocalInvocationIndex, columnOfAll = invocation / down, problem = columnOfAll / across;
    uint column = columnOfAll - problem * across;
    uint a = problem * slot() + invocation - columnOfAll * down, b = problem * slot() + k * down + column * pitchB;
    // From a known zero a compiler would make the first term a bare product, and might then fuse that one in place of the second.
    UNROLL(j, COLUMNS) sums[j] = Floats(asFloat(Real(OPAQUE_ONE - 1)));
    if (problem < problemsHere()) {
        T alpha = scalar(0, firstProblem() + problem), beta = scalar(1, firstProblem() + problem);
        UNROLL(step, k / W) multiply(a + step * W * down, down, b + step, across * pitchB, W);
        if (k % W != 0) multiply(a + k / W * W * down, down, b + k / W, across * pitchB, k % W);
        UNROLL(j, COLUMNS) sums[j] = floatsOf(finished(sums[j]));
        if (!isUnit(alpha)) UNROLL(j, COLUMNS) sums[j] = floatsOf(timesAlpha(bitsOf(sums[j]), alpha, beta));
    }
    barrier();
    if (problem < problemsHere()) UP_TO(j, n, COLUMNS) slots[a + (column + j * across) * down] = sums[j];
    barrier();
    storeD(walkOf(D, uvec2(m, n), 0, down));
}
