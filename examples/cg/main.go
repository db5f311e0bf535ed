// Cg solves a thousand dense symmetric positive definite systems at once, by
// conjugate gradients with a Jacobi preconditioner. One iteration is recorded and
// then replayed; between replays only the residual norms leave the device.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/blas"
)

const (
	n             = 64
	tolerance     = 1e-10
	maxIterations = 4 * n
)

// solver holds the state of all systems on the device.
type solver struct {
	batch                              int
	a                                  blas.Slice[float64] // n·n for each system
	x, r, z, p, q                      blas.Slice[float64] // n for each
	rz, lastRZ, pq, alpha, beta, norms blas.Slice[float64] // one for each
}

// newSolver starts from x = 0, so the residual r is b.
func newSolver(h *blas.Handle, a, b []float64) (s *solver, err error) {
	keep := func(slice blas.Slice[float64], failure error) blas.Slice[float64] {
		err = cmp.Or(err, failure)
		return slice
	}
	s = &solver{batch: len(b) / n, a: keep(blas.Upload(h, a)), r: keep(blas.Upload(h, b))}
	for _, vector := range []*blas.Slice[float64]{&s.x, &s.z, &s.p, &s.q} {
		*vector = keep(blas.Alloc[float64](h, n*s.batch))
	}
	for _, scalar := range []*blas.Slice[float64]{&s.rz, &s.lastRZ, &s.pq, &s.alpha, &s.beta, &s.norms} {
		*scalar = keep(blas.Alloc[float64](h, s.batch))
	}
	return s, err
}

// iterate takes one step. DivOrZero makes beta 0 in the first one, and makes
// alpha 0 for a system whose residual is 0, which so stays solved.
func (s *solver) iterate(h *blas.Handle) error {
	batch, alpha, beta := s.batch, blas.PerBatch(s.alpha), blas.PerBatch(s.beta)
	return errors.Join(
		// z = r / diag(A); p = z + beta·p
		blas.DivOrZeroStridedBatched(h, n, 1, s.r, 1, n, s.a, n+1, n*n, s.z, 1, n, batch),
		blas.DotStridedBatched(h, n, s.r, 1, n, s.z, 1, n, batch, s.rz),
		blas.DivOrZero(h, batch, 1, s.rz, 1, s.lastRZ, 1, s.beta, 1),
		blas.CopySlice(h, s.lastRZ, s.rz),
		blas.AxpbyStridedBatched(h, n, 1, s.z, 1, n, beta, s.p, 1, n, batch),
		// q = A·p; alpha = r·z / p·q
		blas.GemvStridedBatched(h, blas.NoTrans, n, n, 1, s.a, n, n*n, s.p, 1, n, 0, s.q, 1, n, batch),
		blas.DotStridedBatched(h, n, s.p, 1, n, s.q, 1, n, batch, s.pq),
		blas.DivOrZero(h, batch, 1, s.rz, 1, s.pq, 1, s.alpha, 1),
		// x += alpha·p; r -= alpha·q
		blas.AxpyStridedBatched(h, n, alpha, s.p, 1, n, s.x, 1, n, batch),
		blas.Scal(h, batch, -1, s.alpha, 1),
		blas.AxpyStridedBatched(h, n, alpha, s.q, 1, n, s.r, 1, n, batch),
		blas.Nrm2StridedBatched(h, n, s.r, 1, n, batch, s.norms),
	)
}

// solve returns each x with A·x = b. It calls progress with the residual norms after each iteration.
func solve(h *blas.Handle, a, b []float64, progress func(norms []float64)) ([]float64, error) {
	s, err := newSolver(h, a, b)
	if err != nil {
		return nil, err
	}
	iteration, err := h.Record(s.iterate)
	if err != nil {
		return nil, err
	}
	x, norms := make([]float64, len(b)), make([]float64, s.batch)
	for range maxIterations {
		if err := errors.Join(h.Replay(iteration), s.norms.Download(norms)); err != nil {
			return nil, err
		}
		progress(norms)
		if slices.Max(norms) < tolerance {
			return x, s.x.Download(x)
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
