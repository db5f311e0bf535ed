package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file holds the two tables of docs/performance.md.

// Headline is a Markdown table of the headline set's rows: all, or those of some routines.
func (r *Report) Headline(routines ...string) string {
	table := "| Work | Size | Time | Rate | Of the roof | Beside cuBLAS |\n|---|---|---|---|---|---|\n"
	for _, row := range r.inSet(HeadlineSet).where(func(row *Row) bool { return row.US > 0 && keeps(routines, row.Routine) }) {
		rate, share := figure(row.GBPS, 0)+" GB/s", figure(row.Share, 2)
		switch {
		case row.Bytes < MinSize:
			rate, share = "", ""
		case row.Variant == string(upload) || row.Variant == string(download):
			share = ""
		case row.Flops > 0 && row.Batch == 1:
			if rate = figure(row.GFLOPS/1e3, 1) + " TFLOP/s"; r.RoofGFLOPS[row.Type] == 0 {
				share = "" // matrix units have no measured roof
			}
		}
		table += tableLine(row.Type+" "+row.name(), row.size(), duration(row.US), rate, share, times(row.PeerRatio))
	}
	return table
}

// Misses is a Markdown table with a line for each set that has a target.
func (r *Report) Misses() string {
	table := "| Set | Types | Missed | Beside cuBLAS: least, median | Furthest from its target |\n|---|---|---|---|---|\n"
	for _, set := range Sets {
		rows := r.inSet(set).where(func(row *Row) bool { return row.US > 0 && row.Target != Target{} })
		if len(rows) == 0 {
			continue
		}
		var types []string
		var ratios []float64
		var missed []*Row
		for _, row := range rows {
			if !slices.Contains(types, row.Type) {
				types = append(types, row.Type)
			}
			if row.PeerRatio > 0 {
				ratios = append(ratios, row.PeerRatio)
			}
			if row.Missed {
				missed = append(missed, row)
			}
		}
		var beside, worst string
		if slices.Sort(ratios); ratios != nil {
			beside = times(ratios[0]) + ", " + times((ratios[(len(ratios)-1)/2]+ratios[len(ratios)/2])/2)
		}
		if missed != nil {
			row := slices.MinFunc(missed, func(a, b *Row) int { return cmp.Compare(a.attained(), b.attained()) })
			worst = fmt.Sprintf("%s %s, %s: %s", row.Type, row.name(), row.size(), row.shortfall())
		}
		table += tableLine(set, strings.Join(types, ", "), fmt.Sprintf("%d of %d", len(missed), len(rows)), beside, worst)
	}
	return table + r.randomVerdict()
}

// attained is the least part of any of its targets that the row reaches.
func (row *Row) attained() float64 {
	least := 1.0
	for _, m := range row.misses() {
		least = min(least, m.attained)
	}
	return least
}

func (row *Row) size() string {
	size := strings.ReplaceAll(row.shape(), "x", "×")
	if row.Batch > 1 {
		return fmt.Sprintf("%d of %s", row.Batch, size)
	}
	return size
}

func tableLine(cells ...string) string {
	for i, cell := range cells {
		cells[i] = markdownEscaper.Replace(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func duration(us float64) string {
	threeDigits, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", us), 64)
	return time.Duration(threeDigits*1e3 + 0.5).String()
}

func times(ratio float64) string {
	switch {
	case ratio == 0:
		return ""
	case ratio < 10:
		return figure(ratio, 2) + "×"
	}
	return figure(ratio, 0) + "×"
}
