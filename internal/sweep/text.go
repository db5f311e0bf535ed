package sweep

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

const lineFormat = "%-14s %-18s %-4s %-7s %14s %8s %10s %7s %8s %5s %10s %6s  %s"

func (r *Report) heading() string {
	heading := fmt.Sprintf("%s (%s, %s), operands of %g MiB. Roof: %.1f GB/s.",
		r.Device, r.Kind, r.Driver, float64(r.OperandBytes)/(1<<20), r.RoofGBPS)
	for _, t := range slices.Sorted(maps.Keys(r.RoofGFLOPS)) {
		heading += fmt.Sprintf(" In %s: %.1f GFLOP/s.", t, r.RoofGFLOPS[t])
	}
	if r.Seed != 0 {
		heading += fmt.Sprintf(" Seed: %d.", r.Seed)
	}
	if r.Peer != "" {
		heading += " Peer: " + r.Peer + "."
	}
	if r.Guard {
		heading += " The subnormal guard is forced on."
	}
	if r.Kind == vk.CPU || r.OperandBytes != FullSize {
		heading += " The targets are set for a GPU and operands of 1 GiB."
	}
	return heading
}

func (row *Row) name() string { return words(row.Routine, row.Variant) }

func (row *Row) shape() string {
	sizes := slices.DeleteFunc([]string{strconv.Itoa(row.M), strconv.Itoa(row.N), strconv.Itoa(row.K)}, func(size string) bool { return size == "0" })
	if row.KL+row.KU > 0 {
		return fmt.Sprintf("%s/%d+%d", strings.Join(sizes, "x"), row.KL, row.KU)
	}
	return strings.Join(sizes, "x")
}

// figure formats a measurement, of which 0 means none.
func figure(value float64, decimals int) string {
	if value == 0 {
		return "-"
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func (row *Row) remark() string {
	switch {
	case row.Failure != "":
		return "FAIL " + row.Failure
	case row.Skipped != "":
		return "skipped: " + row.Skipped
	case row.Missed:
		return words("MISS", row.shortfall(), row.Note)
	case row.DefaultRatio > 0:
		return words(figure(row.DefaultRatio, 2), "of gemm", row.Note)
	default:
		return row.Note
	}
}

func printLine(w io.Writer, cells ...any) {
	fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf(lineFormat, cells...)))
}

// PrintRow prints a row of the table, after the heading if it is the first.
func (r *Report) PrintRow(w io.Writer, row *Row) {
	if row == r.Rows[0] {
		fmt.Fprintf(w, "%s\n\n", r.heading())
		printLine(w, "set", "routine", "type", "form", "size", "batch", "µs", "GB/s", "GFLOP/s", "roof", "peer µs", "ratio", "")
	}
	printLine(w, row.Set, row.name(), row.Type, row.Form, row.shape(), strconv.Itoa(row.Batch), figure(row.US, 2),
		figure(row.GBPS, 1), figure(row.GFLOPS, 1), figure(row.Share, 3), figure(row.PeerRatio*row.US, 2), figure(row.PeerRatio, 2), row.remark())
}

func (r *Report) inSet(set string) *Report {
	part := *r
	part.Rows, part.NotRun = r.where(func(row *Row) bool { return row.Set == set }), 0
	return &part
}

func (r *Report) tally() string {
	count := func(keep func(*Row) bool) int { return len(r.where(keep)) }
	tally := fmt.Sprintf("%d rows, %d missed a target, %d failed, %d skipped, %d with a note", len(r.Rows),
		count(func(row *Row) bool { return row.Missed }), r.failures(),
		count(func(row *Row) bool { return row.Skipped != "" }), count(func(row *Row) bool { return row.Note != "" }))
	if r.NotRun > 0 {
		tally += fmt.Sprintf("; %d more were not run", r.NotRun)
	}
	return tally
}

// PrintSummary prints the counts of each set, and of all.
func (r *Report) PrintSummary(w io.Writer) {
	fmt.Fprintln(w)
	for _, set := range Sets {
		if part := r.inSet(set); len(part.Rows) > 0 {
			fmt.Fprintf(w, "%-14s %s\n", set, part.tally())
		}
	}
	fmt.Fprintf(w, "%-14s %s\n%s", "all", r.tally(), r.randomVerdict())
}

func (r *Report) randomVerdict() string {
	mean, least := r.inSet(randomSet).meanRatio()
	if mean == 0 {
		return ""
	}
	verdict := fmt.Sprintf("\nRandom shapes: a geometric mean of %.3f× the peer, and %.2f× at the least.", mean, least)
	if mean < randomMeanTarget {
		verdict += fmt.Sprintf(" The mean misses its target of %.2f×.", randomMeanTarget)
	}
	return verdict + "\n"
}

var markdownEscaper = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "[", `\[`, "`", "\\`", `\`, `\\`, "\n", " ")

// WriteMarkdown writes a table for each set, with a column for each type, and then the misses.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\nA cell holds the share of the roof (or the rate, or the time at the least size), and then our speed over the peer's. "+
		"Where it covers several rows, it holds the least of each. Bold marks a miss.\n", markdownEscaper.Replace(r.heading()))
	for _, set := range Sets {
		if rows := r.inSet(set).Rows; len(rows) > 0 {
			fmt.Fprintf(&text, "\n### %s\n\n", set)
			pivot(&text, rows)
		}
	}
	fmt.Fprintf(&text, "%s\n### Misses\n\n%s.\n\n", r.randomVerdict(), r.tally())
	for _, row := range r.where(func(row *Row) bool { return row.remark() != "" }) {
		fmt.Fprintf(&text, "- %s\n", markdownEscaper.Replace(words(row.name(), row.Type, row.Form, row.shape()+":", row.remark())))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// label names the line of a table that a row falls in. Both batch forms share a line, and so does a ladder.
func (row *Row) label() string {
	switch {
	case strings.HasSuffix(row.Set, "-random"):
		return row.name()
	case row.Set == "level2" && row.K+row.KL > 0:
		return fmt.Sprintf("%s, %d diagonals", row.name(), row.K+row.KL+row.KU+1)
	case strings.HasPrefix(row.Set, "level") && (row.Set != "level2" || row.Target.Peer == 0):
		return row.Routine
	case row.K > 1 && (row.Batch == 1 || row.Set == "startup"):
		return row.name() + ", " + row.shape()
	case row.Batch > 1 && row.Set == "rotations":
		return row.name() + ", batched"
	case row.Batch > 1:
		return row.name() + ", batches of " + row.shape()
	case row.Set == "awkward" && !strings.Contains(row.Variant, string(shifted)):
		return row.name() + ", " + row.shape()
	default:
		return row.name()
	}
}

func pivot(w io.Writer, rows []*Row) {
	var labels, types []string
	cells := map[[2]string][]*Row{}
	for _, row := range rows {
		if !slices.Contains(labels, row.label()) {
			labels = append(labels, row.label())
		}
		key := [2]string{row.label(), row.Type}
		cells[key] = append(cells[key], row)
	}
	for _, t := range append([]dtype.Type{dtype.I8}, dtype.Elements...) {
		if slices.ContainsFunc(rows, func(row *Row) bool { return row.Type == t.String() }) {
			types = append(types, t.String())
		}
	}
	fmt.Fprintf(w, "| | %s |\n|---|%s\n", strings.Join(types, " | "), strings.Repeat("---|", len(types)))
	for _, label := range labels {
		fmt.Fprintf(w, "| %s |", markdownEscaper.Replace(label))
		for _, t := range types {
			fmt.Fprintf(w, " %s |", cell(cells[[2]string{label, t}]))
		}
		fmt.Fprintln(w)
	}
}

func cell(rows []*Row) string {
	if len(rows) == 0 {
		return ""
	}
	share, ratio, missed := math.Inf(1), math.Inf(1), false
	for _, row := range rows {
		share, missed = min(share, row.Share), missed || row.Missed
		if row.PeerUS != nil {
			ratio = min(ratio, row.PeerRatio)
		}
	}
	text := figure(share, 2)
	switch first := rows[0]; first.Set {
	case "ladder", "latency":
		text = figure(first.US, 1) + " µs"
	case "startup":
		text = figure(first.US/1e3, 0) + " ms"
	case "gemm":
		text = figure(first.GFLOPS/1e3, 1) + " TFLOP/s"
	case "transfer":
		text = figure(first.GBPS, 1) + " GB/s"
	}
	if !math.IsInf(ratio, 0) {
		text += " / " + figure(ratio, 2) + "×"
	}
	if missed {
		return "**" + text + "**"
	}
	return text
}
