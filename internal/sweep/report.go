package sweep

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/vk"
)

// Report is the outcome of a sweep, and its JSON form.
type Report struct {
	Device       string  `json:"device"`
	Kind         vk.Kind `json:"kind"`
	Driver       string  `json:"driver"`
	Peer         string  `json:"peer,omitempty"`
	Guard        bool    `json:"guard,omitempty"`
	OperandBytes int     `json:"operand_bytes"`
	RoofGBPS     float64 `json:"roof_gbps"`
	// RoofGFLOPS holds the rate of multiply-adds alone, by real type.
	RoofGFLOPS map[string]float64 `json:"roof_gflops,omitempty"`
	// Seed is that of the random shapes.
	Seed uint64 `json:"seed,omitempty"`
	// NotRun counts the rows that a sweep which was cut short did not finish.
	NotRun int    `json:"not_run,omitempty"`
	Rows   []*Row `json:"rows"`
}

// Target holds the least share of the roof and the least speed relative to the peer. Zero sets none.
type Target struct {
	Share float64 `json:"share,omitempty"`
	Peer  float64 `json:"peer_ratio,omitempty"`
	// Either makes one of those two enough.
	Either bool `json:"either,omitempty"`
	// Default is the least rate relative to that of our default gemm, and US the longest time.
	Default float64 `json:"default_ratio,omitempty"`
	US      float64 `json:"us,omitempty"`
	// OverGoUS is the most that a call through C may take longer than through Go, which is the row before.
	OverGoUS float64 `json:"over_go_us,omitempty"`
}

// Row is one timed problem. A row that failed or was skipped has no time.
type Row struct {
	Set     string `json:"set"`
	Routine string `json:"routine"`
	// Variant holds the side or operation, the layout and the way of running, where they apply.
	Variant string  `json:"variant,omitempty"`
	Type    string  `json:"type"`
	Form    string  `json:"form"`
	M       int     `json:"m,omitempty"`
	N       int     `json:"n"`
	K       int     `json:"k,omitempty"`
	KL      int     `json:"kl,omitempty"`
	KU      int     `json:"ku,omitempty"`
	Batch   int     `json:"batch"`
	Bytes   int     `json:"bytes"`
	Flops   float64 `json:"flops,omitempty"`

	US     float64 `json:"us"`
	GBPS   float64 `json:"gbps"`
	GFLOPS float64 `json:"gflops,omitempty"`
	// Share is of the lower roof: that of copying the bytes, or that of the multiply-adds.
	Share  float64  `json:"share"`
	PeerUS *float64 `json:"peer_us"`
	// PeerRatio is our speed over the peer's.
	PeerRatio float64 `json:"peer_ratio,omitempty"`
	// DefaultRatio is the row's rate over that of our default gemm of its type and size.
	DefaultRatio float64 `json:"default_ratio,omitempty"`
	OverGoUS     float64 `json:"over_go_us,omitempty"`
	Target       Target  `json:"target,omitzero"`
	Missed       bool    `json:"missed,omitempty"`

	Failure string `json:"failure,omitempty"`
	Wrong   bool   `json:"wrong,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	Note    string `json:"note,omitempty"`
}

func newRow(t trial, size int) *Row {
	row := &Row{
		Set: t.set, Routine: t.routine.Name, Type: t.typ.String(), Form: t.form.String(),
		M: t.M, N: t.N, K: t.K, KL: t.KL, KU: t.KU, Batch: t.Batch, Bytes: t.bytes(), Flops: t.flops(size), Target: t.target,
	}
	for _, p := range t.routine.Ints {
		if p.Words != nil {
			row.Variant = words(row.Variant, p.Words[*p.In(&t.Ints)-p.Default])
		}
	}
	named := func(word string, applies bool) string { return map[bool]string{true: word}[applies] }
	// Every product is bare.
	row.Variant = words(row.Variant, named("bare", t.bare && !t.routine.Fast), named("zeros", t.zeros), named("portable", t.portable), string(t.layout), string(t.method))
	if t.method == multiplyAdds {
		row.Variant = string(t.method)
	}
	return row
}

func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// rate is in GB/s, and 0 without a time.
func (row *Row) rate(us float64) float64 {
	if us == 0 {
		return 0
	}
	return float64(row.Bytes) / us / 1e3
}

func (row *Row) peerTime() float64 { return *cmp.Or(row.PeerUS, new(0.0)) }

// flopRate is in GFLOP/s, and 0 without a time.
func (row *Row) flopRate(us float64) float64 {
	if us == 0 {
		return 0
	}
	return row.Flops / us / 1e3
}

func (r *Report) raiseRoof(row *Row) {
	if rate := row.flopRate(row.US); rate > 0 {
		if r.RoofGFLOPS == nil {
			r.RoofGFLOPS = map[string]float64{}
		}
		r.RoofGFLOPS[row.Type] = rate
	}
	r.RoofGBPS = max(r.RoofGBPS, row.rate(row.US))
	if row.Note == "" {
		r.RoofGBPS = max(r.RoofGBPS, row.rate(row.peerTime()))
	}
}

// add works out a row's ratios and holds them to its target.
func (r *Report) add(row *Row) {
	r.Rows = append(r.Rows, row)
	if row.GBPS, row.GFLOPS = row.rate(row.US), row.flopRate(row.US); row.US == 0 || r.RoofGBPS == 0 {
		return
	}
	row.Share = row.GBPS / r.RoofGBPS
	// Matrix units have no measured roof, so their types have only that of the bytes.
	if t, err := dtype.Parse(row.Type); err == nil && r.RoofGFLOPS[t.Real().String()] > 0 {
		row.Share = max(row.Share, row.GFLOPS/r.RoofGFLOPS[t.Real().String()])
	}
	for _, other := range r.Rows {
		if row.Target.Default > 0 && other.name() == "gemm N N" && other.Set == row.Set && other.Type == row.Type && other.N == row.N && other.US > 0 {
			row.DefaultRatio = row.GFLOPS / other.GFLOPS
		}
	}
	if before := len(r.Rows) - 2; row.Target.OverGoUS > 0 && before >= 0 && r.Rows[before].US > 0 {
		row.OverGoUS = row.US - r.Rows[before].US
	}
	if row.PeerUS != nil {
		row.PeerRatio = *row.PeerUS / row.US
	}
	row.Missed = row.shortfall() != ""
}

// miss is a target that a row does not reach, with the part of it that it does.
type miss struct {
	attained float64
	text     string
}

func (row *Row) misses() (misses []miss) {
	t := row.Target
	atLeast := func(name string, got, want float64) {
		if got < want {
			// A narrow miss must not be rounded up to its target.
			misses = append(misses, miss{got / want, fmt.Sprintf("%s %.3f < %.2f", name, min(got, want-0.001), want)})
		}
	}
	if atLeast("roof", row.Share, t.Share); row.PeerUS != nil {
		if atLeast("peer", row.PeerRatio, t.Peer); t.Either && len(misses) == 1 {
			misses = nil
		}
	}
	if row.DefaultRatio > 0 {
		atLeast("gemm", row.DefaultRatio, t.Default)
	}
	if t.US > 0 && row.US > t.US {
		misses = append(misses, miss{t.US / row.US, fmt.Sprintf("%.2f s > %g", row.US/1e6, t.US/1e6)})
	}
	if row.OverGoUS > t.OverGoUS {
		misses = append(misses, miss{t.OverGoUS / row.OverGoUS, fmt.Sprintf("%.2f µs over Go > %g", row.OverGoUS, t.OverGoUS)})
	}
	return misses
}

// shortfall says which targets the row misses.
func (row *Row) shortfall() string {
	var texts []string
	for _, m := range row.misses() {
		texts = append(texts, m.text)
	}
	return strings.Join(texts, ", ")
}

// meanRatio is the geometric mean and the least of our speed over the peer's, or zeros where nothing was compared.
func (r *Report) meanRatio() (mean, least float64) {
	var logs []float64
	for _, row := range r.where(func(row *Row) bool { return row.PeerRatio > 0 }) {
		logs = append(logs, math.Log(row.PeerRatio))
	}
	if logs == nil {
		return 0, 0
	}
	return math.Exp(stat.Mean(logs, nil)), math.Exp(slices.Min(logs))
}

func (r *Report) where(keep func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return !keep(row) })
}

func (r *Report) failures() int {
	return len(r.where(func(row *Row) bool { return row.Failure != "" }))
}

// Err reports rows that failed or were not run. It wraps [harness.ErrWrong] if one of them ran and was wrong.
func (r *Report) Err() error {
	switch {
	case slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Wrong }):
		return fmt.Errorf("%d rows failed: %w", r.failures(), harness.ErrWrong)
	case r.failures() > 0:
		return fmt.Errorf("%d rows could not run", r.failures())
	case r.NotRun > 0:
		return fmt.Errorf("the sweep was cut short, with %d rows to go", r.NotRun)
	}
	return nil
}

// Load reads a report that was saved as JSON.
func Load(path string) (*Report, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &r); err != nil {
		return nil, fmt.Errorf("%s is not a sweep's JSON report: %w", path, err)
	}
	if len(r.Rows) == 0 || slices.ContainsFunc(r.Rows, func(row *Row) bool { return row == nil || row.N < 1 }) {
		return nil, fmt.Errorf("%s is not a sweep's JSON report: it needs rows, each with its n", path)
	}
	return &r, nil
}
