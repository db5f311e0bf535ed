// The skeleton of the products that give a workgroup one tile of D, and one chunk of k. Step by step, it loads
// a panel of A and one of B into registers while it multiplies the last ones in shared memory.
//
// A kernel defines UNIT, the inputs that are loaded together, and MOST_ROUNDS, the units that an invocation may load of a panel.
// After including this it defines the functions declared here. What is repeated for each round is kept short: a driver inlines it all before it folds any.
#define GROUP_IS_CONSTANT
#include "skeleton/product.glsl"

// The tile's rows and columns, and the step along k.
layout(constant_id = 2) const uint TILE_M = 32;
layout(constant_id = 3) const uint TILE_N = 32;
layout(constant_id = 4) const uint STEP = 16;
// The part of the tile that one invocation, or one subgroup, works out.
layout(constant_id = 5) const uint PART_M = 4;
layout(constant_id = 6) const uint PART_N = 4;
// 0 takes the layouts from the flags. 1 to 4 are for aligned inputs: 1, plus 1 if A is turned, plus 2 if B is.
// FAR is for lines so far apart that a panel's offsets do not fit 32 bits.
layout(constant_id = 7) const uint LAYOUTS = 0;
const uint FAR = 5;

// A place in a panel is (x, k), where x is the row of A or the column of B.
uint widthOf(uint operand) { return operand == A ? TILE_M : TILE_N; }
bool isAligned(uint operand) { return LAYOUTS == 0 ? FLAG(ALIGNED << operand) : LAYOUTS != FAR; }

bool linesAlongK(uint operand) {
    bool turned = LAYOUTS == 0 || LAYOUTS == FAR ? FLAG(TURNED << operand) : (((LAYOUTS - 1) >> operand) & 1) != 0;
    return turned == (operand == A);
}

// Neighbouring invocations always load neighbours in memory. So a unit that cannot be loaded at once goes across the lines.
bool unitsAlongK(uint operand) { return linesAlongK(operand) == isAligned(operand); }

// Puts a loaded unit into one of the two stages of shared memory. Only the first depth places along k exist.
void stash(uint operand, uint stage, uvec2 place, uvec4 unit, bool alongK, uint depth);
// A whole panel is multiplied in three parts, so that the first reads of the next one can overlap the last.
void startPanel(uint stage);
void multiplyMost(uint stage);
void finishPanel();
// Multiplies a last panel that is less than a step deep.
void multiplyLast(uint stage, uint depth);

const uint ROUNDS_A = (TILE_M * STEP / UNIT + GROUP - 1) / GROUP, ROUNDS_B = (TILE_N * STEP / UNIT + GROUP - 1) / GROUP;

struct Panel {
    Address at;
    uint leading;
    // This invocation's first unit and its last line, as (place in a line, line). What lies past an edge is loaded from the edge instead,
    // so that no load hides behind a bounds test. It reaches only sums that are not stored, or lies deeper than k goes.
    uvec2 first;
    uint lastLine;
};

uvec4 loaded[2][MOST_ROUNDS];

// The unit that this invocation loads in a round, as (place in a line, line).
uvec2 inLines(uint operand, uint round, bool aligned) {
    uint lanes = linesAlongK(operand) ? STEP : widthOf(operand);
    uint shift = findLSB(aligned ? lanes / UNIT : lanes), invocation = gl_LocalInvocationIndex;
    uvec2 unit = uvec2(invocation & ((1 << shift) - 1), (invocation >> shift) + round * (GROUP >> shift));
    return unit * (aligned ? uvec2(UNIT, 1) : uvec2(1, UNIT));
}

Address inputAt(Address matrix, uvec2 inLines, uint leading) {
    return matrix + (uint64_t(inLines.y) * leading + inLines.x) * SIZE;
}

// Keeps a panel's loads within a size of (x, k).
void confine(uint operand, inout Panel panel, uvec2 size) {
    if (linesAlongK(operand)) size = size.yx;
    panel.first.x = min(panel.first.x, size.x - (isAligned(operand) ? UNIT : 1));
    panel.lastLine = min(panel.lastLine, size.y - 1);
}

Panel panelAt(uint operand, uint batch, uvec2 corner, uvec2 size) {
    uint leading = args.leading[operand];
    Address at = inputAt(matrixOf(operand, batch), linesAlongK(operand) ? corner.yx : corner, leading);
    Panel panel = Panel(at, leading, inLines(operand, 0, isAligned(operand)), 0xff);
    confine(operand, panel, size);
    return panel;
}

#define EACH_ROUND(r, operand) UP_TO(r, operand == A ? ROUNDS_A : ROUNDS_B, MOST_ROUNDS)

uvec4 loadUnit(Address at) { return UNIT == V ? PacketIn(at).value : loadInputs(at); }

#define FETCH(operand, panel) { \
    uint linesPerRound = inLines(operand, 1, isAligned(operand)).y - inLines(operand, 0, isAligned(operand)).y; \
    uint pitch = panel.leading * SIZE, inLine = panel.first.x * SIZE, start = panel.first.y * pitch + inLine, limit = panel.lastLine * pitch + inLine; \
    if (isAligned(operand)) { \
        EACH_ROUND(r, operand) loaded[operand][r] = loadUnit(panel.at + uint64_t(min(start + r * linesPerRound * pitch, limit))); \
    } else { \
        EACH_ROUND(r, operand) UNROLL(i, UNIT) { \
            uint linesOn = r * linesPerRound + i; \
            uint64_t far = (uint64_t(min(panel.first.y + linesOn, panel.lastLine)) * panel.leading + panel.first.x) * SIZE; \
            place(loaded[operand][r], i, loadOne(panel.at + (LAYOUTS == FAR ? far : uint64_t(min(start + linesOn * pitch, limit))))); \
        } \
    } \
}

#define STASH(operand, stage, depth) { \
    uvec2 first = inLines(operand, 0, isAligned(operand)), perRound = inLines(operand, 1, isAligned(operand)) - first; \
    uint units = widthOf(operand) * STEP / UNIT; \
    if (linesAlongK(operand)) { first = first.yx; perRound = perRound.yx; } \
    if (units >= GROUP || gl_LocalInvocationIndex < units) { \
        if (unitsAlongK(operand)) { EACH_ROUND(r, operand) stash(operand, stage, first + r * perRound, loaded[operand][r], true, depth); } \
        else { EACH_ROUND(r, operand) stash(operand, stage, first + r * perRound, loaded[operand][r], false, depth); } \
    } \
}

void fetchBoth(Panel a, Panel b) {
    FETCH(A, a)
    FETCH(B, b)
}

void stashBoth(uint stage, uint depth) {
    STASH(A, stage, depth)
    STASH(B, stage, depth)
    barrier();
}

struct Tile {
    uvec2 corner;
    uint batch;
};

// Multiplies all panels of this workgroup's tile and chunk.
Tile multiplied() {
    // Tiles go through bands of rows, so that those which run together share their panels in the cache.
    const uint BAND = 8;
    uint down = (args.m + TILE_M - 1) / TILE_M, across = (args.n + TILE_N - 1) / TILE_N, index = gl_WorkGroupID.x;
    uvec2 tile = down == 1 ? uvec2(0, index) : uvec2(index, 0);
    if (down > 1 && across > 1) {
        uint top = index / (BAND * across) * BAND, rows = min(BAND, down - top), inBand = index - top * across;
        tile = uvec2(top + inBand % rows, inBand / rows);
    }
    uvec2 corner = tile * uvec2(TILE_M, TILE_N);
    uint chunks = (args.k + (1 << LOG_CHUNK) - 1) >> LOG_CHUNK, batch = gl_WorkGroupID.y;
    if (chunks > 1) batch /= chunks;
    uint first = chunks > 1 ? (gl_WorkGroupID.y - batch * chunks) << LOG_CHUNK : 0, depth = min(args.k - first, 1 << LOG_CHUNK);

    if (depth == 0) return Tile(corner, batch);

    uvec2 left = uvec2(args.m, args.n) - corner;
    Panel panels[2];
    UNROLL(o, 2) panels[o] = panelAt(o, batch, uvec2(corner[o], first), uvec2(left[o], depth));
    fetchBoth(panels[A], panels[B]);
    uint stage = 0;
    stashBoth(stage, depth);
    startPanel(stage);
    [[dont_unroll]] while (depth >= STEP) {
        depth -= STEP;
        // Past the end, the last panel is loaded again. That costs less than a branch around the loads.
        if (depth > 0) UNROLL(o, 2) panels[o].at += uint64_t(linesAlongK(o) ? 1 : panels[o].leading) * (STEP * SIZE);
        if (depth < STEP) UNROLL(o, 2) confine(o, panels[o], uvec2(left[o], depth == 0 ? UNIT : depth));
        fetchBoth(panels[A], panels[B]);
        multiplyMost(stage);
        stage ^= 1;
        stashBoth(stage, depth);
        startPanel(stage);
        finishPanel();
    }
    multiplyLast(stage, depth);
    return Tile(corner, batch);
}
