package sweep

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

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
	Rows         []*Row  `json:"rows"`
}

// Target holds the least share of the roof and the least speed relative to the peer. Zero sets none.
type Target struct {
	Share float64 `json:"share,omitempty"`
	Peer  float64 `json:"peer_ratio,omitempty"`
}

// Row is one timed problem. A row that failed or was skipped has no time.
type Row struct {
	Set     string `json:"set"`
	Routine string `json:"routine"`
	// Variant holds the side or operation, the layout and the way of running, where they apply.
	Variant string `json:"variant,omitempty"`
	Type    string `json:"type"`
	Form    string `json:"form"`
	M       int    `json:"m,omitempty"`
	N       int    `json:"n"`
	Batch   int    `json:"batch"`
	Bytes   int    `json:"bytes"`

	US     float64  `json:"us"`
	GBPS   float64  `json:"gbps"`
	Share  float64  `json:"share"`
	PeerUS *float64 `json:"peer_us"`
	// PeerRatio is our speed over the peer's.
	PeerRatio float64 `json:"peer_ratio,omitempty"`
	Target    Target  `json:"target,omitzero"`
	Missed    bool    `json:"missed,omitempty"`

	Failure string `json:"failure,omitempty"`
	Wrong   bool   `json:"wrong,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	Note    string `json:"note,omitempty"`
}

func newRow(t trial) *Row {
	row := &Row{
		Set: t.set, Routine: t.routine.Name, Type: t.typ.String(), Form: t.form.String(),
		M: t.M, N: t.N, Batch: t.Batch, Bytes: t.bytes(), Target: t.target,
	}
	for _, p := range t.routine.Ints {
		if p.Words != nil {
			row.Variant = words(row.Variant, p.Words[*p.In(&t.Ints)-p.Default])
		}
	}
	row.Variant = words(row.Variant, map[bool]string{true: "bare"}[t.bare], map[bool]string{true: "zeros"}[t.zeros], string(t.layout), string(t.method))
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

func (row *Row) peerRate() float64 {
	if row.PeerUS == nil {
		return 0
	}
	return row.rate(*row.PeerUS)
}

func (r *Report) raiseRoof(row *Row) {
	r.RoofGBPS = max(r.RoofGBPS, row.rate(row.US))
	if row.Note == "" {
		r.RoofGBPS = max(r.RoofGBPS, row.peerRate())
	}
}

// add works out a row's ratios and holds them to its target.
func (r *Report) add(row *Row) {
	r.Rows = append(r.Rows, row)
	if row.GBPS = row.rate(row.US); row.GBPS == 0 || r.RoofGBPS == 0 {
		return
	}
	row.Share = row.GBPS / r.RoofGBPS
	if row.PeerUS != nil {
		row.PeerRatio = *row.PeerUS / row.US
	}
	row.Missed = row.shortfall() != ""
}

// shortfall says which targets the row misses.
func (row *Row) shortfall() string {
	var misses []string
	if row.Share < row.Target.Share {
		misses = append(misses, fmt.Sprintf("roof %.3f < %.2f", row.Share, row.Target.Share))
	}
	if row.PeerUS != nil && row.PeerRatio < row.Target.Peer {
		misses = append(misses, fmt.Sprintf("peer %.3f < %.2f", row.PeerRatio, row.Target.Peer))
	}
	return strings.Join(misses, ", ")
}

func (r *Report) where(keep func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return !keep(row) })
}

func (r *Report) failures() int {
	return len(r.where(func(row *Row) bool { return row.Failure != "" }))
}

// Err reports rows that failed. It wraps [harness.ErrWrong] if one of them ran and was wrong.
func (r *Report) Err() error {
	switch {
	case slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Wrong }):
		return fmt.Errorf("%d rows failed: %w", r.failures(), harness.ErrWrong)
	case r.failures() > 0:
		return fmt.Errorf("%d rows could not run", r.failures())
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
