// The part of D that one invocation sums in registers: PART_M rows, in runs of W, by PART_N columns.
// A kernel defines their bounds, MOST_RUNS and MOST_COLUMNS; and PART_LOOP, which is like UP_TO.
const uint RUNS_M = (PART_M + W - 1) / W;

Floats sums[MOST_RUNS][MOST_COLUMNS];

// What an invocation needs of A and of B at one k.
struct Slice {
    Floats a[MOST_RUNS], b[MOST_COLUMNS / W];
};

// Places an invocation among down by across. Each square of four shares its reads, which NVIDIA then serves twice as fast.
uvec2 laneAt(uint index, uint down, uint across) {
    uint abreast = 2 - across % 2;
    return uvec2(index / abreast % down, index % abreast + index / (abreast * down) * abreast);
}

Floats multiplyAdd(Floats a, Float b, Floats sum) {
#ifdef PORTABLE
    if (GUARD) {
        UNROLL(i, W * PARTS) sum[i] = asFloat(add(asReal(sum[i]), mul(asReal(a[i]), asReal(b))));
        return sum;
    }
    precise Floats result = sum + a * Floats(b);
    return result;
#else
    return fma(a, Floats(b), sum);
#endif
}

#if defined(TYPE_C64)
Floats timesI(Floats a) { return Floats(-a.y, a.x, -a.w, a.z); }
#elif defined(TYPE_C128)
Floats timesI(Floats a) { return Floats(-a.y, a.x); }
#endif

#define EACH_SUM(i, j) PART_LOOP(j, PART_N, MOST_COLUMNS) PART_LOOP(i, RUNS_M, MOST_RUNS)

void multiply(Slice slice) {
    EACH_SUM(i, j) sums[i][j] = multiplyAdd(slice.a[i], slice.b[j / W][j % W * PARTS], sums[i][j]);
#ifdef COMPLEX
    Floats turned[MOST_RUNS];
    PART_LOOP(i, RUNS_M, MOST_RUNS) turned[i] = timesI(slice.a[i]);
    EACH_SUM(i, j) sums[i][j] = multiplyAdd(turned[i], slice.b[j / W][j % W * PARTS + 1], sums[i][j]);
#endif
}
