#version 450
#extension GL_GOOGLE_include_directive : require
// cholesky.comp's factorization and solve, for one shape. What a row holds past the diagonal means nothing,
// until for a solve it takes its column of L there.
#define ONLY_LOWER
#include "skeleton/registers.glsl"

Divisor diagonals[HELD];

// The next row works out its pivot early, and tells it with the column.
const uint NEXT_PIVOT = WIDTH + SIDES;
Real pivot;

void takeStep(int k, uint u, bool backwards) {
    Real diagonal = root(magnitude(pivot)), inverse = reciprocal(diagonal);
    if (info == 0 && !isPositiveAndFinite(pivot)) info = k + 1;
    EACH_HELD(r) {
        if (position[r] > k) tell(u, position[r] - k + u, held[r][u] = mul(inverse, held[r][u]));
        if (u + 1 < WIDTH && position[r] == k + 1) tell(u, NEXT_PIVOT, lessProduct(held[r][(u + 1) % WIDTH], held[r][u], held[r][u]));
        if (position[r] == k) {
            if (info != k + 1) held[r][u] = diagonal;
            diagonals[r] = Divisor(ONE, inverse);
            UNROLL(j, SIDES) tell(u, WIDTH + j, held[r][WIDTH + j] = mul(inverse, held[r][WIDTH + j]));
        }
    }
    meet();
    pivot = told(u, NEXT_PIVOT);
    eliminateSides(k, u);
    EACH_BLOCK_LEFT(block) {
        listen(u, block);
        EACH_HELD(r) {
            // The team's r-th rows may all end before this block. The first test says so when the pipeline is built.
            bool reaches = block * BLOCK_SIZE < (r + 1) * TEAM + PAD && (r + 1 == HELD || k + int(block * BLOCK_SIZE - u) < int((r + 1) * TEAM));
            if (reaches && position[r] > k) eliminate(r, block, u, held[r][u]);
            if (SIDES > 0 && position[r] == k) IN_BLOCK(j, block) if (j > u) held[r][j] = heard[place];
        }
    }
}

void work() {
    if (teammate == 0) tell(PAD + 1, NEXT_PIVOT, held[0][PAD]);
    meet();
    pivot = told(PAD + 1, NEXT_PIVOT);
    takeSteps(false);
    substituteBackwards(diagonals);
}
