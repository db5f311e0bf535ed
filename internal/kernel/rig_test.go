package kernel

import (
	"encoding/binary"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// rig runs jobs on the best device, with no checks in between.
type rig struct{ *Launcher }

func newRig(t *testing.T, maxSubmission int, options Options) rig {
	t.Helper()
	validation := map[string]vk.Validation{"core": vk.CoreValidation, "gpu": vk.GPUValidation}[os.Getenv("VKBLAS_VALIDATION")]
	instance, err := vk.NewInstance(vk.Options{Validation: validation})
	require.NoError(t, err)
	t.Cleanup(instance.Close)
	adapters, err := instance.Adapters()
	require.NoError(t, err)
	best := adapters[0]
	for _, a := range adapters {
		if a.Unusable == "" && best.Kind != vk.Discrete && a.Kind != vk.CPU {
			best = a
		}
	}
	device, err := best.Open(maxSubmission)
	require.NoError(t, err)
	t.Cleanup(device.Close)
	l, err := New(device, options)
	require.NoError(t, err)
	return rig{l}
}

func (r rig) needs(t *testing.T, element dtype.Type) {
	if element.Real() == dtype.F64 && !r.Float64 || element.Is16Bit() && !r.Storage16 {
		t.Skip("the device lacks this type")
	}
}

func (r rig) execute(t *testing.T, commands ...vk.Command) {
	t.Helper()
	ticket, err := r.device.Enqueue(commands...)
	require.NoError(t, err)
	require.NoError(t, r.device.Wait(t.Context(), ticket))
}

// transfer copies data to the region, or back from it.
func (r rig) transfer(t *testing.T, region vk.Region, data []byte, toDevice bool) {
	const piece = 1 << 20
	for at := 0; at < len(data); at += piece {
		part := data[at:min(at+piece, len(data))]
		lease, err := r.device.Lease(t.Context(), len(part))
		require.NoError(t, err)
		if onDevice := region.Slice(at, len(part)); toDevice {
			copy(lease.Bytes(), part)
			r.execute(t, vk.Copy(onDevice, lease.Slice(0, len(part))))
		} else {
			r.execute(t, vk.Copy(lease.Region, onDevice))
			copy(part, lease.Bytes())
		}
		lease.Release(0)
	}
}

func (r rig) upload(t *testing.T, data []byte) vk.Region {
	region, err := r.device.Alloc(t.Context(), len(data))
	require.NoError(t, err)
	t.Cleanup(func() { r.device.Free(region) })
	r.transfer(t, region, data, true)
	return region
}

// poison is memory that is NaN in every type.
func poison(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = 0xff
	}
	return data
}

// run gives the job a workspace full of NaN, and checks that it stays within it.
func (r rig) run(t *testing.T, job Job) {
	t.Helper()
	const margin = 64
	size := job.Workspace(r.Launcher)
	workspace := r.upload(t, poison(size+margin))
	commands, err := job.Append(r.Launcher, nil, workspace.Address())
	require.NoError(t, err)
	r.execute(t, commands...)
	after := make([]byte, margin)
	r.transfer(t, workspace.Slice(size, margin), after, false)
	require.Equal(t, poison(margin), after, "the end of the workspace")
}

// matrices is a batch of them on the host, by columns.
type matrices struct {
	element dtype.Type
	dims    [3]int
	values  []complex128
}

func (m *matrices) at(i, j, batch int) *complex128 {
	return &m.values[i+m.dims[0]*(j+m.dims[1]*batch)]
}

func generated(element dtype.Type, dims [3]int, next func() complex128) *matrices {
	m := &matrices{element, dims, make([]complex128, dims[0]*dims[1]*dims[2])}
	for i := range m.values {
		m.values[i] = element.Round(next())
	}
	return m
}

// randomValues are about 2^exponent in size.
func randomValues(random *rand.Rand, exponent int) func() complex128 {
	return func() complex128 {
		return complex(math.Ldexp(random.NormFloat64(), exponent), math.Ldexp(random.NormFloat64(), exponent))
	}
}

// storage says how matrices lie in memory. The offset and the gaps, after each line and each member, are in elements.
type storage struct {
	turned, table             bool
	offset, lineGap, batchGap int
}

// stored is matrices on the device, with NaN all around them.
type stored struct {
	Operand
	region vk.Region
	image  func(*matrices) []byte
}

func (r rig) store(t *testing.T, m *matrices, s storage) stored {
	size, along := m.element.Size(), oneIf(s.turned)
	var steps [3]int
	steps[along], steps[1-along] = size, (m.dims[along]+s.lineGap)*size
	steps[2] = steps[1-along]*m.dims[1-along] + s.batchGap*size
	image := func(m *matrices) []byte {
		data := poison(s.offset*size + steps[2]*m.dims[2])
		for at := range Boxes(m.dims, [3]int{1, 1, 1}, 1) {
			m.element.Put(data[s.offset*size+at[0]*steps[0]+at[1]*steps[1]+at[2]*steps[2]:], *m.at(at[0], at[1], at[2]))
		}
		return data
	}
	region := r.upload(t, image(m))
	o := Operand{Base: region.Address() + uint64(s.offset*size), Steps: steps}
	for d, dim := range m.dims {
		o.Steps[d] *= oneIf(dim > 1)
	}
	if s.table {
		table := make([]byte, 8*m.dims[2])
		for b := range m.dims[2] {
			member := o.Base + uint64(b*steps[2])
			o.MemberBits |= member
			binary.LittleEndian.PutUint64(table[8*b:], member)
		}
		o.Base, o.Table, o.Steps[2] = r.upload(t, table).Address(), true, 0
	}
	return stored{o, region, image}
}

// requireHolds compares all of s's memory, gaps too, bit for bit. One NaN is as good as another where want has one.
func (r rig) requireHolds(t *testing.T, s stored, want *matrices) {
	t.Helper()
	image, part := s.image(want), want.element.Real()
	got := make([]byte, len(image))
	r.transfer(t, s.region, got, false)
	for at := 0; at < len(got); at += part.Size() {
		g, w := got[at:at+part.Size()], image[at:at+part.Size()]
		if string(g) == string(w) {
			continue
		}
		if isGap := string(w) == string(poison(len(w))); isGap || !cmplx.IsNaN(part.Get(g)) || !cmplx.IsNaN(part.Get(w)) {
			t.Fatalf("at byte %d, with steps %v: got %v (%x), want %v (%x)", at, s.Steps, real(part.Get(g)), g, real(part.Get(w)), w)
		}
	}
}

// scalars puts one value for each batch on the device.
func (r rig) scalars(t *testing.T, m *matrices) Scalar {
	s := r.store(t, m, storage{})
	return Scalar{Address: s.Base, Step: s.Steps[2], Narrow: m.element.Is16Bit()}
}
