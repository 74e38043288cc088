package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/muster-dev/muster/internal/version"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func sample() *Report {
	r := &Report{
		Rules: []Rule{
			{ID: "gang-size", Severity: Error, Summary: "The gang is too large.", Remedy: "Lower it."},
			{ID: "unknown-field", Severity: Warning, Summary: "No such field.", Remedy: "Remove it."},
		},
		Notices: []Notice{{Severity: Error, File: "tab.yaml", Line: 3, Message: "a tab"}, {Severity: Note, Message: "a note"}},
		Summary: Summary{Files: 3, Workloads: 2, Unreadable: 1, Skipped: map[string]int{"Service": 2}},
	}
	r.Add(Result{Subject: Subject{File: "clean.yaml", Kind: "Job", Namespace: "default", Name: "fine"}})
	r.Add(Result{
		Subject: Subject{File: "./my jobs/a,b.yaml", Source: "chart/templates/job.yaml", Kind: "MPIJob", Namespace: "research", Name: "train"},
		Findings: []Finding{
			{Rule: "gang-size", Severity: Error, Field: "spec.minAvailable", Line: 14, Column: 7, Message: "needs <100% of the pods"},
			{Rule: "unknown-field", Severity: Warning, Field: "spec.tll", Line: 6, Column: 3, Message: `did you mean "ttl"?`},
		},
	})
	return r
}

func written(t *testing.T, format string, r *Report) string {
	t.Helper()
	var out bytes.Buffer
	if err := Formats[format](&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	var used []string
	for _, format := range slices.Sorted(maps.Keys(Formats)) {
		file := filepath.Join("testdata", format+".golden")
		used = append(used, file)
		got := strings.ReplaceAll(written(t, format, sample()), `"`+version.String()+`"`, `"VERSION"`)
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, _ := os.ReadFile(file)
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file, diff)
		}
	}
	if present, _ := filepath.Glob("testdata/*.golden"); !slices.Equal(present, used) {
		t.Errorf("the golden files are %v, but only %v are used", present, used)
	}
}

// saying returns a report with the same text in every place that a manifest has a say in.
func saying(text string) *Report {
	r := &Report{Notices: []Notice{{Severity: Error, File: text, Line: 1, Message: text}}}
	r.Add(Result{
		Subject:  Subject{File: text, Source: text + "x", Kind: "Job", Namespace: text, Name: text},
		Findings: []Finding{{Rule: "malformed", Severity: Error, Field: text, Line: 1, Column: 1, Message: text}},
	})
	return r
}

var awkward = []string{
	"\x1b[2J\x1b]0;title\a", "a\n::error::forged", "a\r::stop-commands::x", " ::add-mask::x", "a%0A::error::x", "a ##[error]x", "##vso[task.complete]", ":::error:::",
	"\u009b31m\u202egnp\u2028\U000e0041", "a,line=9::b", "[click](https://example.com)", "c:/a b/#?.yaml", "/root/é.yaml", "\xff",
}

func TestSARIFIsValidAgainstItsSchema(t *testing.T) {
	reports := []*Report{{}, sample()}
	for _, text := range awkward {
		reports = append(reports, saying(text))
	}
	for _, r := range reports {
		text := written(t, "sarif", r)
		log, err := sarif.FromString(text)
		if err == nil {
			err = log.Validate()
		}
		if err != nil {
			t.Errorf("%v in\n%s", err, text)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := saying(text)
		for format := range Formats {
			if out := written(t, format, r); strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
				t.Errorf("%s holds a character that does not print: %q", format, out)
			}
		}
		if out := written(t, "text", r); strings.Count(out, "\n") != 1 || strings.HasPrefix(strings.TrimSpace(out), "::") || strings.Contains(out, "##[") {
			t.Errorf("text is not one harmless line: %q", out)
		}
		commands := slices.Collect(strings.Lines(written(t, "github", r)))
		if len(commands) != 2 || !command.MatchString(commands[0]) || !command.MatchString(commands[1]) {
			t.Errorf("github does not hold just our two commands: %q", commands)
		}
		for _, format := range []string{"json", "sarif"} {
			if out := written(t, format, r); strings.Contains(out, "::error::") || strings.Contains(out, "##[") || strings.Contains(out, "##vso[") {
				t.Errorf("%s holds a workflow command: %q", format, out)
			}
		}
		var decoded Report
		if err := json.Unmarshal([]byte(written(t, "json", r)), &decoded); err != nil || decoded.Results[0].Name != string([]rune(text)) {
			t.Errorf("json gives back %+v, %v", decoded.Results, err)
		}
	})
}

var command = regexp.MustCompile(`^::error (file=[^,:]*,)?line=1,col=1,title=[^,:]*::([^%]|%25)*\n$`)

func TestAnEmptyReportHasAListOfResults(t *testing.T) {
	if out := written(t, "json", &Report{}); !strings.Contains(out, `"results": []`) {
		t.Errorf("got %s", out)
	}
}

func TestSummary(t *testing.T) {
	for want, summary := range map[string]Summary{
		"checked 0 workloads in 1 file: 0 errors, 0 warnings":                                               {Files: 1},
		"checked 2 workloads in 3 files: 1 error, 1 warning; skipped 2 (2 Service); could not read 1 input": sample().Summary,
		"checked 1 workload and 2 policies in 0 files: 0 errors, 0 warnings; skipped 9 (4 F, 1 A, 1 B, 1 C, 1 D, ...)": {
			Workloads: 1, Policies: 2, Skipped: map[string]int{"A": 1, "B": 1, "C": 1, "D": 1, "E": 1, "F": 4},
		},
	} {
		if got := summary.String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestColourMarksOnlyTheSeverity(t *testing.T) {
	got := line(Notice{Severity: Error, File: "a", Line: 1, Message: "\x1b[0mb"}, true)
	if want := "a:1: \x1b[1;31merror\x1b[0m: \\x1b[0mb\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
