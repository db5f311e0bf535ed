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

// The lines of the chart, in colours that colour-blind readers can tell apart.
var curves = []struct {
	name   string
	colour color.RGBA
}{
	{"dot", color.RGBA{0, 114, 178, 255}}, {"nrm2", color.RGBA{213, 94, 0, 255}},
	{"iamax", color.RGBA{0, 158, 115, 255}}, {"dgmm right", color.RGBA{204, 121, 167, 255}},
}

var dashed = []vg.Length{4, 3}

var formTitles = map[string]string{"plain": "one problem", "strided": "a strided batch", "batched": "a batch by pointers"}

// WriteSVG draws bandwidth against size in one type, f32 if the report has it: for one problem, and for a batch.
func (r *Report) WriteSVG(w io.Writer) error {
	rows := r.where(func(row *Row) bool {
		return row.US > 0 && slices.Contains([]string{"large", "batch", "ladder"}, row.Set) && formTitles[row.Form] != ""
	})
	if len(rows) == 0 {
		return errors.New("the chart needs rows of the sets large, batch or ladder")
	}
	typ := rows[max(0, slices.IndexFunc(rows, func(row *Row) bool { return row.Type == "f32" }))].Type
	var panels []*plot.Plot
	top := r.RoofGBPS
	rows = slices.DeleteFunc(rows, func(row *Row) bool { return row.Type != typ })
	batchForm := "batched"
	if slices.ContainsFunc(rows, func(row *Row) bool { return row.Form == "strided" }) {
		batchForm = "strided"
	}
	for _, form := range []string{"plain", batchForm} {
		shown := slices.DeleteFunc(slices.Clone(rows), func(row *Row) bool { return row.Form != form })
		if len(shown) > 0 {
			p := r.panel(strings.Map(printable, r.Device+": "+typ+", "+formTitles[form]), shown)
			panels, top = append(panels, p), max(top, p.Y.Max)
		}
	}
	canvas := vgsvg.New(vg.Length(len(panels))*330, 250)
	tiles := plot.Align([][]*plot.Plot{panels}, draw.Tiles{Rows: 1, Cols: len(panels)}, draw.New(canvas))
	for i, p := range panels {
		p.Y.Min, p.Y.Max = 0, 1.05*top
		if i > 0 {
			p.Legend = plot.NewLegend()
		}
		p.Draw(tiles[0][i])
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

func (row *Row) elements() float64 { return float64(max(row.M, 1)) * float64(row.N) }

func (r *Report) panel(title string, rows []*Row) *plot.Plot {
	slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(a.elements(), b.elements()) })
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, "elements in a vector or matrix", "GB/s"
	p.X.Tick.Marker = plot.TickerFunc(powersOfTwo)
	p.Legend.Top, p.Legend.Left, p.Legend.YOffs, p.Legend.TextStyle.Font.Size = true, true, -45, 10
	line := func(points plotter.XYs, colour color.Color, dashes []vg.Length) *plotter.Line {
		l := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.5, Dashes: dashes}}
		if len(points) > 0 {
			p.Add(l)
		}
		return l
	}
	low, high := math.Log2(rows[0].elements()), math.Log2(rows[len(rows)-1].elements())
	p.Legend.Add("roof", line(plotter.XYs{{X: low - 0.5, Y: r.RoofGBPS}, {X: high + 0.5, Y: r.RoofGBPS}}, color.Gray{150}, nil))
	for _, curve := range curves {
		if ours := points(rows, curve.name, func(row *Row) float64 { return row.GBPS }); len(ours) > 0 {
			p.Legend.Add(curve.name, line(ours, curve.colour, nil))
			p.Add(&plotter.Scatter{XYs: ours, GlyphStyle: draw.GlyphStyle{Color: curve.colour, Radius: 1.5, Shape: draw.BoxGlyph{}}})
			line(points(rows, curve.name, (*Row).peerRate), curve.colour, dashed)
		}
	}
	if r.Peer != "" {
		p.Legend.Add("cuBLAS", line(nil, color.Black, dashed))
	}
	return p
}

func points(rows []*Row, name string, rate func(*Row) float64) (xys plotter.XYs) {
	for _, row := range rows {
		if row.name() == name && rate(row) > 0 {
			xys = append(xys, plotter.XY{X: math.Log2(row.elements()), Y: rate(row)})
		}
	}
	return xys
}

// powersOfTwo marks an axis of base-2 logarithms.
func powersOfTwo(low, high float64) (ticks []plot.Tick) {
	for power := 0; power <= int(min(high, 38)); power += 2 {
		if float64(power) >= low {
			ticks = append(ticks, plot.Tick{Value: float64(power), Label: strconv.Itoa(1<<(power%10)) + []string{"", "K", "M", "G"}[power/10]})
		}
	}
	return ticks
}
