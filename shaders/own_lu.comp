#version 450
#extension GL_GOOGLE_include_directive : require
// lu.comp's factorization and solve, for one shape with no more columns than rows.
// Rows never move: a pivot only changes where they are stored in the end.
#extension GL_KHR_shader_subgroup_vote : require
#include "skeleton/registers.glsl"

Divisor diagonals[HELD];

// The candidates of each run of invocations that can shuffle.
shared Real runSizes[IN_PACKETS(GROUP)];
shared int runRows[IN_PACKETS(GROUP)];

// Above every row, and one less than a power of two.
#define ROWS_BOUND ((2 << findMSB(ROWS)) - 1)

// The best row of a run, or the bound if it has none left.
int exactPivotRow(int k, uint u, uint run) {
    Real best = 0;
    int row = ROWS_BOUND;
    EACH_HELD(r) if (position[r] >= k) takeBetter(best, row, pivotSize(held[r][u]), position[r]);
    takeBestOf(best, row, run);
    return row;
}

// One word has the leading bits of a size, and the row. Only where those bits tie is the exact search needed.
int pivotRowOfRun(int k, uint u, uint run) {
    if (TEAM == 1) return exactPivotRow(k, u, 1);
    uint keys[HELD], best = 0;
    EACH_HELD(r) {
        keys[r] = position[r] >= k ? (min(top(magnitude(held[r][u])), top(INF)) | ROWS_BOUND) - position[r] : 0;
        best = max(best, keys[r]);
    }
    UNROLL(level, 5) if (1 << level < run) best = max(best, shuffled(best, 1 << level));
    bool ties = false;
    EACH_HELD(r) ties = ties || (keys[r] ^ best) - 1 < ROWS_BOUND;
    int row = ROWS_BOUND - int(best & ROWS_BOUND);
    if (subgroupAny(ties)) row = exactPivotRow(k, u, run);
    return row;
}

int pivotRow(int k, uint u) {
    uint run = min(LONGEST_RUN, TEAM & -TEAM);
    int row = pivotRowOfRun(k, u, run);
    if (run == TEAM) return row;
    uint runs = TEAM / run, own = invocation / run;
    runRows[own] = row;
    if (row == ROWS_BOUND) runSizes[own] = 0;
    EACH_HELD(r) if (position[r] == row) runSizes[own] = pivotSize(held[r][u]);
    barrier();
    // Each run searches all the candidates.
    Real best = 0;
    row = ROWS_BOUND;
    const uint FEW = 4;
    uint abreast = runs > FEW ? min(run, 2 << findMSB(runs - 1)) : 1;
    for (uint nth = 0; nth < runs; nth += abreast) {
        uint at = problem * runs + min(nth + invocation % abreast, runs - 1);
        takeBetter(best, row, runSizes[at], runRows[at]);
    }
    takeBestOf(best, row, abreast);
    return row;
}

T heldBy(int row, uint j) {
    T x = held[0][j];
    EACH_HELD(r) if (r > 0 && position[r] == row) x = held[r][j];
    return x;
}

void tellRow(int k, uint u) {
    UNROLL(j, SIDES) tell(u, WIDTH + j, heldBy(k, WIDTH + j));
    EACH_BLOCK_LEFT(block) IN_BLOCK(j, block) tell(u, j, heldBy(k, j));
}

void takeStep(int k, uint u, bool backwards) {
    int row = LISTED ? pivotRow(k, u) : k;
    bool tells = TEAM == 1;
    EACH_HELD(r) {
        position[r] = position[r] == row ? k : position[r] == k ? row : position[r];
        tells = tells || position[r] == k;
    }
    if (tells) {
        if (LISTED) NOTE(k) = row;
        tellRow(k, u);
    }
    meet();
    T pivot = told(u, u);
    if (info == 0 && isZero(pivot)) info = k + 1;
    Divisor divisor = divisorOf(isZero(pivot) ? ONE : pivot);
    EACH_HELD(r) {
        if (position[r] == k) diagonals[r] = divisor;
        if (position[r] > k) held[r][u] = divided(held[r][u], divisor);
    }
    eliminateSides(k, u);
    EACH_BLOCK_LEFT(block) {
        listen(u, block);
        EACH_HELD(r) if (position[r] > k) eliminate(r, block, u, held[r][u]);
    }
}

void work() {
    takeSteps(false);
    if (TEAM == 1) barrier();
    EACH_ENTRY(nth) storeInteger(listOf(nth), stepOf(nth), FLAG(WIDE_LIST), args.first + int(notes[noteOf(nth)]) + 1);
    substituteBackwards(diagonals);
}
