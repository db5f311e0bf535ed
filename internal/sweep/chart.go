package sweep

import (
	"cmp"
	"errors"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// colours are ones that colour-blind readers can tell apart.
var colours = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}}

var dashed = []vg.Length{4, 3}

var formTitles = map[string]string{"plain": "one problem", "strided": "a strided batch", "batched": "a batch by pointers"}

// panel is one plot: a curve for each name that its rows have.
type panel struct {
	title, xLabel, unit string
	rows                []*Row
	names               []string
	name                func(*Row) string
	size                func(*Row) float64
	rate                func(row *Row, us float64) float64
	roof                float64
}

// vectorPanels are in one type, f32 if the report has it: for one problem, and for a batch.
func (r *Report) vectorPanels() (panels []panel) {
	rows := r.where(func(row *Row) bool {
		return row.US > 0 && slices.Contains(vectorSets, row.Set) && formTitles[row.Form] != ""
	})
	if len(rows) == 0 {
		return nil
	}
	typ := rows[max(0, slices.IndexFunc(rows, func(row *Row) bool { return row.Type == "f32" }))].Type
	rows = slices.DeleteFunc(rows, func(row *Row) bool { return row.Type != typ })
	batchForm := "batched"
	if slices.ContainsFunc(rows, func(row *Row) bool { return row.Form == "strided" }) {
		batchForm = "strided"
	}
	for _, form := range []string{"plain", batchForm} {
		panels = append(panels, panel{
			title: typ + ", " + formTitles[form], xLabel: "elements in a vector or matrix", unit: "GB/s", roof: r.RoofGBPS,
			rows:  slices.DeleteFunc(slices.Clone(rows), func(row *Row) bool { return row.Form != form }),
			names: []string{"dot", "nrm2", "iamax", "dgmm right"}, rate: (*Row).rate,
			name: func(row *Row) string { return strings.TrimSuffix(row.name(), " "+string(rotated)) },
			size: func(row *Row) float64 { return float64(max(row.M, 1)) * float64(row.N) },
		})
	}
	return panels
}

// productPanels have a curve for each type.
func (r *Report) productPanels() []panel {
	one := panel{
		title: "gemm, " + formTitles["plain"], xLabel: "m = n = k", unit: "TFLOP/s", roof: r.RoofGFLOPS["f32"] / 1e3,
		rows:  r.where(func(row *Row) bool { return row.US > 0 && row.Set == "gemm" && row.Variant == "N N" }),
		names: []string{"f32", "c64"}, name: func(row *Row) string { return row.Type },
		size: func(row *Row) float64 { return float64(row.N) },
		rate: func(row *Row, us float64) float64 { return row.flopRate(us) / 1e3 },
	}
	batch := one
	batch.title, batch.unit, batch.roof, batch.rate, batch.names = "gemm, "+formTitles["strided"], "GB/s", r.RoofGBPS, (*Row).rate, []string{"f32", "c64", "f64"}
	batch.rows = r.where(func(row *Row) bool { return row.US > 0 && row.Set == "gemm-batch" && row.Form == "strided" })
	return []panel{one, batch}
}

// WriteSVG draws speed against size.
func (r *Report) WriteSVG(w io.Writer) error {
	const columns = 2
	var plots []*plot.Plot
	for _, p := range append(r.productPanels(), r.vectorPanels()...) {
		if len(p.rows) > 0 {
			plots = append(plots, p.plot(r))
		}
	}
	if len(plots) == 0 {
		return errors.New("the chart needs rows of the sets large, batch, ladder, gemm or gemm-batch")
	}
	tiles := draw.Tiles{Rows: (len(plots) + columns - 1) / columns, Cols: min(len(plots), columns), PadX: 8, PadY: 8, PadRight: 8}
	canvas := vgsvg.New(vg.Length(tiles.Cols)*380, vg.Length(tiles.Rows)*250)
	for i, p := range plots {
		p.Draw(tiles.At(draw.New(canvas), i%columns, i/columns))
	}
	_, err := canvas.WriteTo(w)
	return err
}

// printable replaces what XML forbids even when it is escaped.
func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

func (c *panel) plot(r *Report) *plot.Plot {
	slices.SortStableFunc(c.rows, func(a, b *Row) int { return cmp.Compare(c.size(a), c.size(b)) })
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = strings.Map(printable, r.Device+": "+c.title), c.xLabel, c.unit
	p.X.Tick.Marker = plot.TickerFunc(powersOfTwo)
	p.Legend.TextStyle.Font.Size = 10
	line := func(points plotter.XYs, colour color.Color, dashes []vg.Length) *plotter.Line {
		l := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.5, Dashes: dashes}}
		if len(points) > 0 {
			p.Add(l)
		}
		return l
	}
	low, high := math.Log2(c.size(c.rows[0])), math.Log2(c.size(c.rows[len(c.rows)-1]))
	// The margin on the right is the legend's.
	p.Legend.Add("roof", line(plotter.XYs{{X: low - 0.3, Y: c.roof}, {X: high + 0.3 + (high-low)/4, Y: c.roof}}, color.Gray{150}, nil))
	for i, name := range c.names {
		if ours := c.points(name, func(row *Row) float64 { return row.US }); len(ours) > 0 {
			p.Legend.Add(name, line(ours, colours[i], nil))
			p.Add(&plotter.Scatter{XYs: ours, GlyphStyle: draw.GlyphStyle{Color: colours[i], Radius: 1.5, Shape: draw.BoxGlyph{}}})
			line(c.points(name, (*Row).peerTime), colours[i], dashed)
		}
	}
	if r.Peer != "" {
		p.Legend.Add("cuBLAS", line(nil, color.Black, dashed))
	}
	p.Y.Min, p.Y.Max = 0, 1.05*p.Y.Max
	return p
}

func (c *panel) points(name string, time func(*Row) float64) (xys plotter.XYs) {
	for _, row := range c.rows {
		if rate := c.rate(row, time(row)); c.name(row) == name && rate > 0 {
			xys = append(xys, plotter.XY{X: math.Log2(c.size(row)), Y: rate})
		}
	}
	return xys
}

// powersOfTwo marks an axis of base-2 logarithms.
func powersOfTwo(low, high float64) (ticks []plot.Tick) {
	step := 1
	if high-low > 10 {
		step = 2 * int(1+(high-low)/20)
	}
	for power := 0; power <= int(min(high, 38)); power += step {
		if float64(power) >= low {
			ticks = append(ticks, plot.Tick{Value: float64(power), Label: strconv.Itoa(1<<(power%10)) + []string{"", "K", "M", "G"}[power/10]})
		}
	}
	return ticks
}
