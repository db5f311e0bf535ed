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

// values lists a product's elements, column by column.
func values(p Product, rows, cols int) (all []complex128) {
	for k := range rows * cols {
		all = append(all, p.At(k%rows, k/rows).Complex128())
	}
	return all
}

func reals(values ...float64) Array[float64] { return Of(values) }

func complexes(values ...complex128) Array[complex128] { return Of(values) }

func TestProducts(t *testing.T) {
	type v = []complex128
	// Where an element must not be read, it is a NaN.
	cnan, x := complex(nan, 0), reals(1, 10, 100)
	a, z := complexes(1, 4, 2, 5, 3, 6i), complexes(1, 10, 100)
	hermitian, w := complexes(complex(1, nan), 2i, cnan, complex(3, nan)), complexes(1, 1i)
	lower := reals(2, 3, nan, 4)
	for name, test := range map[string]struct {
		product    Product
		rows, cols int
		want       v
	}{
		"gemm":         {Gemm(NoTrans, NoTrans, 2, 1, 3, 1, a, 2, z, 3, 0, nil, 2), 2, 1, v{321, 54 + 600i}},
		"gemm, turned": {Gemm(Trans, ConjTrans, 1, 2, 3, 2, z, 3, a, 2, -1, z, 1), 1, 2, v{641, 98 - 1200i}},
		"gemm, k = 0":  {Gemm(NoTrans, NoTrans, 1, 2, 0, nan, nil, 1, nil, 0, 2, reals(1, 4), 1), 1, 2, v{2, 8}},
		"gbmv":         {Gbmv(NoTrans, 2, 3, 0, 1, 1, reals(nan, 1, 2, 3, 4), 2, x, 1, 0, nil, 1), 2, 1, v{21, 430}},
		"gbmv, turned": {Gbmv(Trans, 2, 3, 0, 1, 1, reals(nan, 1, 2, 3, 4), 2, x, -1, 1, x, 1), 3, 1, v{11, 33, 104}},
		"sbmv":         {Sbmv(Lower, 3, 1, 1, reals(1, 2, 3, 4, 5), 2, x, 1, 0, nil, 1), 3, 1, v{21, 432, 540}},
		"spmv, upper":  {Spmv(Upper, 3, 1, reals(1, 2, 3, 4, 5, 6), x, 1, 0, nil, 1), 3, 1, v{421, 532, 654}},
		"spmv, lower":  {Spmv(Lower, 3, 1, reals(1, 2, 3, 4, 5, 6), x, 1, 0, nil, 1), 3, 1, v{321, 542, 653}},
		"hemv":         {Hemv(Lower, 2, 1, hermitian, 2, w, 1, 0, nil, 1), 2, 1, v{3, 5i}},
		"trmv":         {Trmv(Lower, Trans, Unit, 2, reals(nan, 3, nan, nan), 2, x, 1), 2, 1, v{31, 10}},
		"trsv":         {Trsv(Lower, NoTrans, NonUnit, 2, lower, 2, reals(2, 42), 1, x), 2, 1, v{0, 1}},
		"her":          {Her(Lower, 2, 2, w, 1, hermitian, 2), 2, 1, v{3, 4i}},
		"her2":         {Her2(Lower, 2, 1i, w, 1, z, 1, hermitian, 2), 2, 1, v{1, -1 - 8i}},
		"symm":         {Symm(Right, Lower, 1, 2, 1, lower, 2, x, 1, 0, nil, 1), 1, 2, v{32, 43}},
		"syr2k":        {Syr2k(Upper, Trans, 1, 2, 1, x, 2, reals(2, 3), 2, -1, x, 1), 1, 1, v{63}},
		"herk":         {Herk(Lower, ConjTrans, 2, 1, 1, w, 1, 0, nil, 2), 2, 1, v{1, -1i}},
		"trmm":         {Trmm(Right, Lower, NoTrans, NonUnit, 1, 2, 2, lower, 2, x, 1, nil, 1), 1, 2, v{64, 80}},
		"trsm":         {Trsm(Left, Lower, Trans, NonUnit, 2, 1, 2, lower, 2, reals(16, 20), 2, x), 2, 1, v{0, 0}},
		"trtri":        {Trtri(Lower, NonUnit, 2, lower, 2, nil, 2, reals(0.5, -0.375, 0, 1)), 2, 2, v{0, 0, 0, 3}},
		"min-plus":     {GeamEx(NoTrans, NoTrans, 1, 1, 3, 2, reals(nan, 5, 1), 1, x, 3, 0, nil, 1, nil, 1, MinPlus), 1, 1, v{30}},
		"plus-min":     {GeamEx(NoTrans, NoTrans, 1, 1, 3, 1, reals(nan, 50, 7), 1, x, 3, 2, x, 1, nil, 1, PlusMin), 1, 1, v{20}},
	} {
		assert.Equal(t, test.want, values(test.product, test.rows, test.cols), name)
	}
	assert.Equal(t, 21.0, Gemm(NoTrans, NoTrans, 1, 1, 2, -2, reals(1, -1), 1, reals(3, 5), 2, 1, reals(-5), 1).At(0, 0).Terms.Float64())
}
