package sweep

import (
	"bytes"
	"math"
	"math/rand/v2"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// period is how many elements pass before an operand's data repeats. That lets
// the device fill a gigabyte and the host sum it in no time. It is prime, so that a wrong index meets other data.
const period = 1021

// position is an element of an operand.
type position struct{ row, column, batch int }

// rotmParam is a full matrix that keeps lengths.
var rotmParam = []complex128{-1, 0.6, -0.8, 0.8, 0.6}

// data is what a job's operands hold before the call: one period of each.
type data struct {
	*job
	patterns [][]complex128
}

func newData(j *job) *data {
	d := &data{job: j}
	for i := range j.operands {
		d.patterns = append(d.patterns, j.pattern(i))
	}
	return d
}

func (j *job) pattern(i int) []complex128 {
	t, values := j.operands[i].typ, make([]complex128, period)
	random := rand.New(rand.NewPCG(uint64(i), 0))
	part := func() float64 {
		magnitude := 0.5 + random.Float64()/2
		if j.routine == core.Dot && t.Is16Bit() && j.n > 1<<17 {
			magnitude /= 128 // or the result would overflow
		}
		if j.routine == core.Rotmg || random.IntN(2) == 0 {
			return magnitude
		}
		return -magnitude
	}
	if j.routine == core.Rotm && i == 2 {
		values = values[:len(rotmParam)]
	}
	for k := range values {
		switch {
		case j.Access(i)&core.Read == 0:
			values[k] = poison(t)
		case len(values) == len(rotmParam):
			values[k] = t.Round(rotmParam[k])
		case !j.zeros:
			values[k] = t.Round(complex(part(), part()))
		}
	}
	return values
}

func poison(t dtype.Type) complex128 {
	if t == dtype.I32 {
		return -1
	}
	return complex(math.NaN(), math.NaN())
}

// at is an element of operand i, unless a winner was planted there.
func (d *data) at(i int, at position) complex128 {
	return d.patterns[i][d.operands[i].index(at)%len(d.patterns[i])]
}

func encode(t dtype.Type, values ...complex128) []byte {
	encoded := make([]byte, len(values)*t.Size())
	for i, v := range values {
		t.Put(encoded[i*t.Size():], v)
	}
	return encoded
}

// fill writes every operand afresh, so that no row sees what another left.
func (d *data) fill(l library) error {
	for i, o := range d.operands {
		if err := spread(l, o.slot, encode(o.typ, d.patterns[i]...), o.place(o.first+o.Length).offset); err != nil {
			return err
		}
	}
	return d.plant(l)
}

// spread repeats a pattern over the start of a slot, by doubling it on the device.
func spread(l library, slot int, pattern []byte, size int) error {
	const alignedRepeats = 16
	filled := min(alignedRepeats*len(pattern), size)
	err := l.write(place{slot, 0}, bytes.Repeat(pattern, alignedRepeats)[:filled])
	for ; err == nil && filled < size; filled *= 2 {
		err = l.copy(place{slot, filled}, place{slot, 0}, min(filled, size-filled))
	}
	return err
}

// winner is the element that a search must find in a sampled batch, and whether the job is a search.
// It lies near the end: the pattern's own winner is in its first period.
func (j *job) winner(batch int) (at position, value complex128, isSearch bool) {
	at = position{row: j.n - 1 - batch%min(j.n, 7), batch: batch}
	switch j.routine {
	case core.Iamax, core.Amax, core.Argmax:
		return at, 4, true
	case core.Iamin:
		if j.zeros {
			return position{batch: batch}, 0, true
		}
		return at, 0.125, true
	default:
		return at, 0, false
	}
}

func (d *data) plant(l library) error {
	x := &d.operands[0]
	for _, sample := range samples([3]int{1, 1, d.batch}) {
		at, value, isSearch := d.winner(sample.batch)
		if !isSearch {
			break
		}
		if err := l.write(x.place(x.index(at)), encode(x.typ, value)); err != nil {
			return err
		}
	}
	return nil
}

// samples picks the first element of a block, the last, and a few between.
func samples(dims [3]int) []position {
	const most = 12
	picked := []position{{dims[0] - 1, dims[1] - 1, dims[2] - 1}, {}}
	random := rand.New(rand.NewPCG(0, 0))
	for range most - len(picked) {
		picked = append(picked, position{random.IntN(dims[0]), random.IntN(dims[1]), random.IntN(dims[2])})
	}
	if dims == [3]int{1, 1, 1} {
		return picked[:1]
	}
	return picked
}
