#version 450
#extension GL_GOOGLE_include_directive : require
// A = L·Lᴴ, and solves with it. Each element takes its terms by rising column, however the work is shared out.
#include "skeleton/team.glsl"

// The first pivot that fails stays on the diagonal. The work goes on, to no purpose but that a workgroup stays in step.
int factor() {
    int info = 0;
    STEPS(k, args.cols) {
        Real pivot = realPart(at(k, k));
        if (info == 0 && !isPositiveAndFinite(pivot)) info = k + 1;
        Real diagonal = root(magnitude(pivot)), inverse = reciprocal(diagonal);
        LINE(i, k + 1, args.cols) put(i, k, mul(inverse, at(i, k)));
        sync();
        // Conjugated twice, the imaginary part is +0.
        if (teammate == 0 && info != k + 1) put(k, k, conjugated(fromReal(diagonal), conjugates(false)));
        ROWS(i, k + 1, args.cols) {
            T multiplier = at(i, k);
            COLUMNS(j, k + 1, i + 1) put(i, j, lessProduct(at(i, j), multiplier, conjugate(at(j, k))));
        }
        sync();
    }
    return info;
}

int work() {
    int info = FLAG(FACTORS) ? factor() : 0;
    if (FLAG(SOLVES)) ROLLED(stage, 2) substitute(stage == 1, false, stage == 1);
    return info;
}
