package blas_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

func TestEveryKindOfScalarAndResult(t *testing.T) {
	h := open(t)
	t.Run("f32", func(t *testing.T) { everyKind(t, h, blas.F32, func(x float32) float32 { return x }) })
	t.Run("c64", func(t *testing.T) { everyKind(t, h, blas.C64, func(x float32) complex64 { return complex(x, 0) }) })
	t.Run("64-bit", func(t *testing.T) {
		needFloat64(t, h)
		everyKind(t, h, blas.F64, func(x float32) float64 { return float64(x) })
		everyKind(t, h, blas.C128, func(x float32) complex128 { return complex(float64(x), 0) })
	})
	t.Run("16-bit", func(t *testing.T) {
		needFloat16(t, h)
		everyKind(t, h, blas.F32, blas.NewFloat16)
		everyKind(t, h, blas.F32, blas.NewBFloat16)
	})
}

func everyKind[T blas.Element](t *testing.T, h *blas.Handle, exec blas.Datatype, number func(float32) T) {
	x := upload(t, h, number(1), number(1))
	require.NoError(t, errors.Join(
		blas.ScalEx(h, 2, 2, x, 1, exec),
		blas.ScalEx(h, 2, 0.25, x, 1, exec),
		blas.ScalEx(h, 2, number(3), x, 1, exec),
		blas.ScalEx(h, 2, upload(t, h, number(-2)), x, 1, exec),
		blas.ScalStridedBatchedEx(h, 1, blas.PerBatch(upload(t, h, number(1), number(2))), x, 1, 1, 2, exec),
	))
	require.Equal(t, []T{number(-3), number(-6)}, download(t, x))

	var pointed T
	host, device := make([]T, 2), upload(t, h, number(7), number(7))
	require.NoError(t, errors.Join(
		blas.Dot(h, 2, x, 1, x, 1, &pointed),
		blas.Dot(h, 2, x, 1, x, 1, host),
		blas.Dot(h, 2, x, 1, x, 1, device),
	))
	assert.Equal(t, number(45), pointed)
	assert.Equal(t, []T{number(45), number(0)}, host)
	assert.Equal(t, []T{number(45), number(7)}, download(t, device))
}

func TestIndicesOnTheDevice(t *testing.T) {
	h := open(t)
	x, short, long := floats(t, h, 1, 3, 2), upload[int32](t, h, -1, -1), upload[int64](t, h, -1, -1)
	require.NoError(t, errors.Join(blas.Iamax(h, 3, x, 1, short), blas.Iamax(h, 3, x, 1, long)))
	assert.Equal(t, []int32{2, -1}, download(t, short))
	assert.Equal(t, []int64{2, -1}, download(t, long))
}

func TestDatatypeNames(t *testing.T) {
	for datatype, name := range map[blas.Datatype]string{
		blas.F16: "f16_r", blas.F32: "f32_r", blas.F64: "f64_r", blas.C64: "f32_c", blas.C128: "f64_c", -1: "invalid",
	} {
		assert.Equal(t, name, datatype.String())
	}
}

func TestFloat16Rounding(t *testing.T) {
	for x, bits := range map[float32]uint16{
		1: 0x3c00, -2: 0xc000, 2049: 0x6800, 2051: 0x6802, 65519: 0x7bff, 65520: 0x7c00, 0x1p-24: 1, 0x1p-25: 0, -inf: 0xfc00,
	} {
		assert.Equal(t, bits, blas.NewFloat16(x).Bits(), "%g", x)
	}
	assert.Equal(t, "-1.5", blas.Float16FromBits(0xbe00).String())
}

func TestBFloat16Rounding(t *testing.T) {
	for x, bits := range map[float32]uint16{
		1: 0x3f80, -2: 0xc000, 257: 0x4380, 259: 0x4382, math.MaxFloat32: 0x7f80, 0x1p-133: 1, 0x1p-134: 0, -inf: 0xff80,
	} {
		assert.Equal(t, bits, blas.NewBFloat16(x).Bits(), "%g", x)
	}
	assert.Equal(t, "-1.5", blas.BFloat16FromBits(0xbfc0).String())
}

func TestEveryEncodingSurvivesFloat32(t *testing.T) {
	isNaN := func(x float32) bool { return math.IsNaN(float64(x)) }
	for i := range 1 << 16 {
		half, brain := blas.Float16FromBits(uint16(i)), blas.BFloat16FromBits(uint16(i))
		require.True(t, isNaN(half.Float32()) || blas.NewFloat16(half.Float32()) == half, "%#x", i)
		require.True(t, isNaN(brain.Float32()) || blas.NewBFloat16(brain.Float32()) == brain, "%#x", i)
	}
	// Cutting off the low bits would turn this NaN into an infinity.
	lowPayload := math.Float32frombits(0x7f800001)
	assert.True(t, isNaN(blas.NewFloat16(lowPayload).Float32()))
	assert.True(t, isNaN(blas.NewBFloat16(lowPayload).Float32()))
}
