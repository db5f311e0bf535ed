// Logistic fits a logistic regression by gradient descent. The training step is one recording, and never leaves the GPU.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"time"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

const features, rate = 64, 2.0

// train returns a weight for each feature, and then the bias. x has a row for each sample, and y its label: 0 or 1.
func train(d *dense.Context, x, y *dense.Array[float32], steps int) ([]float32, error) {
	model, scale := dense.Zeros[float32](d, features+1), rate/float64(y.Shape().Rows)
	w, bias := model.Block(0, features, 0, 1), model.Row(features)
	step := d.Record(func() {
		miss := dense.Mul(x, w)
		miss.Set(miss.Plus(bias).Sigmoid().Minus(y))
		dense.AddMul(w, -scale, x.T(), miss)
		bias.Set(bias.Minus(dense.Sum(miss).Times(scale)))
	})
	for range steps {
		step.Replay()
	}
	return model.Values()
}

// samples have noisy labels, which the first two features and a bias decide: by 2, -1 and 0.5.
func samples(count int) (x, y []float32) {
	random := rand.New(rand.NewPCG(1, 2))
	x, y = make([]float32, count*features), make([]float32, count)
	for i := range x {
		x[i] = float32(random.NormFloat64())
	}
	for i := range y {
		// The logarithm of the ratio of two exponential numbers has the logistic distribution.
		if noise := math.Log(random.ExpFloat64() / random.ExpFloat64()); 2*x[i*features]-x[i*features+1]+0.5 > float32(noise) {
			y[i] = 1
		}
	}
	return x, y
}

func run() error {
	h, err := blas.New()
	if err != nil {
		return err
	}
	defer h.Close()

	count, steps := 100_000, 1000
	if h.Device().Kind == blas.CPU {
		count, steps = 5000, 50
	}
	d := dense.New(h)
	values, labels := samples(count)
	x, y := dense.FromSlice(d, values, count, features), dense.FromSlice(d, labels)
	_, _ = train(d, x, y, 1) // compiles the pipelines; an error would stick
	start := time.Now()
	model, err := train(d, x, y, steps)
	if err != nil {
		return err
	}
	fmt.Printf("%d samples of %d features on %s: %v a step\n", count, features, h.Device().Name, time.Since(start)/time.Duration(steps))
	fmt.Printf("weights %.2f and bias %.2f, of [2 -1 0] and 0.5 planted\n", model[:3], model[features])
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
