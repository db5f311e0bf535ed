// Reductions that find the first element with the largest key. A NaN wins only
// in first place. After including this, a kernel defines keyOf and finish.
#define PADDING ~0u // a NaN
#define ACC_ALIGNMENT 8
#define INDEXED
#include "skeleton/vectors.glsl"

// A NaN's key is below every number's.
Signed keyOf(T x);

struct Acc {
    uint64_t index;
    Signed key;
    Real value;
};

const Signed LOWEST = Signed(SIGN), HIGHEST = Signed(~SIGN);

Acc empty() { return Acc(~0ul, LOWEST, 0); }

Acc shuffled(Acc acc, uint distance) {
    return Acc(shuffled(acc.index, distance), Signed(shuffled(Real(acc.key), distance)), shuffled(acc.value, distance));
}

Acc merged(Acc left, Acc right) {
    return right.key > left.key || right.key == left.key && right.index < left.index ? right : left;
}

Acc withTile(Acc acc, Tile tile) {
    uint winner = ~0u;
    careful = true;
    T leading = element(tile.x[0], 0);
    if (tile.first[0] == 0 && args.origin == 0 && isNaN(leading)) acc = Acc(0, HIGHEST, realPart(leading));
    UNROLL(k, TILE) UNROLL(i, V) {
        T x = element(tile.x[k], i);
        Signed key = keyOf(x);
        bool wins = key > acc.key;
        acc.key = wins ? key : acc.key;
        winner = wins ? tile.first[k] + i : winner;
#ifdef KEEPS_VALUE
        acc.value = wins ? x : acc.value;
#endif
    }
    if (winner != ~0u) acc.index = args.origin + winner;
    return acc;
}

#include "skeleton/reduce.glsl"

MEMORY(Long, uint64_t, 8);

// BLAS counts from 1.
void storeIndex(Acc total, Problem problem) {
    if (FLAG(WIDE_OUTPUT)) {
        LongOut(resultAddress(problem)).value = total.index + 1;
    } else {
        WordOut(resultAddress(problem)).value = uint(total.index) + 1;
    }
}
