package harness

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/routine"
)

// field is one key=value part of a name, tied to a field of a case.
type field struct {
	key   string
	value string
	set   func(string) error
}

func number[T ~int](key string, p *T) field {
	return field{key, strconv.Itoa(int(*p)), func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil {
			return errors.New("want a whole number")
		}
		*p = T(n)
		return nil
	}}
}

func choice[T comparable](key string, p *T, names []string, values ...T) field {
	return field{key, names[slices.Index(values, *p)], func(text string) error {
		i := slices.Index(names, text)
		if i < 0 {
			return fmt.Errorf("want one of %s", strings.Join(names, ", "))
		}
		*p = values[i]
		return nil
	}}
}

// counted names the values from first on.
func counted[T ~int](key string, p *T, first T, names ...string) field {
	values := make([]T, len(names))
	for i := range values {
		values[i] = first + T(i)
	}
	return choice(key, p, names, values...)
}

func offset(key string, p *int) field {
	const packet = 16
	f := number(key, p)
	parse := f.set
	f.set = func(text string) error {
		if err := parse(text); err != nil || *p < 0 || *p >= packet {
			return fmt.Errorf("want a whole number from 0 to %d", packet-1)
		}
		return nil
	}
	return f
}

// scalarField reads and writes "2", "device:1.5-2i" or "each".
func (c *Case) scalarField(i int) field {
	const onDevice, perBatch = "device:", "each"
	s := c.Scalars[i]
	value := strings.TrimSuffix(strings.Trim(strconv.FormatComplex(s.Value, 'g', -1, 128), "()"), "+0i")
	value = [...]string{Host: value, Device: onDevice + value, PerBatch: perBatch, Null: "null"}[s.Place]
	return field{c.Routine.Scalars[i], value, func(text string) error {
		if text == perBatch {
			c.SetScalar(i, 0, PerBatch)
			return nil
		}
		place := Host
		if rest, found := strings.CutPrefix(text, onDevice); found {
			text, place = rest, Device
		}
		v, err := strconv.ParseComplex(text, 128)
		if err != nil {
			return fmt.Errorf("want a number, %sNUMBER or %s", onDevice, perBatch)
		}
		c.SetScalar(i, v, place)
		return nil
	}}
}

// sizeFields are the fields that the defaults of the others depend on.
func (c *Case) sizeFields() (fields []field) {
	for _, p := range c.Routine.Ints {
		switch value := p.In(&c.Ints); {
		case p.Words != nil:
			letters := strings.Split(p.Letters, "")[:len(p.Words)]
			fields = append(fields, counted(p.Name, value, p.Default, letters...))
		case p != routine.Batch || c.Form != routine.Plain:
			fields = append(fields, number(strings.TrimSuffix(p.Name, "_count"), value))
		}
	}
	return fields
}

// detailFields appear in a name only where they differ from NewCase's.
func (c *Case) detailFields() (fields []field) {
	for _, p := range c.Routine.Params(c.Form, false) {
		switch o := &c.Operands[p.Index]; p.Kind {
		case routine.ScalarParam:
			fields = append(fields, c.scalarField(p.Index))
		case routine.IncParam:
			fields = append(fields, number(p.Name, &o.Inc))
		case routine.StrideParam:
			fields = append(fields, number(p.Name, &o.Stride))
		case routine.OperandParam:
			name := strings.ToLower(p.Name)
			fields = append(fields, offset("offset_"+name, &o.Offset))
			if !c.Routine.Operands[p.Index].IsArray() {
				fields = append(fields, choice(name, &o.OnHost, []string{"device", "host"}, false, true))
			}
		default:
		}
	}
	if c.hasIndex() {
		fields = append(fields, choice("int", &c.Index64, []string{"32", "64"}, false, true))
	}
	if c.Routine.Fast {
		fields = append(fields, choice("portable", &c.Portable, []string{"no", "yes"}, false, true), number("tile", &c.Tile))
	}
	if sources := c.inPlaceSources(); len(sources) > 0 {
		fields = append(fields, choice("inplace", &c.InPlace, append([]string{"no"}, sources...), append([]string{""}, sources...)...))
	}
	return append(fields,
		choice("null", &c.Null, []string{"no", "yes"}, false, true), number("status", &c.Status),
		counted("data", &c.Data, 0, kindNames[:]...), number("seed", &c.Seed))
}

func (c *Case) hasIndex() bool {
	return slices.ContainsFunc(c.Routine.Operands, func(s routine.OperandSpec) bool {
		return c.Signature.NewCall(c.Form).IsIndex(c.Routine.OperandNamed(s.Name))
	})
}

// inPlaceSources names the operands that the last one may be, whatever the sizes.
func (c *Case) inPlaceSources() []string {
	last := &c.Routine.Operands[len(c.Routine.Operands)-1]
	return slices.DeleteFunc(slices.Clone(last.Over), func(name string) bool {
		i := c.Routine.OperandNamed(name)
		source, types := &c.Routine.Operands[i], c.Signature.Operands
		return source.Kind != last.Kind || source.IsTransposed(&c.Ints) || types[i] != types[len(c.Routine.Operands)-1]
	})
}

// String names the case, as in "dot/c64/strided/n=257/batch=3/incx=-2". A name needs no quoting in a shell.
func (c Case) String() string {
	parts := []string{c.Family(), c.Form.String()}
	for _, f := range c.sizeFields() {
		parts = append(parts, f.key+"="+f.value)
	}
	usual := NewCase(c.Signature, c.Form, c.Ints)
	defaults := usual.detailFields()
	for i, f := range c.detailFields() {
		if f.value != defaults[i].value {
			parts = append(parts, f.key+"="+f.value)
		}
	}
	return strings.Join(parts, "/")
}

// Parse reads a name that String wrote.
func Parse(name string) (Case, error) {
	c, err := parse(strings.Split(strings.TrimSpace(name), "/"))
	if err != nil {
		return Case{}, fmt.Errorf("case %q: %w", name, err)
	}
	return c, nil
}

func parse(parts []string) (Case, error) {
	if len(parts) < 3 {
		return Case{}, errors.New("want a name such as dot/c64/strided/n=257/batch=3")
	}
	c, err := findFamily(parts[0], parts[1], parts[2])
	if err != nil {
		return c, err
	}
	rest, err := assign(c.sizeFields(), parts[3:])
	if err != nil {
		return c, err
	}
	c.Pack()
	if rest, err = assign(c.detailFields(), rest); err != nil || len(rest) == 0 {
		return c, err
	}
	var keys []string
	for _, f := range append(c.sizeFields(), c.detailFields()...) {
		keys = append(keys, f.key)
	}
	return c, fmt.Errorf("%q sets none of %s", rest[0], strings.Join(keys, ", "))
}

// assign sets the fields that parts name, and returns the other parts.
func assign(fields []field, parts []string) (rest []string, err error) {
	for _, part := range parts {
		key, value, _ := strings.Cut(part, "=")
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		if i < 0 {
			rest = append(rest, part)
		} else if err := fields[i].set(value); err != nil {
			return nil, fmt.Errorf("%s: %w", part, err)
		}
	}
	return rest, nil
}

func findFamily(function, types, form string) (Case, error) {
	name := strings.TrimSuffix(function, "_ex")
	if err := CheckRoutineName(name); err != nil {
		return Case{}, err
	}
	var families []string
	for c := range Families() {
		if c.Routine.Name != name {
			continue
		}
		if family := c.Family(); family != function+"/"+types {
			families = append(families, family)
			continue
		}
		for _, f := range routine.Forms {
			if f.String() == form {
				return NewCase(c.Signature, f, c.Ints), nil
			}
		}
		return Case{}, fmt.Errorf("the form %q is none of %v", form, routine.Forms)
	}
	return Case{}, fmt.Errorf("%s/%s is none of %s", function, types, strings.Join(families, ", "))
}

// CheckRoutineName refuses a name that is no routine's, and lists those that are.
func CheckRoutineName(name string) error {
	var names []string
	for _, r := range routine.All {
		names = append(names, r.Name)
	}
	if slices.Sort(names); slices.Contains(names, name) {
		return nil
	}
	return fmt.Errorf("unknown routine %q: want one of %s", name, strings.Join(slices.Compact(names), ", "))
}
