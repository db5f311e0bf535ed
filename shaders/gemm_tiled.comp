#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·A·B + beta·C, where each invocation keeps PART_M by PART_N sums in registers.
// All units are gathered, so one pipeline serves every layout and alignment. Loading aligned ones whole measured no faster.
#define UNIT W
#define MOST_ROUNDS 8
#define SPREADS true
#include "skeleton/tile.glsl"
#define MOST_RUNS 4
#define MOST_COLUMNS (W == 4 ? 16 : 8)
#define PART_LOOP UP_TO
#include "skeleton/part.glsl"

// An invocation's rows, and its columns, are units that are spread evenly over the tile.
const uint RUNS_N = PART_N / W, LANES_M = TILE_M / PART_M, LANES_N = TILE_N / PART_N;

// Its sums leave a run of rows at a time, and neighbours store neighbours.
const uint HELD = PART_N, ROW_STEP = TILE_M / W;
#define IS_WHOLE(operand) false
#include "skeleton/results.glsl"

shared Floats stages[STAGES * STAGE];

void stash(uint operand, uint slot, uvec4 unit) { stages[slot] = widenedInputs(unit, operand); }

uvec2 lane() { return laneAt(gl_LocalInvocationIndex, LANES_M, LANES_N); }
uvec2 placeOf(uint column) { return uvec2(0, xOf(B, lane().y + column / W * LANES_N, column % W)); }

Slice sliceAt(uint stage, uint k) {
    uint a = stage + slotOf(A, uvec2(lane().x, k)), b = stage + slotOf(B, uvec2(lane().y, k));
    Slice slice;
    UP_TO(i, RUNS_M, MOST_RUNS) slice.a[i] = stages[a + i * LANES_M];
    UP_TO(j, RUNS_N, MOST_COLUMNS / W) slice.b[j] = stages[b + j * LANES_N];
    return slice;
}

// A skinny tile has more invocations to load it than to multiply it.
bool multiplies() { return GROUP == LANES_M * LANES_N || gl_LocalInvocationIndex < LANES_M * LANES_N; }

// Each slice is read while the one before is multiplied. With doubles that pays only to hide a second barrier, and costs RADV copies.
#ifdef DOUBLE
const uint AHEAD = 2 - STAGES;
#else
const uint AHEAD = 1;
#endif
Slice current, next;

void advance(uint stage, uint k) {
    current = next;
    next = sliceAt(stage, k);
    if (AHEAD == 0) current = next;
}

void startPanel(uint stage) { if (AHEAD == 1 && multiplies()) advance(stage, 0); }
void finishPanel() { if (AHEAD == 1 && multiplies()) multiply(current); }

void multiplyUpTo(uint stage, uint k) {
    advance(stage, k);
    multiply(current);
}

void multiplyMost(uint stage) {
    if (GUARD) ROLLED(k, STEP - AHEAD) multiplyUpTo(stage, k + AHEAD);
    else if (multiplies()) UNROLL(k, STEP - AHEAD) multiplyUpTo(stage, k + AHEAD);
}

void multiplyLast(uint stage) { if (multiplies()) ROLLED(k, STEP) multiply(sliceAt(stage, k)); }

void main() {
    careful = true;
    EACH_SUM(i, j) sums[i][j] = Floats(0);
    Tile tile = multiplied();
    if (multiplies()) ROLLED(run, RUNS_M) {
        UP_TO(i, RUNS_M, MOST_RUNS) if (i == run) UNROLL(j, PART_N) held[j] = finished(sums[i][j]);
        storeHeld(tile.corner + uvec2(lane().x + run * LANES_M, 0), tile.batch);
    }
}
