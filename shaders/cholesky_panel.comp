#version 450
#extension GL_GOOGLE_include_directive : require
// Factors the first WIDTH columns of A. Every workgroup factors their diagonal block for itself, along with WIDTH of the rows below.
// It stores only those, since the others may not have read the block yet. With DIAGONAL_BLOCKS, each factors and stores one such block.
// The factor of a conjugate is the factor's conjugate, so nothing here asks which A is.
#include "lib/teams.glsl"

const uint DIAGONAL_BLOCKS = 1 << 27;
// The invocations stand in a square, and each has the same element of every tile. The rows below follow the block's.
layout(constant_id = 1) const uint TILES = 1;
const uint SIDE = 16, WIDTH = SIDE * TILES;

shared T told[2][SIDE][2 * TILES];
shared uint firstFailure;

uvec2 own;
T held[2 * TILES][TILES];
// The diagonal elements of its columns.
Real pivots[TILES];

#define FROM(i, first, end) UNROLL(i, end) if (i >= (first))

// Every step waits for this, and the reciprocal of a root takes twice as long.
Real inverseOfRoot(Real x) {
    bool tiny = field(x) < HEADROOM;
    return mul(inverseRoot(mul(x, tiny ? ONE + fieldBits(SHIFT) : ONE)), tiny ? ONE + fieldBits(SHIFT / 2) : ONE);
}

// Finishes the k-th column of a column of tiles, and takes it out of those to its right.
void takeStep(const uint tile, uint k) {
    if (own.y == k) {
        Real inverse = inverseOfRoot(magnitude(pivots[tile]));
        FROM(i, tile, 2 * TILES) told[k % 2][own.x][i] = held[i][tile] = mul(inverse, held[i][tile]);
    }
    barrier();
    T column[2 * TILES], row[TILES];
    FROM(i, tile, 2 * TILES) column[i] = told[k % 2][own.x][i];
    FROM(j, tile, TILES) row[j] = told[k % 2][own.y][j];
    FROM(j, tile, TILES) if (j > tile || own.y > k) {
        pivots[j] = realPart(lessProduct(fromReal(pivots[j]), row[j], conjugate(row[j])));
        FROM(i, j, 2 * TILES) held[i][j] = lessProduct(held[i][j], column[i], conjugate(row[j]));
    }
}

void main() {
    careful = true;
    invocation = gl_LocalInvocationIndex;
    own = uvec2(invocation % SIDE, invocation / SIDE);
    if (args.aSteps.x != 1) own = own.yx;
    if (invocation == 0) firstFailure = ~0u;
    uint batch = gl_WorkGroupID.y, start = (args.step + gl_WorkGroupID.x) * WIDTH, corner = FLAG(DIAGONAL_BLOCKS) ? start : 0;
    Address a = located(args.a, batch, FLAG(TABLES));
#define PLACE(i, j) (own + uvec2(i < TILES ? corner : start, corner) + SIDE * uvec2(i, j))
#define ADDRESS(place) offsetBy(a, int(place.x) * args.aSteps.x + int(place.y) * args.aSteps.y)

    // What lies outside the triangle repeats something inside, and reaches nothing that is stored.
    UNROLL(j, TILES) {
        uint column = min(PLACE(j, j).y, args.rows - 1);
        pivots[j] = realPart(load(ADDRESS(uvec2(column))));
        FROM(i, j, 2 * TILES) held[i][j] = load(ADDRESS(uvec2(clamp(PLACE(i, j).x, column, args.rows - 1), column)));
    }
    UNROLL(tile, TILES) ROLLED(k, SIDE) takeStep(tile, k);
    if (own.x == own.y) UNROLL(j, TILES) {
        bool fails = !isPositiveAndFinite(pivots[j]);
        held[j][j] = fromReal(fails || !FLAG(DIAGONAL_BLOCKS) ? pivots[j] : root(pivots[j]));
        if (fails) atomicMin(firstFailure, j * SIDE + own.x);
    }
    barrier();
    UNROLL(j, TILES) FROM(i, j, 2 * TILES) {
        uvec2 place = PLACE(i, j);
        if (FLAG(DIAGONAL_BLOCKS) == i < TILES && place.y <= place.x && place.x < args.rows) store(ADDRESS(place), held[i][j]);
    }

    // The last block has no rows below, and so no other dispatch to report on it.
    bool reports = FLAG(DIAGONAL_BLOCKS) ? corner + WIDTH >= args.rows : start == 0;
    if (reports && invocation == 0) storeInfo(batch, firstFailure < args.rows - corner ? int(corner + firstFailure) + 1 : 0);
}
