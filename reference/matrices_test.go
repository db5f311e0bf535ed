package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGeam(t *testing.T) {
	a, b, c := []complex64{1i, 2, 3, 4i}, []complex64{10, 20, 30, 40}, []complex64{0, 0, 7, 0, 0}
	Geam(ConjTrans, NoTrans, 2, 2, 2, a, 2, -1, b, 2, c, 3)
	assert.Equal(t, []complex64{-10 - 2i, -14, 7, -26, -40 - 8i}, c)
	Geam(NoTrans, Trans, 1, 2, 0, nil, 1, 1, b, 2, c, 1)
	assert.Equal(t, []complex64{10, 20}, c[:2])
}

func TestGemm(t *testing.T) {
	values := func(sums []Sum) (all []complex128) {
		for _, sum := range sums {
			all = append(all, sum.Complex128())
		}
		return all
	}
	a, b := []complex64{1, 4, 2, 5, 3, 6i}, []complex64{1, 10, 100}
	assert.Equal(t, []complex128{321, 54 + 600i}, values(Gemm(NoTrans, NoTrans, 2, 1, 3, 1, a, 2, b, 3, 0, nil, 2)))
	assert.Equal(t, []complex128{641, 98 - 1200i}, values(Gemm(Trans, ConjTrans, 1, 2, 3, 2, b, 3, a, 2, -1, b, 1)))
	assert.Equal(t, []complex128{2, 8}, values(Gemm(NoTrans, NoTrans, 1, 2, 0, nan, nil, 1, nil, 0, 2, []float64{1, 4}, 1)))
	assert.Equal(t, 21.0, Gemm(NoTrans, NoTrans, 1, 1, 2, -2, []float64{1, -1}, 1, []float64{3, 5}, 2, 1, []float64{-5}, 1)[0].Terms.Float64())
}
