package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/report"
)

const examples = "../../examples"

func run(t testing.TB, stdin string, args ...string) (stdout string, code int) {
	var out bytes.Buffer
	streams := genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &out, ErrOut: io.Discard}
	code = Run(t.Context(), append([]string{"muster"}, args...), streams)
	return out.String(), code
}

func check(t *testing.T, stdin, path string) (r report.Report, code int) {
	t.Helper()
	out, code := run(t, stdin, "check", "-o", "json", path)
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		t.Fatalf("%v in %q", err, out)
	}
	return r, code
}

// contents returns the files that match the patterns, in order.
func contents(t testing.TB, patterns ...string) (paths, texts []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // The patterns are well formed.
		paths = append(paths, matches...)
	}
	if len(paths) == 0 {
		t.Fatal("there are no files at", patterns)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return paths, texts
}

// FuzzCheck holds any input to this: the report is JSON, it agrees with the exit code, every finding has
// a place and a known rule, and render refuses exactly what check does.
func FuzzCheck(f *testing.F) {
	for _, pattern := range []string{examples + "/*.yaml", examples + "/broken/*.yaml", "testdata/files/*.yaml"} {
		_, texts := contents(f, pattern)
		for _, text := range texts {
			f.Add(text)
		}
	}
	known := admission.Builtin().Rules.IDs()
	f.Fuzz(func(t *testing.T, text string) {
		r, code := check(t, text, "-")
		if !r.Noticed(report.Error) && (code == exitFindings) != slices.ContainsFunc(r.Results, report.Result.Refused) {
			t.Errorf("the exit code %d does not fit %+v", code, r.Results)
		}
		for _, result := range r.Results {
			for _, finding := range result.Findings {
				if finding.Line < 1 || finding.Column < 1 || finding.Field == "" || !slices.Contains(known, finding.Rule) {
					t.Errorf("incomplete finding %+v", finding)
				}
			}
		}
		if _, rendered := run(t, text, "render", "--pods", "--max-pods", "8", "-"); rendered != code && r.Summary.Policies == 0 {
			t.Errorf("render exits with %d, and check with %d", rendered, code)
		}
	})
}

// BenchmarkCheck reads 10,000 workloads, the examples of every kind in turn, from one stream.
func BenchmarkCheck(b *testing.B) {
	const workloads = 10_000
	for _, set := range []struct {
		name, folder string
		code         int
	}{{"clean", examples, exitClean}, {"broken", examples + "/broken", exitFindings}} {
		b.Run(set.name, func(b *testing.B) {
			_, texts := contents(b, set.folder+"/*.yaml")
			var stream strings.Builder
			for i := range workloads {
				fmt.Fprintf(&stream, "---\n%s", texts[i%len(texts)])
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, code := run(b, stream.String(), "check", "-"); code != set.code {
					b.Fatalf("the exit code is %d, want %d", code, set.code)
				}
			}
			b.ReportMetric(float64(b.N*workloads)/b.Elapsed().Seconds(), "workloads/s")
		})
	}
}
