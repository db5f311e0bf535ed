package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// A listing gives a run of identical instructions as the first and a count.
	repeated = regexp.MustCompile(`^\t\(then repeated (\d+) times\)`)
	// Scalar loads are left out: they fetch arguments, not data.
	load   = regexp.MustCompile(`^\t(?:global|flat|buffer)_load_(\w+)`)
	wait   = regexp.MustCompile(`^\ts_waitcnt .*vmcnt\((\d+)\)`)
	branch = regexp.MustCompile(`^\ts_c?branch\w* (BB\d+)`)
	// To widen an f16 operand for free, RADV writes a·b as a·b + -0, and a + b as 1·a + b.
	unfused = regexp.MustCompile(`^\tv_fma_mix_f32 v\d+, (1\.0,|[^,]+, [^,]+, neg\(0\)\s)`)
)

// code is what a listing shows.
type code struct {
	// names are the instructions that occur, sorted.
	names []string
	// inFlight is the most 128-bit loads that one basic block has pending at once.
	inFlight int
	// loops holds the vector ALU instructions of each loop.
	loops [][]string
}

// expanded returns a listing's lines with the runs spelled out.
func expanded(assembly string) (lines []string) {
	for line := range strings.Lines(assembly) {
		if times, ok := number(repeated, line); ok {
			lines = append(lines, slices.Repeat(lines[len(lines)-1:], times)...)
		} else if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func number(pattern *regexp.Regexp, line string) (int, bool) {
	match := pattern.FindStringSubmatch(line)
	if match == nil {
		return 0, false
	}
	n, err := strconv.Atoi(match[1])
	return n, err == nil
}

func parse(assembly string) (c code) {
	var pending []string // the widths of the loads, oldest first
	var vector []string
	labels := map[string]int{}
	for _, line := range expanded(assembly) {
		if !strings.HasPrefix(line, "\t") {
			pending, labels[strings.TrimRight(line, ":\n")] = nil, len(vector)
			continue
		}
		if strings.HasPrefix(line, "\tv_") {
			vector = append(vector, strings.Fields(line)[0])
		} else if match := branch.FindStringSubmatch(line); match != nil {
			if start, backwards := labels[match[1]]; backwards {
				c.loops = append(c.loops, vector[start:])
			}
		}
		if match := load.FindStringSubmatch(line); match != nil {
			pending = append(pending, match[1])
			c.inFlight = max(c.inFlight, countWide(pending))
		} else if left, ok := number(wait, line); ok {
			pending = pending[max(len(pending)-left, 0):]
		}
		if !unfused.MatchString(line) {
			c.names = append(c.names, strings.Fields(line)[0])
		}
	}
	slices.Sort(c.names)
	c.names = slices.Compact(c.names)
	return c
}

// share is the part that matches of the loop in which most do.
func (c code) share(pattern *regexp.Regexp) (share float64) {
	most := 0
	for _, loop := range c.loops {
		others := slices.DeleteFunc(slices.Clone(loop), pattern.MatchString)
		if count := len(loop) - len(others); count > most {
			most, share = count, float64(count)/float64(len(loop))
		}
	}
	return share
}

func countWide(widths []string) (count int) {
	for _, width := range widths {
		if width == "dwordx4" || width == "b128" {
			count++
		}
	}
	return count
}

func (c code) matching(pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return !pattern.MatchString(name) })
}
