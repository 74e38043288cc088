package manifest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	kjson "sigs.k8s.io/json"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

func addSeeds(f *testing.F) {
	f.Helper()
	const largestSeed = 4096 // The fuzzer makes no headway on larger ones.
	f.Add(laidOut)
	for _, form := range forms {
		f.Add(form.text)
	}
	for _, test := range faulty {
		f.Add(test.text)
	}
	for _, test := range unreadable {
		if len(test.text) < largestSeed {
			f.Add(test.text)
		}
	}
}

// FuzzRead holds any input to this: each document is JSON, each problem and fault has a place, and a
// document is called malformed exactly when the API server's decoder refuses it.
func FuzzRead(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		input := read(t, text)
		for _, problem := range input.Problems {
			if problem.Line < 1 || problem.Message == "" {
				t.Errorf("the problem %+v lacks a line or a message", problem)
			}
		}
		for _, d := range input.Documents {
			if !json.Valid(d.JSON) {
				t.Fatalf("%q is not JSON", d.JSON)
			}
			faults, layout := d.Decode(&batchv1.Job{}), d.Layout()
			if len(d.JSON) <= maxObjectBytes && !jsondoc.HasHugeExponent(d.JSON) {
				if refusal := kjson.UnmarshalCaseSensitivePreserveInts(d.JSON, &batchv1.Job{}); (refusal != nil) != (len(faults.Malformed) > 0) {
					t.Errorf("the decoder says %v, but the faults are %v", refusal, faults.Malformed)
				}
			}
			for _, err := range slices.Concat(faults.Malformed, faults.Unknown, faults.Duplicate) {
				if at := layout.Find(err.Field); at.Line < 1 || at.Column < 1 {
					t.Errorf("%s is at %+v", err.Field, at)
				}
			}
		}
	})
}

// FuzzLineEnds checks that a file saved on Windows has the same documents and problems.
func FuzzLineEnds(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r"+byteOrderMark) {
			t.Skip()
		}
		summarize := func(input Input) (lines []string) {
			for _, d := range input.Documents {
				lines = append(lines, fmt.Sprint(d.Layout().Find("spec")))
			}
			for _, problem := range input.Problems {
				lines = append(lines, fmt.Sprint(problem.Position))
			}
			return lines
		}
		saved := inUTF16(binary.LittleEndian, byteOrderMark+strings.ReplaceAll(text, "\n", "\r\n"))
		if diff := cmp.Diff(summarize(read(t, text)), summarize(read(t, saved))); diff != "" {
			t.Errorf("(-clean +saved):\n%s", diff)
		}
	})
}
