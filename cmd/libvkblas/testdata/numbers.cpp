// The C++ operators of the complex and 16-bit types.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include <sstream>

#include "hip_check.h"

template <typename T>
__host__ __device__ static std::string text(T value)
{
    std::ostringstream out;
    out << value;
    return out.str();
}

template <typename Z, typename T>
static void complex()
{
    static_assert(std::is_trivial<Z>::value && std::is_standard_layout<Z>::value && sizeof(Z) == 2 * sizeof(T), "as in C");
    const Z a = {1, 2}, b(3, -4);
    CHECK(a + b == Z(4, -2) && a - b == Z(-2, 6) && a * b == Z(11, 2) && Z(11, 2) / b == a && -a == Z(-1, -2) && +a != b);
    CHECK(a + 1 == Z(2, 2) && 1 - a == Z(0, -2) && 2 * a == a * 2.0 && b / 2 == Z(1.5, -2) && 25 / b == Z(3, 4) && Z(2) == 2 && 1 != a);
    CHECK(std::real(b) == 3 && b.imag() == -4 && std::abs(b) == 5 && std::norm(b) == 25 && std::conj(b).y == 4 && a && !Z(0));
    Z c = std::complex<T>(1, 2);
    CHECK((((c += b) -= 1) *= a) == Z(7, 4) && (c /= 2) == Z(3.5, 2) && c++ == Z(3.5, 2) && --c == Z(3.5, 2));
    const std::complex<T> standard = c;
    CHECK(standard == std::complex<T>(3.5, 2) && text(c) == "(3.5,2)");
}

// Every value comes back, and every tie between two goes to the even one.
template <typename N>
static void narrow(uint16_t one, uint16_t infinity)
{
    static_assert(std::is_trivial<N>::value && std::is_standard_layout<N>::value && sizeof(N) == 2, "as in C");
    N low, high;
    for (low.data = 0, high.data = 1; high.data < infinity; low.data++, high.data++) {
        const float tie = float(low) + (float(high) - float(low)) / 2;
        CHECK(low < high && N(float(high)).data == high.data && N(-float(high)).data == (high.data | 0x8000));
        CHECK(N(tie).data == (high.data & ~1) && N(std::nextafter(tie, 0.f)) == low && N(std::nextafter(tie, INFINITY)) == high);
    }
    CHECK(std::isinf(float(high)) && N(3.4028234e38f).data == infinity && N(INFINITY).data == infinity && std::isnan(float(N(NAN))));
    N a(1), b = 2.5f;
    CHECK(a.data == one && (a + b).data == N(3.5).data && a - b == -1.5 && b * b == 6.25 && b / b == a && -b < a && 2 * b == 5);
    CHECK((((a += b) *= 2) -= 1) == 6 && (a /= 4) == 1.5 && a++ == 1.5 && --a == 1.5 && text(a) == "1.5");
}

// Programs for g++ have had to write their own, which must win.
static hipblasBfloat16 operator+(const hipblasBfloat16 &, const hipblasBfloat16 &) { return 7.f; }

int main()
{
    complex<rocblas_float_complex, float>();
    complex<rocblas_double_complex, double>();
    complex<hipFloatComplex, float>();
    complex<hipblasDoubleComplex, double>();
    narrow<rocblas_half>(0x3c00, 0x7c00);
    narrow<__half>(0x3c00, 0x7c00);
    narrow<rocblas_bfloat16>(0x3f80, 0x7f80);
    narrow<hip_bfloat16>(0x3f80, 0x7f80);

    const rocblas_half bits = {0x3c00}, least = {1};
    const __half number = 3;
    CHECK(bits == 1 && least == std::ldexp(1, -24) && __half2float(number) == 3);

    const hipDoubleComplex huge = make_hipDoubleComplex(3e200, 4e200), i = hipComplexFloatToDouble(make_hipComplex(0, 1));
    CHECK(hipCabs(hipCsub(hipCdiv(hipCmul(huge, i), huge), i)) < 1e-15 && hipCimag(hipConj(hipCfma(i, i, i))) == -1);
    CHECK(hipblasBfloat16(2) + hipblasBfloat16(2) == 7);
}
