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
#include "lib/arithmetic.glsl"

// How many of A and B are read.
layout(constant_id = 1) const uint INPUTS = 1;

const uint A = 0, C = 2;
const uint SIDE = SIZE == 4 ? 64 : 32, LINES_AT_ONCE = GROUP / SIDE, ROUNDS = SIDE / LINES_AT_ONCE;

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

shared T tiles[INPUTS * SIDE * SIDE];

// The exclusive or spreads both a row and a column over all banks.
uint slot(uint operand, uvec2 at) { return (operand * SIDE + at.y) * SIDE + (at.x ^ at.y); }

// Goes between (row, column) and (place in a line, line).
uvec2 oriented(uint operand, uvec2 pair) { return ((args.turned >> operand) & 1) != 0 ? pair.yx : pair; }

uvec2 inTile(uint round) { return uvec2(gl_LocalInvocationID.x % SIDE, gl_LocalInvocationID.x / SIDE + round * LINES_AT_ONCE); }

Address addressOf(uint operand, Address matrix, uvec2 inLines) {
    return advanced(matrix + uint64_t(inLines.x) * SIZE, inLines.y, args.operands[operand].lineStep);
}

void main() {
    uint batch = gl_WorkGroupID.y, across = quotient(gl_WorkGroupID.x, args.tilesDown, args.tilesDownMagic);
    uvec2 corner = SIDE * uvec2(gl_WorkGroupID.x - across * args.tilesDown, across);
    Address matrices[3];
    UNROLL(o, 3) matrices[o] = located(args.operands[o].start, batch, FLAG(TABLES));

    // Places past the edge repeat the last, so that no load hides behind a bounds test.
    T loaded[2][ROUNDS];
    UNROLL(o, 2) if (o < INPUTS) UNROLL(r, ROUNDS) {
        loaded[o][r] = load(addressOf(o, matrices[o], min(oriented(o, corner) + inTile(r), oriented(o, args.size) - 1)));
    }
    T alpha = scalarValue(args.scalars[0], args.flags, batch), beta = scalarValue(args.scalars[1], args.flags >> 1, batch);
    UNROLL(o, 2) if (o < INPUTS) UNROLL(r, ROUNDS) tiles[slot(o, oriented(o, inTile(r)))] = conjugated(loaded[o][r], FLAG(CONJUGATE << o));
    barrier();

    careful = true;
    for (uint r = 0; r < ROUNDS; r++) {
        uvec2 at = inTile(r);
        T c = INPUTS == 1 ? scaledSum(alpha, tiles[slot(A, at)], T(0), T(0)) : scaledSum(alpha, tiles[slot(A, at)], beta, tiles[slot(INPUTS - 1, at)]);
        if (all(lessThan(corner + at, args.size))) store(addressOf(C, matrices[C], corner + at), c);
    }
}
#endif
