// y = alpha·Σ a·x + beta·y. OPTION conjugates a. A zero scalar's operands count as unread.
#define TWO_INPUTS
#define UPDATES_RESULT
#define Term T
#include "sum.glsl"

T term(T a, T x) { return mul(conjugated(a, FLAG(OPTION)), x); }

T loadY(Address at) {
#ifdef HALF
    if (FLAG(WIDE_OUTPUT)) return WordIn(at).value;
#endif
    return load(at);
}

void storeY(Address at, T y) {
#ifdef HALF
    if (FLAG(WIDE_OUTPUT)) WordOut(at).value = y;
    else
#endif
    store(at, y);
}

void finish(Acc total, Problem problem) {
    T alpha = scalarValue(args.scalars[0], args.flags, problem.batch);
    T beta = scalarValue(args.scalars[1], args.flags >> 1, problem.batch);
    if (isZero(alpha) && isOne(beta)) return;
    Address at = resultAddress(problem);
    uint rows = min(ROWS, args.rows - problem.row);

    // Loading all of y first lets the loads overlap.
    Acc old = empty();
    if (!isZero(beta)) UNROLL(r, ROWS) old.rows[r].high = loadY(advanced(at, min(r, rows - 1), args.result.step));
    careful = true;
    ROLLED(r, rows) {
        T y = old.rows[0].high;
        if (!isZero(beta) && !isOne(beta)) y = mul(beta, y);
        if (!isZero(alpha)) {
            T product = mul(alpha, rounded(total.rows[0]));
            y = isZero(beta) ? product : add(product, y);
        }
        storeY(advanced(at, r, args.result.step), y);
        rotate(total, total.rows[0]);
        rotate(old, old.rows[0]);
    }
}
