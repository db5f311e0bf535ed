package main

import (
	"runtime"
	"sync"

	"gonum.org/v1/gonum/mat"
)

// trackWithGonum is track in the textbook's steps, with the points shared out over the cores.
func trackWithGonum(s *scene) []float32 {
	filters, cores := make([]float32, states*width*s.count), runtime.GOMAXPROCS(0)
	f, q, first := dense(motion, width), dense(drift, states), dense(start, states)
	var workers sync.WaitGroup
	for core := range cores {
		workers.Go(func() {
			var moved, top, gain, change mat.Dense
			var factor mat.Cholesky
			var next, surprise mat.VecDense
			p, innovation := mat.NewDense(states, states, nil), mat.NewSymDense(measured, nil)
			for i := core; i < s.count; i += cores {
				x := mat.NewVecDense(states, nil)
				p.Copy(first)
				for step := range steps {
					next.MulVec(f, x)
					moved.Mul(f, p)
					p.Mul(&moved, f.T())
					p.Add(p, q)
					surprise.CloneFromVec(next.SliceVec(0, measured))
					for row := range measured {
						surprise.SetVec(row, float64(s.positions[(step*s.count+i)*measured+row])-next.AtVec(row))
						for column := range row + 1 {
							innovation.SetSym(row, column, p.At(row, column)+float64(s.noise[(i*measured+column)*measured+row]))
						}
					}
					top.CloneFrom(p.Slice(0, measured, 0, states))
					if !factor.Factorize(innovation) || factor.SolveTo(&gain, &top) != nil {
						panic("a covariance is not positive definite")
					}
					x.MulVec(gain.T(), &surprise)
					x.AddVec(x, &next)
					change.Mul(gain.T(), &top)
					p.Sub(p, &change)
				}
				for k, value := range append(p.RawMatrix().Data[:states*states:states*states], x.RawVector().Data...) {
					filters[i*states*width+k] = float32(value)
				}
			}
		})
	}
	workers.Wait()
	return filters
}

// dense is the leading square of a column-major matrix.
func dense(data []float32, leading int) *mat.Dense {
	m := mat.NewDense(states, states, nil)
	m.Apply(func(i, j int, _ float64) float64 { return float64(data[i+j*leading]) }, m)
	return m
}
