#version 450
#extension GL_GOOGLE_include_directive : require
// A = Q·R by Householder reflectors, as LAPACK stores them; B = Q·B, or with TRANSPOSED Qᴴ·B; and least squares.
// A sum's order follows from the team's shape, and that from the sizes and the type alone.
#include "skeleton/team.glsl"
#include "lib/reflector.glsl"

// Turns column k into R's element and the reflector below it, and returns the weight.
T reflector(int k) {
    T alpha = at(k, k);
    uint below = 0;
    LINE(i, k + 1, args.rows) below = max(below, topOf(at(i, k)));
    LEVELS(distance, TEAM) below = max(below, exchanged(uvec4(below, 0, 0, 0), distance).x);
    Real scale = normalizer(exponentOfColumn(alpha, below)), squares = 0;
    ROWS(i, k + 1, args.rows) squares = add(squares, squaredModulus(mul(scale, at(i, k))));
    LEVELS(distance, DOWNS) squares = add(squares, realOf(exchanged(wordsOf(squares), distance)));
    Reflector found = reflectorOf(alpha, below, squares);
    sync();
    LINE(i, k, args.rows) put(i, k, i == k ? found.diagonal : mul(found.inverse, mul(scale, at(i, k))));
    sync();
    return found.weight;
}

T reflectorAt(int i, int k) { return i == k ? fromReal(ONE) : at(i, k); }

// Applies I − weight·v·vᴴ from one column on.
void reflectColumns(int k, T weight, int fromColumn) {
    SHARED_OUT(first, fromColumn, width, 0, ACROSSES) {
        int j = first + (teammate >> args.logDowns), end = j < width && !isZero(weight) ? args.rows : 0;
        T product = T(0);
        ROWS(i, k, end) product = plusProduct(product, conjugate(reflectorAt(i, k)), at(i, j));
        LEVELS(distance, DOWNS) product = add(product, element(exchanged(alone(product), distance), 0));
        product = mul(weight, product);
        ROWS(i, k, end) put(i, j, lessProduct(at(i, j), reflectorAt(i, k), product));
    }
    sync();
}

bvec2 rangeOfColumns(int from, int end) {
    Real largest = 0;
    COLUMNS(j, from, end) ROWS(i, 0, args.rows) largest = max(largest, largestPart(at(i, j)));
    LEVELS(distance, TEAM) largest = max(largest, realOf(exchanged(wordsOf(largest), distance)));
    return rangeOf(largest);
}

// Scales A and B, or if solved undoes that in R, X and the residuals.
void rescale(ivec2 shifts, bool solved) {
    if (shifts != ivec2(0)) COLUMNS(j, 0, width) ROWS(i, 0, args.rows) put(i, j, mul(leastSquaresScale(shifts, i, j, args.cols, solved), at(i, j)));
    sync();
}

int work() {
    int count = min(args.rows, args.cols);
    ivec2 shifts;
    bool solves = !IN_PLACE && FLAG(SOLVES);
    if (solves) {
        shifts = shiftsFor(bvec4(rangeOfColumns(0, args.cols), rangeOfColumns(args.cols, width)));
        sync();
        rescale(shifts, false);
    }
    STEPS(done, count) {
        int k = FLAG(TRANSPOSED) ? done : count - 1 - done;
        T weight;
        if (FLAG(FACTORS)) weight = reflector(k);
        else weight = load(offsetBy(list, k));
        if (FLAG(FACTORS) && FLAG(HAS_LIST) && exists && teammate == 0) store(offsetBy(list, k), weight);
        reflectColumns(k, conjugated(weight, FLAG(TRANSPOSED)), FLAG(FACTORS) ? k + 1 : args.cols);
    }
    int info = FLAG(HAS_INFO) ? firstZeroOnDiagonal() : 0;
    if (solves) {
        substitute(true, false, false);
        rescale(shifts, true);
    }
    return info;
}
