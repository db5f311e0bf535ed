package sweep

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func example() *Report {
	r := &Report{Device: "Card <&>", Peer: "cuBLAS", RoofGBPS: 1000}
	for _, row := range []Row{
		{Set: "large", Type: "f32", Form: "plain", N: 1 << 28, Batch: 1, US: 1000, PeerUS: new(2000.0), Target: Target{Share: 0.95, Peer: 0.98}},
		{Set: "large", Type: "f64", Form: "plain", N: 1 << 27, Batch: 1, US: 1000, PeerUS: new(900.0), Target: Target{Share: 0.95, Peer: 0.98}},
		{Set: "batch", Type: "f32", Form: "strided", N: 256, Batch: 1 << 20, US: 1000, Target: Target{Share: 0.9, Peer: 0.95}},
		{Set: "batch", Type: "f32", Form: "batched", N: 256, Batch: 1 << 20, US: 1250, Target: Target{Share: 0.9}},
	} {
		row.Routine, row.Bytes = "dot", 1e9
		r.add(&row)
	}
	return r
}

func TestMissesAreMarkedAndAreNoError(t *testing.T) {
	r := example()
	var text bytes.Buffer
	require.NoError(t, r.WriteMarkdown(&text))
	for _, line := range []string{
		"| dot | 1.00 / 2.00× | **1.00 / 0.90×** |\n",
		"| dot, batches of 256 | **0.80** |\n",
		"4 rows, 2 missed a target, 0 failed",
		`- dot f64 plain 134217728: MISS peer 0.900 \< 0.98`,
		`- dot f32 batched 256: MISS roof 0.800 \< 0.90`,
	} {
		assert.Contains(t, text.String(), line)
	}
	assert.NoError(t, r.Err())
}

func TestTheTableOfMissesHasTheMedianAndTheWorstRow(t *testing.T) {
	r := example()
	r.Rows[1].PeerRatio = 0.9799
	assert.Contains(t, r.Misses(), `| large | f32, f64 | 1 of 2 | 0.98×, 1.49× | f64 dot, 134217728: peer 0.979 \< 0.98 |`)
}

func TestPeersCopyRaisesTheRoofUnlessItWasWrong(t *testing.T) {
	var r Report
	r.raiseRoof(&Row{Bytes: 1e9, US: 1000, PeerUS: new(500.0)})
	r.raiseRoof(&Row{Bytes: 1e9, US: 1000, PeerUS: new(1.0), Note: "wrong result"})
	assert.Equal(t, 2000.0, r.RoofGBPS)
}

func TestJSON(t *testing.T) {
	saved, err := json.Marshal(example())
	require.NoError(t, err)
	var keys map[string]any
	require.NoError(t, json.Unmarshal(saved, &keys))
	assert.Subset(t, keys, map[string]any{"device": "Card <&>", "roof_gbps": 1000.0})
	assert.Subset(t, keys["rows"].([]any)[2], map[string]any{
		"routine": "dot", "type": "f32", "form": "strided", "n": 256.0, "batch": 1048576.0, "us": 1000.0, "gbps": 1000.0, "peer_us": nil,
	})

	load := func(text string) (*Report, error) {
		path := filepath.Join(t.TempDir(), "sweep.json")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return Load(path)
	}
	loaded, err := load("\ufeff" + string(saved))
	require.NoError(t, err)
	assert.Equal(t, example(), loaded)
	for _, text := range []string{"", "{}", `{"rows": [null]}`, `{"rows": [{"us": 1}]}`} {
		_, err := load(text)
		assert.ErrorContains(t, err, "is not a sweep's JSON report", text)
	}
}

func TestChart(t *testing.T) {
	var svg bytes.Buffer
	require.NoError(t, example().WriteSVG(&svg))
	var parsed struct {
		XMLName xml.Name `xml:"svg"`
		Texts   []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal(svg.Bytes(), &parsed))
	assert.Subset(t, parsed.Texts, []string{"Card <&>: f32, one problem", "Card <&>: f32, a strided batch", "roof", "dot", "cuBLAS"})

	assert.ErrorContains(t, (&Report{}).WriteSVG(&svg), "the chart needs rows")
}

func TestProductsAreHeldToTheLowerRoofAndTheirOwnTargets(t *testing.T) {
	r := &Report{RoofGBPS: 1000, RoofGFLOPS: map[string]float64{"f32": 10000}}
	either := Target{Share: 0.85, Peer: 1, Either: true}
	for i, test := range []struct {
		row    Row
		share  float64
		missed bool
	}{
		{Row{Type: "c64", Flops: 9e9, PeerUS: new(500.0), Target: either}, 0.9, false},
		{Row{Routine: "gemm", Variant: "N N", Type: "f32", Flops: 1e8, PeerUS: new(2000.0), Target: either}, 0.1, false},
		{Row{Type: "f16", Flops: 9e9, PeerUS: new(500.0), Target: either}, 0.1, true},
		{Row{Type: "f32", Variant: "portable", Flops: 1e8, Target: Target{Default: 1.1}}, 0.1, true},
		{Row{Type: "f32", Target: Target{US: 999}}, 0.1, true},
	} {
		row := test.row
		row.Set, row.Bytes, row.US = randomSet, 1e8, 1000
		r.add(&row)
		assert.InDelta(t, test.share, row.Share, 1e-9, i)
		assert.Equal(t, test.missed, row.Missed, i)
	}
	assert.Contains(t, r.randomVerdict(), "mean of 0.794× the peer, and 0.50× at the least. The mean misses")
}

func TestACallThroughCIsHeldToTheSameThroughGo(t *testing.T) {
	for us, want := range map[float64]string{2.25: "", 2.75: "1.25 µs over Go > 1"} {
		r, inC := &Report{RoofGBPS: 1}, &Row{US: us, Target: Target{OverGoUS: 1}}
		r.add(&Row{US: 1.5})
		r.add(inC)
		assert.Equal(t, want, inC.shortfall())
	}
}
