// Pca finds the principal components of a million samples, wholly on the GPU: one product
// makes their Gram matrix, and block power iteration finds its largest eigenvectors.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

const dim, components, steps = 128, 4, 60

// principal returns the largest variances of samples with a mean of 0, and their directions one after another.
func principal(h *blas.Handle, samples []float32) (variances, directions []float32, err error) {
	d, count := dense.New(h), len(samples)/dim
	x, gram := dense.FromSlice(d, samples, count, dim), dense.Zeros[float32](d, dim, dim)
	basis := dense.FromSlice(d, noise(rand.New(rand.NewPCG(1, 1)), dim*components), components, dim).T()
	lengths := dense.Zeros[float32](d, components)
	dense.AddMul(gram, 1/float64(count), x.T(), x)
	step := d.Record(func() {
		next := dense.Mul(gram, basis)
		// Gram-Schmidt takes the earlier directions out of each one.
		for j := range components {
			v, earlier := next.Col(j), basis.Block(0, dim, 0, j)
			dense.AddMul(v, -1, earlier, dense.Mul(earlier.T(), v))
			dense.NormInto(lengths.Row(j), v)
			basis.Col(j).Set(v.Over(lengths.Row(j)))
		}
	})
	for range steps {
		step.Replay()
	}
	variances, _ = lengths.Values()
	directions, err = basis.T().Values()
	return variances, directions, err
}

func noise(random *rand.Rand, n int) []float32 {
	data := make([]float32, n)
	for i := range data {
		data[i] = float32(random.NormFloat64())
	}
	return data
}

// stretched is noise whose first features spread 5, 4, 3 and 2 times as far as the rest.
func stretched(count int) []float32 {
	samples := noise(rand.New(rand.NewPCG(2, 3)), dim*count)
	for i := range count {
		for feature := range components {
			samples[i*dim+feature] *= float32(components + 1 - feature)
		}
	}
	return samples
}

func run() error {
	h, err := blas.New()
	if err != nil {
		return err
	}
	defer h.Close()

	device := h.Device()
	count := min(1_000_000, min(device.MaxAllocation, device.Memory/2)/(4*dim))
	if device.Kind == blas.CPU {
		count = 10_000
	}
	variances, _, err := principal(h, stretched(count))
	if err == nil {
		fmt.Printf("%d samples of %d features on %s\nlargest variances: %.2f, of 25, 16, 9 and 4 planted\n", count, dim, device.Name, variances)
	}
	return err
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
