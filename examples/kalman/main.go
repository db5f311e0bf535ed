// Kalman tracks a hundred thousand moving points with a Kalman filter each, wholly on the GPU
// and as one recording, and prints the time beside that of gonum on all the CPU's cores.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"time"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/lapack"
)

// A state is a position and a velocity in the plane, of which the position is measured.
// A filter is the matrix [P x]: the covariance, and to its right the state.
const states, measured, width, steps = 4, 2, states + 1, 20

var (
	// motion is F, with a further row and column that carry x along. drift is [Q 0]. Both are column-major.
	motion = []float32{1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1}
	drift  = diagonal(1e-4)
	start  = diagonal(100)
)

func diagonal(x float32) []float32 {
	return []float32{x, 0, 0, 0, 0, x, 0, 0, 0, 0, x, 0, 0, 0, 0, x, 0, 0, 0, 0}
}

// scene has each point's true velocity, its sensor's covariance R, and for each step all the measurements.
type scene struct {
	count                        int
	velocities, noise, positions []float32
}

func newScene(count int) *scene {
	random := rand.New(rand.NewPCG(1, 2))
	s := &scene{count: count, positions: make([]float32, steps*count*measured)}
	for i := range count {
		spread := 0.1 + random.Float32()
		s.noise = append(s.noise, spread*spread, 0, 0, spread*spread)
		for axis := range measured {
			velocity := float32(random.NormFloat64())
			s.velocities = append(s.velocities, velocity)
			for step := range steps {
				s.positions[(step*count+i)*measured+axis] = float32(step+1)*velocity + spread*float32(random.NormFloat64())
			}
		}
	}
	return s
}

// track returns the filters after the last step, and how long the steps took.
func track(h *blas.Handle, s *scene) (filters []float32, took time.Duration, err error) {
	const plain, transposed, size, rows = blas.NoTrans, blas.Trans, states * width, measured * width
	count := s.count
	upload := func(data []float32) blas.Slice[float32] {
		slice, uploadErr := blas.Upload(h, data)
		err = errors.Join(err, uploadErr)
		return slice
	}
	zeros := func(each int) blas.Slice[float32] { return upload(make([]float32, each*count)) }
	f, q, first, r, z := upload(motion), upload(drift), upload(start), upload(s.noise), upload(s.positions)
	filter, moved, innovation, top, gain := zeros(size), zeros(size), zeros(measured*measured), zeros(rows), zeros(rows)
	info, allocErr := blas.Alloc[int32](h, steps*count)
	if err := errors.Join(err, allocErr); err != nil {
		return nil, 0, err
	}
	all, err := h.Record(func(h *blas.Handle) error {
		err := blas.CopyStridedBatched(h, size, first, 1, 0, filter, 1, size, count)
		for step := range steps {
			err = errors.Join(err,
				// [P x] = [F·P·Fᵀ + Q, F·x]
				blas.GemmStridedBatched(h, plain, plain, states, width, states, 1, f, width, 0, filter, states, size, 0, moved, states, size, count),
				blas.GemmStridedBatchedEx(h, plain, transposed, states, width, width, 1, moved, states, size, f, width, 0, 1, q, states, 0, filter, states, size, count, blas.F32),
				// S = H·P·Hᵀ + R, and gain = S⁻¹·[H·P, H·x − z]
				blas.GeamStridedBatched(h, plain, plain, measured, measured, 1, filter, states, size, 1, r, measured, measured*measured, innovation, measured, measured*measured, count),
				blas.GeamStridedBatched(h, plain, plain, measured, width, 1, filter, states, size, 0, filter, states, size, top, measured, rows, count),
				blas.CopySlice(h, gain, top),
				blas.AxpyStridedBatched(h, measured, -1, z.Slice(step*count*measured, z.Len()), 1, measured, gain.Slice(rows-measured, gain.Len()), 1, rows, count),
				lapack.PosvStridedBatched(h, blas.Lower, measured, width, innovation, measured, measured*measured, gain, measured, rows, info.Slice(step*count, info.Len()), count),
				// [P x] −= P·Hᵀ·gain
				blas.GemmStridedBatched(h, transposed, plain, states, width, measured, -1, top, measured, rows, gain, measured, rows, 1, filter, states, size, count),
			)
		}
		return err
	})
	// The first replay also waits for the uploads.
	for i := 0; i < 2 && err == nil; i++ {
		began := time.Now()
		err = errors.Join(h.Replay(all), h.Synchronize())
		took = time.Since(began)
	}
	filters = make([]float32, size*count)
	return filters, took, errors.Join(err, lapack.Check(info), filter.Download(filters))
}

// velocityError is the root mean square over all filters.
func (s *scene) velocityError(filters []float32) float64 {
	var squares float64
	for i, velocity := range s.velocities {
		miss := float64(filters[(i/measured*width+states)*states+measured+i%measured] - velocity)
		squares += miss * miss
	}
	return math.Sqrt(squares / float64(len(s.velocities)))
}

func run() error {
	h, err := blas.New()
	if err != nil {
		return err
	}
	defer h.Close()

	s := newScene(map[bool]int{false: 100_000, true: 2_000}[h.Device().Kind == blas.CPU])
	filters, took, err := track(h, s)
	if err != nil {
		return err
	}
	began := time.Now()
	onCPU := trackWithGonum(s)
	fmt.Printf("%d filters, %d steps\n%v on %s, with velocities off by %.4f\n%v with gonum in float64, off by %.4f\n",
		s.count, steps, took, h.Device().Name, s.velocityError(filters), time.Since(began), s.velocityError(onCPU))
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
