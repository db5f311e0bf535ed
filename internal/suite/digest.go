package suite

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// digestsFile has a line for each signature, so that a device that lacks a type can be compared on the rest.
//
//go:generate go test -run ^TestDigestsMatch$ -update
//go:embed digests.txt
var digestsFile string

func carriedDigests() map[string]string {
	digests := map[string]string{}
	for line := range strings.Lines(digestsFile) {
		family, digest, _ := strings.Cut(strings.TrimSpace(line), " ")
		digests[family] = digest
	}
	return digests
}

// The short sizes get every kind of data, and the long ones, which take two passes, a few.
var (
	shortDigested = sizes{
		reduction: []size{{17, 0, 8}}, elementwise: []size{{17, 0, 8}}, matrix: []size{{5, 19, 4}}, perBatch: batches(64),
	}
	longDigested = sizes{
		reduction: []size{{300, 0, 2}, {onePassPackets + 300, 0, 1}}, matrix: []size{{1100, 2, 1}, {1, 1100, 1}},
	}
)

// digestCases is the fixed set of inputs. Changing it changes the digests.
func digestCases() (cases []Case) {
	for family := range everySignature() {
		add := func(list sizes, kinds ...Kind) {
			for _, s := range list.of(&family) {
				for turn := range family.orientations() {
					for i, kind := range kinds {
						c := family.sized(core.StridedBatched, s, i%min(2, family.perPacket()))
						c.orient(turn)
						c.Data = kind
						cases = append(cases, c)
					}
				}
			}
		}
		if family.repeats() {
			continue
		}
		add(shortDigested, HPL, WideRange, Subnormal, Underflow, NearOverflow, Zeros, Ties, Special)
		add(longDigested, HPL, Subnormal)
		if family.Routine == core.Nrm2 && family.Type() == dtype.C128 {
			add(sizes{reduction: []size{{twoPassPackets + 5, 0, 1}}}, HPL)
		}
	}
	return cases
}

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:8])
}

func (o *Output) digest() string {
	bits := make([]string, o.data.Case.Batch)
	for b := range bits {
		bits[b] = string(o.Bits(b))
	}
	return digestOf(bits...)
}

// familyDigests leaves out each signature of which a case was skipped.
func familyDigests(results []result) map[string]string {
	digests, skipped := map[string]string{}, map[string]bool{}
	for _, r := range results {
		family := r.family()
		digests[family] = digestOf(digests[family], r.digest)
		skipped[family] = skipped[family] || IsSkip(r.err)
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
		d.Digest, d.Expected = digestOf(d.Digest, found[family]), digestOf(d.Expected, carried[family])
		if found[family] != carried[family] {
			d.Differing = append(d.Differing, family)
		}
	}
	return d
}
