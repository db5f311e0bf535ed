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
#define MOST_ROUNDS 8
#define SPREADS false
#include "skeleton/tile.glsl"

// The product that the device does at once.
layout(constant_id = 10) const uint BLOCK_M = 16;
layout(constant_id = 11) const uint BLOCK_N = 16;
layout(constant_id = 12) const uint BLOCK_K = 16;
#define BlockOfA coopmat<Input, gl_ScopeSubgroup, BLOCK_M, BLOCK_K, gl_MatrixUseA>
#define BlockOfB coopmat<Input, gl_ScopeSubgroup, BLOCK_K, BLOCK_N, gl_MatrixUseB>
#define BlockOfSums coopmat<Sum, gl_ScopeSubgroup, BLOCK_M, BLOCK_N, gl_MatrixUseAccumulator>

const uint BLOCKS_M = PART_M / BLOCK_M, BLOCKS_N = PART_N / BLOCK_N;
const uint SUBGROUPS = TILE_M / PART_M * (TILE_N / PART_N), LANES = GROUP / SUBGROUPS;

// A subgroup's sums leave through shared memory, a strip of BLOCK_N columns at a time.
const uint STRIP_PITCH = PART_M / W + 1, STRIP = BLOCK_N * STRIP_PITCH, HELD = PART_M / W * BLOCK_N / LANES, ROW_STEP = 1;
#define IS_WHOLE(operand) FLAG(ALIGNED << operand)
#include "skeleton/results.glsl"

shared uvec4 stages[STAGES * STAGE > SUBGROUPS * STRIP ? STAGES * STAGE : SUBGROUPS * STRIP];

void stash(uint operand, uint slot, uvec4 unit) { stages[slot] = unit; }

uvec2 partCorner() { return uvec2(gl_SubgroupID % (TILE_M / PART_M) * PART_M, gl_SubgroupID / (TILE_M / PART_M) * PART_N); }

const uint MOST_BLOCKS = 4;
BlockOfSums sums[MOST_BLOCKS][MOST_BLOCKS];

// Loads the block that is x from the corner of this subgroup's part.
#define LOAD_BLOCK(block, operand, x, layoutAlongK, layoutAlongX) { \
    uint corner = partCorner()[operand], pitch = pitchOf(operand); \
    if (unitsOf(operand) == ALONG_K) coopMatLoad(block, stages, stage + corner * pitch + slotOf(operand, uvec2(k / V, x)), pitch, layoutAlongK); \
    else coopMatLoad(block, stages, stage + corner / V + slotOf(operand, uvec2(x / V, k)), pitch, layoutAlongX); \
}

const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor, BY_COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;

// What a subgroup needs of both panels for one block of k.
struct Slice {
    BlockOfA a[MOST_BLOCKS];
    BlockOfB b[MOST_BLOCKS];
};

Slice current, next;

void readA(uint stage, uint k) { UP_TO(i, BLOCKS_M, MOST_BLOCKS) LOAD_BLOCK(next.a[i], A, i * BLOCK_M, BY_ROWS, BY_COLUMNS) }
#define READ_B(j) LOAD_BLOCK(next.b[j], B, j * BLOCK_N, BY_COLUMNS, BY_ROWS)
#define MULTIPLY(slice, j) UP_TO(i, BLOCKS_M, MOST_BLOCKS) sums[j][i] = coopMatMulAdd(slice.a[i], slice.b[j], sums[j][i]);

// Holds one block of B at a time: each takes 8 registers on RDNA 3.
void multiplyAt(uint stage, uint k) {
    readA(stage, k);
    UP_TO(j, BLOCKS_N, MOST_BLOCKS) { READ_B(j) MULTIPLY(next, j) }
}

// With one stage, a slice is read while the one before is multiplied, which hides the second barrier.
const bool READS_AHEAD = STAGES == 1;

void advance(uint stage, uint k) {
    current = next;
    readA(stage, k);
    UP_TO(j, BLOCKS_N, MOST_BLOCKS) READ_B(j)
}

void startPanel(uint stage) { if (READS_AHEAD) advance(stage, 0); }
void finishPanel() { if (READS_AHEAD) UP_TO(j, BLOCKS_N, MOST_BLOCKS) MULTIPLY(current, j) }

void multiplyMost(uint stage) {
    if (READS_AHEAD) UP_TO(k, STEP / BLOCK_K - 1, 3) { advance(stage, (k + 1) * BLOCK_K); finishPanel(); }
    if (!READS_AHEAD) UP_TO(k, STEP / BLOCK_K, 4) multiplyAt(stage, k * BLOCK_K);
}

void multiplyLast(uint stage) { ROLLED(k, STEP / BLOCK_K) multiplyAt(stage, k * BLOCK_K); }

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
