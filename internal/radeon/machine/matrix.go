package machine

import (
	"math"
	"slices"
)

// side is the rows, columns and terms of RDNA 3's matrix product.
const side = 16

func init() {
	kinds := []kind{bits32, bits32, bits32, bits32}
	define("v_wmma_f32_16x16x16_f16", opcode{kinds: kinds, outputs: 1, rate: matrixRate, run: func(w *wave, in *instruction) {
		// AMD does not publish the order or the rounding of the sum. This takes two exact products at a time.
		multiplyMatrices(w, in, 16, func(x uint32) float64 { return float64(half(x).widened()) }, func(sum uint32, a, b *[side]float64) uint32 {
			for k := 0; k < side; k += 2 {
				sum = math.Float32bits(float32(float64(math.Float32frombits(sum)) + (a[k]*b[k] + a[k+1]*b[k+1])))
			}
			return sum
		})
	}})
	define("v_wmma_i32_16x16x16_iu8", opcode{kinds: kinds, outputs: 1, rate: matrixRate, modifiers: bothSigned, run: func(w *wave, in *instruction) {
		multiplyMatrices(w, in, 8, func(x uint32) int32 { return int32(int8(x)) }, func(sum uint32, a, b *[side]int32) uint32 {
			for k := range side {
				sum += uint32(a[k] * b[k])
			}
			return sum
		})
	}})
}

func bothSigned(_ *instruction, m modifiers) error {
	if !slices.Equal(m.numbers("neg_lo"), []int{1, 1, 0}) {
		m["neg_lo"] = "other than [1,1,0]"
	}
	return nil
}

// multiplyMatrices finds a row of A, and a column of B, in each of 16 lanes. The sums go row by row through lanes and then registers.
func multiplyMatrices[T any](w *wave, in *instruction, width int, widen func(uint32) T, dot func(sum uint32, a, b *[side]T) uint32) {
	if w.enabled() != w.every {
		failf("the matrix units need every lane, but the mask is %#x", w.enabled())
	}
	var inputs [2][side][side]T
	for i := range inputs {
		for k := range side {
			register := &w.v[in.operands[1+i].index+k*width/32]
			if !slices.Equal(register[:w.Lanes()-side], register[side:w.Lanes()]) {
				failf("an input is not the same in every 16 lanes")
			}
			for line := range side {
				inputs[i][line][k] = widen(register[line] >> (k * width % 32))
			}
		}
	}
	var sums [side * side]uint32
	for at := range sums {
		c := &in.operands[3]
		if sums[at] = uint32(c.value); c.file == vectorFile {
			sums[at] = w.v[c.index+at/w.Lanes()][at%w.Lanes()]
		}
		sums[at] = dot(sums[at], &inputs[0][at/side], &inputs[1][at%side])
	}
	for at := 0; at < len(sums); at += w.Lanes() {
		copy(w.v[in.operands[0].index+at/w.Lanes()][:w.Lanes()], sums[at:])
	}
}
