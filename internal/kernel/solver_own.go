package kernel

import (
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// This file plans the solvers' pipelines for one shape, which keep real problems in registers.
// They have the bits of the kernels for any shape, so the choice is free.

// ownKernel is one on shaders/skeleton/registers.glsl.
type ownKernel struct {
	*Kernel
	pivots, inverts, byColumns bool
	// An invocation holds a whole problem of up to alone words. Otherwise it holds up to lines lines, in up to words. These were fastest.
	alone, lines, words int
}

var (
	ownLU       = ownKernel{pivots: true, alone: 72, lines: 3, words: 66}.define("own_lu")
	ownCholesky = ownKernel{alone: 42, lines: 3, words: 100}.define("own_cholesky")
	ownInverse  = ownKernel{inverts: true, alone: 36, lines: 2, words: 64}.define("own_inverse")
	ownQR       = ownKernel{byColumns: true, alone: 20, lines: 4, words: 48}.define("own_qr")
	ownJacobi   = defineOwn("own_jacobi", []string{"order", "slot", "sharers"}, func(k *Kernel, s Solver) teamShape { return (&Jacobi{Solver: s, Vectors: true}).ownShape(k) })
)

func (k ownKernel) define(name string) ownKernel {
	k.Kernel = defineOwn(name, []string{"rows", "cols", "others", "block", "slot", "along", "listed"}, func(_ *Kernel, s Solver) teamShape { return k.shape(&s) })
	return k
}

// defineOwn lists, for a survey, the pipeline of one problem.
func defineOwn(name string, constants []string, shape func(*Kernel, Solver) teamShape) *Kernel {
	return define(Kernel{
		Name: name, MayFuse: true, Types: realTypes, constants: slices.Concat([]string{"group", "team", "held"}, constants, []string{"fuses"}),
		unrolls: true, limits: func(Variant) Limits { return Limits{Waves: 1} },
		variants: func(t *target, v Variant) []Variant {
			if !t.survey || t.spillsEarly() {
				return nil
			}
			const n = 24
			s := Solver{Type: v.input(), A: Matrix{Shape: Dense(n, n, n)}, B: Matrix{Shape: Dense(n, 1, n)}, List: Numbers{Operand: Operand{Base: 1}}}
			return []Variant{shape(v.Kernel, s).variant}
		},
	})
}

const (
	// longestOwn bounds the rows and columns of a problem, but for a panel of LU, which has ownPanelBytes.
	longestOwn, mostOwnSides, ownPanelBytes = 64, 8, 128 << 10
	// wave is that of a Radeon.
	wave = 64
)

// tallestOwn is the height of the narrowest panel that is worth a dispatch.
func (s *Solver) tallestOwn() int { return ownPanelBytes / fewColumns / s.Type.Size() }

// weighed notes the size of the caller's work, which its parts then go by.
func (s Solver) weighed() Solver {
	s.bytes = max(s.bytes, s.Batch*s.A.Rows*s.A.Cols*s.Type.Size())
	return s
}

// atOnce is one dispatch if that can hold the problem, and otherwise the steps.
func (s Solver) atOnce(k *Kernel, mode Flags, inSteps func(Solver) Job) Job {
	whole := &team{s.weighed(), k, mode}
	if s.fits(math.MaxInt) {
		return whole
	}
	if s.Portable || max(s.A.Rows, s.A.Cols) > longestOwn || !whole.hasOwnShape() {
		return inSteps(whole.Solver)
	}
	// Registers hold a little more. The steps have other bits, so the size of the batch must not decide.
	return chosen(func(l *Launcher) Job {
		if l.takesOwn(&s) && !whole.spills(l) {
			return whole
		}
		return inSteps(whole.Solver)
	})
}

// takesOwn leaves out a CPU, which takes ten seconds to compile such a pipeline, and a driver that would spill it.
func (l *Launcher) takesOwn(s *Solver) bool {
	return (l.Kind != vk.CPU || l.options.OwnPipelines) && !l.Guards(s.Type) && !l.spillsEarly()
}

// grants reports whether the work repays a pipeline of its own, and the launcher has not met too many.
func (l *Launcher) grants(s *Solver, shape teamShape) bool {
	const ownSolverBytes = 1 << 20
	return l.takesOwn(s) && shape.group <= l.MaxGroupSize && (s.bytes >= ownSolverBytes || l.options.OwnPipelines) && l.admits(shape.variant)
}

// hasOwnShape reports whether the job is one that registers can hold.
func (t *team) hasOwnShape() bool {
	rows, cols := t.A.sides()
	_, others := t.B.sides()
	switch {
	case t.Type.IsComplex() || cols > rows:
		return false
	case rows > longestOwn:
		return t.kernel == luKernel && t.mode == flagFactors && rows <= t.tallestOwn() && cols <= widestPanel && powerOfTwo(rows)*cols*t.Type.Size() <= ownPanelBytes
	case t.mode&flagIdentity != 0:
		return true
	default:
		return t.mode&flagFactors != 0 && others <= mostOwnSides && (others > 0) == (t.mode&flagSolves != 0)
	}
}

// spills reports the one shape that RADV has too few registers for: least squares on long columns of f64.
func (t *team) spills(l *Launcher) bool {
	const longest = 60
	rows, _ := t.A.sides()
	return l.Family != "" && t.kernel == qrKernel && t.mode&flagSolves != 0 && t.Type == dtype.F64 && rows > longest
}

// getsOwn returns the job's own shape, if it is to run in that. One that atOnce chose has no other.
func (t *team) getsOwn(l *Launcher) (s teamShape, gets bool) {
	if !t.hasOwnShape() || t.spills(l) {
		return s, false
	}
	switch {
	case t.mode&flagIdentity != 0:
		s = ownInverse.shape(&t.Solver)
	case t.kernel == qrKernel:
		s = ownQR.shape(&t.Solver)
	case t.kernel == choleskyKernel:
		s = ownCholesky.shape(&t.Solver)
	default:
		s = ownLU.shape(&t.Solver)
	}
	return s, max(t.A.Rows, t.A.Cols) <= longestOwn && !t.fits(math.MaxInt) || l.grants(&t.Solver, s)
}

func (k ownKernel) shape(t *Solver) (s teamShape) {
	rows, cols := t.A.sides()
	_, others := t.B.sides()
	lines, length, sides, along := rows, cols, others, t.A.Transposed
	switch s.chunk = others; {
	case k.inverts:
		others, sides, along = 0, 0, false
	case k.byColumns:
		lines, length, sides, along = cols+others, rows, 0, !along
	}
	words, block := (length+sides)*t.Type.Size()/4, 4
	switch {
	case rows > longestOwn:
		// Panels of many heights share a pipeline. In f64, a Radeon has too few registers for the largest workgroup.
		largestGroup := 4096 / t.Type.Size()
		rows = powerOfTwo(rows)
		lines, s.size = rows, min(max(rows/2, wave), largestGroup)
		if 2*words > k.words || rows*words >= ownPanelBytes/4 {
			s.size = min(rows, largestGroup)
		}
	case lines*words <= k.alone:
		s.size = 1
	default:
		s.size = k.cheapestTeam(lines, words)
	}
	if s.group = groupOfTeams(s.size); s.size == 1 || length <= block+2 {
		block = length
	}

	// Short columns, and lines that lie along memory, would waste most of each access.
	const shortColumn, sector, stagedBytes, stagedForEach = 12, 32, 30 << 10, 400
	unit := powerOfTwo(s.size) // so that neighbouring teams' banks follow on
	slot := (ceilDiv((lines|oneIf(along))*(length+sides), unit) | 1) * unit
	bytes := (slot+cols+1)*t.Type.Size() + 40
	if (lines <= shortColumn && s.size*t.Type.Size() < sector || along) && bytes <= stagedForEach*s.size && bytes*s.group/s.size <= stagedBytes {
		s.slot = slot
	}
	s.variant = Variant{Kernel: k.Kernel, Type: t.Type.String()}.
		with(s.group, s.size, ceilDiv(lines, s.size), rows, cols, others, block, s.slot, oneIf(along), oneIf(t.List.Base != 0), oneIf(t.fuses()))
	return s
}

// cheapestTeam counts the lanes that a problem takes, idle ones too. Each does about a line's work more than it has lines.
func (k ownKernel) cheapestTeam(lines, words int) (best int) {
	least := math.MaxInt
	for held := max(min(k.words/words, k.lines), 1); held > 0; held-- {
		size := ceilDiv(lines, held)
		// The search for a pivot shuffles within powers of two.
		if unit := min(powerOfTwo(size), 32>>oneIf(size > 32)); k.pivots {
			size = ceilDiv(size, unit) * unit
		}
		group := groupOfTeams(size)
		if cost := (ceilDiv(lines, size) + 1) * ceilDiv(group, wave) * wave * 100 / (group / size); cost < least {
			best, least = size, cost
		}
	}
	return best
}

// groupOfTeams is the smallest workgroup whose waves are nearly full, or else the fullest.
func groupOfTeams(size int) int {
	best, fullest := size, 0
	for lanes := wave; lanes <= vk.GroupSize && fullest < 85; lanes += wave {
		if share := 100 * (lanes - lanes%size) / lanes; share > fullest {
			best, fullest = lanes-lanes%size, share
		}
	}
	return best
}

func (j *Jacobi) getsOwn(l *Launcher) (s teamShape, gets bool) {
	const longestInF32 = 96
	if j.Type.IsComplex() || j.A.Rows > max(longestOwn, longestInF32*oneIf(j.Type == dtype.F32)) {
		return s, false
	}
	s = j.ownShape(ownJacobi)
	if !j.isSmall() {
		// Blocks have other bits, so the size of the batch must not decide.
		return s, !j.Portable && l.takesOwn(&j.Solver)
	}
	return s, l.grants(new(j.weighed()), s)
}

func (j *Jacobi) ownShape(k *Kernel) (s teamShape) {
	n, pairs, words := j.A.Rows, j.even()/2, j.Type.Size()/4
	// An invocation holds two rows of the vectors up to so many words, and then one; and past an order, half of one.
	const twoRowWords, wholeRowOrder = 12, 32
	sharers := 1 + oneIf(n > wholeRowOrder)
	s.size = pairs * sharers << oneIf(n*words > twoRowWords)
	s.group = max(wave/s.size, 1) * s.size
	s.slot = (ceilDiv((jacobiState+2*pairs+2*pairs*(pairs+1))*words, 4) | 1) * 4 / words
	s.variant = Variant{Kernel: k, Type: j.Type.String()}.with(s.group, s.size, ceilDiv(n*sharers, s.size)*oneIf(j.Vectors), n, s.slot, sharers, oneIf(j.fuses()))
	return s
}
