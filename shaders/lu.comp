#version 450
#extension GL_GOOGLE_include_directive : require
// A = P·L·U, and solves with it. Each element takes its terms by rising column, however the work is shared out.
#include "skeleton/team.glsl"

// The first row of the largest magnitude in column k.
int pivotRow(int k) {
    Real best = 0;
    int row = k;
    LINE(i, k, args.rows) {
        Real size = pivotSize(at(i, k));
        if (size > best) best = size, row = i;
    }
    LEVELS(distance, TEAM) {
        uvec4 other = exchanged(uvec4(wordsOf(best).xy, row, 0), distance);
        takeBetter(best, row, realOf(other), int(other.z));
    }
    return row;
}

// An invocation keeps to its columns, so swaps need no sync between them.
void swapRows(int k, int row, int fromColumn) {
    if (row != k) LINE(j, fromColumn, width) {
        T upper = at(k, j), lower = at(row, j);
        put(k, j, lower);
        put(row, j, upper);
    }
}

void applyPivots(bool backwards) {
    if (FLAG(HAS_LIST)) STEPS(done, args.cols) {
        int k = backwards ? args.cols - 1 - done : done;
        swapRows(k, givenPivot(list, k), args.cols);
    }
    sync();
}

// B is eliminated along with A. A zero pivot leaves its column as it is.
void factor() {
    STEPS(k, min(args.rows, args.cols)) {
        if (FLAG(HAS_LIST)) {
            int row = pivotRow(k);
            if (exists && teammate == 0) storeInteger(list, k, FLAG(WIDE_LIST), args.first + row + 1);
            swapRows(k, row, 0);
            sync();
        }
        T pivot = at(k, k);
        if (!isZero(pivot)) divideLine(pivot, k, k + 1, args.rows, false);
        sync();
        eliminate(k, k + 1, args.rows, k + 1, width, false);
    }
}

int work() {
    if (FLAG(FACTORS)) factor();
    // The transpose's lower triangle is U's, and its pivots come last.
    ROLLED(stage, 4) {
        bool swaps = stage == (FLAG(TRANSPOSED) ? 3 : 0), upper = stage == 2;
        if (swaps && !FLAG(FACTORS)) applyPivots(FLAG(TRANSPOSED));
        if (FLAG(SOLVES) && (upper || stage == 1 && !FLAG(FACTORS))) substitute(upper, upper == FLAG(TRANSPOSED), false);
    }
    return FLAG(HAS_INFO) ? firstZeroOnDiagonal() : 0;
}
