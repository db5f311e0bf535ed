// Pca finds the principal components of a million samples, wholly on the GPU: one Gemm
// makes their Gram matrix, and block power iteration finds its largest eigenvectors.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/vkblas/vkblas/blas"
)

const dim, components, steps = 128, 4, 60

// principal returns the largest variances of samples with a mean of 0, and their directions one after another.
func principal(h *blas.Handle, samples []float32) (variances, directions []float32, err error) {
	count := len(samples) / dim
	x, err1 := blas.Upload(h, samples) // dim by count
	gram, err2 := blas.Alloc[float32](h, dim*dim)
	basis, err3 := blas.Upload(h, noise(rand.New(rand.NewPCG(1, 1)), dim*components))
	next, err4 := blas.Alloc[float32](h, dim*components)
	lengths, err5 := blas.Alloc[float32](h, components)
	overlaps, err6 := blas.Alloc[float32](h, components)
	if err := errors.Join(err1, err2, err3, err4, err5, err6); err != nil {
		return nil, nil, err
	}
	step, err := h.Record(func(h *blas.Handle) error {
		err := blas.Gemm(h, blas.NoTrans, blas.NoTrans, dim, components, dim, 1, gram, dim, basis, dim, 0, next, dim)
		// Gram-Schmidt takes the earlier directions out of each one.
		for j := range components {
			v, length := next.Slice(j*dim, (j+1)*dim), lengths.Slice(j, j+1)
			err = errors.Join(err,
				blas.Gemv(h, blas.Trans, dim, j, 1, basis, dim, v, 1, 0, overlaps, 1),
				blas.Gemv(h, blas.NoTrans, dim, j, -1, basis, dim, overlaps, 1, 1, v, 1),
				blas.Nrm2(h, dim, v, 1, length),
				blas.DivOrZero(h, dim, 1, v, 1, length, 0, basis.Slice(j*dim, (j+1)*dim), 1),
			)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	err = blas.Gemm(h, blas.NoTrans, blas.Trans, dim, dim, count, 1/float64(count), x, dim, x, dim, 0, gram, dim)
	for range steps {
		err = errors.Join(err, h.Replay(step))
	}
	variances, directions = make([]float32, components), make([]float32, dim*components)
	return variances, directions, errors.Join(err, lengths.Download(variances), basis.Download(directions))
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
