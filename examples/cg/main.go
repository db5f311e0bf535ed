// Cg solves a thousand dense symmetric positive definite systems at once, by
// conjugate gradients with a Jacobi preconditioner. One iteration is recorded and
// then replayed; between replays only the residual norms leave the device.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

const (
	n             = 64
	tolerance     = 1e-10
	maxIterations = 4 * n
)

// ratio is a/b, or 0 where b is: so beta is 0 in the first step, and a system whose residual is 0 stays solved.
func ratio(a, b *dense.Array[float64]) dense.Expr { return b.Select(a.Over(b), 0) }

// solve returns each x with A·x = b. It calls progress with the residual norms after each iteration.
func solve(h *blas.Handle, matrices, b []float64, progress func(norms []float64)) ([]float64, error) {
	d, batch := dense.New(h), len(b)/n
	// It starts from x = 0, so the residual r is b.
	a, r := dense.FromSlice(d, matrices, batch, n, n), dense.FromSlice(d, b, batch, n, 1)
	x, p := dense.Zeros[float64](d, batch, n, 1), dense.Zeros[float64](d, batch, n, 1)
	lastRZ, residuals := dense.Zeros[float64](d, batch, 1, 1), dense.Zeros[float64](d, batch)
	iteration := d.Record(func() {
		z := dense.Eval[float64](r.Over(a.Diag()))
		rz := dense.Dot(r, z)
		p.Set(z.Plus(p.Times(ratio(rz, lastRZ))))
		lastRZ.Set(rz)
		q := dense.Mul(a, p)
		alpha := dense.Eval[float64](ratio(rz, dense.Dot(p, q)))
		x.Set(x.Plus(p.Times(alpha)))
		r.Set(r.Minus(q.Times(alpha)))
		dense.NormInto(residuals, r)
	})
	for range maxIterations {
		iteration.Replay()
		norms, err := residuals.Values()
		if err != nil {
			return nil, err
		}
		progress(norms)
		if slices.Max(norms) < tolerance {
			return x.Values()
		}
	}
	return nil, fmt.Errorf("no convergence in %d iterations", maxIterations)
}

// systems makes diagonally dominant matrices. The first is diagonal, with powers of two: one step solves it exactly.
func systems(batch int) (a, b []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b = make([]float64, batch*n*n), make([]float64, batch*n)
	for system := range batch {
		matrix := a[system*n*n:]
		for i := range n {
			b[system*n+i] = random.NormFloat64()
			matrix[i+i*n] = float64(int(n/2) << random.IntN(8))
			for j := 0; j < i && system > 0; j++ {
				entry := random.Float64() - 0.5
				matrix[i+j*n], matrix[j+i*n] = entry, entry
			}
		}
	}
	return a, b
}

func run() error {
	h, err := blas.New()
	if err != nil {
		return err
	}
	defer h.Close() // frees the device's memory

	const batch = 1000
	fmt.Printf("%d systems of %d unknowns on %s\n", batch, n, h.Device().Name)
	a, b := systems(batch)
	_, err = solve(h, a, b, func(norms []float64) {
		fmt.Printf("largest residual %.1e, of the diagonal system %g\n", slices.Max(norms), norms[0])
	})
	return err
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
