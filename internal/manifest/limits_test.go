package manifest

import (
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
