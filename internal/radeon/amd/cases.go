package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vkblas/vkblas/internal/check"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/internal/radeon"
)

// session is the run on one family.
type session struct {
	*options
	family        nulldevice.Family
	card          *radeon.Card
	handle, eager *engine.Handle
}

// plans are the check's two levels. The full one leaves out its large cases unless they are asked for.
func (o *options) plans() ([]check.Plan, error) {
	if o.name != "" {
		c, err := harness.Parse(o.name)
		return []check.Plan{{Cases: []harness.Case{c}}}, err
	}
	filter, err := check.NewFilter(strings.Split(o.functions, ","), strings.Split(o.types, ","))
	if err != nil {
		return nil, err
	}
	full, edges := filter.Plan(check.Full), map[harness.Case]bool{}
	for _, c := range check.Edges() {
		edges[c] = true
	}
	full.Cases = slices.DeleteFunc(full.Cases, func(c harness.Case) bool { return !o.large && !edges[c] })
	return []check.Plan{filter.Plan(check.Quick), full}, nil
}

func (s *session) runCases() error {
	plans, err := s.plans()
	for _, plan := range plans {
		err = errors.Join(err, s.runPlan(plan))
	}
	if s.functions+s.types+s.name != "" {
		return err
	}
	return errors.Join(err, s.runJobs(), s.checkCoverage())
}

func (s *session) runPlan(plan check.Plan) error {
	const mostShown = 20
	start, progress, repeated := time.Now(), check.Progress{Plan: plan}, 0
	for i, c := range slices.Concat(plan.Digested, plan.Cases) {
		outcome, err := s.runCase(c, false)
		if err == nil && outcome.Error == "" && s.card.Counts().Estimates > 0 {
			low := outcome
			if outcome, err = s.runCase(c, true); err == nil && outcome.Error == "" && outcome.Digest != low.Digest {
				outcome.Error = c.String() + ": the bits depend on the error of an approximate instruction"
			}
			repeated++
		}
		if err != nil {
			return err
		}
		progress.Note(check.Event{Index: i, Outcome: outcome})
	}
	report := progress.Report(s.handle.Device())
	for _, failure := range report.Failures[:min(len(report.Failures), mostShown)] {
		fmt.Printf("FAIL %s\n  repeat with: -case %s\n", failure.Error, failure.Case)
	}
	fmt.Printf("%v in %.0f s; %d ran again with the estimates erring upwards.\n", report.Counts, time.Since(start).Seconds(), repeated)
	if report.Digest.Digest != "" {
		fmt.Printf("  The %s digest is %s; this build carries %s. %s\n",
			[...]string{check.Quick: "quick", check.Full: "full"}[plan.Level], report.Digest.Digest, report.Expected, strings.Join(report.Differing, " "))
	}
	return report.Err()
}

// runCase runs one case alone, so that a fault of the card is its own.
func (s *session) runCase(c harness.Case, estimatesHigh bool) (outcome *check.Outcome, err error) {
	s.card.Prepare(s.seed<<32+uint64(c.Seed), estimatesHigh)
	err = check.Plan{Digested: []harness.Case{c}}.Run(context.Background(), s.handle, func(e check.Event) { outcome = e.Outcome })
	if fault := s.card.Fault(); err == nil && fault != nil {
		outcome.Error, outcome.Skipped = fault.Error(), false
	}
	return outcome, err
}
