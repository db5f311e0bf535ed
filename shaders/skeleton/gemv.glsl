// y = alpha·Σ a·x + beta·y. CONJUGATE is for a. A zero scalar's operands count as unread.
// A kernel may define TRANSPOSED, and after including this it defines update.
#define GROUP 128u
#define TWO_INPUTS
#define UPDATES_RESULT
#define Term T
#ifdef TRANSPOSED
#include "skeleton/columns.glsl"
#else
#include "skeleton/rows.glsl"
#endif
#include "skeleton/sum.glsl"

T term(T a, T x) { return mul(conjugated(a, FLAG(CONJUGATE)), x); }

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

T updated(T alpha, Sum sum, T beta, T y) {
    if (isZero(beta)) y = T(0);
    else if (!isOne(beta)) y = mul(beta, y);
    if (isZero(alpha)) return y;
    T product = mul(alpha, rounded(sum));
    return isZero(beta) ? product : add(product, y);
}

void update(Address at, Problem problem, T alpha, Acc total, T beta);

void finish(Acc total, Problem problem) {
    T alpha = scalarValue(args.scalars[0], args.flags, problem.batch);
    T beta = scalarValue(args.scalars[1], args.flags >> 1, problem.batch);
    if (isZero(alpha) && isOne(beta)) return;
    careful = true;
    update(resultAddress(problem), problem, alpha, total, beta);
}
