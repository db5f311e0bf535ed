package check

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Print writes the table, the digests, the failures and the counts.
func (report *Report) Print(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(report.Rows) > 0 {
		fmt.Fprintln(table, "\nroutine\ttype\tcases\tfailed\tskipped\tworst error")
	}
	for _, row := range report.Rows {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%s\n",
			row.Routine, row.Type, row.Passed+row.Failed+row.Skipped, row.Failed, row.Skipped, row.verdict())
	}
	if report.Digest.Digest != "" {
		fmt.Fprintln(table, "\nroutine\tdigest")
		for _, d := range report.Digests {
			fmt.Fprintf(table, "%s\t%s\t%s\n", d.Routine, d.Digest, d.verdict())
		}
		verdict := report.verdict()
		if report.NotRun > 0 {
			verdict += ", as far as it ran"
		}
		fmt.Fprintf(table, "overall\t%s\t%s\n", report.Digest.Digest, verdict)
	}
	_ = table.Flush() // as with all printing
	for _, failure := range report.Failures {
		fmt.Fprintf(out, "\n%v\n", failure)
	}
	for _, running := range report.Running {
		fmt.Fprintf(out, "\nWAS RUNNING %s\n  repeat: %s\n", running.Case, running.Repeat)
	}
	if report.NotRun > 0 {
		fmt.Fprintf(out, "\nThe run was cut short, with %d cases to go.\n", report.NotRun)
	}
	fmt.Fprintf(out, "\n%v\n", report.Counts)
}

// PrintFaults is Print without the routines that passed.
func (report Report) PrintFaults(out io.Writer) {
	const mostFailures = 30
	report.Rows = slices.DeleteFunc(slices.Clone(report.Rows), func(row Row) bool { return row.Failed == 0 })
	report.Digests = slices.DeleteFunc(slices.Clone(report.Digests), func(d Digest) bool { return d.Differing == nil })
	report.Failures = report.Failures[:min(len(report.Failures), mostFailures)]
	report.Print(out)
}

func (c Counts) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", c.Passed, c.Failed, c.Skipped)
}

func (f Failure) String() string { return "FAIL " + f.Error + "\n  repeat: " + f.Repeat }

func (row Row) verdict() string {
	switch {
	case row.Failed > 0 && row.Worst.Share <= 1:
		return "WRONG"
	case row.Passed+row.Failed == 0:
		return "not run: " + row.SkipReason
	default:
		return row.Worst.String()
	}
}

func (d Digest) verdict() string {
	switch {
	case len(d.Differing) == 0:
		return "matches this build"
	case d.Routine == "":
		return "DIFFERS from " + d.Expected
	default:
		return "DIFFERS from " + d.Expected + " in " + strings.Join(d.Differing, ", ")
	}
}
