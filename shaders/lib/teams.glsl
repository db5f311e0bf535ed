// The arguments of a kernel that gives each problem a team of invocations, and how those talk. internal/kernel/team.go is the other side.
#include "lib/solver.glsl"

// Without FACTORS, A is a factorization already, and is not written.
const uint FACTORS = 1 << 18, SOLVES = 1 << 19, HAS_LIST = 1 << 20, HAS_INFO = 1 << 21;
// Earlier panels have written the info, which keeps the first failure.
const uint CONTINUES = 1 << 22;
// Only A's lower triangle is in use. B is taken to be the identity. The factors are those of the transpose.
const uint LOWER_ONLY = 1 << 23, IDENTITY = 1 << 24, TRANSPOSED = 1 << 25;

layout(push_constant) uniform Arguments {
    // The list has a pivot or a reflector's weight for each column.
    Start a, b, list;
    Address info;
    // The steps from a row to the next, and from a column.
    ivec2 aSteps, bSteps;
    // A workgroup takes chunk of B's other columns. A starts at row and column first of the caller's matrix.
    int rows, cols, others, chunk, first;
    // Of a team's 2^logTeam invocations, 2^logDowns stand side by side in a column. A problem has slot elements of shared memory.
    uint logTeam, logDowns, slot, batches, flags;
    Address workspace;
    // The column at which a dispatch of lu_swaps or lu_column starts.
    int step, unused;
} args;

// A driver may run narrower subgroups than it reports.
#define FULL_SUBGROUPS (gl_NumSubgroups * gl_SubgroupSize == GROUP)
#define INVOCATION (FULL_SUBGROUPS ? gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID : gl_LocalInvocationIndex)
#define SHARED_OUT(i, from, end, lane, lanes) [[dont_unroll]] for (int i = (from) + (lane); i < (end); i += (lanes))
#define STEPS(k, count) SHARED_OUT(k, 0, count, 0, 1)

shared uvec4 mail[GROUP];
uint invocation;

// Swaps words with the teammate whose number differs by that bit.
uvec4 exchanged(uvec4 words, uint distance) {
    // Only a constant distance is cheap on AMD.
    if (FULL_SUBGROUPS && distance < min(gl_SubgroupSize, 32)) {
        UNROLL(level, 5) if (1 << level < gl_SubgroupSize && distance == 1 << level) words = subgroupShuffleXor(words, 1 << level);
        return words;
    }
    mail[invocation] = words;
    barrier();
    words = mail[invocation ^ distance];
    barrier();
    return words;
}

uvec4 wordsOf(Real x) { return alone(fromReal(x)); }
Real realOf(uvec4 words) { return realPart(element(words, 0)); }

// Keeps the better of two candidates for a pivot: the larger, or else the first. Every NaN counts as the same, and as larger than Inf.
void takeBetter(inout Real size, inout int row, Real otherSize, int otherRow) {
    row = otherSize > size ? otherRow : otherSize == size ? min(row, otherRow) : row;
    size = max(size, otherSize);
}

// The same among a run of neighbours that can shuffle.
#define LONGEST_RUN (FULL_SUBGROUPS ? min(gl_SubgroupSize, 32) : 1)
void takeBestOf(inout Real size, inout int row, uint run) {
    UNROLL(level, 5) if (1 << level < run) takeBetter(size, row, shuffled(size, 1 << level), int(shuffled(uint(row), 1 << level)));
}

// The row that the list swaps with row k. A pivot that is out of range swaps nothing.
int givenPivot(Address list, int k) {
    uint row = uint(loadInteger(list, k, FLAG(WIDE_LIST))) - 1 - args.first;
    return row < args.rows ? int(row) : k;
}

Real pivotSize(T x) { return min(absSum(x), INF + 1); }

bool isPositiveAndFinite(Real x) { return x - 1 < INF - 1; }

void storeInfo(uint batch, int info) {
    if (FLAG(HAS_INFO) && (!FLAG(CONTINUES) || loadInteger(args.info, batch, FLAG(WIDE_INFO)) == 0)) {
        storeInteger(args.info, batch, FLAG(WIDE_INFO), info == 0 ? 0 : args.first + info);
    }
}
