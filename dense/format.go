package dense

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// A size above twice shownAtEachEnd is printed with a gap in the middle.
const shownAtEachEnd = 4

// shown lists the ranges of a size that are printed.
func shown(size int) [][2]int {
	if size > 2*shownAtEachEnd {
		return [][2]int{{0, shownAtEachEnd}, {size - shownAtEachEnd, size}}
	}
	return [][2]int{{0, size}}
}

// Format prints the shape and the values, each with the verb and flags that are given: "%.2f".
// It waits for the device, and downloads only what it shows. After an error it prints that.
func (a *Array[T]) Format(state fmt.State, verb rune) {
	if verb == 's' {
		verb = 'v'
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%v %s", a.shape, strings.TrimPrefix(fmt.Sprintf("%T", *new(T)), "blas."))
	for gap, members := range shown(a.shape.Count) {
		text.WriteString(strings.Repeat("\n…", gap))
		for b := members[0]; b < members[1]; b++ {
			if a.shape.Count > 1 {
				fmt.Fprintf(&text, "\n[%d]", b)
			}
			text.WriteString(a.Member(b).table(fmt.FormatString(state, verb)))
		}
	}
	if err := a.c.Err(); err != nil {
		fmt.Fprint(state, err)
		return
	}
	fmt.Fprint(state, text.String())
}

// table has a line for each row of a single matrix, each after a line break.
func (a *Array[T]) table(format string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	for gap, rows := range shown(a.shape.Rows) {
		lines := make([]string, rows[1]-rows[0])
		for gap, cols := range shown(a.shape.Cols) {
			block, _ := a.Block(rows[0], rows[1], cols[0], cols[1]).Rows() // the error sticks
			for i, row := range block {
				lines[i] += strings.Repeat("…\t", gap)
				for _, value := range row {
					lines[i] += fmt.Sprintf(format, value) + "\t"
				}
			}
		}
		for i, line := range lines {
			if gap > 0 && i == 0 {
				fmt.Fprint(table, "\n", strings.Repeat("⋮\t", strings.Count(line, "\t")))
			}
			fmt.Fprint(table, "\n", line)
		}
	}
	// Only a whole line is padded.
	fmt.Fprintln(table)
	_ = table.Flush() // to memory
	return strings.TrimSuffix(text.String(), "\n")
}

// String waits for the device, and gives the places of each member, or the context's error.
func (x *Indices) String() string {
	members, err := x.Members()
	switch {
	case err != nil:
		return err.Error()
	case len(members) == 1:
		return fmt.Sprint(members[0])
	}
	return fmt.Sprint(members)
}

// String names an expression by its shape.
func (e Expr) String() string { return "an expression of " + e.shape.String() }
