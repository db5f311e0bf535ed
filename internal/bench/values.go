package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// values reads arguments, and keeps the first fault.
type values struct {
	Arguments
	// name spells a key as the user did.
	name func(key string) string
	err  error
}

func (v *values) has(key string) bool {
	_, given := v.Arguments[key]
	return given
}

func (v *values) refuse(key, wanted string) {
	v.err = cmp.Or(v.err, fmt.Errorf("%s %s is not %s", v.name(key), quoted(v.Arguments[key]), wanted))
}

// quoted makes a file's text safe and short enough for a terminal.
func quoted(text string) string {
	const most = 60
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strconv.Quote(text)
}

func (v *values) integer(key string, fallback int) int {
	if !v.has(key) {
		return fallback
	}
	n, err := strconv.Atoi(v.Arguments[key])
	if err != nil {
		v.refuse(key, "a whole number of at most 64 bits")
	}
	return n
}

func (v *values) atLeast(least int, key string, fallback int) int {
	n := v.integer(key, fallback)
	if n < least {
		v.refuse(key, fmt.Sprint(least, " or more"))
	}
	return n
}

func (v *values) real(key string, fallback float64) float64 {
	if !v.has(key) {
		return fallback
	}
	// C writes -nan, and YAML .nan and .inf.
	text := strings.NewReplacer("-nan", "nan", ".nan", "nan", ".inf", "inf").Replace(strings.ToLower(v.Arguments[key]))
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		v.refuse(key, "a number")
		return math.NaN()
	}
	return x
}

// choice returns the first of the words if the key is not given.
func (v *values) choice(key string, words ...string) string {
	word := strings.ToLower(v.Arguments[key])
	if slices.Contains(words, word) {
		return word
	}
	if v.has(key) {
		v.refuse(key, "one of "+strings.Join(words, ", "))
	}
	return words[0]
}

func (v *values) isOn(key string) bool {
	return slices.Contains([]string{"1", "true"}, v.choice(key, "0", "1", "false", "true"))
}

func (v *values) dataType(key string, fallback dtype.Type) dtype.Type {
	if !v.has(key) {
		return fallback
	}
	// rocBLAS logs i32_r so.
	t, err := dtype.Parse(strings.Replace(v.Arguments[key], "i_r32", "i32_r", 1))
	if err != nil {
		v.refuse(key, "a type: "+typeNames)
	}
	return t
}

// enum reads one of the letters, or the number that a bad call was logged with.
func (v *values) enum(p *routine.Int) int {
	text, letters := strings.ToUpper(v.Arguments[p.Key]), strings.Split(p.Letters, "")
	if i := slices.Index(letters, text); i >= 0 {
		return p.Default + i
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if v.has(p.Key) {
		v.refuse(p.Key, "one of "+strings.Join(letters, ", "))
	}
	return p.Default
}
