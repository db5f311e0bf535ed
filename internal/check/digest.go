package check

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// digestsFile has a line for each signature, so that a device that lacks a type can be compared on the rest.
// Its columns are the digests of the two levels.
//
//go:generate go test -run ^TestDigestsMatch$ -update
//go:embed digests.txt
var digestsFile string

// Level is how deep a check goes.
type Level int

// The levels.
const (
	Quick Level = iota
	Full
)

func (l Level) carriedDigests() map[string]string {
	digests := map[string]string{}
	for line := range strings.Lines(digestsFile) {
		words := strings.Fields(line)
		digests[words[0]] = words[1+l]
	}
	return digests
}

// The short sizes get every kind of data, and the long ones, which take two passes, a few.
var (
	shortDigested = sizes{
		reduction: []size{{17, 0, 8}}, elementwise: []size{{17, 0, 8}}, matrix: []size{{5, 19, 4}}, perBatch: batches(64),
	}
	onceDigested = sizes{
		reduction: []size{{onePassPackets + 300, 0, 8}}, elementwise: []size{{300, 0, 8}}, matrix: []size{{20, 70, 8}}, perBatch: batches(64),
		expression: []size{{5, 30, 8}},
	}
	longDigested = sizes{
		reduction: []size{{300, 0, 2}, {onePassPackets + 300, 0, 1}}, matrix: []size{{1100, 2, 1}, {1, 1100, 1}},
	}
)

// digestCases is the fixed set of inputs. Changing it changes the digests.
func (l Level) digestCases() (cases []harness.Case) {
	for family := range harness.Families() {
		add := func(list sizes, kinds ...harness.Kind) {
			for _, s := range list.of(family.Routine) {
				for _, turned := range family.Orientations() {
					for i, kind := range kinds {
						c := sized(turned, routine.StridedBatched, s, i%min(2, family.PerPacket()))
						c.Data = kind
						cases = append(cases, c)
					}
				}
			}
		}
		switch {
		case repeats(family.Signature):
		case family.Routine.Product || family.Routine.Solver:
			if cases = append(cases, l.digestedProducts(family)...); l == Full {
				cases = append(cases, choleskyPanels(family, true)...)
			}
		case l == Quick:
			// Most of a first run goes on compiling, so all of a kernel's kinds of data share one variant.
			add(onceDigested, harness.Mixed)
		default:
			add(shortDigested, harness.Edges...)
			add(longDigested, harness.HPL, harness.Subnormal)
			if family.Routine.Trial.Growth == routine.Norm && family.Type() == dtype.C128 {
				add(sizes{reduction: []size{{twoPassPackets + 5, 0, 1}}}, harness.HPL)
			}
		}
	}
	return cases
}

// familyDigests leaves out each signature of which a case was skipped.
func familyDigests(results []result) map[string]string {
	digests, skipped := map[string]string{}, map[string]bool{}
	for _, r := range results {
		family := r.Family()
		digests[family] = harness.Hash(digests[family], r.Digest)
		skipped[family] = skipped[family] || r.Skipped
	}
	maps.DeleteFunc(digests, func(family, _ string) bool { return skipped[family] })
	return digests
}

// Digest compares the result bits of a fixed set of inputs with those that the build carries.
type Digest struct {
	Routine  string `json:"routine,omitempty"`
	Digest   string `json:"digest"`
	Expected string `json:"expected_digest"`
	// Differing names the signatures whose bits differ.
	Differing []string `json:"differing,omitempty"`
}

// combine digests the signatures of one routine, or with "" of all. It is empty if there are none.
func combine(routine string, found, carried map[string]string) Digest {
	d := Digest{Routine: routine}
	for _, family := range slices.Sorted(maps.Keys(found)) {
		function, _, _ := strings.Cut(family, "/")
		if routine != "" && routine != strings.TrimSuffix(function, "_ex") {
			continue
		}
		d.Digest, d.Expected = harness.Hash(d.Digest, found[family]), harness.Hash(d.Expected, carried[family])
		if found[family] != carried[family] {
			d.Differing = append(d.Differing, family)
		}
	}
	return d
}

// otherEntries takes the quick level's cases through every other form and signature, which adds few kernel variants.
func otherEntries() (cases []harness.Case) {
	for family := range harness.Families() {
		if family.Routine.Product || family.Routine.Solver {
			cases = append(cases, otherProducts(family)...)
			continue
		}
		for _, form := range routine.Forms {
			if s := onceDigested.of(family.Routine)[0]; form != routine.StridedBatched || repeats(family.Signature) {
				s.batch = 2
				cases = append(cases, sized(family, form, s, 0))
			}
		}
	}
	return cases
}
