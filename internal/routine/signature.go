package routine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

const (
	f16, bf16, f32, f64 = dtype.F16, dtype.BF16, dtype.F32, dtype.F64
	c64, c128, i32      = dtype.C64, dtype.C128, dtype.I32
)

// Types is one combination of types, as a description gives it.
type Types struct {
	// Name is the typed entry point without prefix or form, such as "scnrm2". By default it is All's letter and the routine's name.
	Name string
	// All is the type of every scalar and operand that But does not name. An index is I32, and may also be I64.
	All dtype.Type
	But but
	// Exec makes it a combination of the _ex form.
	Exec dtype.Type
	// BatchedOnly entry points have no plain form in rocBLAS, and an Alias belongs to another routine: dotc on reals is dot.
	BatchedOnly, Alias bool
	// Extension marks a combination that rocBLAS lacks, in a routine that it has.
	Extension bool
	// Function is rocblas-bench's name, if not the routine's. Logged has its options for further types: "b_type=alpha".
	Function, Logged string
}

type but map[string]dtype.Type

func each(types ...dtype.Type) (list []Types) {
	for _, t := range types {
		list = append(list, Types{All: t})
	}
	return list
}

// eachEx gives each type itself as its execution type.
func eachEx(types ...dtype.Type) (list []Types) {
	for _, t := range types {
		list = append(list, Types{All: t, Exec: t})
	}
	return list
}

func extensions(list []Types) []Types {
	for i := range list {
		list[i].Extension = true
	}
	return list
}

func logging(options string, list []Types) []Types {
	for i := range list {
		list[i].Logged = options
	}
	return list
}

// Signature is a combination of types, by position.
type Signature struct {
	Types
	Routine  *Routine
	Scalars  [MaxScalars]dtype.Type
	Operands [MaxOperands]dtype.Type
}

func (r *Routine) sign() {
	var added []Signature
	for _, types := range r.Types {
		s := Signature{Types: types, Routine: r}
		for i, name := range r.Scalars {
			s.Scalars[i] = cmp.Or(s.But[name], s.All)
		}
		for i, spec := range r.Operands {
			s.Operands[i] = cmp.Or(s.But[spec.Name], s.All)
		}
		if s.Exec == 0 {
			s.Name = cmp.Or(s.Name, s.All.Letter()+r.Name)
		}
		switch {
		case s.Extension:
			added = append(added, s)
		case s.Exec != 0:
			r.Ex = append(r.Ex, s)
		default:
			r.Typed = append(r.Typed, s)
		}
	}
	for _, list := range [][]Signature{r.Typed, r.Ex, added} {
		for i := range list {
			r.Signatures = append(r.Signatures, &list[i])
		}
	}
}

func (r *Routine) scalarNamed(name string) int { return slices.Index(r.Scalars, name) }

// Forms lists the forms that the signature has in C. Go has them all.
func (s *Signature) Forms() []Form {
	if s.BatchedOnly {
		return Forms[1:]
	}
	return Forms
}

// NewCall starts a call with the signature's types.
func (s *Signature) NewCall(form Form) *Call {
	c := &Call{Entry: Entry{Routine: s.Routine, Form: form, Ex: s.Exec != 0, Exec: s.Exec}, Ints: Ints{Batch: 1}}
	for i, t := range s.Scalars {
		c.Scalars[i].Type = t
	}
	for i, t := range s.Operands {
		c.Operands[i].Type = t
	}
	return c
}

// IsIndex reports whether operand i is an index, which may have either width.
func (c *Call) IsIndex(i int) bool {
	return i < len(c.Routine.Operands) && c.Routine.Operands[i].Kind != Matrix && c.Routine.Signatures[0].Operands[i] == i32
}

// Signature returns the routine's signature that the call's types fit, or nil.
func (c *Call) Signature() *Signature {
	for _, s := range c.Routine.Signatures {
		if c.fits(s) {
			return s
		}
	}
	if c.Program != nil {
		return c.mixedSignature()
	}
	return nil
}

// mixedSignature is the one that names a call of mixed types: the first with the type of its first operand.
func (c *Call) mixedSignature() *Signature {
	var types [MaxOperands]dtype.Type
	for i := range types {
		types[i] = c.Operands[i].Type
	}
	if r := c.Routine; r.Mixes(types) {
		return r.Signatures[slices.IndexFunc(r.Signatures, func(s *Signature) bool { return s.Operands[0] == types[0] })]
	}
	return nil
}

func (c *Call) fits(s *Signature) bool {
	if c.Ex != (s.Exec != 0) || c.Ex && c.Exec != s.Exec {
		return false
	}
	for i := range c.Routine.Operands {
		if has := c.Operands[i].Type; has != s.Operands[i] && (has != dtype.I64 || !c.IsIndex(i)) {
			return false
		}
	}
	for i := range c.Routine.Scalars {
		if has, wants := c.Scalars[i].Type, s.Scalars[i]; has != wants && has != AnyReal && (has != AnyComplex || !wants.IsComplex()) {
			return false
		}
	}
	return true
}

// Settle rounds Go numbers to the types that the routine wants. It refuses a call that no C function could take, and no log could name.
func (c *Call) Settle() error {
	c.Batch = c.batch()
	signature := c.Signature()
	switch {
	case signature == nil && c.Ex:
		return nil // rocBLAS looks at these types late
	case signature == nil:
		return c.CheckTypes()
	}
	for i, name := range c.Routine.Scalars {
		s := &c.Scalars[i]
		s.Type = signature.Scalars[i]
		rounded := s.Type.Round(s.Value)
		overflows := func(rounded, exact float64) bool { return math.IsInf(rounded, 0) && !math.IsInf(exact, 0) }
		if overflows(real(rounded), real(s.Value)) || overflows(imag(rounded), imag(s.Value)) || s.Type == i32 && rounded != s.Value {
			return status.Because(status.InvalidValue, "%s %v does not fit %v", name, s.Value, s.Type)
		}
		s.Value = rounded
	}
	return nil
}

// CheckTypes refuses a call that fits no signature.
func (c *Call) CheckTypes() error {
	if c.Signature() != nil {
		return nil
	}
	var parts []string
	for i, name := range c.Routine.Scalars {
		switch t := c.Scalars[i].Type; t {
		case AnyReal:
		case AnyComplex:
			parts = append(parts, name+" complex")
		default:
			parts = append(parts, fmt.Sprint(name, " ", t))
		}
	}
	for i, spec := range c.Routine.Operands {
		parts = append(parts, fmt.Sprint(spec.Name, " ", c.Operands[i].Type))
	}
	if c.Ex {
		parts = append(parts, fmt.Sprint("execution ", c.Exec))
	}
	return status.Because(status.NotImplemented, "%s", strings.Join(parts, ", "))
}

// CheckFeatures refuses types that the device lacks.
func (c *Call) CheckFeatures(device *vk.Info) error {
	for i := range c.Routine.Operands {
		switch t := c.Operands[i].Type; {
		case t.Real() == dtype.F64 && !device.Float64:
			return status.Because(status.ErrUnsupported, "%v needs 64-bit floats, which %s lacks", t, device.Name)
		case t.Is16Bit() && !device.Storage16:
			return status.Because(status.ErrUnsupported, "%v needs 16-bit storage, which %s lacks", t, device.Name)
		}
	}
	return nil
}
