#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
// D = alpha·A·B + beta·C on the matrix units, where each subgroup keeps PART_M by PART_N sums.
#if defined(TYPE_F16)
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Input float16_t
#define Sum float
#elif defined(TYPE_BF16)
#extension GL_EXT_bfloat16 : require
#define Input bfloat16_t
#define Sum float
#else
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#define Input int8_t
#define Sum int
#endif
#define SPELLS_LOOPS_OUT
#define UNIT V
#define MOST_ROUNDS 4
#include "skeleton/tile.glsl"

// The product that the device does at once.
layout(constant_id = 8) const uint BLOCK_M = 16;
layout(constant_id = 9) const uint BLOCK_N = 16;
layout(constant_id = 10) const uint BLOCK_K = 16;
#define BlockOfA coopmat<Input, gl_ScopeSubgroup, BLOCK_M, BLOCK_K, gl_MatrixUseA>
#define BlockOfB coopmat<Input, gl_ScopeSubgroup, BLOCK_K, BLOCK_N, gl_MatrixUseB>
#define BlockOfSums coopmat<Sum, gl_ScopeSubgroup, BLOCK_M, BLOCK_N, gl_MatrixUseAccumulator>

const uint BLOCKS_M = PART_M / BLOCK_M, BLOCKS_N = PART_N / BLOCK_N;
const uint SUBGROUPS = TILE_M / PART_M * (TILE_N / PART_N), LANES = GROUP / SUBGROUPS;

// A subgroup's sums leave through shared memory, a strip of BLOCK_N columns at a time.
const uint STRIP_PITCH = PART_M / W + 1, STRIP = BLOCK_N * STRIP_PITCH, HELD = PART_M / W * BLOCK_N / LANES;
#include "skeleton/results.glsl"

// A stage holds each panel in lines that lie as its units do. A unit of padding spreads the lines over the banks.
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
const uint PANEL_A = TILE_M * STEP / V + LARGER(TILE_M, STEP), PANEL_B = TILE_N * STEP / V + LARGER(TILE_N, STEP);
shared uvec4 stages[LARGER(2 * (PANEL_A + PANEL_B), SUBGROUPS * STRIP)];

uint pitchOf(uint operand, bool alongK) { return (alongK ? STEP : widthOf(operand)) / V + 1; }

uint slotOf(uint operand, uint stage, uvec2 place, bool alongK) {
    if (alongK) place = place.yx;
    return stage * (PANEL_A + PANEL_B) + operand * PANEL_A + place.y * pitchOf(operand, alongK) + place.x / V;
}

void stash(uint operand, uint stage, uvec2 place, uvec4 unit, bool alongK, uint depth) {
    if (depth < STEP) UNROLL(word, 4) {
        int bytes = (int(depth) - int(place.y)) * (alongK ? SIZE : 4) - (alongK ? 4 * int(word) : 0);
        unit[word] = bitfieldExtract(unit[word], 0, 8 * clamp(bytes, 0, 4));
    }
    stages[slotOf(operand, stage, place, alongK)] = unit;
}

uvec2 partCorner() { return uvec2(gl_SubgroupID % (TILE_M / PART_M) * PART_M, gl_SubgroupID / (TILE_M / PART_M) * PART_N); }

const uint MOST_BLOCKS = 4;
BlockOfSums sums[MOST_BLOCKS][MOST_BLOCKS];

#define LOAD_BLOCK(block, operand, place, layoutAlongK, layoutAlongX) { \
    if (unitsAlongK(operand)) coopMatLoad(block, stages, slotOf(operand, stage, place, true), pitchOf(operand, true), layoutAlongK); \
    else coopMatLoad(block, stages, slotOf(operand, stage, place, false), pitchOf(operand, false), layoutAlongX); \
}

const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor, BY_COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;

void multiply(uint stage, uint k) {
    BlockOfA a[MOST_BLOCKS];
    UP_TO(i, BLOCKS_M, MOST_BLOCKS) LOAD_BLOCK(a[i], A, uvec2(partCorner().x + i * BLOCK_M, k), BY_ROWS, BY_COLUMNS)
    UP_TO(j, BLOCKS_N, MOST_BLOCKS) {
        BlockOfB b;
        LOAD_BLOCK(b, B, uvec2(partCorner().y + j * BLOCK_N, k), BY_COLUMNS, BY_ROWS)
        UP_TO(i, BLOCKS_M, MOST_BLOCKS) sums[j][i] = coopMatMulAdd(a[i], b, sums[j][i]);
    }
}

void startPanel(uint stage) {}
void multiplyMost(uint stage) { UP_TO(k, STEP / BLOCK_K, 4) multiply(stage, k * BLOCK_K); }
void finishPanel() {}

// stash has padded the panels with zeros.
void multiplyLast(uint stage, uint depth) { ROLLED(k, (depth + BLOCK_K - 1) / BLOCK_K) multiply(stage, k * BLOCK_K); }

uvec2 placeOf(uint nth) {
    uint run = nth * LANES + gl_SubgroupInvocationID;
    return uvec2(run % (PART_M / W) * W, run / (PART_M / W));
}

void main() {
    UNROLL(j, MOST_BLOCKS) UNROLL(i, MOST_BLOCKS) sums[j][i] = BlockOfSums(Sum(0));
    Tile tile = multiplied();
    uint strip = gl_SubgroupID * STRIP;
    ROLLED(j, BLOCKS_N) {
        barrier();
        UP_TO(column, BLOCKS_N, MOST_BLOCKS) if (column == j) UP_TO(i, BLOCKS_M, MOST_BLOCKS) {
            coopMatStore(sums[column][i], stages, strip + i * BLOCK_M / W, STRIP_PITCH, gl_CooperativeMatrixLayoutColumnMajor);
        }
        barrier();
        UNROLL(h, HELD) held[h] = stages[strip + placeOf(h).y * STRIP_PITCH + placeOf(h).x / W];
        storeHeld(tile.corner + partCorner() + uvec2(0, j * BLOCK_N), tile.batch);
    }
}
