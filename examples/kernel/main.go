// Kernel recovers a sparse vector from a few measurements, by iterative shrinking.
// One step is two of the library's products and a shader of its own, in one recording.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

//go:generate glslangValidator --quiet --target-env vulkan1.2 -I../../shaders/include shrink.comp -o shrink.spv
//go:embed shrink.spv
var shrinkCode []byte

const (
	measurements, unknowns, steps = 96, 256, 400
	rate, penalty                 = 1.0 / (3 * unknowns), 2
)

// sparsest minimises |a·x - b|²/2 + penalty·Σ|x|, and also returns how many elements of x are not 0.
func sparsest(d *dense.Context, h *blas.Handle, a, b *dense.Array[float32]) (values []float32, count int32, err error) {
	shrink, err1 := h.LoadKernel(shrinkCode, "main")
	memory, err2 := blas.Alloc[float32](h, unknowns)
	nonzeros, err3 := blas.Alloc[int32](h, 1)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, 0, err
	}
	x := dense.Wrap(d, memory)
	step := d.Record(func() {
		residual := b.Clone()
		dense.AddMul(residual, -1, a, x)
		dense.AddMul(x, rate, a.T(), residual)
		d.Do(func(h *blas.Handle) error {
			return errors.Join(blas.Zero(h, nonzeros), h.Launch(shrink, unknowns, blas.Writes(memory), blas.Writes(nonzeros), unknowns, rate*penalty))
		})
	})
	for range steps {
		step.Replay()
	}
	counts := make([]int32, 1)
	d.Do(func(*blas.Handle) error { return nonzeros.Download(counts) })
	values, err = x.Values()
	return values, counts[0], err
}

// planted has the elements that are not 0.
var planted = map[int]float32{7: 2, 100: -3, 201: 1.5}

func run() (x []float32, nonzeros int32, err error) {
	h, err := blas.New()
	if err != nil {
		return nil, 0, err
	}
	defer h.Close()

	random, entries, truth := rand.New(rand.NewPCG(1, 2)), make([]float32, measurements*unknowns), make([]float32, unknowns)
	for i := range entries {
		entries[i] = float32(random.NormFloat64())
	}
	for i, value := range planted {
		truth[i] = value
	}
	d := dense.New(h)
	a := dense.FromSlice(d, entries, measurements, unknowns)
	return sparsest(d, h, a, dense.Mul(a, dense.FromSlice(d, truth)))
}

func main() {
	x, nonzeros, err := run()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d of %d elements are not 0:\n", nonzeros, unknowns)
	for i, value := range x {
		if value != 0 {
			fmt.Printf("x[%d] = %.2f, and %g was planted\n", i, value, planted[i])
		}
	}
}
