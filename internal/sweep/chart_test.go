package sweep

import (
	"bytes"
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnyReportGivesAWellFormedChartOrAnError(t *testing.T) {
	for title, c := range map[string]struct{ device, form string }{
		"Card: f32, a batch by pointers":     {"Card", "batched"},
		"a b c <&]]> �: f32, one problem":    {"a\x01b\x1bc\uffff<&]]>\n\xff", "plain"},
		"Karte für 显卡: f32, a strided batch": {"Karte für 显卡", "strided"},
	} {
		row := &Row{Set: "batch", Routine: "dot", Type: "f32", Form: c.form, N: 256, US: 1, GBPS: 1}
		report := &Report{Device: c.device, Rows: []*Row{row}}
		var svg bytes.Buffer
		require.NoError(t, report.WriteSVG(&svg))
		var parsed struct {
			Texts []string `xml:"g>text"`
		}
		require.NoError(t, xml.Unmarshal(svg.Bytes(), &parsed))
		assert.Contains(t, parsed.Texts, title)

		row.Form = "unheard of"
		assert.ErrorContains(t, report.WriteSVG(&svg), "the chart needs rows")
	}
}
