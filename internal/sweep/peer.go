package sweep

import (
	"encoding/binary"
	"errors"
	"runtime"
	"unsafe"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/cublas"
)

// equivalents lists the ways in which cuBLAS can do p's work in one call. The fastest counts.
func (p problem) equivalents() []problem {
	switch {
	case p.method == replayed:
		return []problem{p.by(queued)}
	case p.routine == core.Amax:
		p.routine = core.Iamax
		return p.equivalents()
	case p.routine == core.Argmax || p.routine == core.DivOrZero || p.routine == core.Axpby && p.typ.Is16Bit():
		return nil
	case p.form == core.Plain || p.routine == core.Gemv:
		return []problem{p}
	case p.routine == core.Dot || p.routine == core.Dotc:
		return p.asGemv()
	case p.form == core.Batched:
		return nil
	}
	switch p.routine {
	case core.Axpy, core.Axpby, core.Scal, core.Copy, core.Swap, core.Rot:
	case core.Dgmm:
		if p.side == core.Left {
			return nil
		}
	default:
		return nil
	}
	// A packed batch is one long problem.
	p.form, p.n, p.batch = core.Plain, p.n*p.batch, 1
	return []problem{p}
}

// asGemv takes a batch of dots, in either form, as a strided gemv: with x as a column, or as a row.
func (p problem) asGemv() (ways []problem) {
	conjugate := p.routine == core.Dotc
	p.routine, p.form, p.bare = core.Gemv, core.StridedBatched, true
	column, row := p, p
	column.trans, column.m, column.n = core.Trans, p.n, 1
	row.trans, row.m = core.NoTrans, 1
	if conjugate {
		column.trans = core.ConjTrans
	} else {
		ways = append(ways, row)
	}
	if p.layout != interleaved {
		ways = append(ways, column)
	}
	return ways
}

// peer is cuBLAS. Its scalars lie on the device, as its results do.
type peer struct {
	*cublas.Library
	slots   []uintptr
	scalars uintptr
	tables  map[tableShape]uintptr
	results runtime.Pinner
}

const scalarBytes = 16

func newPeer(sizes slotSizes) (*peer, error) {
	l, err := cublas.Open()
	if err != nil {
		return nil, err
	}
	p := &peer{Library: l, tables: map[tableShape]uintptr{}}
	for _, size := range append(sizes[:], 2*scalarBytes) {
		if p.scalars, err = l.Alloc(size); err != nil {
			return nil, errors.Join(err, p.close())
		}
		p.slots = append(p.slots, p.scalars)
	}
	return p, nil
}

func (p *peer) address(at place) uintptr { return p.slots[at.slot] + uintptr(at.offset) }

func (p *peer) write(at place, data []byte) error { return p.Write(p.address(at), data) }

func (p *peer) read(at place, data []byte) error { return p.Read(p.address(at), data) }

func (p *peer) copy(dst, src place, size int) error {
	return p.Copy(p.address(dst), p.address(src), size)
}

func (p *peer) wait() error { return p.Wait() }

func (p *peer) bind(j *job, result []byte) (call func() error, err error) {
	var operands [5]uintptr
	for i, placed := range j.operands {
		switch {
		case result != nil && j.routine.Operands[i].Kind == core.Result:
			p.results.Pin(&result[0])
			operands[i] = uintptr(unsafe.Pointer(&result[0]))
		case j.IsTable(i):
			if operands[i], err = p.table(placed.table()); err != nil {
				return nil, err
			}
		default:
			operands[i] = p.address(placed.place(placed.first))
		}
	}
	scalars := make([]byte, 2*scalarBytes)
	for i, s := range j.Scalars {
		s.Type.Put(scalars[i*scalarBytes:], s.Value)
	}
	if err := p.Write(p.scalars, scalars); err != nil {
		return nil, err
	}
	name, args := cublas.Translate(j.Call, [2]uintptr{p.scalars, p.scalars + scalarBytes}, operands)
	return p.Bind(name, result != nil, args)
}

func (p *peer) table(shape tableShape) (uintptr, error) {
	if address, ok := p.tables[shape]; ok {
		return address, nil
	}
	members := make([]byte, 0, 8*shape.count)
	for i := range shape.count {
		members = binary.LittleEndian.AppendUint64(members, uint64(p.address(place{shape.slot, i * shape.memberBytes})))
	}
	address, err := p.Alloc(len(members))
	if err != nil {
		return 0, err
	}
	p.tables[shape] = address
	return address, p.Write(address, members)
}

func (p *peer) dropTable(shape tableShape) error {
	defer delete(p.tables, shape)
	return p.Free(p.tables[shape])
}

func (p *peer) close() (err error) {
	defer p.results.Unpin()
	for shape := range p.tables {
		err = errors.Join(err, p.dropTable(shape))
	}
	for _, slot := range p.slots {
		err = errors.Join(err, p.Free(slot))
	}
	return errors.Join(err, p.Close())
}
