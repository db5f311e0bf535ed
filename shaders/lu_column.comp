#version 450
#extension GL_GOOGLE_include_directive : require
// One step of lu.comp on a panel that is too tall for a workgroup, with its bits. An invocation has a row.
// Each workgroup leaves a record of its best row for the next step, and one of them the top row, so no row is read by two. Step -1 does only that.
#include "lib/teams.glsl"

layout(constant_id = 1) const uint WIDEST = 2;

const int SIZE_AT = int(WIDEST), ROW_AT = SIZE_AT + 1, RECORD = SIZE_AT + 2;

// A best row and the top one, from the step's column on.
shared T lines[2][WIDEST];

Address recordAt(int step, uint group, int j) {
    return offsetBy(advanced(args.workspace, gl_WorkGroupID.y, int64_t(args.slot) * SIZE), int((step & 1) * (gl_NumWorkGroups.x + 1) + group) * RECORD + j);
}

// Leaves the workgroup's best candidate with all.
void findBest(inout Real size, inout int row) {
    uint run = LONGEST_RUN;
    takeBestOf(size, row, run);
    barrier();
    mail[invocation / run] = uvec4(wordsOf(size).xy, row, 0);
    barrier();
    for (uint nth = 0; nth < GROUP / run; nth++) takeBetter(size, row, realOf(mail[nth]), int(mail[nth].z));
}

int pivotRow(int k) {
    Real size = 0;
    int row = args.rows;
    SHARED_OUT(group, 0, int(gl_NumWorkGroups.x), int(invocation), int(GROUP)) {
        takeBetter(size, row, realPart(load(recordAt(k, group, SIZE_AT))), int(realPart(load(recordAt(k, group, ROW_AT)))));
    }
    findBest(size, row);
    return row;
}

#define COLUMNS_LEFT(j) UNROLL(j, WIDEST) if (j % 4 == 0 && j >= left) return; else

T row[WIDEST];
int left;

// The columns past the panel's end repeat its last.
void readRow(Address first) { COLUMNS_LEFT(j) row[j] = load(offsetBy(first, min(int(j), left - 1) * args.aSteps.y)); }
void writeRow(Address first) { COLUMNS_LEFT(j) if (j < left) store(offsetBy(first, int(j * OPAQUE_ONE) * args.aSteps.y), row[j]); }

void takeStep(uint batch, Address a, int i, int k) {
    int chosen = FLAG(HAS_LIST) ? pivotRow(k) : k;
    if (invocation < 2 * WIDEST) {
        uint group = invocation >= WIDEST || chosen == k ? gl_NumWorkGroups.x : chosen / GROUP;
        lines[invocation / WIDEST][invocation % WIDEST] = load(recordAt(k, group, int(invocation % WIDEST)));
    }
    // The columns that are done swap their rows too.
    if (gl_WorkGroupID.x == 0 && GROUP - 1 - invocation < k) {
        Address upper = offsetBy(a, k + int(GROUP - 1 - invocation) * args.aSteps.y), lower = offsetBy(upper, chosen - k);
        T above = load(upper), below = load(lower);
        store(upper, below);
        store(lower, above);
    }
    barrier();
    T pivot = lines[0][0];
    if (i == k || i == chosen) UNROLL(j, WIDEST) row[j] = lines[uint(i != k)][j];
    if (i > k) {
        if (!isZero(pivot)) row[0] = divided(row[0], divisorOf(pivot));
        EACH(j, WIDEST, if (j > 0) row[j] = lessProduct(row[j], row[0], lines[0][j]))
    }
    if (i >= k && i < args.rows) writeRow(offsetBy(a, i + k * args.aSteps.y));
    if (i != k) return;
    if (FLAG(HAS_LIST)) storeInteger(located(args.list, batch, FLAG(LIST_TABLE)), k, FLAG(WIDE_LIST), args.first + chosen + 1);
    storeInfo(batch, isZero(pivot) ? k + 1 : 0);
}

void main() {
    careful = true;
    fuses = !GUARD && FLAG(FUSES);
    invocation = INVOCATION;
    int k = args.step, i = int(gl_WorkGroupID.x * GROUP + invocation);
    Address a = located(args.a, gl_WorkGroupID.y, FLAG(TABLES));
    left = args.cols - max(k, 0);
    readRow(offsetBy(a, min(i, args.rows - 1) + max(k, 0) * args.aSteps.y));
    if (k >= 0) takeStep(gl_WorkGroupID.y, a, i, k);
    if (k + 1 == args.cols) return;

    bool stands = i > k && i < args.rows;
    Real size = stands ? pivotSize(k < 0 ? row[0] : row[1]) : 0;
    int best = stands ? i : args.rows;
    findBest(size, best);
    UNROLL(line, 2) if (stands && i == (line == 0 ? best : k + 1)) UNROLL(j, WIDEST) lines[line][j] = row[j];
    barrier();
    if (invocation < (gl_WorkGroupID.x == 0 ? 2 * WIDEST : WIDEST)) {
        uint j = invocation % WIDEST;
        store(recordAt(k + 1, invocation < WIDEST ? gl_WorkGroupID.x : gl_NumWorkGroups.x, int(j)), lines[invocation / WIDEST][(j + uint(k >= 0)) % WIDEST]);
    }
    if (invocation != 0) return;
    store(recordAt(k + 1, gl_WorkGroupID.x, SIZE_AT), fromReal(size));
    store(recordAt(k + 1, gl_WorkGroupID.x, ROW_AT), fromReal(Real(best)));
}
