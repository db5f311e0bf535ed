// y = alpha·Σ a·x + beta·y. OPTION conjugates a. A zero scalar's operands count as unread.
#define TWO_INPUTS
#define UPDATES_RESULT
#define Term T
#include "sum.glsl"

T term(T a, T x) { return mul(conjugated(a, FLAG(OPTION)), x); }

#ifdef HALF
#define WIDE_Y FLAG(WIDE_OUTPUT)
#else
#define WIDE_Y false
#endif

// Loading is apart from widening, which has to wait for it.
uvec4 loadY(Address at, bool wide) { return wide ? uvec4(WordIn(at).value) : loadOne(at); }
T valueOfY(uvec4 bits) { return WIDE_Y ? T(bits.x) : element(bits, 0); }

void storeY(Address at, T y) {
    if (WIDE_Y) WordOut(at).value = uint(realPart(y));
    else store(at, y);
}

uvec4 fetchedY;

void fetchResult(Address at) { fetchedY = loadY(at, WIDE_Y); }

void update(Address at, T alpha, Sum sum, T beta, uvec4 old) {
    T y = valueOfY(old);
    if (isZero(beta)) y = T(0);
    else if (!isOne(beta)) y = mul(beta, y);
    if (!isZero(alpha)) {
        T product = mul(alpha, rounded(sum));
        y = isZero(beta) ? product : add(product, y);
    }
    storeY(at, y);
}

void finish(Acc total, Problem problem) {
    T alpha = scalarValue(args.scalars[0], args.flags, problem.batch);
    T beta = scalarValue(args.scalars[1], args.flags >> 1, problem.batch);
    if (isZero(alpha) && isOne(beta)) return;
    Address at = resultAddress(problem);
    careful = true;
#ifdef COLUMN_SUMS
    update(at, alpha, total.rows[0], beta, FETCHES_RESULT ? fetchedY : loadY(at, WIDE_Y));
#else
    uint rows = min(ROWS, args.rows - problem.row);
    if (GUARD) {
        ROLLED(r, rows) {
            update(at, alpha, total.rows[0], beta, loadY(at, WIDE_Y));
            rotate(total, total.rows[0]);
            at += uint64_t(args.result.step);
        }
        return;
    }
    uvec4 y[ROWS];
    if (WIDE_Y) UNROLL(r, ROWS) y[r] = loadY(advanced(at, min(r, rows - 1), args.result.step), true);
    else UNROLL(r, ROWS) y[r] = loadY(advanced(at, min(r, rows - 1), args.result.step), false);
    UNROLL(r, ROWS) if (r < rows) update(advanced(at, r, args.result.step), alpha, total.rows[r], beta, y[r]);
#endif
}
