#version 450
#extension GL_GOOGLE_include_directive : require
// LU or Cholesky of a small square real matrix, and the solve for one right-hand side, with the bits of lu.comp and cholesky.comp.
// An invocation keeps one row in registers. Rows never move: a pivot only changes where they are stored in the end.
// Each step shifts the row to the left, so that a loop over the steps can name its registers.
#define GROUP 64u
#define ALWAYS_WATCH // the quick division takes moderate operands only
#include "lib/teams.glsl"

// N is at least the order.
layout(constant_id = 1) const uint N = 4;
layout(constant_id = 2) const bool CHOLESKY = false;

const uint MOST = 32, PITCH = N + 1, LINE = N + 4;

// What is finished, by the invocation of its row and by column.
shared Real finished[GROUP * PITCH];
// Two lines for each problem take turns to show all rows the pivot's. Element N is the right-hand side.
shared Real lines[2 * (GROUP / N) * LINE];

Real row[N], side;
int lane, position, info = 0;
uint problem;

uint finishedAt(int owner, int j) { return (problem * N + j) * PITCH + owner; }
uint lineAt(int turn) { return ((turn & 1) * (GROUP / N) + problem) * LINE; }

Real quickly(Real a, Real b) {
    suspect(); // which forgets what went before
    careful = false;
    Real q = divide(a, b);
    careful = true;
    if (suspect() || isZero(b)) q = divide(a, b);
    return q;
}

// Takes a multiple of a line out of the row, whose first column is then dropped.
void eliminate(Real multiplier, uint line, int columns) {
    UNROLL(quad, MOST / 4) if (4 * quad < N && 4 * quad < columns) UNROLL(k, 4) {
        uint j = 4 * quad + k;
        if (j > 0) row[(j - 1) % N] = sub(row[j % N], mul(multiplier, lines[line + j]));
    }
}

// Returns the pivot of this invocation's column.
int factorLU() {
    bool waits = lane < args.cols;
    int ownPivot;
    STEPS(k, args.cols) {
        Real size = waits ? pivotSize(row[0]) + 1 : 0;
        int best = FLAG(HAS_LIST) ? position << 8 | lane : k << 8 | k;
        if (FLAG(HAS_LIST)) UNROLL(level, 5) if (1 << level < N) takeBetter(size, best, 1 << level);
        int owner = best & 255, pivotRow = best >> 8;
        uint line = lineAt(k);
        if (lane == k) ownPivot = pivotRow;
        position = lane == owner ? k : position == k ? pivotRow : position;
        if (lane == owner) {
            UNROLL(j, MOST) if (j < N) lines[line + j] = row[j % N];
            lines[line + N] = side;
            waits = false;
        }
        barrier();
        if (k + lane < args.cols) finished[finishedAt(owner, k + lane)] = lines[line + lane];
        Real pivot = lines[line];
        if (info == 0 && isZero(pivot)) info = k + 1;
        if (waits) {
            Real multiplier = row[0];
            if (!isZero(pivot)) multiplier = quickly(multiplier, pivot);
            finished[finishedAt(lane, k)] = multiplier;
            side = sub(side, mul(multiplier, lines[line + N]));
            eliminate(multiplier, line, args.cols - k);
        }
    }
    return ownPivot;
}

// The pivot's row has nothing to divide but its right-hand side. The line is then the column of L.
void factorCholesky() {
    STEPS(k, args.cols) {
        if (lane == k) lines[lineAt(1)] = row[0];
        barrier();
        Real pivot = lines[lineAt(1)], diagonal = root(magnitude(pivot)), multiplier;
        if (info == 0 && !isPositiveAndFinite(pivot)) info = k + 1;
        if (lane >= k) {
            multiplier = quickly(lane == k ? side : row[0], diagonal);
            lines[lineAt(0) + lane - k] = multiplier;
            finished[finishedAt(lane, k)] = lane > k ? multiplier : info == k + 1 ? pivot : diagonal;
        }
        barrier();
        if (lane >= k) side = lane == k ? multiplier : sub(side, mul(multiplier, lines[lineAt(0)]));
        if (lane > k) eliminate(multiplier, lineAt(0), args.cols - k);
    }
}

void substituteBackwards() {
    STEPS(done, args.cols) {
        int k = args.cols - 1 - done;
        Real term = finished[CHOLESKY ? finishedAt(k, lane) : finishedAt(lane, k)];
        if (position == k) lines[lineAt(k)] = side = quickly(side, term);
        barrier();
        if (position < k) side = sub(side, mul(term, lines[lineAt(k)]));
    }
}

void main() {
    invocation = INVOCATION;
    problem = invocation / N;
    position = lane = int(invocation % N);
    uint wanted = gl_WorkGroupID.y * (GROUP / N) + problem, batch = min(wanted, args.batches - 1);
    Address a = located(args.a, batch, FLAG(TABLES)), b = located(args.b, batch, FLAG(OUTPUT_TABLE));
    // What lies outside the matrix is a copy of its edge, so that no load waits for a test.
    int i = min(lane, args.cols - 1), last = CHOLESKY ? i : args.cols - 1;
    UNROLL(j, MOST) if (j < N) row[j % N] = load(offsetBy(a, i * args.aSteps.x + min(int(j), last) * args.aSteps.y));
    side = load(offsetBy(b, FLAG(SOLVES) ? i : 0));

    int pivot;
    if (CHOLESKY) factorCholesky();
    else pivot = factorLU();
    barrier();
    if (FLAG(SOLVES)) substituteBackwards();

    if (wanted != batch || lane != i) return;
    a = offsetBy(a, position * args.aSteps.x);
    STEPS(j, last + 1) store(offsetBy(a, j * args.aSteps.y), finished[finishedAt(lane, j)]);
    if (FLAG(SOLVES) && info == 0) store(offsetBy(b, position), side);
    if (FLAG(HAS_LIST)) storeInteger(located(args.list, batch, FLAG(LIST_TABLE)), lane, FLAG(WIDE_LIST), args.first + pivot + 1);
    if (lane == 0) storeInfo(batch, info);
}
