// Cosine finds, for each of a thousand queries, the ten most similar of a million vectors.
// The vectors are kept normalised in f16. A block of queries is one product and one TopK, and only the winners are downloaded.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

// A block of queries is as many as have their scores on the device at once.
const dim, winners, block = 768, 10, 250

// setUnit sets the rows of dst to the vectors in data, each divided by its norm. A zero vector stays zero.
func setUnit(d *dense.Context, dst *dense.Array[blas.Float16], data []float32) {
	v := dense.FromSlice(d, data, len(data)/dim, dim)
	dst.Set(v.Over(dense.Norm(v.EachRow()).AsRows().Max(1e-30)))
	v.Free()
}

// search returns, for each query, the rows of vectors at the smallest angles to it, and their cosines.
func search(d *dense.Context, vectors *dense.Array[blas.Float16], data []float32) (nearest [][]int, cosines [][]float32, err error) {
	count, total := vectors.Shape().Rows, len(data)/dim
	queries, room := dense.Zeros[blas.Float16](d, total, dim), dense.Zeros[float32](d, min(block, total), count)
	defer room.Free()
	setUnit(d, queries, data)
	for first := 0; first < total; first += block {
		end := min(first+block, total)
		scores := room.Block(0, end-first, 0, count)
		dense.MulInto(scores, queries.Block(first, end, 0, dim), vectors.T())
		best, places := dense.TopK(scores.EachRow(), winners)
		someNearest, _ := places.Members()
		someCosines, _ := best.T().Rows()
		nearest, cosines = append(nearest, someNearest...), append(cosines, someCosines...)
	}
	return nearest, cosines, d.Err()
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
	count, total := min(1_000_000, min(device.MaxAllocation, device.Memory/3)/(2*dim)), 1000
	if device.Kind == blas.CPU {
		count, total = 2000, 10
	}
	d, random := dense.New(h), rand.New(rand.NewPCG(1, 2))
	vectors, queries := dense.Zeros[blas.Float16](d, count, dim), noise(random, total*dim)
	const upload = 50_000
	for first := 0; first < count; first += upload {
		end := min(first+upload, count)
		data := noise(random, (end-first)*dim)
		setUnit(d, vectors.Block(first, end, 0, dim), data)
		// Query i is a noisy copy of vector i.
		for i := 0; first == 0 && i < len(queries); i++ {
			queries[i] += data[i]
		}
	}
	_, _, _ = search(d, vectors, queries) // compiles the pipelines; an error would stick
	start := time.Now()
	nearest, cosines, err := search(d, vectors, queries)
	if err != nil {
		return err
	}
	fmt.Printf("%d queries against %d vectors of %d on %s: %v\n", total, count, dim, device.Name, time.Since(start))
	for i := range 3 {
		fmt.Printf("a noisy copy of vector %d is nearest to %d, with cosines %.3f\n", i, nearest[i][:3], cosines[i][:3])
	}
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
