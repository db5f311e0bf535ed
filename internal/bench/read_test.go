package bench

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/vkblas/vkblas/internal/core"
)

type reader = func(io.Reader, Arguments) (*Workload, error)

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(text)
}

func mustRead(t *testing.T, read reader, text string) *Workload {
	t.Helper()
	w, err := read(strings.NewReader(text), nil)
	require.NoError(t, err)
	return w
}

// calls describes each job by its count, its entry point and its arguments.
func calls(w *Workload) (lines []string) {
	for _, j := range w.Jobs {
		words := []string{fmt.Sprint(j.Count, "x"), j.Call.Name()}
		for _, f := range j.Call.Fields() {
			if f.Kind != core.OperandParam {
				words = append(words, j.Call.Text(f))
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestARealBenchLog(t *testing.T) {
	w := mustRead(t, ReadLog, sample(t, "rocblas.log"))
	assert.Equal(t, []string{
		"1x rocblas_nrm2_strided_batched_ex 90 f16_r 2 180 f16_r 3 f32_r",
		"2x rocblas_izamax_strided_batched 90 2 180 3",
		"1x rocblas_caxpy_batched 1000 (0.5,-2) 1 -1 4",
		"1x rocblas_dot_ex_64 90 f32_r 2 f32_r 1 f64_r f64_r",
		"1x rocblas_csrot 90 1 1 0.6 0.8",
	}, calls(w))
	assert.Equal(t, map[string]int{`"gemm"`: 2, `"gemm_ex3"`: 1}, w.Lacking)
	assert.Equal(t, 3, w.Jobs[1].Line)
	assert.True(t, w.Jobs[2].AtomicsNotAllowed)
	assert.Empty(t, w.Notes)
}

func TestARealProfile(t *testing.T) {
	w := mustRead(t, ReadYAML, sample(t, "rocblas.yaml"))
	assert.Equal(t, []string{
		"7x rocblas_nrm2_batched_ex 90 f16_r 2 f16_r 3 f32_r",
		"2x rocblas_sdgmm_strided_batched R 4 5 6 30 1 5 7 35 3",
		"5x rocblas_isamax_batched_64 90 2 3",
		"1x rocblas_caxpy_batched 9 (2,-1) 1 1 4",
	}, calls(w))
	assert.Equal(t, map[string]int{`"rocblas_sgemm"`: 40}, w.Lacking)
	assert.True(t, w.Jobs[1].AtomicsNotAllowed)
	assert.Equal(t, "rand_int", w.Jobs[0].Initialization)
	assert.Empty(t, w.Notes)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, read := range map[string]reader{"rocblas.log": ReadLog, "rocblas.yaml": ReadYAML} {
		clean := sample(t, name)
		fromFirstCall := regexp.MustCompile(`.*nrm2(?s).*`).FindString(clean)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		want := mustRead(t, read, clean)
		for change, text := range map[string]string{
			"crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "cr": strings.ReplaceAll(clean, "\n", "\r"),
			"bom": "\ufeff" + fromFirstCall, "utf-16": utf16, "no last line end": strings.TrimSpace(clean),
			"joined with boms":    strings.ReplaceAll(clean, "\n", "\n\ufeff"),
			"colours":             strings.ReplaceAll(clean, "\n", "\x1b[0m\n\x1b[1;32m"),
			"progress bars":       strings.ReplaceAll(clean, "\n", "\n 10%\r 20%\r"),
			"a long progress bar": strings.Repeat("one more step is done\r", 60_000) + clean,
			"binary output":       strings.ReplaceAll(clean, "\n", "\n\x00\xff\xfe\n"),
			"no-break spaces":     strings.ReplaceAll(clean, " ", "\u00a0"),
			"spaces":              strings.ReplaceAll(clean, "\n", " \t\n\n"),
			"commented out":       clean + "# " + strings.ReplaceAll(fromFirstCall, "\n", "\n# "),
		} {
			got := mustRead(t, read, text)
			assert.Equal(t, calls(want), calls(got), "%s, %s", name, change)
			assert.Equal(t, want.Lacking, got.Lacking, "%s, %s", name, change)
		}
	}
}

func TestALastLineThatIsCutAnywhereIsSkipped(t *testing.T) {
	for name, read := range map[string]reader{"rocblas.log": ReadLog, "rocblas.yaml": ReadYAML} {
		clean := strings.TrimSpace(sample(t, name))
		start := strings.LastIndex(clean, "\n") + 1
		want := mustRead(t, read, clean[:start])
		for end := start; end < len(clean); end++ {
			got := mustRead(t, read, clean[:end])
			require.Equal(t, calls(want), calls(got), "%q", clean[start:end])
			require.Equal(t, want.Lacking, got.Lacking, "%q", clean[start:end])
			if end > start+len("./rocblas-bench -f") {
				require.Len(t, got.Notes, 1, "%q", clean[start:end])
				require.Contains(t, got.Notes[0], cutNote)
			}
		}
	}
}

func TestALastLineWithoutItsEnd(t *testing.T) {
	const logged, typed = "./rocblas-bench -f asum -r f32_r -n 4096 --incx 12\n", "./rocblas-bench -f asum -n 7\n"
	for text, want := range map[string][]string{
		logged + "./rocblas-bench -f nrm2 -r f32_r -n 40":            {"1x rocblas_sasum 4096 12"},
		logged + "./rocblas-bench -f asum -r f32_r -n 4096 --incx 1": {"1x rocblas_sasum 4096 12"},
		logged + "./rocblas-bench -f nrm2 -r f32_r -n 40 --incx 1":   {"1x rocblas_sasum 4096 12", "1x rocblas_snrm2 40 1"},
		typed + "./rocblas-bench -f nrm2 -n 40":                      {"1x rocblas_sasum 7 1", "1x rocblas_snrm2 40 1"},
		"./rocblas-bench -f nrm2 -n 40":                              {"1x rocblas_snrm2 40 1"},
	} {
		w := mustRead(t, ReadLog, text)
		assert.Equal(t, want, calls(w), text)
		assert.Len(t, w.Notes, 1, text)
	}
}

func TestNoCallVanishesAndNoOtherOutputIsFatal(t *testing.T) {
	const entry, command = "- { function: nrm2, N: 10, incx: 1 }\n", "./rocblas-bench -f nrm2 -n 10\n"
	for _, c := range []struct {
		read       reader
		text, note string
		count      int
	}{
		{ReadYAML, entry + "- Function: nrm2\n  n: 10\n  incx: 1\n", "", 2},
		{ReadYAML, entry + "- name: t\n  arguments:\n    - { rocblas_function: rocblas_snrm2, N: 10 }\n  incx: 1\n", "", 2},
		{ReadYAML, entry + "- { fuction: nrm2, n: 10 }\n", "line 2: an entry without a function is skipped", 1},
		{ReadYAML, "Config:\n - N: 1000\n" + entry, "line 2: an entry without a function is skipped", 1},
		{ReadYAML, entry + "- function: nrm2\n  incx: 1\n  N: [10, 2", "line 2: " + cutNote, 1},
		{ReadLog, command + "./rocblas-bench \\\r\n  -f nrm2 \\\r\n  -n 10\r\n" + command, "", 3},
		{ReadLog, command + "./rocblas-bench -f nrm2 -n \\\n", "line 2: " + cutNote, 1},
		{ReadLog, "Running rocblas-bench --now\n" + command, "line 1: this is no call", 1},
	} {
		w := mustRead(t, c.read, c.text)
		assert.Equal(t, []string{fmt.Sprintf("%dx rocblas_snrm2 10 1", c.count)}, calls(w), c.text)
		notes := strings.Join(w.Notes, "; ")
		assert.True(t, strings.HasPrefix(notes, c.note) && (notes == "") == (c.note == ""), "%q: %s", c.text, notes)
	}
}

func TestCallsDifferByAllThatChangesTheRun(t *testing.T) {
	var log strings.Builder
	endings := []string{"", "--alpha 2", "--alpha -0", "--alpha 0", "--alpha_mode device", "--alpha_mode per_batch", "--alpha_mode null", "--api 1", "-i 3", "-r d"}
	for _, ending := range endings {
		fmt.Fprintf(&log, "./rocblas-bench -f axpy %s\n./rocblas-bench  %[1]s --function=axpy --sizen \"128\" --ldb 3 --device 1 # again\n", ending)
	}
	w := mustRead(t, ReadLog, log.String())
	require.Len(t, w.Jobs, len(endings))
	for _, j := range w.Jobs {
		assert.Equal(t, 2, j.Count)
	}
}

func TestAMalformedCallNamesItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"-f dot -n 1,000":                `-n "1,000" is not a whole number`,
		"-f dot -n 99999999999999999999": "at most 64 bits",
		"-f dot -n":                      "-n has no value",
		"-f dot -n --incx 1":             "-n has no value",
		"-f dot --incq 1":                `"--incq" is not an option`,
		"-f dot -n 5; echo text":         `"echo" is not an option`,
		"-f dot -n $(count)":             `-n "$(count)" is not a whole number`,
		"-n 5":                           "-f is missing",
		"-f dot -r float":                `-r "float" is not a type`,
		"-f dgmm --side T":               `--side "T" is not one of L, R`,
		"-f axpy --alpha 1,5":            `--alpha "1,5" is not a number`,
		"-f axpy -r h --alpha 1e6":       "within the range of f16_r",
		"-f axpy --alpha_mode gpu":       "one of host, device, per_batch, null",
		"-f iamax --index_type f32_r":    "i32_r or i64_r",
		"-f dot -i 0":                    `-i "0" is not 1 or more`,
	} {
		_, err := ReadLog(strings.NewReader("text\r\n./rocblas-bench -f dot\n./rocblas-bench "+line+"\n"), nil)
		assert.ErrorContains(t, err, "line 3: ", line)
		assert.ErrorContains(t, err, want, line)
	}
	for entry, want := range map[string]string{
		`{ rocblas_function: "rocblas_sdot", N: many }`:          `N "many" is not a whole number`,
		`{ rocblas_function: "rocblas_sdot, N: 5 }`:              "unexpected end",
		`{ function: dot, N: 5`:                                  "did not find expected",
		`{ function: "", N: 5 }`:                                 "function is missing",
		`{ function: dot, N: 5, N: 6 }`:                          `the key "N" comes twice`,
		`{ function: dot, N: [] }`:                               "is empty",
		`{ function: dot, N: 9..1 }`:                             "never reaches its end",
		`{ function: dot, N: 1..9..0 }`:                          "never reaches its end",
		`{ function: dot, <<: *single_precision }`:               "unknown anchor",
		`{ rocblas_function: "rocblas_sgemm", call_count: -1 }`:  "0 or more",
		`{ function: dot, N: 1..10001 }`:                         "limit of 10000 calls",
		`{ function: dot, N: 1..999999999999999999 }`:            "limit of 10000 calls",
		`{ function: dot, N: [1..9000, 1..9000] }`:               "limit of 10000 calls",
		`{ function: dot, N: 1..100, incx: 1..100, incy: 1..2 }`: "limit of 10000 calls",
		`{ function: dot, N: &again [*again] }`:                  "limit of 10000 values",
	} {
		_, err := ReadYAML(strings.NewReader("text\n- { function: dot }\n- "+entry+"\n"), nil)
		assert.ErrorContains(t, err, "line 3: ", entry)
		assert.ErrorContains(t, err, want, entry)
	}
}

func TestHandWrittenYAML(t *testing.T) {
	w := mustRead(t, ReadYAML, `---
include: rocblas_common.yaml
Definitions:
  - &sizes
    - { M: 2, N: 3, lda: 2 }
    - { M: 4, N: 1, lda: 9 }
  - &unit { incx: 1, incy: 1 }
Tests:
- name: shapes
  function: ger  # a comment

  precision: [f32_r, d]
  matrix_size: *sizes
  incy: 2
  <<: *unit
- { function: nrm2_strided_batched, a_type: f32_c, n: 10..30..20,
incx: 3..2..-1, stride_scale: 1.5 }
- function: copy
	incy: 1
  colour: red
N: 5
...
`)
	assert.Equal(t, []string{
		"1x rocblas_sger 2 3 1 1 2 2", "1x rocblas_sger 4 1 1 1 2 9", "1x rocblas_dger 2 3 1 1 2 2", "1x rocblas_dger 4 1 1 1 2 9",
		"1x rocblas_scnrm2_strided_batched 10 3 45 1", "1x rocblas_scnrm2_strided_batched 10 2 30 1",
		"1x rocblas_scnrm2_strided_batched 30 3 135 1", "1x rocblas_scnrm2_strided_batched 30 2 90 1",
		"1x rocblas_scopy 128 0 1",
	}, calls(w))
	assert.Equal(t, []string{
		"line 2: included files are not read", `line 18: the key "colour" is unknown, and ignored`,
		"line 18: incx is not given, and in YAML its default is 0", "line 21: N is not indented under a call, and ignored",
	}, w.Notes)
}

// endless repeats what next returns.
type endless struct {
	next    func() string
	pending string
}

func (e *endless) Read(p []byte) (int, error) {
	if e.pending == "" {
		e.pending = e.next()
	}
	n := copy(p, e.pending)
	e.pending = e.pending[n:]
	return n, nil
}

func TestAnEndlessFileIsRefusedAtALimit(t *testing.T) {
	numbered := func(format string) func() string {
		count := 0
		return func() string { count++; return fmt.Sprintf(format, count) }
	}
	for _, c := range []struct {
		read         reader
		start, again string
		want         string
	}{
		{ReadLog, "\n", "%01000d", "line 2: longer than the limit of 1048576 bytes"},
		{ReadYAML, "\n", "%01000d", "line 2: longer than the limit of 1048576 bytes"},
		{ReadLog, "", "./rocblas-bench -f other%d\n", "line 100001: the limit is 100000 different calls"},
		{ReadYAML, "- function: dot\n", "  key%d: 1\n", "line 1: the entry is longer than the limit"},
		{ReadYAML, "", "- &anchor%d 1\n", "the entries with anchors are longer than the limit"},
	} {
		_, err := c.read(io.MultiReader(strings.NewReader(c.start), &endless{next: numbered(c.again)}), nil)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAFileWithoutCallsOrThatCannotBeRead(t *testing.T) {
	_, err := ReadLog(strings.NewReader(sample(t, "rocblas.yaml")), nil)
	assert.ErrorContains(t, err, "a profile is read with --yaml")
	_, err = ReadYAML(strings.NewReader(sample(t, "rocblas.log")), nil)
	assert.ErrorContains(t, err, "a bench log is read with --replay")
	_, err = ReadYAML(strings.NewReader("{ rocblas_function: rocblas_sdot }\n"), nil)
	assert.ErrorContains(t, err, "line 1: a call must be an entry of a list")
	broken := errors.New("broken disk")
	_, err = ReadLog(io.MultiReader(strings.NewReader(sample(t, "rocblas.log")), iotest.ErrReader(broken)), nil)
	assert.ErrorIs(t, err, broken)
}

func fuzzReader(f *testing.F, read reader, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
		for line := range strings.Lines(seed) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		w, err := read(strings.NewReader(text), nil)
		if err != nil {
			require.Regexp(t, `^(line \d+: |no calls found)`, err.Error())
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		for _, j := range w.Jobs {
			require.NotNil(t, j.Call.Signature())
			require.GreaterOrEqual(t, j.Count, 0)
			require.NotContains(t, j.replayTable(&result{}).String(), "\x1b")
			for i := range j.Call.Routine.Operands {
				size, count := j.extent(i)
				require.GreaterOrEqual(t, min(size, count), 0)
			}
		}
	})
}

func FuzzReadLog(f *testing.F) {
	fuzzReader(f, ReadLog, sample(f, "rocblas.log"),
		"./rocblas-bench -f gemv_strided_batched -r z --transposeA C -m -9223372036854775808 --lda 9223372036854775807 --beta nan --beta_mode per_batch\n")
}

func FuzzReadYAML(f *testing.F) {
	fuzzReader(f, ReadYAML, sample(f, "rocblas.yaml"),
		"- &a { N: [1, 4..8..2] }\n- function: swap_strided_batched\n  <<: *a\n  stride_scale: .nan\n  size: [{ incx: 1 }, { incx: -2 }]\n")
}
