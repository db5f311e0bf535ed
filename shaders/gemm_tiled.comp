#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·A·B + beta·C, where each invocation keeps PART_M by PART_N sums in registers.
#define UNIT W
#define MOST_ROUNDS 8
#include "skeleton/tile.glsl"

// An invocation's rows, and its columns, come in runs of W that are spread evenly over the tile.
const uint RUNS_M = PART_M / W, RUNS_N = PART_N / W, LANES_M = TILE_M / PART_M, LANES_N = TILE_N / PART_N;
// No part is more than 64 bytes on a side. Its sums leave a run of rows at a time.
const uint MOST_RUNS = 4, MOST_COLUMNS = 8, HELD = PART_N;
#include "skeleton/results.glsl"

// A stage holds each panel k by k. The padding spreads the stores of units that lie along k over all banks.
const uint SKEW = W == 1 ? 0 : STEP >= 8 * W ? 1 : W * STEP == 64 ? 2 : 0;
const uint PANEL_A = STEP * (TILE_M / W + 1) + STEP / W * SKEW, PANEL_B = STEP * (TILE_N / W + 1) + STEP / W * SKEW;
shared Floats stages[2 * (PANEL_A + PANEL_B)];

uint pitchOf(uint operand) { return widthOf(operand) / W + 1; }
uint rowOf(uint operand, uint stage, uint k) { return stage * (PANEL_A + PANEL_B) + operand * PANEL_A + k * pitchOf(operand) + k / W * SKEW; }

void stash(uint operand, uint stage, uvec2 place, uvec4 unit, bool alongK, uint depth) {
    Floats numbers = widenedInputs(unit, operand);
    uint at = rowOf(operand, stage, place.y) + place.x / W;
    if (!alongK || W == 1) stages[at] = numbers;
    else UNROLL(i, W) UNROLL(part, PARTS) stages[at + i * pitchOf(operand)][place.x % W * PARTS + part] = numbers[i * PARTS + part];
}

// 32 neighbouring invocations make a block of about 8 by 4, which reads few different words.
uvec2 lane() {
    const uint DOWN = LANES_M < 8 ? LANES_M : 8;
    uint invocation = gl_LocalInvocationIndex;
    return uvec2(invocation % DOWN + invocation / (DOWN * LANES_N) * DOWN, invocation / DOWN % LANES_N);
}

uvec2 placeOf(uint column) { return W * (lane() + uvec2(0, column / W * LANES_N)) + uvec2(0, column % W); }

Floats sums[MOST_RUNS][MOST_COLUMNS];

// What an invocation needs of both panels at one k.
struct Slice {
    Floats a[MOST_RUNS], b[MOST_RUNS];
};

Slice sliceAt(uint stage, uint k) {
    Slice slice;
    UP_TO(i, RUNS_M, MOST_RUNS) slice.a[i] = stages[rowOf(A, stage, k) + lane().x + i * LANES_M];
    UP_TO(j, RUNS_N, MOST_RUNS) slice.b[j] = stages[rowOf(B, stage, k) + lane().y + j * LANES_N];
    return slice;
}

void multiply(Slice slice) {
    UP_TO(j, PART_N, MOST_COLUMNS) UP_TO(i, RUNS_M, MOST_RUNS) sums[i][j] = withProducts(sums[i][j], slice.a[i], slice.b[j / W % MOST_RUNS], j % W);
}

// Each slice is read while the one before is multiplied.
Slice current, next;

void advance(uint stage, uint k) {
    current = next;
    next = sliceAt(stage, k);
}

// A skinny tile has more invocations to load it than to multiply it.
bool multiplies() { return GROUP == LANES_M * LANES_N || gl_LocalInvocationIndex < LANES_M * LANES_N; }

void startPanel(uint stage) { if (multiplies()) advance(stage, 0); }
void finishPanel() { if (multiplies()) multiply(current); }

void multiplyUpTo(uint stage, uint k) {
    advance(stage, k);
    multiply(current);
}

void multiplyMost(uint stage) {
    if (GUARD) ROLLED(k, STEP - 1) multiplyUpTo(stage, k + 1);
    else if (multiplies()) UNROLL(k, STEP - 1) multiplyUpTo(stage, k + 1);
}

void multiplyLast(uint stage, uint depth) { if (multiplies()) ROLLED(k, depth) multiplyUpTo(stage, k + 1); }

void main() {
    careful = true;
    UNROLL(i, MOST_RUNS) UNROLL(j, MOST_COLUMNS) sums[i][j] = Floats(0);
    Tile tile = multiplied();
    if (multiplies()) ROLLED(run, RUNS_M) {
        UP_TO(i, RUNS_M, MOST_RUNS) if (i == run) UNROLL(j, PART_N) held[j] = finished(sums[i][j]);
        storeHeld(tile.corner + uvec2(run * LANES_M * W, 0), tile.batch);
    }
}
