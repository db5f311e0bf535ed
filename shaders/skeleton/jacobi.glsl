// The eigenvalues and vectors of a Hermitian matrix, by two-sided Jacobi rotations. In a turn, every index is in one pair.
// No sum is shared out, so the bits depend on the matrix alone. A kernel defines the order N, and HAS_VECTORS.
#include "lib/solver.glsl"

const uint VECTORS = 1 << 18, SORTS = 1 << 19, REPORTS = 1 << 20, WIDE_SWEEPS = 1 << 21;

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

// The matrix is scaled so that its largest element is near 2^TOP: far from both ends, even when squared.
const int TOP = 24;
const Real EPSILON = Real(BIAS - MANTISSA) << MANTISSA;

shared bool anyGoesOn[2];

uint batch, slotStart;
Address matrix;
int lane, lanes;

#define ITEMS(item, count) [[dont_unroll]] for (int item = lane; item < (count); item += lanes)
#define ALL(i) [[dont_unroll]] for (int i = 0; i < N; i++)

// An odd order is made even by a row and a column of zeros, which no rotation touches.
#define EVEN (N + (N & 1))
#define PAIRS (EVEN / 2)

// A slot has the state, a note for each index, the matrix and the vectors.
const int EXPONENT = 0, SWEEPS = 1, OUTCOME = 2, OFF = 3, NEGLIGIBLE = 4, SMALL = 5, NOTES = 8;
const int GOES_ON = -1, CONVERGED = 0, GAVE_UP = 1, NOT_FINITE = 2;

// Each kernel says where it keeps those, and how it rotates them.
T get(int at);
void set(int at, T x);
int matrixAt(int i, int j);
void setMirrored(int i, int j, T x);
void startVectors();
void storeVectors();
void takeTurn(bool works, int turn);

Real getReal(int at) { return realPart(get(at)); }
int getInteger(int at) { return int(getReal(at)); }

void setInteger(int at, int x) { set(at, fromReal(Real(x))); }

ivec2 placeOf(int item, int rows) { return ivec2(uint(item) % uint(rows), uint(item) / uint(rows)); }

T given(int i, int j) {
    T x = conjugated(load(offsetBy(matrix, i * args.steps.x + j * args.steps.y)), FLAG(CONJUGATE));
    return i == j ? fromReal(realPart(x)) : x;
}

void measure() {
    ITEMS(i, N) {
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
        if (at.x >= at.y) setMirrored(at.x, at.y, at.x < N ? scaled(given(at.x, at.y), -exponent) : T(0));
    }
    if (HAS_VECTORS) startVectors();
    if (lane != 0) return;
    setInteger(EXPONENT, exponent);
    setInteger(SWEEPS, -1);
    setInteger(OUTCOME, GOES_ON);
}

void norms() {
    ITEMS(i, N) {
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
    Real finest = min(magnitude(tolerance), EPSILON), perRow = ONE - fieldBits(findMSB(uint(N - 1)) + 1);
    set(OFF, fromReal(off));
    set(NEGLIGIBLE, fromReal(mul(mul(mul(finest, whole), finest), perRow)));
    set(SMALL, fromReal(mul(mul(off, perRow), perRow - fieldBits(4))));
    setInteger(SWEEPS, sweeps);
    setInteger(OUTCOME, !isFinite(whole) ? NOT_FINITE : small ? CONVERGED : sweeps >= args.mostSweeps ? GAVE_UP : GOES_ON);
}

// The last index stays, and the others go round.
ivec2 pairOf(int pair, int turn, int count) {
    int circle = count - 1, p = turn + pair, q = turn - pair;
    return ivec2(p >= circle ? p - circle : p, pair == 0 ? circle : q < 0 ? q + circle : q);
}

ivec2 pairOf(int pair, int turn) { return pairOf(pair, turn, EVEN); }

// A pair's own elements.
struct Diagonal {
    Real first, second;
    T cleared;
};

// Notes the rotation that clears a pair's own element, and applies it there. Among equal eigenvalues, wide turns for
// little gain would undo the others' work and triple the sweeps. So an element as small as rounding's is only
// dropped, and one that is well below the mean waits if it needs a wide turn.
Diagonal noteRotation(int pair, Diagonal own) {
    Real squared = squaredModulus(own.cleared), gap = mul(ONE_HALF, sub(own.second, own.first)), gapSquared = mul(gap, gap);
    Real both = add(squared, gapSquared), radius = add(magnitude(gap), mul(both, inverseRoot(both)));
    // A square that is subnormal is too inexact to turn by.
    bool drops = field(squared) == 0 || squared <= max(getReal(NEGLIGIBLE), magnitude(mul(mul(own.first, EPSILON), mul(own.second, EPSILON))));
    bool waits = !drops && squared < getReal(SMALL) && squared + fieldBits(7) > gapSquared;
    T tangent = drops || waits ? T(0) : mul(inverseRoot(mul(radius, radius)) | (gap & SIGN), own.cleared);
    Real cosine = inverseRoot(add(ONE, squaredModulus(tangent))), shift = realPart(mul(conjugate(tangent), own.cleared));
    set(NOTES + 2 * pair, fromReal(cosine));
    set(NOTES + 2 * pair + 1, mul(cosine, tangent));
    return Diagonal(sub(own.first, shift), add(own.second, shift), waits ? own.cleared : T(0));
}

struct Rotation {
    Real cosine;
    T sine;
};

Rotation rotationOf(int pair) { return Rotation(getReal(NOTES + 2 * pair), get(NOTES + 2 * pair + 1)); }

// Multiplies the row (x, y) by a pair's rotation, or the column by its conjugate transpose.
void rotatePair(inout T x, inout T y, Rotation by, bool column) {
    T sine = conjugated(by.sine, column), old = x;
    x = lessProduct(mul(by.cosine, x), conjugate(sine), y);
    y = plusProduct(mul(by.cosine, y), sine, old);
}

// The rows of one pair and the columns of another make a block, which stands for its mirror image too.
#define BLOCKS (PAIRS * (PAIRS - 1) / 2)

ivec2 pairsOf(int block, int count) {
    ivec2 pairs = placeOf(block, count);
    pairs.y += pairs.x + 1 - (pairs.x + pairs.y + 1 >= count ? count : 0);
    return pairs;
}

ivec2 pairsOf(int block) { return pairsOf(block, PAIRS); }

void rotateBlock(inout T block[4], Rotation ofRows, Rotation ofColumns) {
    UNROLL(k, 2) rotatePair(block[k], block[k + 2], ofColumns, false);
    UNROLL(k, 2) rotatePair(block[2 * k], block[2 * k + 1], ofRows, true);
}

// Orders the diagonal as integers.
Real keyOf(int i) {
    Real x = getReal(matrixAt(i, i));
    return x >= SIGN ? ~x : x | SIGN;
}

Real unscaled(Real x) { return getInteger(OUTCOME) == NOT_FINITE ? NAN : scaled(x, getInteger(EXPONENT)); }

// Writes each eigenvalue, and notes its place.
void order() {
    ITEMS(i, N) {
        Real key = keyOf(i);
        int place = 0;
        ALL(j) place += int(keyOf(j) < key || keyOf(j) == key && j < i);
        if (!FLAG(SORTS) || getInteger(OUTCOME) == NOT_FINITE) place = i;
        setInteger(NOTES + i, place);
        storeReal(located(args.values, batch, FLAG(LIST_TABLE)) + place * REAL_SIZE, unscaled(getReal(matrixAt(i, i))));
    }
}

void storeVector(int i, int j, T x) {
    store(offsetBy(matrix, i * args.vectorSteps.x + getInteger(NOTES + j) * args.vectorSteps.y), x);
}

void finish() {
    if (HAS_VECTORS) storeVectors();
    if (lane != 0) return;
    storeInteger(args.info, batch, FLAG(WIDE_INFO), min(getInteger(OUTCOME), GAVE_UP));
    if (!FLAG(REPORTS)) return;
    storeInteger(args.sweeps, batch, FLAG(WIDE_SWEEPS), getInteger(SWEEPS));
    storeReal(args.residuals + uint64_t(batch) * REAL_SIZE, unscaled(root(magnitude(getReal(OFF)))));
}

bool goesOn() { return getInteger(OUTCOME) == GOES_ON; }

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
        [[dont_unroll]] for (int turn = 0; turn < EVEN - 1; turn++) takeTurn(works, turn);
    }
    PHASE(exists, order())
    if (exists) finish();
}
