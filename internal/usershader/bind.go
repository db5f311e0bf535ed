package usershader

import (
	"encoding/binary"
	"math"
	"math/cmplx"
	"reflect"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// PutMemory stores the address of a slice or a batch, if p takes it.
func (p *Param) PutMemory(push *[vk.PushBytes]byte, kind Kind, element dtype.Type, written bool, address uint64) error {
	given := Param{Kind: kind, Type: element}
	switch {
	case p.Kind == Address:
	case p.Kind != kind || p.Type != 0 && p.Type != element:
		return status.Because(status.InvalidValue, "%s is %v, and is given %v", p.Name, p, &given)
	case !written && !p.ReadOnly:
		return status.Because(status.InvalidValue, "%s is passed as read, and the shader does not declare it readonly", p.Name)
	}
	binary.LittleEndian.PutUint64(push[p.Offset:], address)
	return nil
}

// PutNumber stores a Go number as p's type. A float takes any real number within its range, and an integer any integer.
func (p *Param) PutNumber(push *[vk.PushBytes]byte, number any) error {
	if p.Kind == Slice || p.Kind == Batch {
		return p.mismatch(number)
	}
	v, to := reflect.ValueOf(number), push[p.Offset:][:p.Type.Size()]
	isInteger := p.Type == dtype.I32 || p.Type == dtype.I64
	var value complex128
	switch {
	case isInteger && (v.CanInt() || v.CanUint()):
		return p.putInteger(to, v)
	case isInteger:
		return p.mismatch(number)
	case v.CanInt() || v.CanUint() || v.CanFloat():
		value = complex(v.Convert(reflect.TypeFor[float64]()).Float(), 0)
	case v.CanComplex() && p.Type.IsComplex():
		value = v.Complex()
	default:
		return p.mismatch(number)
	}
	if p.Type.Put(to, value); cmplx.IsInf(p.Type.Get(to)) && !cmplx.IsInf(value) {
		return p.outOfRange(v)
	}
	return nil
}

func (p *Param) putInteger(to []byte, v reflect.Value) error {
	largest := uint64(math.MaxUint64) >> (64 - 8*len(to))
	if !p.Unsigned {
		largest /= 2
	}
	bits, negative := v.Convert(reflect.TypeFor[uint64]()).Uint(), v.CanInt() && v.Int() < 0
	if negative && (p.Unsigned || ^bits > largest) || !negative && bits > largest {
		return p.outOfRange(v)
	}
	copy(to, binary.LittleEndian.AppendUint64(nil, bits))
	return nil
}

func (p *Param) mismatch(given any) error {
	return status.Because(status.InvalidValue, "%s is %v, and is given a Go %T", p.Name, p, given)
}

func (p *Param) outOfRange(v reflect.Value) error {
	return status.Because(status.InvalidValue, "%s is %v, which cannot hold %v", p.Name, p, v)
}
