package routine

import (
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines of rocSOLVER.
var (
	Getrf     = factorLU("getrf")
	GetrfNpvt = factorLU("getrf_npvt")
	Getf2     = factorLU("getf2")
	Getf2Npvt = factorLU("getf2_npvt")
	Getrs     = solver(Routine{
		Name: "getrs", Args: []Arg{OnlyTrans, N, RightSides, orderN(Read, Factors), givenPivots, rightSides},
		Plan: func(p *Placed) kernel.Job {
			s := p.solver()
			s.A = p.matrixAt(0)
			return s.SolveLU()
		},
	}, "", substitutions)
	Gesv = solver(Routine{
		Name: "gesv", Failure: singular, Args: []Arg{N, RightSides, orderN(Read|Write, Anything), list("ipiv", Write, N.dim), rightSides, info},
		Plan: func(p *Placed) kernel.Job { return p.solver().LU() },
	}, "", func(m, n, k float64) float64 { return elimination(m, n, k) + substitutions(m, n, k) })
	Getri               = invertLU("getri")
	GetriNpvt           = invertLU("getri_npvt")
	GetriOutofplace     = invertLU("getri_outofplace")
	GetriNpvtOutofplace = invertLU("getri_npvt_outofplace")

	Potrf = factorCholesky("potrf")
	Potf2 = factorCholesky("potf2")
	Potrs = solver(Routine{
		Name: "potrs", Args: []Arg{Uplo, N, RightSides, orderN(Read, Factor), rightSides},
		Plan: func(p *Placed) kernel.Job { return p.solver().SolveCholesky() },
	}, "", substitutions)
	Posv = solver(Routine{
		Name: "posv", Failure: indefinite, Args: []Arg{Uplo, N, RightSides, orderN(Read|Write, Definite), rightSides, info},
		Plan: func(p *Placed) kernel.Job { return p.solver().Cholesky() },
	}, "", func(m, n, k float64) float64 { return elimination(m, n, k)/2 + substitutions(m, n, k) })

	Geqrf = solver(Routine{
		Name: "geqrf", Args: []Arg{M, N, matrix("A", Read|Write), list("tau", Write, shorterSide)},
		Plan: func(p *Placed) kernel.Job { return p.solver().QR() },
	}, "", func(m, n, k float64) float64 { return 2 * elimination(m, n, k) })
	Ormqr = solver(Routine{
		Name: "ormqr", Refuses: onlyOwnTranspose,
		Args:   []Arg{Side, OnlyTrans, M, N, K, block("A", Read, order, K.dim).holding(Reflectors), givenWeights, matrix("C", Read|Write)},
		Within: [][2]Dim{{K.dim, order}},
		Plan: func(p *Placed) kernel.Job {
			// C·Q is the conjugate transpose of Qᴴ·Cᴴ.
			s, right := p.solver(), p.Side == Right
			if right {
				s.B = s.B.Transpose(true)
			}
			return s.ApplyQ((p.TransA != NoTrans) != right)
		},
	}, "unmqr", func(m, n, k float64) float64 { return 2 * m * n * k })
	Orgqr = solver(Routine{
		Name: "orgqr", Args: []Arg{M, N, K, matrix("A", Read|Write).holding(Reflectors), givenWeights},
		Within: [][2]Dim{{N.dim, M.dim}, {K.dim, N.dim}},
		Plan:   func(p *Placed) kernel.Job { return p.solver().FormQ(p.K) },
	}, "ungqr", func(m, n, k float64) float64 { return 2*m*n*k - (m+n)*k*k + 2*k*k*k/3 })
	Gels = solver(Routine{
		Name: "gels", Failure: "not of full rank", Refuses: onlyOwnTranspose,
		Args: []Arg{OnlyTrans, M, N, RightSides, matrix("A", Read|Write), block("B", Read|Write, longerSide, RightSides.dim), info},
		Plan: func(p *Placed) kernel.Job {
			// The LQ factors of a wide matrix are the QR factors of its conjugate transpose.
			s, wide := p.solver(), p.M < p.N
			if wide {
				s.A = s.A.Transpose(true)
			}
			return s.LeastSquares((p.TransA != NoTrans) != wide)
		},
	}, "", func(m, n, k float64) float64 { return 2*elimination(m, n, k) + 2*m*n*k })

	Syevj = eigensolver("syevj", "heevj", Sort, Vectors, Uplo, N, orderN(Read|Write, SelfAdjoint),
		scalarName("abstol"), result("residual"), Sweeps, result("n_sweeps"), list("W", Write, N.dim), info)
	Syev = eigensolver("syev", "heev", Vectors, Uplo, N, orderN(Read|Write, SelfAdjoint), list("D", Write, N.dim), list("E", Write, N.dim), info)
)

const singular, indefinite = "singular", "not positive definite"

var (
	info         = result("info")
	rightSides   = block("B", Read|Write, N.dim, RightSides.dim)
	givenPivots  = list("ipiv", Read, N.dim).holding(Pivots)
	givenWeights = list("tau", Read, K.dim).holding(Weights)
)

func orderN(access Access, content Content) OperandSpec {
	return square("A", access, N.dim, map[Content]Storage{Definite: hermitian, Factor: triangle}[content]).holding(content)
}

func elimination(m, n, _ float64) float64 {
	k := min(m, n)
	return m*n*k - (m+n)*k*k/2 + k*k*k/3
}

func substitutions(_, n, k float64) float64 { return n * n * k }

// rocSOLVER's unblocked routines are the blocked ones here.
func factorLU(name string) *Routine {
	r := Routine{Name: name, Failure: singular, Trial: Trial{Reference: "Getrf", Twin: strings.HasPrefix(name, "getf2")}, Plan: func(p *Placed) kernel.Job { return p.solver().LU() }}
	if r.Args = []Arg{M, N, matrix("A", Read|Write), list("ipiv", Write, shorterSide), info}; strings.HasSuffix(name, "_npvt") {
		r.Args = []Arg{M, N, matrix("A", Read|Write).holding(Dominant), info}
	}
	return solver(r, "", elimination)
}

func invertLU(name string) *Routine {
	r := Routine{Name: name, Failure: singular, Trial: Trial{Reference: "Getri"}, Args: []Arg{N, orderN(Read|Write, Factors), info}}
	if strings.HasSuffix(name, "_outofplace") {
		r.Args = []Arg{N, orderN(Read, Factors), block("C", Write, N.dim, N.dim), info}
	}
	if !strings.Contains(name, "_npvt") {
		r.Args = slices.Insert(r.Args, 2, Arg(givenPivots))
	}
	r.Plan = func(p *Placed) kernel.Job {
		s := p.solver()
		s.B = p.wholeAt(p.Routine.lastMatrix())
		return s.InvertLU()
	}
	return solver(r, "", func(m, n, k float64) float64 { return 2 * elimination(m, n, k) })
}

func factorCholesky(name string) *Routine {
	return solver(Routine{
		Name: name, Failure: indefinite, Args: []Arg{Uplo, N, orderN(Read|Write, Definite), info}, Trial: Trial{Reference: "Potrf", Twin: name != "potrf"},
		Plan: func(p *Placed) kernel.Job { return p.solver().Cholesky() },
	}, "", func(m, n, k float64) float64 { return elimination(m, n, k) / 2 })
}

// eigensolver's routines without the further arguments sort, and take as many sweeps as they need.
func eigensolver(name, complexName string, args ...Arg) *Routine {
	return solver(Routine{
		Name: name, Failure: "not converged", Args: args, Longest: kernel.MaxJacobiOrder, Trial: Trial{Reference: "Syevj", Scalars: []float64{0}},
		Plan: func(p *Placed) kernel.Job {
			j := kernel.Jacobi{Solver: p.solver(), Vectors: p.Vectors == OriginalVectors, Sorts: true, MostSweeps: Sweeps.Default}
			if !p.Routine.Has(Sweeps) {
				return kernel.InOrder(j.Job(), kernel.ZeroList(p.KernelType().Real(), p.numbers("E").Operand, p.N, p.Batch))
			}
			j.Sorts, j.MostSweeps, j.Tolerance = p.Sort == Ascending, p.Sweeps, real(p.Scalars[0].Value)
			j.Residuals, j.Sweeps = p.numbers("residual"), p.numbers("n_sweeps")
			return j.Job()
		},
	}, complexName, func(_, n, _ float64) float64 { return 4.5 * n * n * n }) // the usual count for the QR algorithm with vectors
}
