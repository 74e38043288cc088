package manifest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
)

func TestInputUpToTheLimitsIsRead(t *testing.T) {
	for name, text := range map[string]string{
		"nesting":          "a: " + strings.Repeat("[", maxDepth-1) + strings.Repeat("]", maxDepth-1),
		"brackets in text": `a: "\"` + strings.Repeat("[", 2*maxDepth) + `"`,
		"aliases":          "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 100) + "]\n",
	} {
		t.Run(name, func(t *testing.T) { readOne(t, text) })
	}
}

func TestAFilePastTheLimitIsRefused(t *testing.T) {
	file := filepath.Join(writeTree(t, map[string]string{"huge.yaml": ""}), "huge.yaml")
	if err := os.Truncate(file, maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	problems := Reader{}.Read(t.Context(), []string{file}).Problems
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "limit of 256 MiB") {
		t.Errorf("got %v, want the limit named", problems)
	}
}

func TestAnObjectTooLargeForTheAPIServerIsMalformed(t *testing.T) {
	for size, want := range map[int]int{maxObjectBytes - 100: 0, maxObjectBytes: 1} {
		d := readOne(t, `{"spec":{"managedBy":"`+strings.Repeat("x", size)+`"}}`)
		if got := d.Decode(&batchv1.Job{}).Malformed; len(got) != want {
			t.Errorf("a text of %d bytes gives %v, want %d faults", size, got, want)
		}
	}
}

func TestOnlyAListOrOtherDataMayPassTheLimitOfADocument(t *testing.T) {
	long := strings.Repeat("x", maxDocumentBytes/2)
	for name, test := range map[string]struct {
		text      string
		documents int
		problem   string
	}{
		"List":           {text: "apiVersion: v1\nkind: List\nitems:\n- a: X\n- a: X\n", documents: 2},
		"JSON List":      {text: `{"apiVersion":"v1","items":[{"a":"X"},{"a":"X"}],"kind":"List"}`, documents: 2},
		"other data":     {text: "a: X\nb: X\n", documents: 1},
		"object":         {text: "apiVersion: v1\na: X\nb: X\n", problem: "limit of 8 MiB"},
		"JSON object":    {text: `{"apiVersion":"v1","a":"XX"}`, problem: "limit of 8 MiB"},
		"shared anchor":  {text: "apiVersion: v1\nkind: List\nitems:\n- &a {a: XX}\n- *a\n", problem: "share no anchors"},
		"JSON cut short": {text: `{"apiVersion":"v1","items":[{"a":"X"},{"a":"X"}`, problem: "not valid JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			input := read(t, strings.ReplaceAll(test.text, "X", long))
			problems := fmt.Sprint(input.Problems)
			if len(input.Documents) != test.documents || !strings.Contains(problems, cmp.Or(test.problem, "[]")) {
				t.Errorf("got %d documents and the problems %s", len(input.Documents), problems)
			}
		})
	}
}
