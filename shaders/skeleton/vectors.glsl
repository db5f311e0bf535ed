// Reductions of one or two vectors. A problem is a batch.
#define X_STEP args.x.step
#define problemAt(index) Problem(index, 0)
#define leafAt leafInBatch
#include "skeleton/along.glsl"
