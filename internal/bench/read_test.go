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

	"github.com/vkblas/vkblas/internal/calllog"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/vk"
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
		for _, f := range calllog.Fields(&j.Call, j.Call.Routine.Log.TraceFirst) {
			if f.Kind != routine.OperandParam {
				words = append(words, calllog.Text(&j.Call, f))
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
		"1x rocblas_sgemm N T 8 8 8 1 8 8 0 8",
		"1x rocblas_csrot 90 1 1 0.6 0.8",
		"1x rocblas_dgemm N T 8 8 8 1 8 8 0 8",
	}, calls(w))
	assert.Equal(t, map[string]int{`"gemm_ex3"`: 1}, w.Lacking)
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
		"40x rocblas_sgemm N T 8 8 8 1 8 128 0 128",
		"1x rocblas_caxpy_batched 9 (2,-1) 1 1 4",
	}, calls(w))
	assert.Empty(t, w.Lacking)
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
			"coloured output":     strings.ReplaceAll(clean, "\n", "\n\x1b[1;32mdone\n\x1b[0m"),
			"progress bars":       strings.ReplaceAll(clean, "\n", "\n 10%\r 20%\r"),
			"a long progress bar": strings.Repeat("one more step is done\r", 60_000) + clean,
			"binary output":       strings.ReplaceAll(clean, "\n", "\n\x00\xff\xfe\n"),
			"lists and keys":      strings.ReplaceAll(clean, "\n", "\n- step: 1\n  objective function: 2\n"),
			"spaces":              strings.ReplaceAll(clean, "\n", " \t\n\n"),
			"commented out":       clean + "# " + strings.ReplaceAll(fromFirstCall, "\n", "\n# "),
		} {
			got := mustRead(t, read, text)
			assert.Equal(t, calls(want), calls(got), "%s, %s", name, change)
			assert.Equal(t, want.Lacking, got.Lacking, "%s, %s", name, change)
		}
	}
}

// The file has a call of every routine, signature and form. It must never be written again.
func TestLogsOfTheFirstReleaseStillRead(t *testing.T) {
	log := sample(t, "first-release.log")
	w, total := mustRead(t, ReadLog, log), 0
	for _, j := range w.Jobs {
		total += j.Count
	}
	assert.Equal(t, strings.Count(log, "\n"), total)
	assert.Empty(t, w.Lacking)
	assert.Empty(t, w.Notes)
}

func TestALastLineThatIsCutAnywhereIsAnErrorOrRunsWithANote(t *testing.T) {
	for name, read := range map[string]reader{"rocblas.log": ReadLog, "rocblas.yaml": ReadYAML} {
		clean := strings.TrimSpace(sample(t, name))
		start, place := strings.LastIndex(clean, "\n")+1, fmt.Sprintf("line %d: ", strings.Count(clean, "\n")+1)
		before := mustRead(t, read, clean[:start])
		for end := start + len("./r"); end < len(clean); end++ {
			got, err := read(strings.NewReader(clean[:end]), nil)
			if err != nil {
				require.ErrorContains(t, err, place, clean[start:end])
				continue
			}
			require.NotEqual(t, calls(before), calls(got), clean[start:end])
			require.Equal(t, []string{place + "the last line has no line end: check that it is whole"}, got.Notes, clean[start:end])
		}
	}
}

func TestALineThatIsMeantAsACallRunsOrIsNamed(t *testing.T) {
	const (
		command = "./rocblas-bench -f nrm2 -n 10\n"
		entry   = "- { function: nrm2, N: 10, incx: 1 }\n"
		profile = `- { rocblas_function: "rocblas_snrm2", N: 10, incx: 1, call_count: 1 }` + "\n"
	)
	type outcomes map[string]string // an empty one means that the line runs
	inAnyYAML := outcomes{
		entry:                        "",
		"-{function: asum, N: 20}":   `needs a space after its "-"`,
		"  -{function: asum}":        `needs a space after its "-"`,
		"- { fuction: nrm2, n: 10 }": "function is missing",
		"- { function: nrm2\u200b }": "is not the name of a routine",
	}
	for _, c := range []struct {
		read  reader
		first string
		lines outcomes
	}{
		{ReadLog, command, outcomes{
			"$ /opt/bin/rocblas-bench -n 10 -f nrm2": "",
			"vkblas-check bench -f nrm2 -n\u00a010":  "",
			"./rocblas-bench –f nrm2":                `"–f" is not an option`,
			"time rocblas-bench −f nrm2":             `"−f" is not an option`,
			"./rocblas-bench f nrm2":                 `"f" is not an option`,
			"./rocblas-bench -f lacking " + command:  "two calls share the line",
			"rocblas-bench -n 10":                    "-f is missing",
			"./rocblas-bench -f -n 10":               "is not the name of a routine",
			"./rocblas-bench -f nrm2\x1b[0m":         "is not the name of a routine",
			"/opt/bin/rocblas-bench \\\n  -f nrm2":   "is not an option",
		}},
		{ReadYAML, entry, inAnyYAML},
		{ReadYAML, profile, inAnyYAML},
		{ReadYAML, entry, outcomes{"- Function: nrm2\n  n: 10\n  incx: 1": "", "- N: 10": "function is missing", "- nrm2": "function is missing"}},
		{ReadYAML, profile, outcomes{strings.TrimSpace(profile) + " " + profile: "one line of YAML", "- function: nrm2\n  N: 10": "one line of YAML", "– { function: nrm2 }": "one line of YAML"}},
	} {
		for line, want := range c.lines {
			w, err := c.read(strings.NewReader(c.first+line+"\n"), nil)
			if want != "" {
				assert.ErrorContains(t, err, "line 2: ", line)
				assert.ErrorContains(t, err, want, line)
			} else if assert.NoError(t, err, line) {
				assert.Equal(t, []string{"2x rocblas_snrm2 10 1"}, calls(w), line)
			}
		}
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
		`{ rocblas_function: "rocblas_sdot", N: many }`:            `N "many" is not a whole number`,
		`{ function: "", N: 5 }`:                                   "function is missing",
		`{ function: dot, N: 5, N: 6 }`:                            `key "N" already defined`,
		`{ function: dot, N: [] }`:                                 "is empty",
		`{ function: dot, N: 9..1 }`:                               "never reaches its end",
		`{ function: dot, N: 1..9..0 }`:                            "never reaches its end",
		`{ rocblas_function: "rocblas_gemm_ex3", call_count: -1 }`: "0 or more",
		`{ function: dot, N: 1..100000 }`:                          "limit of 100000 calls",
		`{ function: dot, N: 1..999999999999999999 }`:              "limit of 100000 calls",
		`{ function: dot, N: [1..90000, 1..90000] }`:               "limit of 100000 calls",
		`{ function: dot, N: 1..1000, incx: 1..100, incy: 1..2 }`:  "limit of 100000 calls",
		`{ function: dot, N: &again [*again] }`:                    "contains itself",
	} {
		_, err := ReadYAML(strings.NewReader("# text\n- { function: dot }\n- "+entry+"\n"), nil)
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
---
- function: copy
  incy: 1
  colour: red
...
`)
	assert.Equal(t, []string{
		"1x rocblas_sger 2 3 1 1 2 2", "1x rocblas_sger 4 1 1 1 2 9", "1x rocblas_dger 2 3 1 1 2 2", "1x rocblas_dger 4 1 1 1 2 9",
		"1x rocblas_scnrm2_strided_batched 10 3 45 1", "1x rocblas_scnrm2_strided_batched 10 2 30 1",
		"1x rocblas_scnrm2_strided_batched 30 3 135 1", "1x rocblas_scnrm2_strided_batched 30 2 90 1",
		"1x rocblas_scopy 128 0 1",
	}, calls(w))
	assert.Equal(t, []string{
		"line 2: included files are not read", `line 19: the key "colour" is unknown, and ignored`,
		"line 19: incx is not given, and in YAML its default is 0",
	}, w.Notes)
}

func TestYAMLThatIsNoListOfCallsIsRefused(t *testing.T) {
	var wide strings.Builder
	for i := range maxKeys {
		fmt.Fprintf(&wide, "  key%d: 1\n", i)
	}
	for text, want := range map[string]string{
		"- { function: dot }\n- { function: \"dot, N: 5 }\n": "line 2: found unexpected end",
		"- function: dot\n  N: [10, 2":                       "did not find expected",
		"- { function: dot, <<: *single_precision }\n":       "unknown anchor 'single_precision'",
		"Tests:\n- function: dot\nN: 5\n":                    `line 3: "N" is not Tests`,
		"{ rocblas_function: rocblas_sdot }\n":               `a call starts with "- "`,
		"- function: dot\n" + wide.String():                  "line 1: the call has more than the limit of 200 keys",
		strings.Repeat("# a long comment\n", 500_000):        "longer than the limit of 8388608 bytes",
	} {
		_, err := ReadYAML(strings.NewReader(text), nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestRangesOfRepeatedOrLackingCallsAreCountedBeforeAnyIsRead(t *testing.T) {
	for _, function := range []string{"dot", "no_such_routine"} {
		// The first entry would be refused if it were read.
		text := "- { function: dot, N: many }\n" + strings.Repeat("- { function: "+function+", N: 1..10000 }\n", 2000)
		_, err := ReadYAML(strings.NewReader(text), nil)
		assert.ErrorContains(t, err, "line 11: with its lists and ranges the file has more than the limit of 100000 calls")
	}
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
		{ReadLog, "\n", "%0100000d", "line 2: longer than the limit of 67108864 bytes"},
		{ReadLog, "", "./rocblas-bench -f other%d\n", "line 100001: the limit is 100000 different calls"},
		{ReadYAML, "", "- { function: dot, N: %d }\n", "line 100001: with its lists and ranges"},
	} {
		_, err := c.read(io.MultiReader(strings.NewReader(c.start), &endless{next: numbered(c.again)}), nil)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAFileWithoutCallsOrThatCannotBeRead(t *testing.T) {
	_, err := ReadLog(strings.NewReader(sample(t, "rocblas.yaml")), nil)
	assert.ErrorContains(t, err, "a profile is read with --yaml")
	_, err = ReadYAML(strings.NewReader(sample(t, "first-release.log")), nil)
	assert.ErrorContains(t, err, "a bench log is read with --replay")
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
			require.Regexp(t, `^(line \d+: |yaml: |no calls found)`, err.Error())
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		for _, j := range w.Jobs {
			require.NotNil(t, j.Call.Signature())
			require.GreaterOrEqual(t, j.Count, 0)
			require.NotContains(t, j.replayTable(&result{}).String(), "\x1b")
			total, largest := new(j.toCase(vk.Info{})).Footprint()
			require.GreaterOrEqual(t, min(total, largest), 0.0)
		}
	})
}

func FuzzReadLog(f *testing.F) {
	fuzzReader(f, ReadLog, sample(f, "rocblas.log"),
		"./rocblas-bench -f gemv_strided_batched -r z --transposeA C -m -9223372036854775808 --lda 9223372036854775807 --beta nan --beta_mode per_batch\n")
}

func FuzzReadYAML(f *testing.F) {
	fuzzReader(f, ReadYAML, sample(f, "rocblas.yaml"),
		"- &a { function: dot, N: [1, 4..8..2] }\n- function: swap_strided_batched\n  <<: *a\n  stride_scale: .nan\n  size: [{ incx: 1 }, { incx: -2 }]\n")
}
