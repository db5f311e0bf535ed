// What the kernels of y = alpha·op(A)·x + beta·y share. internal/kernel/matvec.go explains the order of a sum.
#include "lib/stored.glsl"

// The side of a tile.
const int SIDE = 128;
// x and y are pointer arrays, as TABLES says of A.
const uint X_TABLE = OWN_FLAG;

layout(push_constant) uniform Arguments {
    uvec4 scalars[2];
    Start a, x, y;
    int leading, xStep, yStep;
    // op(A) has so many rows and columns, and diagonals below and above the main one.
    int rows, columns, below, above;
    // A dispatch starts at this row or tile. Each takes span of those, or each of its problems does.
    uint first, span, spanMagic, batches, flags;
} args;

int tilesOf(int elements) { return (elements + SIDE - 1) / SIDE; }

// The first of the tiles that meet the band in one row of tiles. Each leaves a partial sum, from slot 0 on.
int firstTile(int tileRow) { return max(tileRow - tilesOf(args.below), 0); }
