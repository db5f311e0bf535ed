package vkgonum

import (
	"fmt"
	"testing"

	gblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"
)

// BenchmarkMat times mat.Dense on the device, transfers included, beside gonum alone.
func BenchmarkMat(b *testing.B) {
	implementations := []gblas.Float64{host{}, New(handle(b))}
	for _, job := range []string{"Mul", "Solve"} {
		for n := 4; n <= 4096; n *= 2 {
			for i, name := range []string{"gonum", "vkgonum"} {
				b.Run(fmt.Sprintf("%s/n=%d/%s", job, n, name), func(b *testing.B) {
					use(b, implementations[i])
					a, result := noise(n, n), mat.NewDense(n, n, nil)
					run := func() {
						if job == "Mul" {
							result.Mul(a, a)
						} else if err := result.Solve(a, a.T()); err != nil {
							b.Fatal(err)
						}
					}
					run() // which may measure the threshold
					for b.Loop() {
						run()
					}
				})
			}
		}
	}
}
