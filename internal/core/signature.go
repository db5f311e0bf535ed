package core

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// Signature is one combination of types that a routine takes.
type Signature struct {
	// Name is the typed entry point without prefix or form, such as "scnrm2".
	Name    string
	Scalars [2]dtype.Type
	// An index is listed as I32, and may also be I64.
	Operands [5]dtype.Type
	// Exec is set for Ex signatures.
	Exec dtype.Type
	// BatchedOnly signatures have no plain form.
	BatchedOnly bool
	// Alias marks a signature whose name belongs to another routine: dotc on reals is dot.
	Alias bool
}

// signatures lists types by precision letter, scalars first, with commas
// between entries. A typed entry starts with its name; an ex entry ends with its execution type.
type signatures struct{ typed, batchedOnly, aliases, ex string }

func (s signatures) parse(scalars int) (typed, ex []Signature) {
	parse := func(list string, template Signature, isEx bool) (parsed []Signature) {
		for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
			signature, words := template, strings.Fields(entry)
			if isEx {
				signature.Exec, words = mustParse(words[len(words)-1]), words[:len(words)-1]
			} else {
				signature.Name, words = words[0], words[1:]
			}
			for i, word := range words {
				if i < scalars {
					signature.Scalars[i] = mustParse(word)
				} else {
					signature.Operands[i-scalars] = mustParse(word)
				}
			}
			parsed = append(parsed, signature)
		}
		return parsed
	}
	return slices.Concat(
		parse(s.aliases, Signature{Alias: true}, false),
		parse(s.typed, Signature{}, false),
		parse(s.batchedOnly, Signature{BatchedOnly: true}, false),
	), parse(s.ex, Signature{}, true)
}

func mustParse(letter string) dtype.Type {
	t, err := dtype.Parse(letter)
	if err != nil {
		panic(err)
	}
	return t
}

// NewCall starts a call of r with the types of s, which is one of r's signatures.
func (r *Routine) NewCall(s *Signature, form Form) *Call {
	c := &Call{Routine: r, Form: form, Ex: s.Exec != 0, Exec: s.Exec, Batch: 1}
	for i, t := range s.Scalars {
		c.Scalars[i].Type = t
	}
	for i, t := range s.Operands {
		c.Operands[i].Type = t
	}
	return c
}

// Signature returns the routine's signature that the call's types fit, or nil.
func (c *Call) Signature() *Signature {
	candidates := c.Routine.Typed
	if c.Ex {
		candidates = c.Routine.Ex
	}
	for i := range candidates {
		if c.fits(&candidates[i]) {
			return &candidates[i]
		}
	}
	return nil
}

func (c *Call) fits(s *Signature) bool {
	if c.Ex && c.Exec != s.Exec || s.BatchedOnly && c.Form == Plain {
		return false
	}
	for i := range c.Routine.Operands {
		if has, wants := c.Operands[i].Type, s.Operands[i]; has != wants && (has != dtype.I64 || wants != dtype.I32) {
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

// settleScalars rounds Go numbers to the types that the routine wants.
func (c *Call) settleScalars() error {
	if len(c.Routine.Scalars) == 0 {
		return nil
	}
	signature := c.Signature()
	if signature == nil {
		return nil
	}
	for i, name := range c.Routine.Scalars {
		s := &c.Scalars[i]
		s.Type = signature.Scalars[i]
		rounded := s.Type.Round(s.Value)
		overflows := func(part func(complex128) float64) bool {
			return math.IsInf(part(rounded), 0) && !math.IsInf(part(s.Value), 0)
		}
		if overflows(func(v complex128) float64 { return real(v) }) || overflows(func(v complex128) float64 { return imag(v) }) {
			return because(InvalidValue, "%s %v does not fit %v", name, s.Value, s.Type)
		}
		s.Value = rounded
	}
	return nil
}

func (c *Call) checkTypes() error {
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
	return because(NotImplemented, "%s", strings.Join(parts, ", "))
}

func (c *Call) checkFeatures(device *vk.Info) error {
	for i := range c.Routine.Operands {
		switch t := c.Operands[i].Type; {
		case t.Real() == dtype.F64 && !device.Float64:
			return because(ErrUnsupported, "%v needs 64-bit floats, which %s lacks", t, device.Name)
		case t.Is16Bit() && !device.Storage16:
			return because(ErrUnsupported, "%v needs 16-bit storage, which %s lacks", t, device.Name)
		}
	}
	return nil
}
