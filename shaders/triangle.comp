#version 450
#extension GL_GOOGLE_include_directive : require
// X = T⁻¹·(alpha·B) by substitution, or X = alpha·(T·B), for each diagonal block of a triangle T. X may be B.
// An upper block is taken backwards, which makes it a lower one. X stays in shared memory, and T passes through in pages of WIDTH columns.
// One invocation for each column of X takes a page's own triangle, and all share the rows below that.
// An element's terms are taken by rising column, except that a product takes its pages by falling column.
#ifndef PORTABLE
#define NEVER_GUARDED
#endif
#include "lib/stored.glsl"
#include "lib/pivot.glsl"

layout(constant_id = 1) const bool SOLVES = false;
// X is one column, and T may be in any storage.
layout(constant_id = 2) const bool VECTOR = false;
// Without this the unrolled code is dropped. Beside the guard, a driver would take minutes to inline it.
layout(constant_id = 3) const bool UNROLLS = false;

const uint UPPER = OWN_FLAG;
// B has been scaled already, and alpha only says whether X is zero.
const uint SCALED = OWN_FLAG << 1;
// The rows of B are contiguous, and not its columns.
const uint TURNED = OWN_FLAG << 2;
// B is not read, and the other triangle of X is zeros.
const uint IDENTITY = OWN_FLAG << 3;

layout(push_constant) uniform Arguments {
    uvec4 alpha;
    Start t, b, x;
    // The steps from a row to the next, and from a column.
    ivec2 bSteps, xSteps;
    int leading, n, reach, columns;
    // A workgroup takes blocks of 2^logN rows, and 2^logColumns columns of each. So many workgroups share a block's columns.
    uint logN, logColumns, across, problems, batches, flags;
    uint unused[2];
} args;

// A page has ROWS rows, which are those of one problem after another. An invocation loads LOADS of its elements, and up to X_LOADS of X.
const uint WIDEST = SIZE == 4 ? 16 : 8, WIDTH = SOLVES != VECTOR ? 8 : WIDEST, ROWS = (VECTOR ? 1024 : 512) * V / WIDTH;
const uint LOADS = ROWS * WIDTH / GROUP, X_LOADS = 4 * V;
// The last two columns of a page hold the pivots. An invocation changes so many rows at a time.
const uint PITCH = ROWS + V, PAGE = (WIDTH + 2) * PITCH, AT_ONCE = VECTOR ? 1 : V;

shared T page[PAGE], xs[VECTOR ? ROWS : 20480 / SIZE];

// The rows of this workgroup's block.
int n;

// Written as multiples of V, these slots let the compiler move whole packets.
uint firstRowOf(uint problem) { return V * (problem * ((1u << args.logN) / V)); }
uint xAt(uint problem, uint column) { return VECTOR ? firstRowOf(problem) : V * (((problem << args.logColumns) + column) * ((1u << args.logN) / V | 1)); }

int ordered(int i) { return mix(i, n - 1 - i, FLAG(UPPER)); }
uint batchOf(uint problem) { return min(gl_WorkGroupID.y * args.problems + problem, args.batches - 1); }

int offsetInT(ivec2 at) {
    at = ivec2(ordered(at.x), ordered(at.y));
    at = FLAG(FLIPS_AFTER) ? at.yx : at;
    return at.x + columnStart(at.y, args.leading, VECTOR ? args.flags : 0);
}

// An invocation loads its elements of a page from one column, and not from one row.
bool loadsDown() { return FLAG(FLIPS_AFTER) && args.logN >= 3; }

// This invocation's first element of a page, as a row of all problems and a column. Its neighbours have neighbours in memory.
uvec2 placeInPage() {
    uint own = gl_LocalInvocationID.x;
    return mix(uvec2(own % ROWS, own / ROWS * LOADS), uvec2(own / WIDTH * LOADS, own % WIDTH), bvec2(loadsDown()));
}

// The offset of the first element that this invocation loads next, and the steps to its next one and to that of the next page.
// Even in packed storage, those steps grow evenly.
int offset, step, pageStep, growth = 0, pageGrowth = 0, stepGrowth = 0;
// It has something stored in the pages from the first of these columns on, up to the second.
ivec2 ownColumns;
T fetched[16];

void startPages(int j, bool loads) {
    ivec2 first = ivec2(placeInPage().x & ((1 << args.logN) - 1), placeInPage().y), way = loadsDown() ? ivec2(1, 0) : ivec2(0, 1);
    ivec2 distances = first.x - first.y + int(LOADS - 1) * ivec2(-way.y, way.x), turn = ivec2(0, SOLVES ? int(WIDTH) : -int(WIDTH));
    ownColumns = ivec2(distances.x - args.reach, loads && first.x < n ? min(distances.y, n) : 0);
    first.y += j;
    offset = offsetInT(first);
    step = offsetInT(first + way) - offset;
    pageStep = offsetInT(first + turn) - offset;
    if (!VECTOR) return;
    growth = offsetInT(first + 2 * way) - offset - 2 * step;
    stepGrowth = way.y * int(WIDTH) * growth;
    pageGrowth = int(WIDTH) * stepGrowth;
}

// Reports whether it has loaded anything. What is not stored is never used, so it is enough to keep within the block's memory.
bool fetchPage(Address t, int j, uint last) {
    bool wanted = j >= max(ownColumns.x, 0) && j < ownColumns.y;
    if (wanted) UNROLL(l, 16) if (l < LOADS) fetched[l] = load(offsetBy(t, int(min(offset + l * step + l * (l - 1) / 2 * growth, last))));
    offset += pageStep;
    pageStep += pageGrowth;
    step += stepGrowth;
    return wanted;
}

void stashPage() {
    uint own = gl_LocalInvocationID.x, down = LOADS * (own / WIDTH) + own % WIDTH * PITCH, along = own % ROWS + own / ROWS * LOADS * PITCH;
    if (loadsDown()) {
        UNROLL(l, 16) if (l < LOADS) page[down + l] = conjugated(fetched[l], FLAG(CONJUGATE));
    } else {
        UNROLL(l, 16) if (l < LOADS) page[along + l * PITCH] = conjugated(fetched[l], FLAG(CONJUGATE));
    }
}

// The slots of the problem and the column that this invocation works on.
uint ownRows, ownX;

T withDiagonal(uint i, T x) {
    T factor = page[WIDTH * PITCH + ownRows + i];
    if (!SOLVES) return mul(factor, x, FLAG(UNIT_DIAGONAL));
    return applied(Pivot(factor, realPart(page[(WIDTH + 1) * PITCH + ownRows + i])), x, FLAG(UNIT_DIAGONAL));
}

T withTerm(T sum, uint i, uint k, T x) { return withProduct(sum, page[k * PITCH + ownRows + i], x, SOLVES); }

// Takes the terms of row i from the page at j, up to a column.
T withTerms(T sum, int i, int j, int end) {
    [[dont_unroll]] for (int k = max(j, i - args.reach); k < end; k++) sum = withTerm(sum, i, k - j, xs[ownX + k]);
    return sum;
}

// A page's triangle is taken eight rows at a time.
void takeEight(uint j, uint first, inout T x[WIDEST]) {
    T sums[8];
    UNROLL(i, 8) {
        x[first + i] = xs[ownX + j + first + i];
        sums[i] = SOLVES ? x[first + i] : T(SIGN);
    }
    UNROLL(k, WIDEST) if (k < first + 8) {
        if (k >= first && SOLVES) x[k] = sums[k % 8] = withDiagonal(j + k, sums[k % 8]);
        if (k >= first && !SOLVES) sums[k % 8] = add(sums[k % 8], withDiagonal(j + k, x[k]));
        UNROLL(i, 8) if (first + i > k) sums[i] = withTerm(sums[i], j + first + i, k, x[k]);
    }
    UNROLL(i, 8) xs[ownX + j + first + i] = sums[i];
}

void takeTriangle(uint j) {
    int count = min(int(WIDTH), n - int(j));
    bool whole = VECTOR ? args.reach >= count - 1 : args.logN >= 3;
    if (UNROLLS && whole) {
        T x[WIDEST];
        takeEight(j, 0, x);
        if (WIDTH > 8 && (VECTOR || count > 8)) takeEight(j, WIDEST - 8, x);
    } else {
        ROLLED(done, uint(count)) {
            int i = int(j) + (SOLVES ? int(done) : count - 1 - int(done));
            T old = xs[ownX + i], sum = withTerms(SOLVES ? old : T(SIGN), i, int(j), i);
            xs[ownX + i] = SOLVES ? withDiagonal(i, sum) : add(sum, withDiagonal(i, old));
        }
    }
}

void takeRowsBelow(uint j, uint lane, uint lanes) {
    uint end = min(n, j + WIDTH + args.reach), run = (j + WIDTH) / AT_ONCE + lane;
    if (AT_ONCE * run >= end) return;
    T x[WIDEST];
    UNROLL(k, WIDEST) if (k < WIDTH) x[k] = xs[ownX + j + k];
    [[dont_unroll]] do {
        uint top = AT_ONCE * run;
        bool whole = !VECTOR || top - j <= args.reach;
        if (UNROLLS && whole) {
            T sums[V];
            UNROLL(i, V) if (i < AT_ONCE) sums[i] = xs[ownX + top + i];
            UNROLL(k, WIDEST) UNROLL(i, V) if (k < WIDTH && i < AT_ONCE) sums[i] = withTerm(sums[i], top + i, k, x[k]);
            UNROLL(i, V) if (i < AT_ONCE) xs[ownX + top + i] = sums[i];
        } else {
            ROLLED(i, AT_ONCE) xs[ownX + top + i] = withTerms(xs[ownX + top + i], int(top + i), int(j), int(j + WIDTH));
        }
        run += lanes;
    } while (!VECTOR && AT_ONCE * run < end);
}

// This invocation's elements of X: count of them, a step apart. Its neighbours have neighbours in memory.
struct Walk {
    uint problem, count, slot, slotStep;
    ivec2 first, step;
};

Walk walkOfX(int width) {
    uint logTeam = findMSB(GROUP) - findMSB(args.problems), logLine = FLAG(TURNED) ? args.logColumns : args.logN;
    uint problem = gl_LocalInvocationID.x >> logTeam, teammate = gl_LocalInvocationID.x & ((1 << logTeam) - 1);
    ivec2 first = ivec2(teammate & ((1 << logLine) - 1), teammate >> logLine), step = ivec2(0, 1 << (logTeam - logLine));
    ivec2 size = FLAG(TURNED) ? ivec2(width, n) : ivec2(n, width);
    uint count = uint(first.x < size.x) * (max(size.y - first.y + step.y - 1, 0) >> (logTeam - logLine));
    first = FLAG(TURNED) ? first.yx : first;
    step = FLAG(TURNED) ? step.yx : step;
    return Walk(problem, count, xAt(problem, first.y) + first.x, xAt(0, step.y) + step.x, first, step);
}

Address addressInX(Start start, ivec2 steps, ivec2 corner, Walk walk) {
    return offsetBy(located(start, batchOf(walk.problem), FLAG(OUTPUT_TABLE)), (corner.x + ordered(walk.first.x)) * steps.x + (corner.y + walk.first.y) * steps.y);
}

int stepInX(ivec2 steps, Walk walk) { return (ordered(walk.step.x) - ordered(0)) * steps.x + walk.step.y * steps.y; }

// How far an element of an inverse lies from the diagonal, into its triangle.
int depthOf(ivec2 corner, Walk walk, uint nth) {
    ivec2 at = walk.first + int(nth) * walk.step;
    return at.x - ordered(corner.y + at.y);
}

void loadX(ivec2 corner, Walk walk) {
    Address b = addressInX(args.b, args.bSteps, corner, walk);
    int step = stepInX(args.bSteps, walk);
    T loaded[X_LOADS];
    UNROLL(quad, V) if (4 * quad < walk.count && (quad == 0 || !VECTOR)) {
        UNROLL(l, 4) if (l == 0 || !VECTOR) loaded[4 * quad + l] = load(offsetBy(b, int(min(4 * quad + l, walk.count - 1)) * step));
    }
    UNROLL(quad, V) if (4 * quad < walk.count && (quad == 0 || !VECTOR)) {
        UNROLL(l, 4) if (l == 0 || !VECTOR) xs[walk.slot + min(4 * quad + l, walk.count - 1) * walk.slotStep] = loaded[4 * quad + l];
    }
}

void storeX(ivec2 corner, Walk walk, T alpha) {
    Address x = addressInX(args.x, args.xSteps, corner, walk);
    int step = stepInX(args.xSteps, walk), depth = depthOf(corner, walk, 0), deeper = depthOf(corner, walk, 1) - depth;
    if (!FLAG(IDENTITY) || VECTOR) depth = -int(isZero(alpha)), deeper = 0;
    ROLLED(l, walk.count) {
        T result = xs[walk.slot + l * walk.slotStep];
        if (!SOLVES) result = times(alpha, result);
        store(offsetBy(x, int(l) * step), depth + int(l) * deeper < 0 ? T(0) : result);
    }
}

void main() {
    careful = true;
    uint own = gl_LocalInvocationID.x, block = SOLVES ? 0 : gl_WorkGroupID.x / args.across;
    // A vector's further workgroups only bring a page each into the cache, since the first would wait for one after another.
    bool scouts = VECTOR && gl_WorkGroupID.x > 0;
    ivec2 corner = ivec2(block << args.logN, VECTOR ? 0 : (gl_WorkGroupID.x - block * args.across) << args.logColumns);
    n = min(args.n - corner.x, 1 << args.logN);
    uint pages = (n + WIDTH - 1) / WIDTH, nth = VECTOR ? gl_WorkGroupID.x : SOLVES ? 0 : pages - 1, loadedProblem = placeInPage().x >> args.logN;
    Address t = offsetBy(located(args.t, batchOf(loadedProblem), FLAG(TABLES)), corner.x * (args.leading + 1));
    uint last = n - 1 + columnStart(n - 1, args.leading, VECTOR ? args.flags : 0);
    bool loads = loadedProblem < args.problems;
    startPages(int(nth * WIDTH), loads);
    bool holds = fetchPage(t, int(nth * WIDTH), last);

    // Either way, one invocation has each element of the diagonal.
    uint ownRow = loadsDown() ? placeInPage().x + placeInPage().y : own;
    bool hasPivot = loads && (loadsDown() ? placeInPage().y < LOADS : own < ROWS);
    T diagonal = conjugated(load(offsetBy(t, offsetInT(ivec2(min(int(ownRow) & ((1 << args.logN) - 1), n - 1))))), FLAG(CONJUGATE));
    Walk walk = walkOfX(min(args.columns - corner.y, 1 << args.logColumns));
    T alpha = VECTOR ? fromReal(ONE) : scalarValue(args.alpha, args.flags, batchOf(walk.problem));
    if (scouts) walk.count = 0;
    if (VECTOR || !FLAG(IDENTITY)) loadX(corner, walk);
    if (SOLVES && !VECTOR && (FLAG(IDENTITY) || !FLAG(SCALED) && !isOne(alpha))) ROLLED(l, walk.count) {
        uint slot = walk.slot + l * walk.slotStep;
        T scaled = times(alpha, xs[slot]), ofIdentity = fromReal(depthOf(corner, walk, l) == 0 ? ONE : Real(0));
        xs[slot] = FLAG(IDENTITY) ? ofIdentity : scaled;
    }
    if (hasPivot) {
        Pivot pivot = Pivot(diagonalOf(diagonal, args.flags), ONE);
        if (SOLVES && !FLAG(UNIT_DIAGONAL)) pivot = pivotOf(diagonal);
        page[WIDTH * PITCH + ownRow] = pivot.factor;
        page[(WIDTH + 1) * PITCH + ownRow] = fromReal(pivot.scale);
    }

    // The invocations that take the triangles of matrices are the first ones, and so fill their waves.
    uint logLanes = findMSB(args.problems) + args.logColumns, lane = VECTOR ? own & ((1 << args.logN) - 1) : own >> logLanes;
    uint problem = VECTOR ? own >> args.logN : own >> args.logColumns & (args.problems - 1);
    ownRows = firstRowOf(problem);
    ownX = xAt(problem, own & ((1 << args.logColumns) - 1));
    ROLLED(done, pages) {
        if (holds) stashPage();
        barrier();
        if (scouts) return;
        uint j = nth * WIDTH;
        nth += SOLVES ? 1 : -1;
        holds = fetchPage(t, int(nth * WIDTH), last);
        if (SOLVES && lane == 0 && (!VECTOR || problem < args.problems)) takeTriangle(j);
        if (SOLVES) barrier();
        if (!VECTOR || problem < args.problems) takeRowsBelow(j, lane, GROUP >> logLanes);
        if (!SOLVES) barrier();
        if (!SOLVES && lane == 0) takeTriangle(j);
        barrier();
    }
    if (gl_WorkGroupID.y * args.problems + walk.problem < args.batches) storeX(corner, walk, alpha);
}
