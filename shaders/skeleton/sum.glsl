// Reductions that add up one term for each element. A kernel includes its kind of leaf and defines Term;
// after including this, it defines term and finish.
#include "lib/compensated.glsl"

Term term(T x, T y);

struct Acc {
    Sum rows[ROWS];
};

Acc empty() {
    Acc none;
    UNROLL(r, ROWS) none.rows[r] = Sum(Term(0), Term(0));
    return none;
}

Acc shuffled(Acc acc, uint distance) {
    UNROLL(r, ROWS) acc.rows[r] = shuffled(acc.rows[r], distance);
    return acc;
}

// Drops the first row and appends one. It lets a loop stay rolled without indexing registers.
void rotate(inout Acc acc, Sum last) {
    UNROLL(r, ROWS) acc.rows[r] = r + 1 < ROWS ? acc.rows[(r + 1) % ROWS] : last;
}

uint rank(Pair x) { return min(rank(x.x), rank(x.y)); }
uint rank(Sum sum) { return min(rank(sum.high), rank(sum.low)); }

Acc merged(Acc left, Acc right) {
    uint smallest = ~0u;
    UNROLL(r, ROWS) smallest = min(smallest, min(rank(left.rows[r]), rank(right.rows[r])));
    if (WATCH && belowField(smallest, COARSE)) {
        careful = true;
        ROLLED(r, ROWS) {
            rotate(left, plus(left.rows[0], right.rows[0]));
            rotate(right, right.rows[0]);
        }
        careful = false;
        return left;
    }
    UNROLL(r, ROWS) left.rows[r] = plus(left.rows[r], right.rows[r]);
    return left;
}

Term itemSum(uvec4 x, uvec4 y, uint r) {
    Term sum;
    SUM_PAIRWISE(sum, i, PER_ITEM, term(element(x, r + i), element(y, i)));
    return sum;
}

Term tileSum(Tile tile, uint r) {
    Term sum;
    SUM_PAIRWISE(sum, k, TILE, itemSum(tile.x[k], tile.y[k], r));
    return sum;
}

Acc withTile(Acc acc, Tile tile) {
    UNROLL(r, ROWS) acc.rows[r] = plus(acc.rows[r], tileSum(tile, r));
    return acc;
}

#ifdef LOG_SHARERS
// Adds the tiles of the first count sharers, in order.
Acc withTiles(Acc acc, Tile tile, uint count) {
    Term own[ROWS];
    UNROLL(r, ROWS) acc.rows[r] = plus(acc.rows[r], own[r] = tileSum(tile, r));
    [[dont_flatten]] if (count > 1) UNROLL(other, 3) if (other + 1 < count) {
        UNROLL(r, ROWS) acc.rows[r] = plus(acc.rows[r], shuffled(own[r], other + 1));
    }
    return acc;
}
#endif

Term termAt(Leaf leaf, uint index, uint r) {
    T x = T(0), y = T(0);
    uint row = leaf.problem.row + r;
    if (index < args.count && row < args.rows) {
        x = load(advanced(leaf.x, index, X_STEP) + uint64_t(ROW_STEP * row));
        if (READS_Y) y = load(advanced(leaf.y, index, args.y.step));
    }
    return term(x, y);
}

// withTile's additions, one at a time, so that the long careful arithmetic is compiled once.
Term carefulTile(Leaf leaf, uint first, uint r) {
    // A stack of the sums that wait for their right neighbour. It moves as a whole, to stay in registers.
    const uint DEPTH = 5;
    Term stack[DEPTH + 1];
    ROLLED(i, TILE * PER_ITEM) {
        Term sum = termAt(leaf, first + i / PER_ITEM * ITEM_STEP + i % PER_ITEM, r);
        ROLLED(level, findLSB(i + 1)) {
            sum = add(stack[0], sum);
            UNROLL(k, DEPTH) stack[k] = stack[k + 1];
        }
        UNROLL(k, DEPTH) stack[DEPTH - k] = stack[DEPTH - k - 1];
        stack[0] = sum;
    }
    return stack[0];
}

#define REDOES_LEAVES
Acc settled(Acc acc, Leaf leaf) {
    if (!suspect()) return acc;
    acc = empty();
    careful = true;
    ROLLED(r, ROWS) {
        Sum sum = acc.rows[0];
        EACH_TILE(first, leaf) sum = plus(sum, carefulTile(leaf, first, r));
        rotate(acc, sum);
    }
    careful = false;
    return acc;
}

#include "skeleton/reduce.glsl"
