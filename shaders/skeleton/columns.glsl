// Reductions down the columns of a matrix. A column is contiguous, and x.step leads to the next.
#define X_STEP int64_t(SIZE)
#define problemAt problemInMatrix
#include "skeleton/along.glsl"

// With short columns, waiting for the old result after the sum would take as long as the sum.
#define FETCHES_RESULT (FINISHES && !FOLDS && FLAG(TABLES) == FLAG(OUTPUT_TABLE))
void fetchResult(Address at);

Leaf leafAt(Problem problem, uint index) {
    Address result;
    Leaf leaf = leafInBatch(problem, index, Start(FETCHES_RESULT ? args.result.start.base : args.x.start.base, args.result.start.batch), result);
    leaf.x = advanced(leaf.x, problem.row, args.x.step);
    if (FETCHES_RESULT) fetchResult(advanced(result, problem.row, args.result.step));
    return leaf;
}
