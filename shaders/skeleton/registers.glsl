// A pipeline for one shape of real problem, which stays in registers. It has the bits of the kernel for any shape.
// Each invocation of a team holds a few of the problem's lines: its rows, or with BY_COLUMNS the columns of A and B.
// In each step one line is told to the others through shared memory. A loop cannot index registers, so only a block
// of steps is spelt out, and after it the lines turn round by that many places.
// A kernel defines `takeStep`, and `work`, which leaves LAPACK's info. With INVERTS the results go to B, with their columns in the notes' order.
#define GROUP_IS_CONSTANT
#define NEVER_GUARDED
layout(constant_id = 11) const bool fuses = false;
#include "lib/teams.glsl"

layout(constant_id = 2) const uint TEAM = 1;
layout(constant_id = 3) const uint HELD = 1;
// Unless the problems are staged or held by columns, ROWS is only a bound.
layout(constant_id = 4) const uint ROWS = 1;
layout(constant_id = 5) const uint COLS = 1;
layout(constant_id = 6) const uint OTHERS = 0;
layout(constant_id = 7) const uint BLOCK_SIZE = 1;
// Small problems are staged, with so many elements of shared memory each, so that neighbours load and store neighbours.
layout(constant_id = 8) const uint SLOT = 0;
// A line's elements are neighbours in the device's memory.
layout(constant_id = 9) const bool ALONG = false;
layout(constant_id = 10) const bool LISTED = false;

#ifdef BY_COLUMNS
const uint LINES = COLS + OTHERS, LENGTH = ROWS, SIDES = 0;
#else
const uint LINES = ROWS, LENGTH = COLS, SIDES = OTHERS;
#endif
// A line is padded in front to whole blocks. A row's part of B comes after it, and does not turn.
const uint BLOCKS = (LENGTH + BLOCK_SIZE - 1) / BLOCK_SIZE, WIDTH = BLOCKS * BLOCK_SIZE, PAD = WIDTH - LENGTH;
const uint PROBLEMS = GROUP / TEAM;
const bool STAGED = SLOT != 0;
// An odd number of packets spreads the teams' lines over the banks.
const uint TOLD = ((WIDTH + SIDES + V) / V | 1) * V, ALL_TOLD = TEAM > 1 ? 2 * PROBLEMS * TOLD : 1;

// NVIDIA reads a packet at once only if the arrays before this one are whole packets too.
#define IN_PACKETS(count) (((count) + 3) / 4 * 4)
shared T memory[IN_PACKETS(PROBLEMS * SLOT > ALL_TOLD ? PROBLEMS * SLOT : ALL_TOLD)];
// One for each step: a pivot, or a reflector's weight.
shared T notes[IN_PACKETS(PROBLEMS * (COLS | 1))];
// Each problem's A, B and list.
shared Address members[IN_PACKETS(3 * PROBLEMS)];

T held[HELD][WIDTH + SIDES], toldAlone[TOLD];
// Where each held line belongs, or -1 if the problem has no such line.
int position[HELD], info = 0;
uint problem, teammate;
// The blocks from the present one to the lines' true end.
uint blocksLeft;

#define EACH_HELD(r) UNROLL(r, HELD)
// This ends the function, so that one branch skips all the blocks that are done.
#define EACH_BLOCK_LEFT(block) UNROLL(block, BLOCKS) if (block > 0 && block >= blocksLeft) return; else
#define IN_BLOCK(j, block) [[unroll]] for (uint place = 0, j = (block) * BLOCK_SIZE; place < BLOCK_SIZE; place++, j++)
#define NOTE(k) notes[problem * (COLS | 1) + (k)]

// Two lines take turns, so that one meeting in a step is enough.
uint toldAt(uint turn, uint j) { return ((turn & 1) * PROBLEMS + problem) * TOLD + j; }
T told(uint turn, uint j) { return TEAM == 1 ? toldAlone[j] : memory[toldAt(turn, j)]; }

void tell(uint turn, uint j, T x) {
    if (TEAM == 1) toldAlone[j] = x;
    else memory[toldAt(turn, j)] = x;
}

void meet() {
    if (TEAM > 1) barrier();
}

// A block of what was told. The next is on its way meanwhile.
T heard[BLOCK_SIZE], coming[BLOCK_SIZE];

void listen(uint turn, uint block) {
    UNROLL(place, BLOCK_SIZE) {
        heard[place] = block == 0 ? told(turn, place) : coming[place];
        if (block + 1 < BLOCKS) coming[place] = told(turn, (block + 1) * BLOCK_SIZE + place);
    }
}

// Takes a multiple of what was heard out of a held line, after its place u.
void eliminate(uint r, uint block, uint u, T multiplier) {
    IN_BLOCK(j, block) if (j > u) held[r][j] = lessProduct(held[r][j], multiplier, heard[place]);
}

#ifndef BY_COLUMNS
// The same for a row's part of B.
void eliminateSides(int k, uint u) {
    UNROLL(j, SIDES) {
        T x = told(u, WIDTH + j);
        EACH_HELD(r) if (position[r] > k) held[r][WIDTH + j] = lessProduct(held[r][WIDTH + j], held[r][u], x);
    }
}
#endif

void turnLines(uint by) {
    EACH_HELD(r) {
        T turned[WIDTH];
        UNROLL(j, WIDTH) turned[j] = held[r][(j + by) % WIDTH];
        UNROLL(j, WIDTH) held[r][j] = turned[j];
    }
}

// Step k works on place u of the lines.
void takeStep(int k, uint u, bool backwards);

void takeSteps(bool backwards) {
    [[dont_unroll]] for (uint done = 0;; done++) {
        blocksLeft = BLOCKS == 1 ? 1 : backwards ? done + 1 : BLOCKS - done;
        if (backwards) turnLines(WIDTH - BLOCK_SIZE);
        UNROLL(nth, BLOCK_SIZE) {
            uint u = backwards ? BLOCK_SIZE - 1 - nth : nth, k = (BLOCKS - blocksLeft) * BLOCK_SIZE + u - PAD;
            if (u >= PAD && COLS == LENGTH || k < COLS) takeStep(int(k), u, backwards);
        }
        if (!backwards) turnLines(BLOCK_SIZE);
        if (BLOCKS == 1 || done + 1 == BLOCKS) break;
    }
    meet();
}

#ifndef BY_COLUMNS
// Solves for B with the rows' upper triangle, given each row's diagonal element.
void substituteBackwards(Divisor diagonals[HELD]) {
    UNROLL(done, COLS) if (SIDES > 0) {
        int k = int(COLS - 1 - done);
        EACH_HELD(r) if (position[r] == k) UNROLL(j, SIDES) tell(done, j, held[r][WIDTH + j] = divided(held[r][WIDTH + j], diagonals[r]));
        meet();
        UNROLL(j, SIDES) {
            T x = told(done, j);
            EACH_HELD(r) if (position[r] < k) held[r][WIDTH + j] = lessProduct(held[r][WIDTH + j], held[r][PAD + k], x);
        }
    }
}
#endif

#include "skeleton/registers_io.glsl"

void work();

void main() {
    invocation = INVOCATION;
    // At addresses that it knows, NVIDIA reads shared memory a word at a time.
    problem = invocation * OPAQUE_ONE / TEAM;
    teammate = invocation % TEAM;
    readProblems();
    work();
    writeProblems();
}
