// A sum of Terms, with the rounding errors of its additions summed beside it.
struct Sum {
    Term high, low;
};

// What sum, the rounded a + b, lost.
Real lost(Real a, Real b, Real sum) {
#ifdef DOUBLE
    // Ordering by integers spares the slow f64 unit three additions.
    bool aIsLarger = top(a) << 1 >= top(b) << 1;
    return sub(aIsLarger ? b : a, sub(sum, aIsLarger ? a : b));
#else
    Real fromB = sub(sum, a);
    return add(sub(a, sub(sum, fromB)), sub(b, fromB));
#endif
}

Pair lost(Pair a, Pair b, Pair sum) { return Pair(lost(a.x, b.x, sum.x), lost(a.y, b.y, sum.y)); }

Sum plus(Sum sum, Term term) {
    Term high = add(sum.high, term);
    return Sum(high, add(sum.low, lost(sum.high, term, high)));
}

Sum plus(Sum left, Sum right) { return plus(Sum(left.high, add(left.low, right.low)), right.high); }

Sum shuffled(Sum sum, uint distance) { return Sum(shuffled(sum.high, distance), shuffled(sum.low, distance)); }

// After an Inf the errors are NaN, and mean nothing.
Real rounded(Real high, Real low) { return isFinite(low) ? add(high, low) : high; }
Pair rounded(Pair high, Pair low) { return Pair(rounded(high.x, low.x), rounded(high.y, low.y)); }
Term rounded(Sum sum) { return rounded(sum.high, sum.low); }

// Sets sum to the sum of a power of two of terms, neighbours first. The expression term gives number i.
#define SUM_PAIRWISE(sum, i, count, term) { \
    Term tree[2 * count]; \
    UNROLL(i, count) tree[i] = term; \
    UNROLL(i, count) tree[count + i] = i + 1 < count ? add(tree[2 * i], tree[2 * i + 1]) : Term(0); \
    sum = tree[2 * count - 2]; \
}
