#version 450
#extension GL_GOOGLE_include_directive : require
// The eigenvalues and vectors of a Hermitian matrix, by two-sided Jacobi rotations. In a round, every index is in one pair.
// A problem that fits shared memory goes through all phases in one dispatch. A larger one lies in the workspace, and
// each phase is a dispatch. No sum is shared out, so the bits depend on the matrix alone.
#include "lib/solver.glsl"

layout(constant_id = 1) const bool IN_WORKSPACE = false;

const uint VECTORS = 1 << 18, SORTS = 1 << 19, REPORTS = 1 << 20, WIDE_SWEEPS = 1 << 21;
const uint MEASURE = 0, START = 1, NORMS = 2, JUDGE = 3, ANGLES = 4, ROTATE = 5, ORDER = 6, FINISH = 7;

layout(push_constant) uniform Arguments {
    Start a, values;
    // The last three follow REPORTS.
    Address workspace, info, residuals, sweeps;
    uvec2 tolerance;
    // A's lower triangle is read with the first steps, and the vectors are written with the second.
    ivec2 steps, vectorSteps;
    int n, mostSweeps, turn;
    uint phase, logTeam, slot, batches, flags;
    uint unused[2];
} args;

const uint CAPACITY = 32256 / SIZE;
// The matrix is scaled so that its largest element is near 2^TOP: far from both ends, even when squared.
const int TOP = 24;
const Real EPSILON = Real(BIAS - MANTISSA) << MANTISSA;

shared T memory[IN_WORKSPACE ? 1 : CAPACITY];
shared bool anyGoesOn[2];

uint batch, slotStart;
int lane, lanes;
Address work;

#define ITEMS(item, count) [[dont_unroll]] for (int item = lane; item < (count); item += lanes)
#define ALL(i) [[dont_unroll]] for (int i = 0; i < args.n; i++)

// An odd order is made even by a row and a column of zeros, which no rotation touches.
#define EVEN (args.n + (args.n & 1))
#define PAIRS (EVEN / 2)

// A slot has the state, a note for each index, the matrix and the vectors.
const int EXPONENT = 0, SWEEPS = 1, OUTCOME = 2, OFF = 3, NEGLIGIBLE = 4, SMALL = 5, NOTES = 6;
const int GOES_ON = -1, CONVERGED = 0, GAVE_UP = 1, NOT_FINITE = 2;
int matrixAt(int i, int j) { return NOTES + EVEN + i + j * (EVEN + 1); }
int vectorAt(int i, int j) { return matrixAt(i, EVEN + j); }

T get(int at) { return IN_WORKSPACE ? load(offsetBy(work, at)) : memory[slotStart + at]; }
Real getReal(int at) { return realPart(get(at)); }
int getInteger(int at) { return int(getReal(at)); }

void set(int at, T x) {
    if (IN_WORKSPACE) store(offsetBy(work, at), x);
    else memory[slotStart + at] = x;
}

void setInteger(int at, int x) { set(at, fromReal(Real(x))); }

void setMirrored(int i, int j, T x) {
    set(matrixAt(j, i), conjugate(x));
    set(matrixAt(i, j), x);
}

ivec2 placeOf(int item, int rows) { return ivec2(uint(item) % uint(rows), uint(item) / uint(rows)); }

T given(int i, int j) {
    T x = conjugated(load(offsetBy(located(args.a, batch, FLAG(TABLES)), i * args.steps.x + j * args.steps.y)), FLAG(CONJUGATE));
    return i == j ? fromReal(realPart(x)) : x;
}

void measure() {
    ITEMS(i, args.n) {
        Real largest = 0;
        ALL(j) if (j <= i) largest = max(largest, largestPart(given(i, j)));
        set(NOTES + i, fromReal(largest));
    }
}

void start() {
    Real largest = 0;
    ALL(i) largest = max(largest, getReal(NOTES + i));
    int exponent = exponentOf(largest) - TOP;
    ITEMS(item, EVEN * EVEN) {
        ivec2 at = placeOf(item, EVEN);
        if (at.x >= at.y) setMirrored(at.x, at.y, at.x < args.n ? scaled(given(at.x, at.y), -exponent) : T(0));
        if (FLAG(VECTORS)) set(vectorAt(at.x, at.y), fromReal(at.x == at.y ? ONE : Real(0)));
    }
    if (lane != 0) return;
    setInteger(EXPONENT, exponent);
    setInteger(SWEEPS, -1);
    setInteger(OUTCOME, GOES_ON);
}

void norms() {
    ITEMS(i, args.n) {
        Real squares = 0;
        ALL(j) if (j != i) squares = add(squares, squaredModulus(get(matrixAt(i, j))));
        set(NOTES + i, fromReal(squares));
    }
}

void judge() {
    if (lane != 0) return;
    Real off = 0, diagonal = 0, tolerance = realPart(element(uvec4(args.tolerance, 0, 0), 0));
    ALL(i) {
        off = add(off, getReal(NOTES + i));
        diagonal = add(diagonal, squaredModulus(getReal(matrixAt(i, i))));
    }
    Real whole = add(off, diagonal);
    int sweeps = getInteger(SWEEPS) + 1;
    bool small = magnitude(off) <= magnitude(mul(mul(tolerance, whole), tolerance));
    Real finest = min(magnitude(tolerance), EPSILON), perRow = ONE - fieldBits(findMSB(uint(args.n - 1)) + 1);
    set(OFF, fromReal(off));
    set(NEGLIGIBLE, fromReal(mul(mul(mul(finest, whole), finest), perRow)));
    set(SMALL, fromReal(mul(mul(off, perRow), perRow - fieldBits(4))));
    setInteger(SWEEPS, sweeps);
    setInteger(OUTCOME, !isFinite(whole) ? NOT_FINITE : small ? CONVERGED : sweeps >= args.mostSweeps ? GAVE_UP : GOES_ON);
}

// The last index stays, and the others go round.
ivec2 pairOf(int pair, int turn) {
    int circle = EVEN - 1, p = turn + pair, q = turn - pair;
    return ivec2(p >= circle ? p - circle : p, pair == 0 ? circle : q < 0 ? q + circle : q);
}

// Notes the rotation that clears each pair's own element, and applies it there. Among equal eigenvalues, wide turns for
// little gain would undo the others' work and triple the sweeps. So an element as small as rounding's is only
// dropped, and one that is well below the mean waits if it needs a wide turn.
void angles(int turn) {
    ITEMS(pair, PAIRS) {
        ivec2 at = pairOf(pair, turn);
        T cleared = get(matrixAt(at.x, at.y));
        Real first = getReal(matrixAt(at.x, at.x)), second = getReal(matrixAt(at.y, at.y));
        Real squared = squaredModulus(cleared), gap = mul(ONE - IMPLICIT, sub(second, first)), gapSquared = mul(gap, gap);
        Real radius = add(magnitude(gap), root(add(squared, gapSquared))) | (gap & SIGN);
        // A square that is subnormal is too inexact to turn by.
        bool drops = field(squared) == 0 || squared <= max(getReal(NEGLIGIBLE), magnitude(mul(mul(first, EPSILON), mul(second, EPSILON))));
        bool waits = !drops && squared < getReal(SMALL) && squared + fieldBits(7) > gapSquared;
        T tangent = drops || waits ? T(0) : mul(divide(ONE, radius), cleared);
        Real cosine = divide(ONE, root(add(ONE, squaredModulus(tangent)))), shift = realPart(mul(conjugate(tangent), cleared));
        set(NOTES + 2 * pair, fromReal(cosine));
        set(NOTES + 2 * pair + 1, mul(cosine, tangent));
        set(matrixAt(at.x, at.x), fromReal(sub(first, shift)));
        set(matrixAt(at.y, at.y), fromReal(add(second, shift)));
        if (!waits) setMirrored(at.x, at.y, T(0));
    }
}

// Multiplies the row (x, y) by a pair's rotation, or the column by its conjugate transpose.
void rotatePair(inout T x, inout T y, int pair, bool column) {
    Real cosine = getReal(NOTES + 2 * pair);
    T sine = conjugated(get(NOTES + 2 * pair + 1), column), old = x;
    x = sub(mul(cosine, x), mul(conjugate(sine), y));
    y = add(mul(sine, old), mul(cosine, y));
}

// Each block of two pairs is worked out once, and mirrored.
void rotate(int turn) {
    ITEMS(item, PAIRS * (PAIRS - 1) / 2) {
        ivec2 pairs = placeOf(item, PAIRS);
        pairs.y += pairs.x + 1 - (pairs.x + pairs.y + 1 >= PAIRS ? PAIRS : 0);
        ivec2 rows = pairOf(pairs.x, turn), columns = pairOf(pairs.y, turn);
        T block[4];
        UNROLL(k, 4) block[k] = get(matrixAt(rows[k % 2], columns[k / 2]));
        UNROLL(k, 2) rotatePair(block[k], block[k + 2], pairs.y, false);
        UNROLL(k, 2) rotatePair(block[2 * k], block[2 * k + 1], pairs.x, true);
        UNROLL(k, 4) setMirrored(rows[k % 2], columns[k / 2], block[k]);
    }
    if (FLAG(VECTORS)) ITEMS(item, args.n * PAIRS) {
        ivec2 at = placeOf(item, args.n), columns = pairOf(at.y, turn);
        T x = get(vectorAt(at.x, columns.x)), y = get(vectorAt(at.x, columns.y));
        rotatePair(x, y, at.y, false);
        set(vectorAt(at.x, columns.x), x);
        set(vectorAt(at.x, columns.y), y);
    }
}

// Orders the diagonal as integers.
Real keyOf(int i) {
    Real x = getReal(matrixAt(i, i));
    return x >= SIGN ? ~x : x | SIGN;
}

Real unscaled(Real x) { return getInteger(OUTCOME) == NOT_FINITE ? NAN : scaled(x, getInteger(EXPONENT)); }

// Writes each eigenvalue, and notes its place.
void order() {
    ITEMS(i, args.n) {
        Real key = keyOf(i);
        int place = 0;
        ALL(j) place += int(keyOf(j) < key || keyOf(j) == key && j < i);
        if (!FLAG(SORTS) || getInteger(OUTCOME) == NOT_FINITE) place = i;
        setInteger(NOTES + i, place);
        storeReal(located(args.values, batch, FLAG(LIST_TABLE)) + place * REAL_SIZE, unscaled(getReal(matrixAt(i, i))));
    }
}

void finish() {
    if (FLAG(VECTORS)) ITEMS(item, args.n * args.n) {
        ivec2 at = placeOf(item, args.n);
        int offset = at.x * args.vectorSteps.x + getInteger(NOTES + at.y) * args.vectorSteps.y;
        store(offsetBy(located(args.a, batch, FLAG(TABLES)), offset), get(vectorAt(at.x, at.y)));
    }
    if (lane != 0) return;
    storeInteger(args.info, batch, FLAG(WIDE_INFO), min(getInteger(OUTCOME), GAVE_UP));
    if (!FLAG(REPORTS)) return;
    storeInteger(args.sweeps, batch, FLAG(WIDE_SWEEPS), getInteger(SWEEPS));
    storeReal(args.residuals + uint64_t(batch) * REAL_SIZE, unscaled(root(magnitude(getReal(OFF)))));
}

bool goesOn() { return getInteger(OUTCOME) == GOES_ON; }

void takeOnePhase() {
    if (args.phase >= NORMS && args.phase <= ROTATE && !goesOn()) return;
    if (args.phase == MEASURE) measure();
    else if (args.phase == START) start();
    else if (args.phase == NORMS) norms();
    else if (args.phase == JUDGE) judge();
    else if (args.phase == ANGLES) angles(args.turn);
    else if (args.phase == ROTATE) rotate(args.turn);
    else if (args.phase == ORDER) order();
    else finish();
}

#define PHASE(condition, work) { if (condition) work; barrier(); }

// The loops stay few, since lavapipe counts even those that it does not enter: see the bound on sweeps.
void takeAllPhases(bool exists) {
    anyGoesOn[0] = false;
    PHASE(exists, measure())
    PHASE(exists, start())
    bool works = exists;
    [[dont_unroll]] for (uint sweep = 0;; sweep++) {
        PHASE(works, norms())
        if (works) judge();
        // The two flags take turns, so that one is cleared while nobody reads it.
        if (works && lane == 0 && goesOn()) anyGoesOn[sweep & 1] = true;
        anyGoesOn[~sweep & 1] = false;
        barrier();
        if (!anyGoesOn[sweep & 1]) break;
        works = works && goesOn();
        [[dont_unroll]] for (int turn = 0; turn < EVEN - 1; turn++) {
            PHASE(works, angles(turn))
            PHASE(works, rotate(turn))
        }
    }
    PHASE(exists, order())
    if (exists) finish();
}

void main() {
    careful = true;
    uint problem = gl_LocalInvocationIndex >> args.logTeam;
    batch = (gl_WorkGroupID.y * GROUP >> args.logTeam) + problem;
    lane = int((gl_WorkGroupID.x << args.logTeam) + gl_LocalInvocationIndex - (problem << args.logTeam));
    lanes = int(gl_NumWorkGroups.x << args.logTeam);
    slotStart = problem * args.slot;
    work = advanced(args.workspace, batch, int64_t(args.slot) * SIZE);
    if (!IN_WORKSPACE) takeAllPhases(batch < args.batches);
    else if (batch < args.batches && (args.phase != JUDGE || lane == 0)) takeOnePhase();
}
