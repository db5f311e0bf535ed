#version 450
#extension GL_GOOGLE_include_directive : require
// Jacobi's method at any order. A problem that fits shared memory goes through all phases in one dispatch.
// A larger one lies in the workspace, and each phase is a dispatch. Its turns are those of blocks of indices:
// each pair of blocks is rotated as a small problem of its own, whose vectors then multiply the rest.

// These are of the problem that is being worked on.
int indices;
bool hasVectors, inShared, crosswise = false;

#define N indices
#define HAS_VECTORS hasVectors
#include "skeleton/jacobi.glsl"

layout(constant_id = 1) const bool IN_WORKSPACE = false;

const uint MEASURE = 0, START = 1, NORMS = 2, JUDGE = 3, SWEEP_PAIRS = 4, MULTIPLY = 5, ORDER = 6, FINISH = 7;
const uint CAPACITY = 32256 / SIZE;
// A pair of blocks has SIDE indices, and an invocation has EACH elements of its square.
const int SIDE = SIZE == 16 ? 16 : 32, EACH = SIDE * SIDE / int(GROUP);

shared T memory[IN_WORKSPACE ? NOTES + SIDE + 2 * SIDE * (SIDE + 1) : CAPACITY];
Address work;

int matrixAt(int i, int j) { return NOTES + EVEN + i + j * (EVEN + 1); }
int vectorAt(int i, int j) { return matrixAt(i, EVEN + j); }

T get(int at) { return inShared ? memory[slotStart + at] : load(offsetBy(work, at)); }

void set(int at, T x) {
    if (inShared) memory[slotStart + at] = x;
    else store(offsetBy(work, at), x);
}

void setMirrored(int i, int j, T x) {
    set(matrixAt(j, i), conjugate(x));
    set(matrixAt(i, j), x);
}

void startVectors() {
    ITEMS(item, EVEN * EVEN) {
        ivec2 at = placeOf(item, EVEN);
        set(vectorAt(at.x, at.y), fromReal(at.x == at.y ? ONE : Real(0)));
    }
}

void storeVectors() {
    ITEMS(item, N * N) {
        ivec2 at = placeOf(item, N);
        storeVector(at.x, at.y, get(vectorAt(at.x, at.y)));
    }
}

// Crosswise, each index of the first half meets only those of the second.
ivec2 indicesOf(int pair, int turn) { return crosswise ? ivec2(pair, PAIRS + (pair + turn & PAIRS - 1)) : pairOf(pair, turn); }

void angles(int turn) {
    ITEMS(pair, PAIRS) {
        ivec2 at = indicesOf(pair, turn);
        Diagonal own = noteRotation(pair, Diagonal(getReal(matrixAt(at.x, at.x)), getReal(matrixAt(at.y, at.y)), get(matrixAt(at.x, at.y))));
        set(matrixAt(at.x, at.x), fromReal(own.first));
        set(matrixAt(at.y, at.y), fromReal(own.second));
        setMirrored(at.x, at.y, own.cleared);
    }
}

void rotate(int turn) {
    ITEMS(item, BLOCKS) {
        ivec2 pairs = pairsOf(item), rows = indicesOf(pairs.x, turn), columns = indicesOf(pairs.y, turn);
        T block[4];
        UNROLL(k, 4) block[k] = get(matrixAt(rows[k % 2], columns[k / 2]));
        rotateBlock(block, rotationOf(pairs.x), rotationOf(pairs.y));
        UNROLL(k, 4) setMirrored(rows[k % 2], columns[k / 2], block[k]);
    }
    if (HAS_VECTORS) ITEMS(item, N * PAIRS) {
        ivec2 at = placeOf(item, N), columns = indicesOf(at.y, turn);
        T x = get(vectorAt(at.x, columns.x)), y = get(vectorAt(at.x, columns.y));
        rotatePair(x, y, rotationOf(at.y), false);
        set(vectorAt(at.x, columns.x), x);
        set(vectorAt(at.x, columns.y), y);
    }
}

void takeTurn(bool works, int turn) {
    PHASE(works, angles(turn))
    PHASE(works, rotate(turn))
}

void enter(bool pair) {
    indices = pair ? SIDE : args.n;
    hasVectors = pair || FLAG(VECTORS);
    inShared = pair || !IN_WORKSPACE;
}

#include "skeleton/jacobi_blocks.glsl"

void takeOnePhase() {
    if (args.phase >= NORMS && args.phase <= MULTIPLY && !goesOn()) return;
    if (args.phase == MEASURE) measure();
    else if (args.phase == START) start();
    else if (args.phase == NORMS) norms();
    else if (args.phase == JUDGE) judge();
    else if (args.phase == SWEEP_PAIRS) sweepPair();
    else if (args.phase == MULTIPLY) multiplySquares();
    else if (args.phase == ORDER) order();
    else finish();
}

void main() {
    careful = true;
    enter(false);
    fuses = !GUARD && FLAG(FUSES);
    uint problem = gl_LocalInvocationIndex >> args.logTeam;
    batch = (gl_WorkGroupID.y * GROUP >> args.logTeam) + problem;
    lane = int((gl_WorkGroupID.x << args.logTeam) + gl_LocalInvocationIndex - (problem << args.logTeam));
    lanes = int(gl_NumWorkGroups.x << args.logTeam);
    matrix = located(args.a, min(batch, args.batches - 1), FLAG(TABLES));
    slotStart = IN_WORKSPACE ? 0 : problem * args.slot;
    work = advanced(args.workspace, batch, int64_t(args.slot) * SIZE);
    if (!IN_WORKSPACE) takeAllPhases(batch < args.batches);
    else if (batch < args.batches && (args.phase != JUDGE || lane == 0)) takeOnePhase();
}
