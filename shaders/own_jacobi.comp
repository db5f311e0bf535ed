#version 450
#extension GL_GOOGLE_include_directive : require
// jacobi.comp for one order of real matrix, with its bits. The pairs stay where they are in the first turn, and after each turn
// the elements move instead, so that an invocation always has the same addresses. They are home again after a sweep.
// One triangle is kept in shared memory, and the rows of the vectors in registers.
#define GROUP_IS_CONSTANT
#define NEVER_GUARDED
layout(constant_id = 7) const bool fuses = false;

// A team is a multiple of the pairs. Each invocation holds so many rows of the vectors, which is 0 for none.
layout(constant_id = 2) const uint TEAM = 1;
layout(constant_id = 3) const uint HELD = 0;
layout(constant_id = 4) const uint ORDER = 1;
layout(constant_id = 5) const uint SLOT = 1;
// 2 where neighbours share each row: the first has the columns of the first pairs.
layout(constant_id = 6) const uint SHARERS = 1;

#define N int(ORDER)
#define HAS_VECTORS (HELD > 0)
#include "skeleton/jacobi.glsl"

const uint HALF_ORDER = (ORDER + 1) / 2, OWN_PAIRS = (HALF_ORDER + SHARERS - 1) / SHARERS, WIDTH = 2 * OWN_PAIRS;
const uint ROUNDS = (HALF_ORDER * (HALF_ORDER - 1) / 2 + TEAM - 1) / TEAM;

shared T memory[GROUP / TEAM * SLOT];
T vectors[HELD + 1][WIDTH];
// Where the elements of this invocation's blocks go, and those of its pair.
int targets[ROUNDS + 1][4];

T get(int at) { return memory[slotStart + at]; }
void set(int at, T x) { memory[slotStart + at] = x; }

// Each element of a block has a plane. The pairs' own elements come after the blocks.
int elementAt(int block, int k) { return NOTES + EVEN + k * (BLOCKS + PAIRS) + block; }

int matrixAt(int i, int j) {
    ivec2 sides = ivec2(i >= PAIRS, j >= PAIRS), pairs = min(ivec2(i, j), EVEN - 1 - ivec2(i, j));
    if (pairs.x == pairs.y) return elementAt(BLOCKS + pairs.x, sides.x + sides.y);
    int ahead = pairs.y - pairs.x + (pairs.y < pairs.x ? PAIRS : 0), block = pairs.x + (ahead - 1) * PAIRS;
    return block < BLOCKS ? elementAt(block, sides.x + 2 * sides.y) : elementAt(pairs.y + (PAIRS - ahead - 1) * PAIRS, sides.y + 2 * sides.x);
}

void setMirrored(int i, int j, T x) { set(matrixAt(i, j), x); }

// Where one of so many indices stands in the next turn.
int moved(int i, int count) { return i == count - 1 ? i : i == 0 ? count - 2 : i - 1; }

void findTargets() {
    UNROLL(round, ROUNDS + 1) {
        ivec2 pairs = round < ROUNDS ? pairsOf(lane + int(round * TEAM)) : ivec2(lane), rows = pairOf(pairs.x, 0), columns = pairOf(pairs.y, 0);
        UNROLL(k, 4) targets[round][k] = int(slotStart) + matrixAt(moved(rows[k % 2], EVEN), moved(columns[k / 2], EVEN));
    }
}

bool isSecond() { return uint(lane) % SHARERS == 1; }
int firstPair() { return isSecond() ? int(OWN_PAIRS) : 0; }
int rowOf(uint r) { return int((r * TEAM + lane) / SHARERS); }

// Of an odd number of pairs, the second sharer has one too many, whose columns are past the end.
int columnOf(uint j) {
    int pair = firstPair() + int(min(j, WIDTH - 1 - j));
    return pair >= PAIRS ? EVEN : j < OWN_PAIRS ? pair : EVEN - 1 - pair;
}

void startVectors() { UNROLL(r, HELD) UNROLL(j, WIDTH) vectors[r][j] = rowOf(r) == columnOf(j) ? ONE : Real(0); }

void storeVectors() {
    UNROLL(r, HELD) if (rowOf(r) < N) UNROLL(j, WIDTH) if (columnOf(j) < N) storeVector(rowOf(r), columnOf(j), vectors[r][j]);
}

// Each sharer has moved its columns round as if they were all. One of each belongs to the other.
void passOn(uint r) {
    const uint LAST = WIDTH - 1, TURN = OWN_PAIRS - 1;
    T passed = shuffled(isSecond() ? vectors[r][LAST - 1] : vectors[r][TURN], 1);
    vectors[r][TURN] = isSecond() ? vectors[r][TURN] : passed;
    vectors[r][LAST - 1] = isSecond() ? vectors[r][LAST] : vectors[r][LAST - 1];
    vectors[r][LAST] = isSecond() ? passed : vectors[r][LAST];
    if (HALF_ORDER % 2 == 1) vectors[r][max(TURN, 1) - 1] = isSecond() ? vectors[r][TURN + 1] : vectors[r][max(TURN, 1) - 1];
}

void rotateVectors() {
    T next[HELD + 1][WIDTH];
    UNROLL(pair, OWN_PAIRS) {
        Rotation rotation = rotationOf(pair + 1 < OWN_PAIRS ? firstPair() + int(pair) : min(firstPair() + int(pair), PAIRS - 1));
        ivec2 columns = ivec2(pair, WIDTH - 1 - pair);
        UNROLL(r, HELD) {
            T x = vectors[r][columns.x], y = vectors[r][columns.y];
            rotatePair(x, y, rotation, false);
            next[r][moved(columns.x, int(WIDTH))] = x;
            next[r][moved(columns.y, int(WIDTH))] = y;
        }
    }
    UNROLL(r, HELD) UNROLL(j, WIDTH) vectors[r][j] = next[r][j];
    if (SHARERS == 2) UNROLL(r, HELD) passOn(r);
}

bool hasBlock(uint round) { return (round + 1) * TEAM <= BLOCKS || round * TEAM + lane < BLOCKS; }

void takeTurn(bool works, int turn) {
    // A workgroup's only problem works to the end, and without a branch its vectors need no copy.
    works = works || GROUP == TEAM;
    T blocks[ROUNDS + 1][4];
    Diagonal own;
    bool hasPair = works && (TEAM == HALF_ORDER || lane < PAIRS);
    if (hasPair) own = noteRotation(lane, Diagonal(get(elementAt(BLOCKS + lane, 0)), get(elementAt(BLOCKS + lane, 2)), get(elementAt(BLOCKS + lane, 1))));
    UNROLL(round, ROUNDS) UNROLL(k, 4) blocks[round][k] = get(elementAt(hasBlock(round) ? lane + int(round * TEAM) : 0, int(k)));
    barrier();
    if (works) {
        Rotation ofRows = rotationOf(lane % PAIRS);
        UNROLL(round, ROUNDS) if (hasBlock(round)) rotateBlock(blocks[round], ofRows, rotationOf(pairsOf(lane + int(round * TEAM)).y));
        if (HAS_VECTORS) rotateVectors();
        UNROLL(round, ROUNDS) if (hasBlock(round)) UNROLL(k, 4) memory[targets[round][k]] = blocks[round][k];
    }
    if (hasPair) {
        memory[targets[ROUNDS][0]] = own.first;
        memory[targets[ROUNDS][1]] = own.cleared;
        memory[targets[ROUNDS][3]] = own.second;
    }
    barrier();
}

void main() {
    uint problem = gl_LocalInvocationIndex * OPAQUE_ONE / TEAM; // as in registers.glsl
    batch = gl_WorkGroupID.y * (GROUP / TEAM) + problem;
    lane = int(gl_LocalInvocationIndex % TEAM);
    lanes = int(TEAM);
    matrix = located(args.a, min(batch, args.batches - 1), FLAG(TABLES));
    slotStart = problem * SLOT;
    findTargets();
    takeAllPhases(batch < args.batches);
}
