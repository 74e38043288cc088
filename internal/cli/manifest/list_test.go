package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
)

// padded makes a List large by putting blanks in place of "@".
func padded(text string) string {
	return strings.Replace(text, "@", strings.Repeat(" ", largeListBytes), 1)
}

func describe(input Input) []string {
	lines := []string{fmt.Sprint(input.Lists, input.Problems)}
	for _, d := range input.Documents {
		lines = append(lines, fmt.Sprint(d.Header, string(d.JSON), d.Layout().Find("spec.a"), d.Layout().Find("absent"), d.Decode(&batchv1.Job{}).Duplicate))
	}
	return lines
}

// A small List goes to kubectl's parser whole, so it shows what the same List must give when it is large.
func TestALargeListReadsLikeASmallOne(t *testing.T) {
	for name, test := range map[string]struct {
		text   string
		pieces int
	}{
		"from kubectl":          {"apiVersion: v1\nitems:\n- kind: Job\n  spec:\n    a: 1\n- kind: Job\n  spec: {a: 2}\nkind: List\nmetadata: {}\n#@", 3},
		"indented":              {"#@\nkind: List\n'items': # all\n\n  # one\n  - spec:\n      a: 1\n# two\n  -\n    spec: {a: 2}", 3},
		"typed":                 {"apiVersion: batch/v1\nkind: JobList\nitems:\n- spec: {a: 1}@\n- kind: Pod\n", 3},
		"dashes in a script":    {"kind: List\nitems:\n- a: |+\n    - x\n    # y\n\n- b:\n  - z@\n- null\n", 4},
		"duplicate":             {"kind: List\nitems:\n- spec: {a: 1}@\n- spec: {a: 1}\n  spec: {a: 2}\n", 3},
		"List in a List":        {"kind: List\nitems:\n- kind: List@\n  items:\n  - spec: {a: 1}\n- spec: {a: 2}\n", 3},
		"anchors of their own":  {"kind: List\nitems:\n- {b: &v 1, spec: {a: *v}}@\n- {b: &v 2, spec: {a: *v}}\n", 3},
		"shared anchor":         {"kind: List\nitems:\n- spec: &v {a: 1}@\n- spec: *v\n", 1},
		"anchor above":          {"kind: List\nb: &v {a: 1}@\nitems:\n- spec: *v\n", 1},
		"flow style":            {"kind: List@\nitems: [{spec: {a: 1}}]\n", 1},
		"items twice":           {"kind: List@\nitems:\n- spec: {a: 1}\nitems:\n- spec: {a: 2}\n", 1},
		"items in a text":       {"kind: List@\nb: \"\nitems:\n- x\n\"\n", 1},
		"no List":               {"kind: Order@\nitems:\n- spec: {a: 1}\n", 1},
		"JSON":                  {"{\"apiVersion\": \"v1\",@\n\"items\": [\n  {\"spec\": {\"a\": 1}}, {\"é\": 2.0, \"spec\": {\"a\": 2}}\n],\n\"kind\": \"List\"}", 3},
		"typed JSON":            {"{\"kind\":\"JobList\",@\n\"apiVersion\":\"batch/v1\",\"items\":[{\"spec\":{\"a\":1,\"a\":2}}]}", 2},
		"JSON array of Lists":   {"[{\"kind\":\"List\",@\n\"items\":[{\"spec\":{\"a\":1}}]},\n{\"spec\":{\"a\":2}}]", 4},
		"empty JSON List":       {"{\"kind\":\"List\",\"items\":[@]}", 1},
		"JSON that is no List":  {"{\"kind\":\"Order\",@\n\"items\":[{\"spec\":{\"a\":1}}]}", 1},
		"JSON without any item": {"{\"kind\":\"List\"@}", 1},
	} {
		t.Run(name, func(t *testing.T) {
			small, large := strings.Replace(test.text, "@", "", 1), padded(test.text)
			if diff := cmp.Diff(describe(read(t, small)), describe(read(t, large))); diff != "" {
				t.Errorf("(-small +large):\n%s", diff)
			}
			if got := len(slices.Collect(split("", []byte(large)))); got != test.pieces {
				t.Errorf("it is parsed in %d pieces, want %d", got, test.pieces)
			}
		})
	}
}

func TestABrokenItemOfALargeListSparesTheOthers(t *testing.T) {
	input := read(t, padded("kind: List@\nitems:\n- a: 1\n- a: 1\n\tb: 2\n- a: 3\n"))
	if len(input.Documents) != 2 || len(input.Problems) != 1 || input.Problems[0].Line != 5 {
		t.Errorf("got %d documents and the problems %v, want two, and one on line 5", len(input.Documents), input.Problems)
	}
}

func TestHasWord(t *testing.T) {
	for text, want := range map[string]bool{
		"kind: Service\n": true, `{"kind":"Service"}`: true, "Service": true, "kind: ServiceList": true,
		"enableServiceLinks: false\nkind: Service": true,
		"enableServiceLinks: false":                false, "kind: ServiceAccount": false, "kind: RayService": false,
	} {
		if got := hasWord([]byte(text), "Service"); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestMentioningLeavesTheInputForAnotherPass(t *testing.T) {
	text := padded("kind: Job\nnote: LimitRange\n---\nkind: LimitRangeList@\nitems:\n- metadata: {name: a}\n---\nkind: LimitRange\nmetadata: {name: b}\n")
	stream := Reader{Stdin: strings.NewReader(text)}.Open(t.Context(), []string{StdinPath})
	var got []string
	for d := range stream.Mentioning(t.Context(), "LimitRange") {
		if d.Kind == "LimitRange" {
			got = append(got, d.Name)
		}
	}
	for part := range stream.All(t.Context()) {
		for _, d := range part.Documents {
			got = append(got, d.Kind)
		}
	}
	if diff := cmp.Diff([]string{"a", "b", "Job", "LimitRange", "LimitRange"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
