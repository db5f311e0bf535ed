package kernel

import (
	"fmt"
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Gemm is D = alpha·op(A)·op(B) + beta·C, where op(A) is M by K and op(B) is K by N.
type Gemm struct {
	// Input is the type of A and B, and Output that of C and D.
	Input, Output  dtype.Type
	M, N, K, Batch int
	// The steps of A and B are those of op(A) and op(B): their columns or their rows are contiguous, and the step of a
	// dimension of 1 may be 0. The columns of C and D are contiguous, and D may be C. An operand without a Base counts as having a scalar of zero.
	A, B, C, D             Operand
	ConjugateA, ConjugateB bool
	// Scalars are of the type that Input is computed in, or f16 if Narrow.
	Scalars [2]Scalar
	// Portable asks for the same bits on every device, at about half the speed.
	Portable bool
	// Tile, if set, is used in place of the launcher's choice. It comes from [Launcher.Tiles] or [Launcher.Trials].
	Tile Tile

	structure Flags
	// chained keeps k in as few chunks as can be, so that the product needs no workspace.
	chained bool
}

// productArguments is the push constant block of shaders/skeleton/product.glsl.
type productArguments struct {
	scalars [2][16]byte
	starts  [4]start
	leading [4]uint32
	sizes   [3]uint32
	flags   Flags
}

// The flags of a product. Each of the first three is followed by those of the later operands.
const (
	flagTableA   Flags = 1 << 15
	flagTurnedA  Flags = 1 << 19
	flagAlignedA Flags = 1 << 21
	flagWideC    Flags = 1 << 25
	// The length of a chunk follows, in units of chunkUnit, less one.
	chunkAt = 26
)

// product is a Gemm, or a part of one, as the kernels see it.
type product struct {
	input    dtype.Type
	portable bool
	m, n, k  int
	batch    int
	// operands are A, B, C and D, and sizes the bytes of their elements.
	operands [4]Operand
	sizes    [4]int
	scalars  [2]Scalar
	// flags says what is conjugated, and has the structure.
	flags Flags
}

// The places of a product's operands.
const opA, opB, opC, opD = 0, 1, 2, 3

func (g *Gemm) product() product {
	p := product{
		// Integer sums are exact either way.
		input: g.Input, portable: g.Portable && g.Input != dtype.I8, m: g.M, n: g.N, k: g.K, batch: g.Batch,
		operands: [4]Operand{g.A, g.B, g.C, g.D}, sizes: [4]int{g.Input.Size(), g.Input.Size(), g.Output.Size(), g.Output.Size()},
		scalars: g.Scalars, flags: Conjugate.If(g.ConjugateA) | conjugateSecond.If(g.ConjugateB) | g.structure,
	}
	// The shaders work out the addresses of unused operands too, so those are given D's.
	if g.K == 0 || g.A.Base == 0 || g.B.Base == 0 {
		p.k, p.scalars[0], p.operands[opA], p.operands[opB] = 0, Scalar{}, g.D, g.D
	}
	if g.C.Base == 0 {
		p.scalars[1], p.operands[opC] = Scalar{}, g.D
	}
	return p
}

// slabs is how a product is cut so that its workspace is bounded.
type slabs struct {
	productOrder
	// longest is a slab's rows, columns and batches.
	longest [3]int
	// Each batch of a slab has so many bytes of partial sums, and of a 16-bit D's totals between passes.
	partialBytes, totalBytes int
}

func (g *Gemm) slabs() slabs {
	s := slabs{productOrder: orderOf(g.Input, g.M, g.N, g.K), longest: [3]int{g.M, g.N, g.Batch}}
	if g.chained {
		s.productOrder = inChains(g.Input)
	}
	sumSize := g.Input.Compute().Size()
	for count := ceilDiv(min(g.K, s.pass), s.chunk); count > 1; count = ceilDiv(count, foldWidth) {
		s.partialBytes += count * g.M * g.N * sumSize
	}
	if g.Output.Is16Bit() && g.K > s.pass {
		const side = 4096
		s.longest[0] = min(g.M, max(side, side*side/powerOfTwo(g.N)))
		s.longest[1] = min(g.N, side*side/powerOfTwo(s.longest[0]))
		s.totalBytes = s.longest[0] * s.longest[1] * sumSize
	}
	if bytes := s.partialBytes + s.totalBytes; bytes > 0 {
		s.longest[2] = min(g.Batch, max(maxScratch/bytes, 1))
	}
	return s
}

// isOneChain reports a product of one pass, which needs no workspace.
func (g *Gemm) isOneChain() bool { return g.K <= g.slabs().chunk }

// Workspace implements Job. It is at most 64 MiB and one packet.
func (g *Gemm) Workspace(*Launcher) int {
	s := g.slabs()
	if bytes := s.longest[2] * (s.partialBytes + s.totalBytes); bytes > 0 {
		return bytes + packetBytes // room to align the start
	}
	return 0
}

var errHugeProduct = fmt.Errorf("a product's k may make 4096 passes at most, and its leading dimensions must be below 2^32: %w", status.InvalidSize)

// Append implements Job.
func (g *Gemm) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	whole, s := g.product(), g.slabs()
	for i := range whole.operands {
		if whole.leading(i) > math.MaxUint32 || g.K > longestChain*s.pass {
			return nil, errHugeProduct
		}
	}
	matrixUnits := l.UsesMatrixUnits(g)
	if small, ok := l.planSmall(&whole); ok && !matrixUnits && g.Tile == (Tile{}) {
		return small.append(l, commands, whole)
	}
	tiles, err := l.tiling(&whole, &s, g.Tile, matrixUnits)
	if err != nil {
		return nil, err
	}
	workspace += -workspace % packetBytes
	for origin, size := range Boxes([3]int{g.M, g.N, g.Batch}, s.longest, math.MaxInt) {
		slab := whole.part(origin, size)
		partials := workspace + uint64(size[2]*s.totalBytes)
		for first := 0; first == 0 || first < slab.k; first += s.pass {
			p := slab.along(first, s.pass)
			carried, carriedSize := slab.operands[opD], slab.sizes[opD]
			if s.totalBytes > 0 {
				carried, carriedSize = p.sumsAt(workspace)
			}
			if first > 0 {
				p.operands[opC], p.sizes[opC], p.scalars[1] = carried, carriedSize, Scalar{Value: 1}
			}
			if first+s.pass < slab.k {
				p.operands[opD], p.sizes[opD] = carried, carriedSize
			}
			if commands, err = p.appendPass(l, commands, &tiles, partials); err != nil {
				return nil, err
			}
		}
	}
	return commands, nil
}

// part is the product that makes a block of rows, columns and batches of D.
func (p product) part(origin, size [3]int) product {
	p.m, p.n, p.batch = size[0], size[1], size[2]
	for i, at := range [...][3]int{{origin[0], 0, origin[2]}, {0, origin[1], origin[2]}, origin, origin} {
		p.operands[i] = p.operands[i].at(at)
	}
	for i := range p.scalars {
		p.scalars[i] = p.scalars[i].fromBatch(origin[2])
	}
	return p
}

// along is the product of up to length terms, from first on.
func (p product) along(first, length int) product {
	p.k = min(length, p.k-first)
	p.operands[opA], p.operands[opB] = p.operands[opA].at([3]int{1: first}), p.operands[opB].at([3]int{first})
	return p
}

// sumsAt describes dense matrices of p's sums, one after another.
func (p *product) sumsAt(address uint64) (_ Operand, size int) {
	size = p.input.Compute().Size()
	return Operand{Base: address, Steps: [3]int{size, p.m * size, p.m * p.n * size}}, size
}

// appendPass multiplies, and where k is more than one chunk, folds the partial sums.
func (p product) appendPass(l *Launcher, commands []vk.Command, t *tiling, partials uint64) (_ []vk.Command, err error) {
	chunks := max(ceilDiv(p.k, t.chunk), 1)
	first, products := len(commands), p.keepingSums(chunks, partials)
	origins, sizes := t.blocks(p.m, p.n)
	for i, size := range sizes {
		if size[0] > 0 && size[1] > 0 {
			commands = products.part([3]int{origins[i][0], origins[i][1]}, [3]int{size[0], size[1], p.batch}).appendTiles(l, commands, t, i)
		}
	}
	commands = together(commands, first)
	for ; chunks > 1; chunks = ceilDiv(chunks, foldWidth) {
		p.k = chunks
		p.operands[opA], p.sizes[opA] = p.sumsAt(partials)
		p.operands[opA].Steps[2] *= chunks
		partials += uint64(p.batch * p.operands[opA].Steps[2])
		if commands, err = p.keepingSums(ceilDiv(chunks, foldWidth), partials).appendFold(l, commands); err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// keepingSums makes p store its bare sums, if it has more than one for each element of D.
func (p product) keepingSums(count int, address uint64) product {
	if count > 1 {
		p.operands[opD], p.sizes[opD] = p.sumsAt(address)
		p.operands[opC], p.sizes[opC], p.scalars = p.operands[opD], p.sizes[opD], [2]Scalar{{Value: 1}}
		if p.partial() == opD {
			p.flags &^= flagSpecialDiagonal // a sum's imaginary part counts, until alpha has multiplied it
		}
	}
	return p
}

// batches is the product of count batches from first on, where D has perBatch matrices for each.
func (p product) batches(first, count, perBatch int) product {
	d := p.operands[opD]
	p = p.part([3]int{2: first}, [3]int{p.m, p.n, min(count, p.batch-first)})
	p.operands[opD] = d.at([3]int{2: first * perBatch})
	return p
}

func (p product) appendFold(l *Launcher, commands []vk.Command) ([]vk.Command, error) {
	// An invocation that has few terms for a sum makes several.
	const fewTerms = 8
	perInvocation := 1
	if p.k <= fewTerms {
		perInvocation = perPacket(p.input)
	}
	pipeline, err := l.pipeline(l.blank(foldKernel, p.input.String()).with(perInvocation))
	if err != nil {
		return nil, err
	}
	first, sums, cost := len(commands), ceilDiv(p.k, foldWidth), p.operands[opA].Steps[2]
	count := max(min(vk.MaxGroups/sums, l.maxCost/cost), 1)
	for at := 0; at < p.batch; at += count {
		piece := p.batches(at, count, sums)
		a := piece.arguments(l, chunkUnit)
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(p.m*p.n, smallGroup*perInvocation), piece.batch*sums, piece.batch*cost))
	}
	return together(commands, first), nil
}

// appendTiles covers p with the nth of t's tiles.
func (p product) appendTiles(l *Launcher, commands []vk.Command, t *tiling, nth int) []vk.Command {
	tile, chunk := t.tiles[nth], t.chunk
	depth := min(p.k, chunk)
	// Neighbouring tiles find most of their panels in the cache.
	bytes := depth*p.sizes[opA]*(tile.M/min(ceilDiv(p.n, tile.N), 4)+tile.N/min(ceilDiv(p.m, tile.M), 4))/4 + 2*tile.M*tile.N*p.sizes[opD]
	tileCost := max(bytes, l.flopCost(productFlops(p.input)*tile.M*tile.N*depth, p.input, t.class))
	tiles := [3]int{ceilDiv(p.m, tile.M), ceilDiv(p.n, tile.N), max(ceilDiv(p.k, chunk), 1)}
	mostTiles, longest := max(l.maxCost/tileCost, 1), gridLimits(tiles[0])
	// The shader finds a triangle's diagonal from the corner of its dispatch.
	switch side, most := max(tile.M, tile.N), min(mostTiles, vk.MaxGroups); p.partial() {
	case opA:
		mostTiles = max(mostTiles, tiles[0])
	case opB:
		mostTiles, longest[0], longest[1] = max(mostTiles, tiles[1]), max(most/tiles[1], 1), tiles[1]
	case opD:
		if tiles[0]*tiles[1] > most && p.n > side {
			for _, part := range p.halves(side) {
				commands = part.appendTiles(l, commands, t, nth)
			}
			return commands
		}
		mostTiles = max(mostTiles, tiles[0]*tiles[1])
	}
	// A dispatch takes whole problems, or a part of one.
	count := max(min(mostTiles/(tiles[0]*tiles[1]*tiles[2]), vk.MaxGroups/tiles[2]), 1)
	for at := 0; at < p.batch; at += count {
		problems := p.batches(at, count, tiles[2])
		for origin, size := range Boxes(tiles, longest, mostTiles) {
			row, column := origin[0]*tile.M, origin[1]*tile.N
			piece := problems.part([3]int{row, column}, [3]int{min(size[0]*tile.M, p.m-row), min(size[1]*tile.N, p.n-column), problems.batch})
			piece = piece.along(origin[2]*chunk, size[2]*chunk)
			piece.operands[opD] = piece.operands[opD].at([3]int{2: origin[2]})
			a := piece.arguments(l, chunk)
			x, y := tile.count(p.partial(), piece.m, piece.n), size[2]*piece.batch
			commands = append(commands, dispatch(t.pipelines[nth], &a, x, y, x*y*tileCost))
		}
	}
	return commands
}

// productFlops is the operations of one multiply-add.
func productFlops(t dtype.Type) int { return 2 << (2 * oneIf(t.IsComplex())) }

// perPacket is how many numbers of the type that t is computed in fill a packet.
func perPacket(t dtype.Type) int { return packetBytes / t.Compute().Size() }

func (p *product) dims(operand int) [2]int {
	return [...][2]int{{p.m, p.k}, {p.k, p.n}, {p.m, p.n}, {p.m, p.n}}[operand]
}

// turned is 1 for an input whose rows are contiguous, and not its columns. It is the dimension that its lines lie along.
func (p *product) turned(operand int) int {
	steps, size := &p.operands[operand].Steps, p.sizes[operand]
	return oneIf(operand < opC && p.k > 0 && steps[0] != size && (steps[0] != 0 || steps[1] == size))
}

func (p *product) leading(operand int) int {
	return p.operands[operand].Steps[1-p.turned(operand)] / p.sizes[operand]
}

// aligned reports whether each of an operand's lines is whole units of so many elements, each aligned to its size.
func (p *product) aligned(operand, unit int) bool {
	along := p.turned(operand)
	return p.dims(operand)[along]%unit == 0 && p.operands[operand].linesAligned(along, unit*p.sizes[operand])
}

func (p *product) arguments(l *Launcher, chunk int) productArguments {
	a := productArguments{
		sizes: [3]uint32{uint32(p.m), uint32(p.n), uint32(p.k)},
		flags: p.flags | scalarFlags(&p.scalars) | flagWideC.If(p.sizes[opC] > 2) | WideOutput.If(p.sizes[opD] > 2) | Flags(chunk/chunkUnit-1)<<chunkAt,
	}
	for i := range p.operands {
		a.starts[i], a.leading[i] = l.start(&p.operands[i]), uint32(p.leading(i))
		a.flags |= (flagTableA.If(p.operands[i].Table) | flagTurnedA.If(p.turned(i) == 1) | flagAlignedA.If(p.aligned(i, perPacket(p.input)))) << i
	}
	for i := range p.scalars {
		a.scalars[i] = p.scalars[i].words(p.input, 0, 0)
	}
	return a
}
