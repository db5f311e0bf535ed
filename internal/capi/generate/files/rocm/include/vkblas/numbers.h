/* vkblas: the complex and 16-bit types of all the ROCm headers. They are plain structs in C, and have operators in C++.
 * Every operator is a template, so that one which a program defines for itself wins. */
#ifndef VKBLAS_NUMBERS_H
#define VKBLAS_NUMBERS_H

#include <stdint.h>

#if !defined(__cplusplus) || __cplusplus < 201103L

#define VKBLAS_COMPLEX(name, part, family) typedef struct name { part x, y; } name
#define VKBLAS_NARROW(name, format, braces_hold_bits) typedef struct name { uint16_t data; } name

#else

#define VKBLAS_COMPLEX(name, part, family) typedef vkblas::complex<part, struct family> name
#define VKBLAS_NARROW(name, format, braces_hold_bits) typedef vkblas::narrow<vkblas::format, struct name##_tag, braces_hold_bits> name

extern "C++" {

#include <cmath>
#include <complex>
#include <cstring>
#include <initializer_list>
#include <ostream>
#include <type_traits>

namespace vkblas {

template <bool condition> using only_if = typename std::enable_if<condition, int>::type;

/* Family keeps rocBLAS's types apart from HIP's. */
template <class T, class Family> struct complex {
    typedef T value_type;
    T x, y;

    complex() = default;
    constexpr complex(T re, T im = 0) : x(re), y(im) {}
    constexpr complex(const std::complex<T> &z) : x(z.real()), y(z.imag()) {}
    template <class U, class Other> explicit constexpr complex(const complex<U, Other> &z) : x(T(z.x)), y(T(z.y)) {}
    constexpr operator std::complex<T>() const { return std::complex<T>(x, y); }
    explicit constexpr operator bool() const { return x != 0 || y != 0; }
    constexpr T real() const { return x; }
    constexpr T imag() const { return y; }
    void real(T re) { x = re; }
    void imag(T im) { y = im; }
};

#define VKBLAS_Z complex<T, F>
#define VKBLAS_PART typename complex<T, F>::value_type
#define VKBLAS_ANY template <class T, class F>

VKBLAS_ANY constexpr VKBLAS_Z operator+(VKBLAS_Z a) { return a; }
VKBLAS_ANY constexpr VKBLAS_Z operator-(VKBLAS_Z a) { return {-a.x, -a.y}; }
VKBLAS_ANY constexpr VKBLAS_Z operator+(VKBLAS_Z a, VKBLAS_Z b) { return {a.x + b.x, a.y + b.y}; }
VKBLAS_ANY constexpr VKBLAS_Z operator-(VKBLAS_Z a, VKBLAS_Z b) { return {a.x - b.x, a.y - b.y}; }
VKBLAS_ANY constexpr VKBLAS_Z operator*(VKBLAS_Z a, VKBLAS_Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
VKBLAS_ANY VKBLAS_Z operator/(VKBLAS_Z a, VKBLAS_Z b) { return std::complex<T>(a.x, a.y) / std::complex<T>(b.x, b.y); }
VKBLAS_ANY constexpr bool operator==(VKBLAS_Z a, VKBLAS_Z b) { return a.x == b.x && a.y == b.y; }
VKBLAS_ANY constexpr bool operator!=(VKBLAS_Z a, VKBLAS_Z b) { return !(a == b); }

VKBLAS_ANY constexpr VKBLAS_Z operator+(VKBLAS_Z a, VKBLAS_PART b) { return {a.x + b, a.y}; }
VKBLAS_ANY constexpr VKBLAS_Z operator-(VKBLAS_Z a, VKBLAS_PART b) { return {a.x - b, a.y}; }
VKBLAS_ANY constexpr VKBLAS_Z operator*(VKBLAS_Z a, VKBLAS_PART b) { return {a.x * b, a.y * b}; }
VKBLAS_ANY constexpr VKBLAS_Z operator/(VKBLAS_Z a, VKBLAS_PART b) { return {a.x / b, a.y / b}; }
VKBLAS_ANY constexpr bool operator==(VKBLAS_Z a, VKBLAS_PART b) { return a == VKBLAS_Z(b); }
VKBLAS_ANY constexpr bool operator!=(VKBLAS_Z a, VKBLAS_PART b) { return !(a == b); }

VKBLAS_ANY constexpr VKBLAS_Z operator+(VKBLAS_PART a, VKBLAS_Z b) { return b + a; }
VKBLAS_ANY constexpr VKBLAS_Z operator-(VKBLAS_PART a, VKBLAS_Z b) { return {a - b.x, -b.y}; }
VKBLAS_ANY constexpr VKBLAS_Z operator*(VKBLAS_PART a, VKBLAS_Z b) { return b * a; }
VKBLAS_ANY VKBLAS_Z operator/(VKBLAS_PART a, VKBLAS_Z b) { return VKBLAS_Z(a) / b; }
VKBLAS_ANY constexpr bool operator==(VKBLAS_PART a, VKBLAS_Z b) { return VKBLAS_Z(a) == b; }
VKBLAS_ANY constexpr bool operator!=(VKBLAS_PART a, VKBLAS_Z b) { return !(a == b); }

VKBLAS_ANY std::ostream &operator<<(std::ostream &out, VKBLAS_Z z) { return out << std::complex<T>(z.x, z.y); }

template <class To, class From> To same_bits(From from)
{
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

/* Drops so many low bits, and rounds to the nearest, ties to even. */
constexpr uint32_t round_off(uint32_t bits, uint32_t count) { return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count; }

struct bfloat16_format {
    static uint32_t pack(uint32_t magnitude) { return magnitude > 0x7f800000 ? 0x7fc0 : round_off(magnitude, 16); }
    static float unpack(uint32_t magnitude) { return same_bits<float>(magnitude << 16); }
};

struct half_format {
    static uint32_t pack(uint32_t magnitude)
    {
        const uint32_t exponent = magnitude >> 23;
        if (magnitude > 0x7f800000)
            return 0x7e00;
        if (exponent > 127 + 15)
            return 0x7c00;
        if (exponent > 127 - 15)
            return round_off(magnitude - ((127 - 15) << 23), 13);
        return exponent < 127 - 25 ? 0 : round_off((magnitude & 0x7fffff) | 0x800000, 126 - exponent);
    }
    static float unpack(uint32_t magnitude)
    {
        if (magnitude < 0x400)
            return float(magnitude) / (1 << 24);
        return same_bits<float>((magnitude << 13) + ((magnitude < 0x7c00 ? 127u - 15 : 255u - 31) << 23));
    }
};

/* Under g++, ROCm has some of these types as plain structs. An integer in braces is their bits, as it is there. */
template <class Format, class Tag, bool braces_hold_bits> struct narrow {
    uint16_t data;

    narrow() = default;
    template <class N, only_if<std::is_floating_point<N>::value || (std::is_integral<N>::value && !braces_hold_bits)> = 0>
    narrow(N value) : data(pack(float(value))) {}
    explicit narrow(float value) : data(pack(value)) {}
    template <class N, only_if<std::is_integral<N>::value && braces_hold_bits> = 0>
    constexpr narrow(std::initializer_list<N> bits) : data(uint16_t(*bits.begin())) {}
    operator float() const { return same_bits<float>(same_bits<uint32_t>(Format::unpack(data & 0x7fffu)) | (data & 0x8000u) << 16); }

private:
    static uint16_t pack(float value)
    {
        const uint32_t bits = same_bits<uint32_t>(value);
        return uint16_t((bits >> 16 & 0x8000) | Format::pack(bits & 0x7fffffff));
    }
};

/* Comparisons, printing, and arithmetic with other types all go through float. */
#define VKBLAS_N narrow<Format, Tag, bits>
#define VKBLAS_ANY_N template <class Format, class Tag, bool bits>

VKBLAS_ANY_N VKBLAS_N operator+(VKBLAS_N a) { return a; }
VKBLAS_ANY_N VKBLAS_N operator-(VKBLAS_N a) { return VKBLAS_N(-float(a)); }

#define VKBLAS_ARITHMETIC(op, assign)                                                                        \
    VKBLAS_ANY VKBLAS_Z &operator assign(VKBLAS_Z &a, VKBLAS_Z b) { return a = a op b; }                     \
    VKBLAS_ANY VKBLAS_Z &operator assign(VKBLAS_Z &a, VKBLAS_PART b) { return a = a op b; }                  \
    VKBLAS_ANY_N VKBLAS_N operator op(VKBLAS_N a, VKBLAS_N b) { return VKBLAS_N(float(a) op float(b)); }     \
    VKBLAS_ANY_N VKBLAS_N &operator assign(VKBLAS_N &a, float b) { return a = VKBLAS_N(float(a) op b); }
VKBLAS_ARITHMETIC(+, +=)
VKBLAS_ARITHMETIC(-, -=)
VKBLAS_ARITHMETIC(*, *=)
VKBLAS_ARITHMETIC(/, /=)

#define VKBLAS_STEP(any, type, op, assign)                  \
    any type &operator op(type &a) { return a assign 1; }   \
    any type operator op(type &a, int)                      \
    {                                                       \
        const auto before = a;                              \
        op a;                                               \
        return before;                                      \
    }
VKBLAS_STEP(VKBLAS_ANY, VKBLAS_Z, ++, +=)
VKBLAS_STEP(VKBLAS_ANY, VKBLAS_Z, --, -=)
VKBLAS_STEP(VKBLAS_ANY_N, VKBLAS_N, ++, +=)
VKBLAS_STEP(VKBLAS_ANY_N, VKBLAS_N, --, -=)

VKBLAS_ANY constexpr T real(VKBLAS_Z z) { return z.x; }
VKBLAS_ANY constexpr T imag(VKBLAS_Z z) { return z.y; }
VKBLAS_ANY constexpr VKBLAS_Z conj(VKBLAS_Z z) { return {z.x, -z.y}; }
VKBLAS_ANY constexpr T norm(VKBLAS_Z z) { return z.x * z.x + z.y * z.y; }
VKBLAS_ANY T abs(VKBLAS_Z z) { return std::hypot(z.x, z.y); }

#undef VKBLAS_Z
#undef VKBLAS_PART
#undef VKBLAS_ANY
#undef VKBLAS_N
#undef VKBLAS_ANY_N
#undef VKBLAS_ARITHMETIC
#undef VKBLAS_STEP

} /* namespace vkblas */

/* Programs for rocBLAS look for these in std. */
namespace std {
using vkblas::abs;
using vkblas::conj;
using vkblas::imag;
using vkblas::norm;
using vkblas::real;
}
}

#endif
#endif
