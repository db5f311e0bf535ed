package bench

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// choices is a YAML value as count alternatives, each of which sets some keys.
type choices struct {
	count int
	set   func(i int, into Arguments)
}

var errTooManyCalls = fmt.Errorf("with its lists and ranges the file has more than the limit of %d calls", maxCalls)

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func expand(key string, node *yaml.Node) (choices, error) {
	switch node = resolved(node); node.Kind {
	case yaml.MappingNode:
		return product(node)
	case yaml.SequenceNode:
		return list(key, node)
	default:
		return scalar(key, node.Value)
	}
}

// product merges the maps inside a map, under any key, as rocBLAS does. The last key changes fastest.
func product(node *yaml.Node) (choices, error) {
	var values map[string]yaml.Node
	if err := node.Decode(&values); err != nil {
		return choices{}, err
	}
	inFileOrder := func(a, b string) int { return cmp.Or(values[a].Line-values[b].Line, values[a].Column-values[b].Column) }
	parts, count := []choices{}, 1
	for _, key := range slices.SortedFunc(maps.Keys(values), inFileOrder) {
		c, err := expand(key, new(values[key]))
		if parts, count = append(parts, c), count*c.count; err != nil || count > maxCalls {
			return choices{}, cmp.Or(err, errTooManyCalls)
		}
	}
	return choices{count, func(i int, into Arguments) {
		rest := count
		for _, c := range parts {
			rest /= c.count
			c.set(i/rest%c.count, into)
		}
	}}, nil
}

func list(key string, node *yaml.Node) (choices, error) {
	parts, starts, count := []choices{}, []int{}, 0
	for _, element := range node.Content {
		c, err := expand(key, element)
		if parts, starts, count = append(parts, c), append(starts, count), count+c.count; err != nil || count > maxCalls {
			return choices{}, cmp.Or(err, errTooManyCalls)
		}
	}
	if count == 0 {
		return choices{}, fmt.Errorf("the list under %s is empty", quoted(key))
	}
	return choices{count, func(i int, into Arguments) {
		next, _ := slices.BinarySearch(starts, i+1)
		parts[next-1].set(i-starts[next-1], into)
	}}, nil
}

var numberRange = regexp.MustCompile(`^\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*(?:\.\.\s*(-?\d{1,18})\s*)?$`)

// scalar reads A..B[..step] as a range that includes both ends.
func scalar(key, text string) (choices, error) {
	match := numberRange.FindStringSubmatch(text)
	if match == nil {
		return choices{1, func(_ int, into Arguments) { into[key] = text }}, nil
	}
	// Eighteen digits always parse, and their differences fit.
	from, _ := strconv.Atoi(match[1])
	to, _ := strconv.Atoi(match[2])
	step := 1
	if match[3] != "" {
		step, _ = strconv.Atoi(match[3])
	}
	if step == 0 || to != from && to < from != (step < 0) {
		return choices{}, fmt.Errorf("the range %s never reaches its end", quoted(text))
	}
	count := (to-from)/step + 1
	if count > maxCalls {
		return choices{}, errTooManyCalls
	}
	return choices{count, func(i int, into Arguments) { into[key] = strconv.Itoa(from + i*step) }}, nil
}
