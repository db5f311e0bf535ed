#version 450
#extension GL_GOOGLE_include_directive : require
// X = T⁻¹·(alpha·B) by substitution, or X = alpha·(T·B), for a small triangle T, all in shared memory. X may be B.
// An upper T is taken backwards, which makes it a lower one. Each element's terms are taken by rising column to solve,
// and to multiply by falling groups of four, however the work is shared out.
#define GROUP 128u
#define ALWAYS_WATCH // the quick division takes moderate operands only
#include "lib/stored.glsl"
#include "lib/divide.glsl"

const uint SOLVES = OWN_FLAG, UPPER = OWN_FLAG << 1;
// B has been scaled already, and alpha only says whether X is zero.
const uint SCALED = OWN_FLAG << 2;
// The rows of B are contiguous, and not its columns.
const uint TURNED = OWN_FLAG << 3;

layout(push_constant) uniform Arguments {
    uvec4 alpha;
    Start t, b, x;
    // The steps from a row to the next, and from a column.
    ivec2 bSteps, xSteps;
    int leading, n, reach, columns;
    // A problem has 2^logTeam invocations, for 2^logColumns columns of B. 2^logN is at least n.
    uint logTeam, logColumns, logN, slot, batches, flags;
    uint unused[2];
} args;

const uint CAPACITY = 25600 / SIZE, AT_ONCE = SIZE == 16 ? 4 : 8;
// Columns of T are taken so many at a time.
const int WIDTH = 4;

shared T memory[CAPACITY];

uint slotStart, teammate;
int firstColumn, width;

uint tAt(int i, int j) { return slotStart + uint(i * (i + 1) / 2 + j); }
uint xAt(int i, int column) { return slotStart + uint(args.n * (args.n + 1) / 2 + i * ((1 << args.logColumns) | 1) + column); }

int ordered(int i) { return FLAG(UPPER) ? args.n - 1 - i : i; }
bool inT(int i, int j) { return i < args.n && uint(i - j) <= uint(args.reach); }

// Neighbouring invocations take neighbours in memory.
ivec2 placeOf(uint index, bool turned, uint logColumns) {
    return turned ? ivec2(index >> logColumns, index & ((1 << logColumns) - 1)) : ivec2(index & ((1 << args.logN) - 1), index >> args.logN);
}

ivec2 placeInT(uint index) { return placeOf(index, FLAG(FLIPS_AFTER), args.logN); }
ivec2 placeInX(uint index) { return placeOf(index, FLAG(TURNED), args.logColumns); }
bool inX(ivec2 at) { return at.x < args.n && at.y < width; }
Address addressOf(Address matrix, ivec2 steps, ivec2 at) { return offsetBy(matrix, ordered(at.x) * steps.x + (firstColumn + at.y) * steps.y); }

void loadT(Address t) {
    [[dont_unroll]] for (uint first = teammate; first < 1 << (2 * args.logN); first += AT_ONCE << args.logTeam) {
        T loaded[AT_ONCE];
        UNROLL(k, AT_ONCE) {
            ivec2 at = placeInT(first + (k << args.logTeam));
            if (!inT(at.x, at.y)) at = ivec2(0);
            loaded[k] = loadStored(t, ordered(at.x), ordered(at.y), args.leading, args.flags);
        }
        UNROLL(k, AT_ONCE) {
            ivec2 at = placeInT(first + (k << args.logTeam));
            if (inT(at.x, at.y)) memory[tAt(at.x, at.y)] = conjugated(loaded[k], FLAG(CONJUGATE));
        }
    }
}

void loadB(Address b) {
    [[dont_unroll]] for (uint first = teammate; first < 1 << (args.logN + args.logColumns); first += AT_ONCE << args.logTeam) {
        T loaded[AT_ONCE];
        UNROLL(k, AT_ONCE) {
            ivec2 at = placeInX(first + (k << args.logTeam));
            loaded[k] = load(addressOf(b, args.bSteps, inX(at) ? at : ivec2(0)));
        }
        UNROLL(k, AT_ONCE) {
            ivec2 at = placeInX(first + (k << args.logTeam));
            if (inX(at)) memory[xAt(at.x, at.y)] = loaded[k];
        }
    }
}

// The block of T on the diagonal at j. Past the end, its last row stands in.
T blockAt(int j, uint row, uint column) {
    int i = min(j + int(row), args.n - 1);
    return memory[tAt(i, min(j + int(column), i))];
}

T plusTerm(T sum, int distance, T t, T x) { return add(sum, distance <= args.reach ? mul(t, x) : T(SIGN)); }

T minus(T x) { return x ^ T(SIGN); }

// Finds unknown c of a block, given those before it with their signs turned.
T unknownAt(int j, uint c, T b, T negatives[WIDTH]) {
    UNROLL(k, WIDTH - 1) if (k < c) b = plusTerm(b, int(c - k), blockAt(j, c, k), negatives[k]);
    if (FLAG(UNIT_DIAGONAL)) return b;
    T pivot = blockAt(j, c, c);
    if (isZero(pivot)) largestSeen = ~0u; // which the quick division would not suspect
    return divide(b, pivot);
}

// Replaces a block of B by its unknowns, with their signs turned.
void solveBlock(int j, inout T x[WIDTH]) {
    T found[WIDTH] = x;
    suspect(); // which forgets what went before
    careful = false;
    if (!GUARD) UNROLL(c, WIDTH) found[c] = minus(unknownAt(j, c, x[c], found));
    careful = true;
    if (GUARD || suspect()) ROLLED(c, WIDTH) {
        T negative = minus(unknownAt(j, c, c == 0 ? x[0] : c == 1 ? x[1] : c == 2 ? x[2] : x[3], found));
        UNROLL(k, WIDTH) if (k == c) found[k] = negative;
    }
    x = found;
}

// What becomes of row c of the block itself.
T ownRow(int j, uint c, T x[WIDTH]) {
    T own = c == 0 ? x[0] : c == 1 ? x[1] : c == 2 ? x[2] : x[3], sum = T(SIGN);
    if (FLAG(SOLVES)) return minus(own);
    UNROLL(k, WIDTH - 1) if (k < c) sum = plusTerm(sum, int(c - k), blockAt(j, c, k), x[k]);
    return add(sum, FLAG(UNIT_DIAGONAL) ? own : mul(blockAt(j, c, c), own));
}

// The invocations of one column each work out the block's unknowns, and share the rows from there on.
void takeBlock(int j, int column, int lane, int lanes, bool works) {
    T x[WIDTH];
    UNROLL(k, WIDTH) x[k] = memory[xAt(min(j + int(k), args.n - 1), column)];
    // Those with no row to change need no unknowns.
    int i = j + lane, end = works ? min(args.n, j + WIDTH + args.reach) : 0;
    if (i < end && FLAG(SOLVES)) solveBlock(j, x);
    barrier();
    [[dont_unroll]] for (; i < min(j + WIDTH, end); i += lanes) memory[xAt(i, column)] = ownRow(j, uint(i - j), x);
    [[dont_unroll]] for (; i < end; i += lanes) {
        T sum = memory[xAt(i, column)];
        UNROLL(k, WIDTH) sum = plusTerm(sum, i - j - int(k), memory[tAt(i, j) + k], x[k]);
        memory[xAt(i, column)] = sum;
    }
    barrier();
}

void main() {
    careful = true;
    uint problem = gl_LocalInvocationID.x >> args.logTeam, batch = (gl_WorkGroupID.y * GROUP >> args.logTeam) + problem;
    bool exists = batch < args.batches;
    batch = min(batch, args.batches - 1);
    teammate = gl_LocalInvocationID.x & ((1 << args.logTeam) - 1);
    slotStart = problem * args.slot;
    firstColumn = int(gl_WorkGroupID.x << args.logColumns);
    width = min(args.columns - firstColumn, 1 << args.logColumns);
    T alpha = scalarValue(args.alpha, args.flags, batch);
    if (exists) {
        loadT(located(args.t, batch, FLAG(TABLES)));
        loadB(located(args.b, batch, FLAG(OUTPUT_TABLE)));
    }
    // An invocation scales, and at the end stores, the elements that it loaded.
    uint elements = exists ? 1 << (args.logN + args.logColumns) : 0;
    [[dont_unroll]] for (uint index = teammate; index < (FLAG(SOLVES) && !FLAG(SCALED) && !isOne(alpha) ? elements : 0); index += 1 << args.logTeam) {
        ivec2 at = placeInX(index);
        if (inX(at)) memory[xAt(at.x, at.y)] = times(alpha, memory[xAt(at.x, at.y)]);
    }
    barrier();

    int column = int(teammate) & ((1 << args.logColumns) - 1), blocks = (args.n + WIDTH - 1) / WIDTH;
    ROLLED(block, uint(blocks)) {
        int j = WIDTH * (FLAG(SOLVES) ? int(block) : blocks - 1 - int(block));
        takeBlock(j, column, int(teammate >> args.logColumns), 1 << (args.logTeam - args.logColumns), exists && column < width);
    }

    Address x = located(args.x, batch, FLAG(OUTPUT_TABLE));
    [[dont_unroll]] for (uint index = teammate; index < elements; index += 1 << args.logTeam) {
        ivec2 at = placeInX(index);
        if (!inX(at)) continue;
        T result = memory[xAt(at.x, at.y)];
        store(addressOf(x, args.xSteps, at), isZero(alpha) ? T(0) : FLAG(SOLVES) ? result : times(alpha, result));
    }
}
