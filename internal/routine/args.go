package routine

import (
	"strconv"
	"strings"
	"unsafe"

	"github.com/vkblas/vkblas/internal/kernel"
)

// Arg is an *Int, a scalar or an OperandSpec.
type Arg interface{ params(*paramList) }

// Ints holds the integers of a call that belong to no operand.
type Ints struct {
	Side, Uplo, TransA, TransB, Diag int
	// Batch is taken as 1 in the plain form.
	M, N, K, KL, KU, Batch int
	// These follow the execution type of gemm_ex, and of geam_ex.
	Algo, Solution, Flags, Semiring int
	// These are for eigenvalues.
	Vectors, Sort, Sweeps int
	Order, Formula        int
}

// Int describes one of them: a size, an enum or a hint.
type Int struct {
	Name string
	// at is its offset in Ints. A function in its place would move every call to the heap.
	at uintptr
	// CType is empty for the integer of the entry point's width.
	CType string
	// Key names it in profiles. Flag and Short are rocblas-bench's spellings where those differ.
	Key, Flag, Short, Usage string
	// Default is rocblas-bench's. An enum's values count from it.
	Default int
	// An enum has Words for its legal values, and Letters, which may be more, for logs.
	Words   []string
	Letters string
	// Unused, if set, is a value among those that no routine takes.
	Unused int
	// Most, if set, bounds a size.
	Most int
}

// The values of rocBLAS's enums.
const (
	NoTrans   = 111
	Trans     = 112
	ConjTrans = 113
	Upper     = 121
	Lower     = 122
	NonUnit   = 131
	Unit      = 132
	Left      = 141
	Right     = 142
	MinPlus   = 0
	Smallest  = 1

	OriginalVectors = 211
	NoVectors       = 213
	Unsorted        = 251
	Ascending       = 252
)

// The integers.
var (
	M     = size("m", "`rows`", unsafe.Offsetof(Ints{}.M))
	N     = size("n", "a vector's `length`, or columns", unsafe.Offsetof(Ints{}.N))
	K     = size("k", "the `length` of a product's sums, a triangular band's diagonals beside the main one, top_k's winners or gather's columns", unsafe.Offsetof(Ints{}.K))
	KL    = &Int{Name: "kl", Key: "KL", Flag: "kl", Usage: "a band's `diagonals` below the main one", Default: 32, at: unsafe.Offsetof(Ints{}.KL)}
	KU    = &Int{Name: "ku", Key: "KU", Flag: "ku", Usage: "a band's `diagonals` above the main one", Default: 32, at: unsafe.Offsetof(Ints{}.KU)}
	Batch = &Int{Name: "batch_count", Key: "batch_count", Usage: "the `count` of batches", Default: 1, at: unsafe.Offsetof(Ints{}.Batch)}
	Side  = &Int{
		Name: "side", Key: "side", Usage: "the `letter` L or R", CType: "rocblas_side",
		Default: Left, Words: []string{"left", "right"}, Letters: "LRB", at: unsafe.Offsetof(Ints{}.Side),
	}
	Uplo = &Int{
		Name: "uplo", Key: "uplo", Usage: "the `letter` U or L", CType: "rocblas_fill",
		Default: Upper, Words: []string{"upper", "lower"}, Letters: "ULF", at: unsafe.Offsetof(Ints{}.Uplo),
	}
	Diag = &Int{
		Name: "diag", Key: "diag", Usage: "the `letter` N or U", CType: "rocblas_diagonal",
		Default: NonUnit, Words: []string{"non-unit", "unit"}, Letters: "NU", at: unsafe.Offsetof(Ints{}.Diag),
	}
	Semiring = &Int{
		Name: "geam_ex_op", Key: "geam_ex_op", CType: "rocblas_geam_ex_operation",
		Words: []string{"min-plus", "plus-min"}, Letters: "01", at: unsafe.Offsetof(Ints{}.Semiring),
	}
	// OnlyTrans is TransA, under the name that it has in a routine with one matrix.
	OnlyTrans = operation("trans", "A", unsafe.Offsetof(Ints{}.TransA))
	TransA    = operation("transA", "A", OnlyTrans.at)
	TransB    = operation("transB", "B", unsafe.Offsetof(Ints{}.TransB))

	// RightSides is K, under the name that it has in a solver.
	RightSides = &Int{Name: "nrhs", Key: "nrhs", Usage: "the `count` of right-hand sides", Default: 1, at: K.at}
	Vectors    = &Int{
		Name: "evect", Key: "evect", Usage: "the `letter` V for eigenvectors, or N", CType: "rocblas_evect",
		Default: OriginalVectors, Words: []string{"original", "tridiagonal", "none"}, Letters: "VIN", Unused: OriginalVectors + 1, at: unsafe.Offsetof(Ints{}.Vectors),
	}
	Sort = &Int{
		Name: "esort", Key: "esort", Usage: "the `letter` N, or A for ascending eigenvalues", CType: "rocblas_esort",
		Default: Unsorted, Words: []string{"none", "ascending"}, Letters: "NA", at: unsafe.Offsetof(Ints{}.Sort),
	}
	Sweeps = &Int{Name: "max_sweeps", Key: "max_sweeps", Usage: "the most Jacobi `sweeps`", CType: "rocblas_int", Default: 100, at: unsafe.Offsetof(Ints{}.Sweeps)}

	// Winners is K, where it counts what a search finds.
	Winners = &Int{Name: K.Name, Key: K.Key, Flag: K.Flag, Short: K.Short, Usage: K.Usage, Default: K.Default, Most: kernel.MaxTopK, at: K.at}
	Order   = &Int{
		Name: "order", Key: "order", Usage: "the `letter` L for the largest elements, or S", CType: "int",
		Words: []string{"largest", "smallest"}, Letters: "LS", at: unsafe.Offsetof(Ints{}.Order),
	}
	// Formula counts through kernel.Samples. A log has the letter U for a user's own program, which it cannot repeat.
	Formula = &Int{
		Name: "formula", Key: "formula", Usage: "the `letter` S for a sigmoid, or M for a mixture of all other operations", CType: "int",
		Words: []string{"sigmoid", "mixture"}, Letters: "SMU", at: unsafe.Offsetof(Ints{}.Formula),
	}

	Algo     = &Int{Name: "algo", Key: "algo", CType: "rocblas_gemm_algo", at: unsafe.Offsetof(Ints{}.Algo)}
	Solution = &Int{Name: "solution_index", Key: "solution_index", CType: "int32_t", at: unsafe.Offsetof(Ints{}.Solution)}
	Flags    = &Int{Name: "flags", Key: "flags", CType: "uint32_t", at: unsafe.Offsetof(Ints{}.Flags)}
)

// The values of Algo and Flags that mean something here.
const algoBySolution, flagCheckSolution = 1, 8

// ChecksOnly reports a call that asks to be checked and not run.
func (v *Ints) ChecksOnly() bool { return v.Flags&flagCheckSolution != 0 }

func size(name, usage string, at uintptr) *Int {
	return &Int{Name: name, Key: strings.ToUpper(name), Flag: "size" + name, Short: name, Usage: usage, Default: 128, at: at}
}

func operation(name, matrix string, at uintptr) *Int {
	return &Int{
		Name: name, Key: "trans" + matrix, Flag: "transpose" + matrix, Usage: "the `letter` N, T or C", CType: "rocblas_operation",
		Default: NoTrans, Words: []string{"N", "T", "C"}, Letters: "NTC", at: at,
	}
}

// In finds the value.
func (p *Int) In(v *Ints) *int { return (*int)(unsafe.Add(unsafe.Pointer(v), p.at)) }

// IsSize reports whether p is a size or the batch count.
func (p *Int) IsSize() bool { return p.CType == "" }

// Text is a value as logs write it.
func (p *Int) Text(value int) string {
	if i := uint(value - p.Default); i < uint(len(p.Letters)) {
		return p.Letters[i : i+1]
	}
	return strconv.Itoa(value)
}

// Dim says which size gives an operand's rows or columns.
type Dim func(*Ints) *Int

func (p *Int) dim(*Ints) *Int { return p }

// pick is the size first while the enum has its first value, and otherwise second.
func (p *Int) pick(first, second *Int) Dim {
	return func(v *Ints) *Int {
		if *p.In(v) == p.Default {
			return first
		}
		return second
	}
}

// Of is the size's value. A nil Dim is 1.
func (d Dim) Of(v *Ints) int {
	if d == nil {
		return 1
	}
	return *d(v).In(v)
}

type scalarName string

const alpha, beta scalarName = "alpha", "beta"

// Access says whether an operand is read, written or both.
type Access int

// The kinds of access.
const (
	Read Access = 1 << iota
	Write
)

// Kind says which arguments go with an operand.
type Kind int

// The kinds of operand.
const (
	// Vector has an increment, and Matrix a leading dimension.
	Vector Kind = iota
	Matrix
	// List has neither. A batch's lists lie a stride apart, even in the batched form.
	List
	// Packed is a triangle with no gaps between its columns.
	Packed
	// Result is one value for each batch, packed in every form, on the host or the device.
	Result
	// Values is a few packed values for each batch, on the host or the device.
	Values
)

// Gate makes an access depend on a scalar not being zero. It is 1 more than the scalar's index.
type Gate int

const (
	always Gate = iota
	ifAlpha
	ifBeta
)

// OperandSpec describes an array argument.
type OperandSpec struct {
	Name   string
	Kind   Kind
	Access Access
	// Rows and Cols are those before any operation. Values have Count rows.
	Rows, Cols Dim
	Count      int
	Stored     Storage
	// Op, if set, is the operation that the routine applies to the matrix before all else.
	Op              *Int
	ReadIf, WriteIf Gate
	// Over names the operands that this output may be, exactly.
	Over []string
	// ByValue operands, if on the host, are read when the call is made. Only the plain form takes them there.
	ByValue bool
	// Holds is what a trial gives a solver here.
	Holds Content
}

func vector(name string, access Access) OperandSpec { return vectorOf(name, access, N.dim) }

func vectorOf(name string, access Access, length Dim) OperandSpec {
	return OperandSpec{Name: name, Kind: Vector, Access: access, Rows: length}
}

func matrix(name string, access Access) OperandSpec {
	return OperandSpec{Name: name, Kind: Matrix, Access: access, Rows: M.dim, Cols: N.dim}
}

// operated is an input that has those rows and columns once op is applied.
func operated(name string, op, rows, cols *Int) OperandSpec {
	return OperandSpec{Name: name, Kind: Matrix, Access: Read, Op: op, Rows: op.pick(rows, cols), Cols: op.pick(cols, rows)}
}

// factor is an operated input that a zero alpha turns off.
func factor(name string, op, rows, cols *Int) OperandSpec {
	return operated(name, op, rows, cols).gated(ifAlpha, always)
}

func result(name string) OperandSpec { return OperandSpec{Name: name, Kind: Result, Access: Write} }

func values(name string, access Access, count int) OperandSpec {
	return OperandSpec{Name: name, Kind: Values, Access: access, Count: count}
}

func (s OperandSpec) gated(readIf, writeIf Gate) OperandSpec {
	s.ReadIf, s.WriteIf = readIf, writeIf
	return s
}

func (s OperandSpec) over(names ...string) OperandSpec {
	s.Over = names
	return s
}

// Shape is the rows and columns of the array that holds the operand.
func (s *OperandSpec) Shape(v *Ints) (rows, cols int) {
	switch {
	case s.Kind == Values:
		return s.Count, 1
	case s.Kind == Packed:
		return packedLength(s.Rows.Of(v)), 1
	case s.Stored&banded != 0:
		below, above := s.bandWidths(v)
		return below + above + 1, s.Cols.Of(v)
	default:
		return s.Rows.Of(v), s.Cols.Of(v)
	}
}

// IsArray reports whether the operand is a vector, a list or a matrix, which are always on the device.
func (s *OperandSpec) IsArray() bool { return s.Kind <= Packed }

// IsSquare reports whether the operand is a matrix with one size for its rows and columns.
func (s *OperandSpec) IsSquare() bool { return s.Cols != nil && s.Rows(&Ints{}) == s.Cols(&Ints{}) }

// IsPartial reports whether the operand has entries that a call may leave alone.
func (s *OperandSpec) IsPartial() bool { return s.Count > 1 }

// IsTransposed reports whether the routine works on the operand's transpose.
func (s *OperandSpec) IsTransposed(v *Ints) bool { return s.Op != nil && *s.Op.In(v) != NoTrans }

// IncName is the name of the operand's increment or leading dimension: "incx", "lda".
func (s *OperandSpec) IncName() string {
	if s.Kind == Matrix {
		return "ld" + strings.ToLower(s.Name)
	}
	return "inc" + s.Name
}
