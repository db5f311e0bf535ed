// The element type T, and its bits. A number travels as an integer and is a
// float only inside one operation, so that nothing else can flush or reorder it.
#include "lib/common.glsl"

#if defined(TYPE_F16) || defined(TYPE_BF16)
#define HALF
#define SIZE 2
#elif defined(TYPE_I8)
#define SIZE 1
#elif defined(TYPE_F32) || defined(TYPE_F32WIDE)
#define SIZE 4
#elif defined(TYPE_F64) || defined(TYPE_C64)
#define SIZE 8
#else
#define SIZE 16
#endif

// V elements make a packet: the 16 bytes of one load.
const uint V = 16 / SIZE;

#if defined(TYPE_F64) || defined(TYPE_C128) || defined(TYPE_F32WIDE)
#define DOUBLE
#define Real uint64_t
#define Signed int64_t
#define Pair u64vec2
#define Float double
#define REAL_SIZE 8
#define asFloat uint64BitsToDouble
#define asReal doubleBitsToUint64
const int MANTISSA = 52, BIAS = 1023;
#else
#define Real uint
#define Signed int
#define Pair uvec2
#define Float float
#define REAL_SIZE 4
#define asFloat uintBitsToFloat
#define asReal floatBitsToUint
const int MANTISSA = 23, BIAS = 127;
#endif

#if defined(TYPE_C64) || defined(TYPE_C128)
#define COMPLEX
#define T Pair
#else
#define T Real
#endif

const Real SIGN = Real(1) << (8 * REAL_SIZE - 1);
const Real IMPLICIT = Real(1) << MANTISSA;
const Real ONE = Real(BIAS) << MANTISSA;
const Real INF = Real(2 * BIAS + 1) << MANTISSA;
const Real NAN = INF | (IMPLICIT >> 1);

// The top word of a number has its sign and its exponent.
const int TOP_MANTISSA = MANTISSA % 32;
#ifdef DOUBLE
// RADV turns 64-bit shifts and masks into copies of both words.
uint top(Real x) { return unpackUint2x32(x).y; }
Real withTop(Real x, uint word) { return packUint2x32(uvec2(unpackUint2x32(x).x, word)); }
#else
uint top(Real x) { return x; }
Real withTop(Real x, uint word) { return word; }
#endif
int field(Real x) { return int(top(x) >> TOP_MANTISSA) & (2 * BIAS + 1); }
Real withField(Real x, uint exponent) { return withTop(x, (top(x) & top(IMPLICIT - 1)) | (exponent << TOP_MANTISSA)); }
Real fieldBits(int exponent) { return Real(Signed(exponent)) << MANTISSA; }

// LLVM turns a test of the masked bits into a float comparison, which flushes.
Real magnitude(Real x) { return withTop(x, top(x) & (0x80000000u - (GUARD ? OPAQUE_ONE : 1))); }
Real negated(Real x) { return withTop(x, top(x) ^ 0x80000000u); }
bool isZero(Real x) { return magnitude(x) == 0; }
bool isOne(Real x) { return x == ONE; }
bool isNaN(Real x) { return magnitude(x) > INF; }
bool isFinite(Real x) { return magnitude(x) < INF; }
bool isNegative(Real x) { return x > SIGN && !isNaN(x); }
bool isReal(Real x) { return true; }
Real realPart(Real x) { return x; }
Real conjugated(Real x, bool conjugate) { return x; }

bool isZero(Pair x) { return isZero(x.x | x.y); }
bool isOne(Pair x) { return isOne(x.x) && isZero(x.y); }
bool isNaN(Pair x) { return isNaN(x.x) || isNaN(x.y); }
bool isFinite(Pair x) { return isFinite(x.x) && isFinite(x.y); }
bool isReal(Pair x) { return isZero(x.y); }
Real realPart(Pair x) { return x.x; }
Pair conjugated(Pair x, bool conjugate) { return Pair(x.x, x.y ^ (conjugate ? SIGN : Real(0))); }

uint shuffled(uint x, uint distance) { return subgroupShuffleXor(x, distance); }
uvec2 shuffled(uvec2 x, uint distance) { return subgroupShuffleXor(x, distance); }
uint64_t shuffled(uint64_t x, uint distance) { return packUint2x32(shuffled(unpackUint2x32(x), distance)); }
u64vec2 shuffled(u64vec2 x, uint distance) { return u64vec2(shuffled(x.x, distance), shuffled(x.y, distance)); }
