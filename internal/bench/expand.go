package bench

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// choices is a YAML value as count alternatives, each of which sets some keys.
type choices struct {
	count int
	set   func(i int, into map[string]string)
}

var errTooManyCalls = fmt.Errorf("the entry's lists and ranges make more than the limit of %d calls", maxExpansion)

// expand yields the cross product of an entry's lists and ranges, once it knows that to be within the limit.
func expand(entry *yaml.Node) (iter.Seq[map[string]string], error) {
	all, err := (&expander{}).value("", entry)
	return func(yield func(map[string]string) bool) {
		for i := range all.count {
			keys := map[string]string{}
			if all.set(i, keys); !yield(keys) {
				return
			}
		}
	}, err
}

// expander counts the values that it visits, since aliases can nest without end.
type expander struct{ visited int }

func (e *expander) value(key string, node *yaml.Node) (choices, error) {
	if e.visited++; e.visited > maxExpansion {
		return choices{}, fmt.Errorf("the entry has more than the limit of %d values", maxExpansion)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return e.value(key, node.Alias)
	case yaml.MappingNode:
		return e.product(node)
	case yaml.SequenceNode:
		return e.list(key, node)
	default:
		return scalar(key, node.Value)
	}
}

// product merges the maps inside a map, under any key, as rocBLAS does. Those under << give way to all others.
func (e *expander) product(node *yaml.Node) (choices, error) {
	var merged, own []choices
	count, seen := 1, map[string]bool{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i].Value, node.Content[i+1]
		if seen[key] && key != "<<" {
			return choices{}, fmt.Errorf("the key %s comes twice", quoted(key))
		}
		seen[key] = true
		parts := []*yaml.Node{value}
		if key == "<<" && value.Kind == yaml.SequenceNode {
			parts = value.Content
		}
		for _, part := range parts {
			c, err := e.value(key, part)
			if err != nil {
				return choices{}, err
			}
			if count *= c.count; count > maxExpansion {
				return choices{}, errTooManyCalls
			}
			if key == "<<" {
				merged = append([]choices{c}, merged...)
			} else {
				own = append(own, c)
			}
		}
	}
	merged = append(merged, own...)
	return choices{count, func(i int, into map[string]string) {
		// The last key changes fastest.
		rest := count
		for _, c := range merged {
			rest /= c.count
			c.set(i/rest%c.count, into)
		}
	}}, nil
}

func (e *expander) list(key string, node *yaml.Node) (choices, error) {
	var parts []choices
	count := 0
	for _, element := range node.Content {
		c, err := e.value(key, element)
		if err != nil {
			return choices{}, err
		}
		if parts, count = append(parts, c), count+c.count; count > maxExpansion {
			return choices{}, errTooManyCalls
		}
	}
	if count == 0 {
		return choices{}, fmt.Errorf("the list under %s is empty", quoted(key))
	}
	return choices{count, func(i int, into map[string]string) {
		for _, c := range parts {
			if i < c.count {
				c.set(i, into)
				return
			}
			i -= c.count
		}
	}}, nil
}

var numberRange = regexp.MustCompile(`^\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*(?:\.\.\s*(-?\d{1,18})\s*)?$`)

// scalar reads A..B[..step] as a range that includes both ends.
func scalar(key, text string) (choices, error) {
	match := numberRange.FindStringSubmatch(text)
	if match == nil {
		return choices{1, func(_ int, into map[string]string) { into[key] = text }}, nil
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
	if count > maxExpansion {
		return choices{}, errTooManyCalls
	}
	return choices{count, func(i int, into map[string]string) { into[key] = strconv.Itoa(from + i*step) }}, nil
}
