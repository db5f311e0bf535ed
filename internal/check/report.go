package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/vk"
)

// Report is the outcome of a plan.
type Report struct {
	Device vk.Info `json:"device"`
	Counts
	// Digest covers every routine that ran.
	Digest
	Digests  []Digest  `json:"digests"`
	Rows     []Row     `json:"rows"`
	Failures []Failure `json:"failures"`
	// NotRun counts the cases that a run which was cut short did not finish. Running lists those that it had started.
	NotRun  int       `json:"not_run,omitempty"`
	Running []Failure `json:"running,omitempty"`
}

// Counts counts cases.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Add counts one outcome.
func (c *Counts) Add(passed, skipped bool) {
	switch {
	case passed:
		c.Passed++
	case skipped:
		c.Skipped++
	default:
		c.Failed++
	}
}

// Row sums up one routine and type.
type Row struct {
	Routine string `json:"routine"`
	Type    string `json:"type"`
	Counts
	Worst harness.Deviation `json:"worst"`
	// SkipReason is why the first skipped case was.
	SkipReason string `json:"skip_reason,omitempty"`
}

// Failure is one case that failed.
type Failure struct {
	Case  string `json:"case"`
	Error string `json:"error"`
	// Repeat is the command that runs it again.
	Repeat string `json:"repeat"`
}

// RepeatCommand is the command line that runs one case.
func RepeatCommand(device vk.Info, c harness.Case) string {
	return fmt.Sprintf("vkblas-check --device %d --case %v", device.Index, c)
}

func newReport(device vk.Info, results []result, found, carried map[string]string) *Report {
	report := &Report{Device: device, Digest: combine("", found, carried), Digests: []Digest{}, Failures: []Failure{}}
	slices.SortStableFunc(results, func(a, b result) int {
		return cmp.Or(cmp.Compare(a.Routine.Name, b.Routine.Name), cmp.Compare(typeRank(a.Case), typeRank(b.Case)))
	})
	for i, r := range results {
		newRoutine := i == 0 || r.Routine.Name != results[i-1].Routine.Name
		if newRoutine || r.Type() != results[i-1].Type() {
			report.Rows = append(report.Rows, Row{Routine: r.Routine.Name, Type: r.Type().String()})
		}
		if newRoutine {
			if d := combine(r.Routine.Name, found, carried); d.Digest != "" {
				report.Digests = append(report.Digests, d)
			}
		}
		report.record(&report.Rows[len(report.Rows)-1], r)
	}
	return report
}

// typeRank is -1 for integers.
func typeRank(c harness.Case) int { return slices.Index(dtype.Elements, c.Type()) }

func (report *Report) record(row *Row, r result) {
	report.Add(r.Error == "", r.Skipped)
	row.Add(r.Error == "", r.Skipped)
	row.Worst = row.Worst.Max(r.Worst)
	switch {
	case r.Skipped:
		row.SkipReason = cmp.Or(row.SkipReason, r.Error)
	case r.Error != "":
		report.Failures = append(report.Failures, Failure{r.String(), r.Error, RepeatCommand(report.Device, r.Case)})
	}
}

// Err wraps harness.ErrWrong if a case failed or a digest differs. It is another error if every case was skipped.
func (report *Report) Err() error {
	switch {
	case report.Failed > 0:
		return fmt.Errorf("%w in %d of %d cases", harness.ErrWrong, report.Failed, report.Failed+report.Passed)
	case len(report.Differing) > 0:
		return fmt.Errorf("%w: the bits differ from those that this build carries", harness.ErrWrong)
	case report.Passed > 0:
		return nil
	case report.Skipped > 0:
		return fmt.Errorf("every case was skipped: %s", report.Rows[0].SkipReason)
	default:
		return errors.New("there was no case to run")
	}
}
