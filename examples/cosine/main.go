// Cosine finds, for each query, the most similar of a million vectors. The
// vectors are normalised once, in place; a query is then one Gemv and one Argmax.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/vkblas/vkblas/blas"
)

const dim = 256

// index holds unit vectors, one after another: the columns of a dim by count matrix.
type index struct {
	h                      *blas.Handle
	count                  int
	vectors, scores, query blas.Slice[float32]
}

func newIndex(h *blas.Handle, data []float32) (*index, error) {
	count := len(data) / dim
	vectors, err1 := blas.Upload(h, data)
	scores, err2 := blas.Alloc[float32](h, count)
	query, err3 := blas.Alloc[float32](h, dim)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	x := &index{h, count, vectors, scores, query}
	return x, x.normalise(vectors, count)
}

// normalise divides each of count vectors by its norm. A zero vector stays zero.
func (x *index) normalise(v blas.Slice[float32], count int) error {
	norms := x.scores // not in use between queries
	return errors.Join(
		blas.Nrm2StridedBatched(x.h, dim, v, 1, dim, count, norms),
		// An increment of 0 repeats one norm along its vector.
		blas.DivOrZeroStridedBatched(x.h, dim, 1, v, 1, dim, norms, 0, 1, v, 1, dim, count),
	)
}

// nearest returns the vector, counted from 0, at the smallest angle to query.
func (x *index) nearest(query []float32) (vector int, cosine float32, err error) {
	var place int64
	err = errors.Join(
		x.query.Upload(query),
		x.normalise(x.query, 1),
		blas.Gemv(x.h, blas.Trans, dim, x.count, 1, x.vectors, dim, x.query, 1, 0, x.scores, 1),
		blas.Argmax(x.h, x.count, x.scores, 1, &place, &cosine), // the only call that waits
	)
	return int(place) - 1, cosine, err
}

func noise(random *rand.Rand, n int) []float32 {
	data := make([]float32, n)
	for i := range data {
		data[i] = random.Float32() - 0.5
	}
	return data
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
	fmt.Printf("%d vectors of %d elements on %s\n", count, dim, device.Name)
	random := rand.New(rand.NewPCG(1, 2))
	data := noise(random, count*dim)
	x, err := newIndex(h, data)
	if err != nil {
		return err
	}
	for range 3 {
		source, query := random.IntN(count), noise(random, dim)
		for i := range query {
			query[i] += 2 * data[source*dim+i]
		}
		vector, cosine, err := x.nearest(query)
		if err != nil {
			return err
		}
		fmt.Printf("a noisy copy of vector %d is nearest to vector %d, with cosine %.3f\n", source, vector, cosine)
	}
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
