package usershader

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Kind says what an argument is.
type Kind int

// The kinds. An Address is a 64-bit integer, which takes a number, a Slice or a Batch.
const (
	Number Kind = iota
	Slice
	Batch
	Address
)

// Param is a member of the push constant block.
type Param struct {
	Name   string
	Offset int
	Kind   Kind
	// Type is the number's, or the elements'. It is 0 for elements that are not plain numbers, which take any type.
	// Integers are named by their width, and are Unsigned or not.
	Type     dtype.Type
	Unsigned bool
	// ReadOnly memory cannot be written through this member.
	ReadOnly bool
}

func (p *Param) String() string {
	name := p.Type.String()
	if p.Unsigned {
		name = "u" + name[1:]
	}
	if p.Kind == Number || p.Kind == Address {
		return "a number of type " + name
	}
	if p.Type == 0 {
		name = "any type"
	}
	return fmt.Sprintf("a %s of %s", map[Kind]string{Slice: "slice", Batch: "batch"}[p.Kind], name)
}

func (m *module) params() (params []Param, err error) {
	blocks := m.variables(storagePushConstant)
	if len(blocks) == 0 {
		return nil, nil
	}
	block := m.defined[blocks[0]]
	if len(blocks) > 1 || block.op() != opTypeStruct {
		return nil, status.Because(status.InvalidValue, "the module has not one block of push constants")
	}
	for i, t := range block[2:] {
		p, size := m.param(m.defined[t])
		p.Name = cmp.Or(m.memberNames[[2]uint32{block[1], uint32(i)}], "member "+strconv.Itoa(i))
		p.Offset = int(m.decorations[decorated{block[1], i, memberOffset}])
		switch {
		case size < 4:
			return nil, status.Because(status.InvalidValue, "%s of the push constants is neither a buffer reference, a number of 32 or 64 bits, nor a pair of floats", p.Name)
		case p.Offset+size > vk.PushBytes:
			return nil, status.Because(status.InvalidValue, "%s of the push constants ends at byte %d, and there are %d", p.Name, p.Offset+size, vk.PushBytes)
		}
		params = append(params, p)
	}
	return params, nil
}

// param also returns the size of a member of that type, or 0 if no argument fits it.
func (m *module) param(t instruction) (p Param, size int) {
	element, readOnly, isReference := m.referenced(t)
	if !isReference {
		if p.Type, p.Unsigned = m.number(t); p.Type == dtype.I64 {
			p.Kind = Address
		}
		return p, p.Type.Size()
	}
	p.Kind, p.ReadOnly = Slice, readOnly
	if inner, readOnly, isReference := m.referenced(element); isReference {
		p.Kind, p.ReadOnly, element = Batch, readOnly, inner
	}
	p.Type, p.Unsigned = m.number(element)
	return p, dtype.I64.Size()
}

// referenced looks into a buffer reference. Its element is known if the buffer is one packed array.
func (m *module) referenced(t instruction) (element instruction, readOnly, isReference bool) {
	if t.op() != opTypePointer || t[2] != storageDeviceAddress {
		return nil, false, false
	}
	buffer := m.defined[t[3]]
	if buffer.op() != opTypeStruct {
		return nil, false, true
	}
	readOnly = true
	for i := range buffer[2:] {
		_, marked := m.decorations[decorated{buffer[1], i, nonWritable}]
		readOnly = readOnly && marked
	}
	if array := m.defined[buffer.at(2)]; len(buffer) == 3 && array.op() == opTypeRuntimeArray &&
		float64(m.decorations[decorated{array[1], noMember, arrayStride}]) == m.sizes()[array[2]] {
		element = m.defined[array[2]]
	}
	return element, readOnly, true
}

// number gives 0 for a type that Go has no match for. A pair of floats is a complex number.
func (m *module) number(t instruction) (_ dtype.Type, unsigned bool) {
	switch t.op() {
	case opTypeFloat:
		return map[uint32]dtype.Type{16: dtype.F16, 32: dtype.F32, 64: dtype.F64}[t[2]], false
	case opTypeInt:
		of := map[uint32]dtype.Type{32: dtype.I32, 64: dtype.I64}[t[2]]
		return of, of != 0 && t[3] == 0
	case opTypeVector:
		if part := m.defined[t[2]]; t[3] == 2 && part.op() == opTypeFloat {
			return map[uint32]dtype.Type{32: dtype.C64, 64: dtype.C128}[part[2]], false
		}
	}
	return 0, false
}
