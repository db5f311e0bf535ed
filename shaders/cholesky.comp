#version 450
#extension GL_GOOGLE_include_directive : require
// A = L·Lᴴ, and solves with it. Each element takes its terms by rising column, however the work is shared out.
#include "skeleton/team.glsl"

// The work ends at the first pivot that is not positive and finite, which stays on the diagonal.
int factor() {
    int info = 0;
    STEPS(k, args.cols) {
        Real pivot = realPart(at(k, k));
        if (info == 0 && pivot - 1 >= INF - 1) info = k + 1;
        Real diagonal = root(magnitude(pivot));
        int end = info == 0 ? args.cols : 0;
        LINE(i, k + 1, end) put(i, k, divide(at(i, k), diagonal));
        sync();
        // Conjugated twice, the imaginary part is +0.
        if (teammate == 0 && info == 0) put(k, k, conjugated(fromReal(diagonal), conjugates(false)));
        ROWS(i, k + 1, end) {
            T multiplier = at(i, k);
            COLUMNS(j, k + 1, i + 1) put(i, j, sub(at(i, j), mul(multiplier, conjugate(at(j, k)))));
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
