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
	"github.com/vkblas/vkblas/internal/routine"
)

// session is the run on one family.
type session struct {
	*options
	family nulldevice.Family
	card   *radeon.Card
	// far and own give products and solvers the pipelines that otherwise take gigabytes, or batches of many megabytes.
	usual, far, own *engine.Handle
}

func (o *options) filter() (check.Filter, error) {
	return check.NewFilter(strings.Split(o.functions, ","), strings.Split(o.types, ","))
}

// plans are the check's two levels. The full one leaves out its large cases unless they are asked for.
func (o *options) plans() ([]check.Plan, error) {
	if o.name != "" {
		c, err := harness.Parse(o.name)
		return []check.Plan{{Cases: []harness.Case{c}}}, err
	}
	filter, err := o.filter()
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
	if err != nil {
		return err
	}
	if s.name != "" {
		return errors.Join(s.runPlan("Case", s.usual, plans[0]), s.runProducts(plans[0].Cases))
	}
	quick, full := plans[0], plans[1]
	if err = s.runPlan("Quick level", s.usual, quick); s.short {
		full = check.Plan{Cases: s.sample(slices.Concat(full.Digested, full.Cases))}
	}
	err = errors.Join(err, s.runPlan("Full level", s.usual, full), s.runProducts(slices.Concat(quick.Digested, quick.Cases)))
	filter, _ := s.filter() // plans has passed it
	if shapes := slices.DeleteFunc(check.OfOneShape(false), func(c harness.Case) bool { return !filter.Keeps(c) }); len(shapes) > 0 {
		err = errors.Join(err, s.runPlan("Triangles and bands with a pipeline for their shape", s.own, check.Plan{Cases: shapes}))
	}
	if err = errors.Join(err, s.runOwnSolvers(filter)); s.functions+s.types != "" {
		return err
	}
	return errors.Join(err, s.runJobs(), s.checkCoverage())
}

// sample keeps a part of the cases, and each that is the first to ask for a pipeline.
func (s *session) sample(cases []harness.Case) (kept []harness.Case) {
	const every = 7 // which shares no factor with the turns that forms and kinds of data take
	built := len(s.usual.Launcher().Built())
	for i, c := range cases {
		var err error
		s.card.Idle(func() { _, err = harness.Execute(s.usual, c, s.usual.Run) })
		before := built
		if built = len(s.usual.Launcher().Built()); built > before || i%every == 0 || errors.Join(err, s.card.Fault()) != nil {
			kept = append(kept, c)
		}
	}
	return kept
}

// checkCoverage fails unless every variant that the library can launch has run.
func (s *session) checkCoverage() error {
	ran, all := s.card.Executed(), s.usual.Launcher().Variants()
	var missed []error
	for _, v := range all {
		if !slices.Contains(ran.Variants, v) {
			missed = append(missed, fmt.Errorf("nothing executed %v", v))
		}
	}
	fmt.Printf("Variants: %d of %d ran, and %d that are not listed. They have %d opcodes.\n",
		len(all)-len(missed), len(all), len(ran.Variants)-len(all)+len(missed), len(ran.Opcodes))
	fmt.Printf("Pipelines: %d with waves of 64 and %d with waves of 32; %d with dual issue.\n", ran.ByLanes[64], ran.ByLanes[32], ran.DualIssuing)
	return errors.Join(missed...)
}

// runProducts runs the products among the cases again, in their _ex forms, which have every type,
// on the pipelines that the library keeps for large ones.
func (s *session) runProducts(cases []harness.Case) (err error) {
	// A pipeline for one shape takes only full workgroups.
	const longestSmall, fullGroups = 32, 300
	var far, own check.Plan
	for _, c := range cases {
		switch {
		case !c.Routine.Fast || !c.IsEx() && s.name == "":
		case max(c.M, c.N, c.K) > longestSmall:
			far.Cases = append(far.Cases, c)
		case c.Form == routine.Plain:
			// With a tile, it leaves the small kernel and is still too small for matrix units.
			c.Tile = 1
			far.Cases = append(far.Cases, c)
		case !c.Portable || !s.short:
			if s.name == "" {
				c.Batch = fullGroups
			}
			own.Cases = append(own.Cases, c)
		}
	}
	if far.Len() > 0 {
		err = s.runPlan("Products with far lines", s.far, far)
	}
	if own.Len() > 0 {
		err = errors.Join(err, s.runPlan("Products with a pipeline for their shape", s.own, own))
	}
	return err
}

// runOwnSolvers holds the pipelines for one shape to the bits of those for any.
func (s *session) runOwnSolvers(filter check.Filter) error {
	var plan check.Plan
	var differing []error
	for i, c := range check.OwnSolvers() {
		const every = 8 // each takes seconds to compile
		if !filter.Keeps(c) || s.short && i%every != 0 {
			continue
		}
		plan.Cases = append(plan.Cases, c)
		usual, err := s.runCase(s.usual, c)
		if err != nil {
			return err
		}
		if !s.sameWithHighEstimates(s.own, c, usual.Digest) {
			differing = append(differing, fmt.Errorf("the pipeline for one shape has other bits in %v", c))
		}
	}
	if plan.Len() == 0 {
		return nil
	}
	return errors.Join(errors.Join(differing...), s.card.Fault(), s.runPlan("Solvers with a pipeline for their shape", s.own, plan))
}

func (s *session) runPlan(title string, h *engine.Handle, plan check.Plan) error {
	const mostShown = 20
	start, progress, repeated := time.Now(), check.Progress{Plan: plan}, 0
	for i, c := range slices.Concat(plan.Digested, plan.Cases) {
		outcome, err := s.runCase(h, c)
		if err != nil {
			return err
		}
		if outcome.Error == "" && s.card.Counts().Estimates > 0 {
			if repeated++; !s.sameWithHighEstimates(h, c, outcome.Digest) {
				outcome.Error = "the bits change with the error of an approximate instruction, or with the order of the waves"
			}
		}
		if fault := s.card.Fault(); fault != nil {
			outcome.Error, outcome.Skipped = fault.Error(), false
		}
		progress.Note(check.Event{Index: i, Outcome: outcome})
	}
	report := progress.Report(h.Device())
	for _, failure := range report.Failures[:min(len(report.Failures), mostShown)] {
		fmt.Printf("FAIL %s\n  repeat with: -case %s\n", failure.Error, failure.Case)
	}
	fmt.Printf("%s: %v, in %.0f s. %d ran twice, with the estimates low and high.\n", title, report.Counts, time.Since(start).Seconds(), repeated)
	switch {
	case report.Differing != nil:
		fmt.Printf("  The digest %s DIFFERS from %s in %s.\n", report.Digest.Digest, report.Expected, strings.Join(report.Differing, ", "))
	case report.Digest.Digest != "":
		fmt.Printf("  The digest %s matches this build.\n", report.Digest.Digest)
	}
	return report.Err()
}

// runCase runs one case alone, so that a fault of the card is its own, and its name and the seed repeat it.
func (s *session) runCase(h *engine.Handle, c harness.Case) (outcome *check.Outcome, err error) {
	s.card.Prepare(s.seed<<32+uint64(c.Seed), false)
	err = check.Plan{Digested: []harness.Case{c}}.Run(context.Background(), h, func(e check.Event) { outcome = e.Outcome })
	return outcome, err
}

func (s *session) sameWithHighEstimates(h *engine.Handle, c harness.Case, digest string) bool {
	s.card.Prepare(^(s.seed<<32 + uint64(c.Seed)), true)
	output, err := harness.Execute(h, c, h.Run)
	return err == nil && output.Digest() == digest
}
