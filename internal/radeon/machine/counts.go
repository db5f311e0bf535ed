package machine

import (
	"fmt"
	"regexp"
	"slices"
)

// rate is how long a vector ALU instruction takes, in instructions of the full rate: on Polaris, and on RDNA 2.
// The numbers are those of the cost model in Mesa's compiler. Other instructions have none.
type rate struct{ polaris, rdna2 int }

var (
	fullRate             = rate{1, 1}
	halfRate             = rate{2, 2}
	quarterRate          = rate{4, 4}
	fmaRate              = rate{4, 1}
	conversionRate       = rate{4, 1}
	estimateRate         = rate{4, 4}
	doubleConversionRate = rate{4, 16}
	doubleAddRate        = rate{8, 16}
	doubleRate           = rate{16, 16}
	// Neither has matrix units. This is RDNA 3's.
	matrixRate = rate{32, 32}
)

const (
	lineBytes = 64
	banks     = 32
	// cachedBytes is the largest buffer that is taken to stay in the L2 cache, which has 2 MiB on an RX 580 and an RX 6600.
	cachedBytes = 128 << 10
)

// Counts is what programs have done. Work is counted by lanes, whether or not they are enabled.
type Counts struct {
	// Estimates counts the runs of approximate instructions.
	Estimates int
	// Vector counts vector ALU instructions, and Slots weighs them by their rates.
	Vector, Slots int

	// Traffic turns on the counts below, which take time.
	Traffic bool
	// Moved is the bytes of the lines that are read, and of those written. A line counts once for each
	// workgroup that reads or writes it, or in a buffer small enough to stay cached, once for each dispatch.
	Moved int
	// Requested counts a line again for each instruction, as if there were no cache.
	Requested int
	// Shared counts all accesses to shared memory, and MainLoop those of the loop that has the most multiply-adds.
	Shared, MainLoop BankCycles

	dispatch, group uint32
	accessLines     []*uint32
}

// BankCycles counts the cycles of shared memory: the least that the accesses take, and those that bank conflicts add.
type BankCycles struct{ Least, Conflicts int }

// String gives the conflicts as a share of the least.
func (b BankCycles) String() string {
	if b.Least == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", float64(b.Conflicts)/float64(b.Least))
}

func (b *BankCycles) add(other BankCycles) {
	b.Least, b.Conflicts = b.Least+other.Least, b.Conflicts+other.Conflicts
}

// tally is what one instruction has done in a dispatch.
type tally struct {
	runs   int
	cycles BankCycles
}

// Reset zeroes the counts.
func (c *Counts) Reset() { *c = Counts{Traffic: c.Traffic, group: c.group} }

func (c *Counts) startDispatch(p *Program) {
	c.group++
	c.dispatch = c.group
	for i := range p.code {
		p.code[i].tally = tally{}
	}
}

func (c *Counts) startGroup()  { c.group++ }
func (c *Counts) startAccess() { c.accessLines = c.accessLines[:0] }

func (c *Counts) endDispatch(p *Program) {
	for i := range p.code {
		in := &p.code[i]
		slots := in.rate.rdna2
		if p.generation < 10 {
			slots = in.rate.polaris
		}
		c.Vector += in.runs * p.Lanes() * min(slots, 1)
		c.Slots += in.runs * p.Lanes() * slots
		if in.approximate {
			c.Estimates += in.runs
		}
		c.Shared.add(in.cycles)
	}
	if c.Traffic {
		for _, in := range p.mainLoop() {
			c.MainLoop.add(in.cycles)
		}
	}
}

var multiplyAdd = regexp.MustCompile(`^v_(fma|ma[cd]\w*_f32|wmma)`)

// mainLoop is the body of the loop that has run the most multiply-adds of its own. Those of an inner loop count once a turn.
func (p *Program) mainLoop() (body []instruction) {
	most := 0
	for end := range p.code {
		if back := &p.code[end]; back.target > 0 && back.target <= end {
			work := 0
			for i := back.target; i <= end; i++ {
				if in := &p.code[i]; in.runs > 0 && multiplyAdd.MatchString(in.name) {
					work += min(in.runs, back.runs) * in.rate.rdna2
				}
			}
			if work > most {
				most, body = work, p.code[back.target:end+1]
			}
		}
	}
	return body
}

func (c *Counts) touch(b *Buffer, at, size int, written bool) {
	if b.fetchedBy == nil {
		b.fetchedBy = make([]uint32, 2*(len(b.Bytes)/lineBytes+1))
	}
	by := c.group
	if len(b.Bytes) <= cachedBytes {
		by = c.dispatch
	}
	for line := at / lineBytes; line*lineBytes < at+size; line++ {
		last := &b.fetchedBy[2*line+int(oneIf(written))]
		if *last != by {
			*last, c.Moved = by, c.Moved+lineBytes
		}
		if !slices.Contains(c.accessLines, last) {
			c.accessLines, c.Requested = append(c.accessLines, last), c.Requested+lineBytes
		}
	}
}

// countBanks serves 128 bytes' worth of lanes in each cycle, and adds one for each further word that a bank must give.
// Lanes go in order, or for a read of 16 bytes as on AMD's Instinct cards, whichever is worse: for Radeons it is not published.
func (t *tally) countBanks(addresses *lanes, enabled uint64, size int, stores bool) {
	cycles := bankCycles(addresses, enabled, size, func(lane int) int { return lane })
	if size == 16 && !stores {
		// Lanes 0 to 3 go with 20 to 23, 4 to 7 with 16 to 19, and so on.
		crossed := bankCycles(addresses, enabled, size, func(nth int) int { return nth&^31 | nth>>1&12 | nth&3 ^ nth&4*5 })
		if crossed.Conflicts > cycles.Conflicts {
			cycles = crossed
		}
	}
	t.cycles.add(cycles)
}

func bankCycles(addresses *lanes, enabled uint64, size int, laneAt func(nth int) int) (cycles BankCycles) {
	// An access is aligned to its size, so its first word stands for all.
	together := banks / max(size/4, 1)
	for first := 0; first < mostLanes; first += together {
		var depths [banks]int
		words, deepest := make([]uint32, 0, banks), 0
		for nth := first; nth < first+together; nth++ {
			if word := addresses[laneAt(nth)] / 4; enabled>>laneAt(nth)&1 != 0 && !slices.Contains(words, word) {
				words = append(words, word)
				depths[word%banks]++
				deepest = max(deepest, depths[word%banks])
			}
		}
		cycles.add(BankCycles{min(deepest, 1), max(deepest-1, 0)})
	}
	return cycles
}
