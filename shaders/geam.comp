#version 450
#extension GL_GOOGLE_include_directive : require
// C = alpha·A + beta·B, where the steps of A and B say whether they are transposed.
// It is elementwise work, unless TILED turns square tiles round in shared memory.
#ifndef TILED
const uint A = 1, B = 2, C = 4, READS = A | B, WRITES = C;
#include "skeleton/elementwise.glsl"

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    UNROLL(i, 2) factors[i] = scalar(i, point);
    return true;
}

void apply(T factors[FACTORS], inout T a, inout T b, inout T c) {
    c = scaledSum(factors[0], conjugated(a, FLAG(CONJUGATE)), factors[1], conjugated(b, FLAG(CONJUGATE << 1)));
}
#else
#define GROUP_IS_CONSTANT
#include "lib/arithmetic.glsl"

layout(constant_id = 2) const uint SIDE = 32;
// How many of A and B are read.
layout(constant_id = 3) const uint INPUTS = 1;

const uint A = 0, C = 2;
const uint LINES_AT_ONCE = GROUP / SIDE, ROUNDS = SIDE / LINES_AT_ONCE, MOST_ROUNDS = 16;

// A line is what is contiguous: a column, or a row if the operand is turned.
struct Operand {
    Start start;
    int64_t lineStep;
};

layout(push_constant) uniform Arguments {
    uvec4 scalars[2];
    Operand operands[3];
    uvec2 size;
    // turned has a bit for each operand.
    uint turned, tilesDown, tilesDownMagic, flags;
} args;

// RADV would move a pair of 64-bit words in halves, which meet in the banks.
#if SIZE == 16
shared uvec4 tiles[INPUTS * SIDE * (SIDE + 1)];
#define TO_SLOT alone
#define FROM_SLOT(bits) element(bits, 0)
#else
shared T tiles[INPUTS * SIDE * (SIDE + 1)];
#define TO_SLOT
#define FROM_SLOT
#endif

// The padding spreads both a row and a column over all banks.
uint slot(uint operand, uvec2 at) { return (operand * SIDE + at.y) * (SIDE + 1) + at.x; }

// Goes between (row, column) and (place in a line, line).
uvec2 oriented(uint operand, uvec2 pair) { return ((args.turned >> operand) & 1) != 0 ? pair.yx : pair; }

uvec2 inTile(uint round) { return uvec2(gl_LocalInvocationID.x % SIDE, gl_LocalInvocationID.x / SIDE + round * LINES_AT_ONCE); }

// What an invocation moves of an operand: one element of every few lines, until they end.
struct Walk {
    Address at;
    uint64_t step;
    uint lines;
};

Walk walkOf(uint operand, uvec2 corner) {
    Operand o = args.operands[operand];
    uvec2 first = oriented(operand, corner) + inTile(0), size = oriented(operand, args.size);
    Address at = advanced(located(o.start, gl_WorkGroupID.y, FLAG(TABLES)) + uint64_t(first.x * SIZE), first.y, o.lineStep);
    return Walk(at, uint64_t(o.lineStep) * LINES_AT_ONCE, all(lessThan(first, size)) ? size.y - first.y : 0);
}

void finish(inout Walk c, uint round, T alpha, T beta) {
    T a = FROM_SLOT(tiles[slot(A, inTile(round))]), b = FROM_SLOT(tiles[slot(INPUTS - 1, inTile(round))]);
    if (round * LINES_AT_ONCE < c.lines) store(c.at, scaledSum(alpha, a, INPUTS == 1 ? T(0) : beta, b));
    c.at += c.step;
}

void main() {
    uint across = quotient(gl_WorkGroupID.x, args.tilesDown, args.tilesDownMagic);
    uvec2 corner = SIDE * uvec2(gl_WorkGroupID.x - across * args.tilesDown, across);
    Walk walks[3];
    UNROLL(o, 3) walks[o] = walkOf(o, corner);

    uvec4 loaded[2][MOST_ROUNDS];
    UP_TO(o, INPUTS, 2) UP_TO(r, ROUNDS, MOST_ROUNDS) {
        if (r * LINES_AT_ONCE < walks[o].lines) loaded[o][r] = loadOne(walks[o].at);
        walks[o].at += walks[o].step;
    }
    T alpha = scalarValue(args.scalars[0], args.flags, gl_WorkGroupID.y), beta = scalarValue(args.scalars[1], args.flags >> 1, gl_WorkGroupID.y);
    UP_TO(o, INPUTS, 2) UP_TO(r, ROUNDS, MOST_ROUNDS) {
        tiles[slot(o, oriented(o, inTile(r)))] = TO_SLOT(conjugated(element(loaded[o][r], 0), FLAG(CONJUGATE << o)));
    }
    barrier();

    careful = true;
    if (GUARD) ROLLED(r, ROUNDS) finish(walks[C], r, alpha, beta);
    else UP_TO(r, ROUNDS, MOST_ROUNDS) finish(walks[C], r, alpha, beta);
}
#endif
