// The skeleton of the products that give a workgroup one tile of D, and one chunk of k. Step by step, it loads
// a panel of A and one of B into registers while it multiplies the last ones in shared memory.
//
// Every edge is dealt with before the loop. What lies past the last row or column is loaded from that instead, and reaches only sums
// that are not stored. The first panel starts with zeros, as many as make k whole steps: they leave a sum at +0.
//
// A kernel defines UNIT, the inputs that fill a slot of shared memory; MOST_ROUNDS, the units that an invocation may load of a panel;
// and SPREADS: see below. After including this it defines the functions declared here.
#define GROUP_IS_CONSTANT
// D may be C, but no store comes before the load that it depends on.
#define INPUTS_STAY
#include "skeleton/product.glsl"

// The tile's rows and columns, and the step along k, which is a multiple of 8.
layout(constant_id = 2) const uint TILE_M = 32;
layout(constant_id = 3) const uint TILE_N = 32;
layout(constant_id = 4) const uint STEP = 16;
// The part of the tile that one invocation, or one subgroup, works out.
layout(constant_id = 5) const uint PART_M = 4;
layout(constant_id = 6) const uint PART_N = 4;
// How many pairs of panels shared memory holds. One takes a second barrier in each step.
layout(constant_id = 7) const uint STAGES = 2;

// A place in a panel is (x, k), where x is the row of A or the column of B. A GATHERED unit is inputs of one k that are loaded singly:
// that suits any layout, which then decides only the offsets. If the kernel SPREADS them over the panel, neighbouring invocations always
// load neighbours. FAR is the same with offsets of 64 bits. The other units are one aligned load along a line.
const uint GATHERED = 0, ALONG_X = 1, ALONG_K = 2, FAR = 3;
layout(constant_id = 8) const uint UNITS_A = GATHERED;
layout(constant_id = 9) const uint UNITS_B = GATHERED;

// A panel lies in lines along its units. An odd pitch spreads those over the banks.
const uint PITCH_A = ((UNITS_A == ALONG_K ? STEP : TILE_M) / UNIT) | 1, PANEL_A = (UNITS_A == ALONG_K ? TILE_M : STEP) * PITCH_A;
const uint PITCH_B = ((UNITS_B == ALONG_K ? STEP : TILE_N) / UNIT) | 1, PANEL_B = (UNITS_B == ALONG_K ? TILE_N : STEP) * PITCH_B;
const uint STAGE = PANEL_A + PANEL_B;
const uint ROUNDS_A = (TILE_M * STEP / UNIT + GROUP - 1) / GROUP, ROUNDS_B = (TILE_N * STEP / UNIT + GROUP - 1) / GROUP;

uint widthOf(uint operand) { return operand == A ? TILE_M : TILE_N; }
uint unitsOf(uint operand) { return operand == A ? UNITS_A : UNITS_B; }
uint pitchOf(uint operand) { return operand == A ? PITCH_A : PITCH_B; }
bool isGathered(uint operand) { return unitsOf(operand) == GATHERED || unitsOf(operand) == FAR; }
bool linesAlongK(uint operand) { return isGathered(operand) ? FLAG(TURNED << operand) == (operand == A) : unitsOf(operand) == ALONG_K; }

// The slot within a stage of a unit, as (place in a line, line).
uint slotOf(uint operand, uvec2 unit) { return operand * PANEL_A + unit.y * pitchOf(operand) + unit.x; }

// The x of a unit's i-th input.
uint xOf(uint operand, uint unit, uint i) { return SPREADS ? unit + i * (widthOf(operand) / UNIT) : unit * UNIT + i; }

void stash(uint operand, uint slot, uvec4 unit);
// A stage is given by its first slot. It is multiplied in three parts, so that the first reads of the next one can overlap the last.
void startPanel(uint stage);
void multiplyMost(uint stage);
void finishPanel();
// Multiplies the whole of the last stage.
void multiplyLast(uint stage);

// Numbers units as (place in a line, line), so that any eight neighbours lie in different banks.
uvec2 inLines(uint index, uint perLine) {
    uint run = min(perLine & -perLine, 8), runs = perLine / run, line = index / 8 / runs;
    return uvec2(index % run + index / 8 % runs * run, index % 8 / run * run + line % run + line / run * 8);
}

struct Panel {
    Address at;
    // The bytes from one x, and from one k, to the next.
    uint64_t xStep, kStep;
    uint lastX;
};

// A unit that an invocation moves in every step.
struct Unit {
    uint slot, k, offsets[UNIT];
    uint64_t farOffsets[UNIT];
};

struct Loaded {
    uvec4 inputs[UNIT];
};

Panel panelAt(uint operand, uint batch, uint x, uint k) {
    uint64_t lineStep = uint64_t(args.leading[operand]) * SIZE;
    uint64_t xStep = linesAlongK(operand) ? lineStep : SIZE, kStep = linesAlongK(operand) ? SIZE : lineStep;
    uint width = (operand == A ? args.m : args.n) - x;
    return Panel(matrixOf(operand, batch) + x * xStep + k * kStep, xStep, kStep, width - (unitsOf(operand) == ALONG_X ? UNIT : 1));
}

uint unitsInPanel(uint operand) { return widthOf(operand) * STEP / UNIT; }
bool isFull(uint operand, uint round) { return (round + 1) * GROUP <= unitsInPanel(operand); }

// The index-th unit of a panel, as (place in a line, line) of shared memory.
uvec2 unitAt(uint operand, uint index) {
    if (unitsOf(operand) == ALONG_K) return inLines(index, STEP / UNIT);
    return linesAlongK(operand) ? uvec2(index / STEP, index % STEP) : inLines(index, widthOf(operand) / UNIT);
}

Unit unitOf(uint operand, Panel panel, uint round) {
    bool alongK = unitsOf(operand) == ALONG_K;
    uvec2 at = unitAt(operand, min(gl_LocalInvocationIndex + round * GROUP, isFull(operand, round) ? ~0u : unitsInPanel(operand) - 1));
    // Where the rounds are alike, say so: their slots then share a register.
    uint perLine = (alongK ? STEP : widthOf(operand)) / UNIT;
    if (isFull(operand, round) && GROUP % (perLine % 8 == 0 ? perLine : 8 * perLine) == 0 && GROUP % STEP == 0) {
        at = unitAt(operand, gl_LocalInvocationIndex) + unitAt(operand, round * GROUP);
    }
    Unit unit;
    unit.slot = slotOf(operand, at);
    unit.k = alongK ? at.x * UNIT : at.y;
    UNROLL(i, UNIT) {
        uint x = min(alongK ? at.y : xOf(operand, at.x, i), panel.lastX);
        unit.offsets[i] = x * uint(panel.xStep) + unit.k * uint(panel.kStep);
        unit.farOffsets[i] = x * panel.xStep + unit.k * panel.kStep;
    }
    return unit;
}

// The panel starts with so many zeros, in whose place its first inputs are loaded.
Loaded fetched(uint operand, Panel panel, Unit unit, uint zeros) {
    uint back = min(unit.k, zeros);
    Loaded loaded;
    UNROLL(i, UNIT) {
        Address at = panel.at + (unitsOf(operand) == FAR ? unit.farOffsets[i] - back * panel.kStep : uint64_t(unit.offsets[i] - back * uint(panel.kStep)));
        if (isGathered(operand)) loaded.inputs[i] = loadOne(at);
        else if (i == 0) loaded.inputs[i] = PacketIn(at).value;
    }
    return loaded;
}

void stashRound(uint operand, uint round, Unit unit, Loaded loaded, uint stage, uint zeros) {
    uvec4 packet = loaded.inputs[0];
    if (isGathered(operand)) UNROLL(i, UNIT) place(packet, i, loaded.inputs[i]);
    if (isFull(operand, round) || gl_LocalInvocationIndex + round * GROUP < unitsInPanel(operand)) {
        stash(operand, stage + unit.slot, unit.k < zeros ? uvec4(0) : packet);
    }
}

Panel panels[2];
Unit units[2][MOST_ROUNDS];
Loaded loaded[2][MOST_ROUNDS];

#define EACH_ROUND(o, r, statement) { \
    UP_TO(r, ROUNDS_A, MOST_ROUNDS) { const uint o = A; statement; } \
    UP_TO(r, ROUNDS_B, MOST_ROUNDS) { const uint o = B; statement; } \
}

void fetchPanels(uint zeros) {
    EACH_ROUND(o, r, loaded[o][r] = fetched(o, panels[o], units[o][r], zeros))
    UNROLL(o, 2) panels[o].at += (STEP - zeros) * panels[o].kStep;
}

void stashPanels(uint stage, uint zeros) EACH_ROUND(o, r, stashRound(o, r, units[o][r], loaded[o][r], stage, zeros))

struct Tile {
    uvec2 corner;
    uint batch;
};

// Tiles go through bands of rows, so that those which run together share their panels in the cache.
uvec2 inBands(uint index, uvec2 count) {
    const uint BAND = 8;
    if (count.x == 1 || count.y == 1) return count.x == 1 ? uvec2(0, index) : uvec2(index, 0);
    uint top = index / (BAND * count.y) * BAND, rows = min(BAND, count.x - top), inBand = index - top * count.y;
    return uvec2(top + inBand % rows, inBand / rows);
}

// A triangle is covered by squares of whole tiles. Its last columns, turned round, fill its first ones up to a rectangle.
uvec2 cornerInTriangle() {
    const uint SIDE = TILE_M > TILE_N ? TILE_M : TILE_N, TILES = SIDE / TILE_M * (SIDE / TILE_N);
    uint count = (args.n + SIDE - 1) / SIDE, even = ~count & 1, columns = (count + 1) / 2, nth = gl_WorkGroupID.x % TILES;
    uvec2 at = inBands(gl_WorkGroupID.x / TILES, uvec2(count + even, columns));
    at = at.x >= at.y + even ? at - uvec2(even, 0) : columns + uvec2(at.y + even - 1, at.x);
    return (HAS(UPPER) ? at.yx : at) * SIDE + nth * uvec2(TILE_M % SIDE, TILE_N % SIDE);
}

// Beside a staircase, the longest sums start first.
uvec2 cornerOfTile() {
    if (isPartial(D)) return cornerInTriangle();
    uvec2 count = uvec2(args.m + TILE_M - 1, args.n + TILE_N - 1) / uvec2(TILE_M, TILE_N);
    if (isPartial(B)) count = count.yx;
    uvec2 tile = inBands(gl_WorkGroupID.x, count);
    if (HAS(3 * PARTIAL) && hasFirstTerms()) tile.x = count.x - 1 - tile.x;
    return (isPartial(B) ? tile.yx : tile) * uvec2(TILE_M, TILE_N);
}

// Multiplies all panels of this workgroup's tile and chunk.
Tile multiplied() {
    Tile tile = Tile(cornerOfTile(), gl_WorkGroupID.y);
    uint first = 0;
    if (args.k > CHUNK) {
        uint chunks = (args.k + CHUNK - 1) / CHUNK;
        tile.batch /= chunks;
        first = (gl_WorkGroupID.y - tile.batch * chunks) * CHUNK;
    }
    uint depth = min(args.k - first, CHUNK);
    if (HAS(3 * PARTIAL)) {
        const uint STAIR = SIZE == 16 ? 64 : 128;
        uint stair = (isPartial(A) ? tile.corner.x : tile.corner.y) / STAIR * STAIR;
        first = hasFirstTerms() ? 0 : stair;
        depth = hasFirstTerms() ? min(stair + STAIR, depth) : depth - stair;
    }
    uint steps = (depth + STEP - 1) / STEP, stage = 0;
    if (steps == 0 || isPartial(D) && max(tile.corner.x, tile.corner.y) >= args.n) return tile;

    UNROLL(o, 2) panels[o] = panelAt(o, tile.batch, tile.corner[o], first);
    EACH_ROUND(o, r, units[o][r] = unitOf(o, panels[o], r))
    fetchPanels(steps * STEP - depth);
    stashPanels(stage, steps * STEP - depth);
    barrier();
    startPanel(stage);
    [[dont_unroll]] for (; steps > 1; steps--) {
        fetchPanels(0);
        multiplyMost(stage);
        if (STAGES == 1) barrier();
        else stage = STAGE - stage;
        stashPanels(stage, 0);
        barrier();
        startPanel(stage);
        finishPanel();
    }
    multiplyLast(stage);
    return tile;
}
