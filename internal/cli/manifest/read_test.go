package manifest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const (
	cleanJob = `apiVersion: batch/v1
kind: Job
metadata:
  name: a
  annotations: {note: "café"}
spec:
  parallelism: 2
`
	cleanJSON = `{"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{"note":"café"},"name":"a"},"spec":{"parallelism":2}}`
	twoJobs   = cleanJob + "---\n" + cleanJob
)

func read(t testing.TB, text string) Input {
	t.Helper()
	return Reader{Stdin: strings.NewReader(text)}.Read(t.Context(), []string{StdinPath})
}

func readOne(t testing.TB, text string) *Document {
	t.Helper()
	input := read(t, text)
	if len(input.Problems) > 0 || len(input.Documents) != 1 {
		t.Fatalf("got %d documents and the problems %v, want one document", len(input.Documents), input.Problems)
	}
	return input.Documents[0]
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// forms holds ways to save the clean Job twice, with the line on which the second one's parallelism stands.
var forms = map[string]struct {
	text string
	line int
}{
	"clean":                       {twoJobs, 15},
	"byte-order mark":             {byteOrderMark + twoJobs, 15},
	"joined files with marks":     {byteOrderMark + cleanJob + byteOrderMark + "---\n" + cleanJob, 15},
	"a mark after the separator":  {cleanJob + "---\n" + byteOrderMark + cleanJob, 15},
	"CRLF":                        {strings.ReplaceAll(twoJobs, "\n", "\r\n"), 15},
	"CR":                          {strings.ReplaceAll(twoJobs, "\n", "\r"), 15},
	"UTF-16 from PowerShell":      {inUTF16(binary.LittleEndian, byteOrderMark+strings.ReplaceAll(twoJobs, "\n", "\r\n")), 15},
	"UTF-16, big-endian":          {inUTF16(binary.BigEndian, byteOrderMark+twoJobs), 15},
	"no final line feed":          {strings.TrimSuffix(twoJobs, "\n"), 15},
	"empty and comment documents": {"---\n---\n# nothing\n---\nnull\n---\n" + twoJobs + "---\n\n---", 21},
	"comment on the separator":    {cleanJob + "--- # next\n" + cleanJob, 15},
	"end markers":                 {cleanJob + "...\n" + cleanJob + "...\n", 15},
	"directive":                   {"%YAML 1.2\n---\n" + twoJobs, 17},
	"flow style":                  {cleanJob + "--- {apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: {note: café}},\n  spec: {parallelism: 2}}\n", 9},
	"JSON stream":                 {cleanJSON + "\n\n" + cleanJSON, 3},
	"JSON between separators":     {cleanJSON + "\n---\n" + cleanJSON, 3},
	"JSON with tabs and 2.0":      {cleanJSON + "\n" + strings.NewReplacer(`"spec":{`, "\n\t\"spec\":{\n\t\t", ":2", ": 2.0").Replace(cleanJSON), 4},
	"JSON array":                  {"[" + cleanJSON + ",\n" + cleanJSON + "]", 2},
	"List":                        {"apiVersion: v1\nkind: List\nitems:\n- " + cleanJSON + "\n- " + cleanJSON, 5},
	"List in a List":              {"kind: List\nitems:\n- " + cleanJSON + "\n- kind: List\n  items:\n  - " + cleanJSON, 6},
	"anchor":                      {"kind: List\nitems:\n- &job " + cleanJSON + "\n- *job", 3},
	"merge key":                   {"kind: List\nitems:\n- &job " + cleanJSON + "\n- <<: *job\n  spec: {parallelism: 2}", 5},
}

func TestEveryFormReadsLikeACleanFile(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			input := read(t, form.text)
			var got []string
			for _, d := range input.Documents {
				got = append(got, string(d.JSON))
			}
			if diff := cmp.Diff([]string{cleanJSON, cleanJSON}, got); diff != "" || len(input.Problems) > 0 {
				t.Fatalf("problems %v, documents (-want +got):\n%s", input.Problems, diff)
			}
			if at := input.Documents[1].Layout().Find("spec.parallelism"); at.Line != form.line {
				t.Errorf("the second parallelism is at line %d, want %d", at.Line, form.line)
			}
		})
	}
}

func TestTextThatIsNotUTF8IsRefusedAtItsFirstBadByte(t *testing.T) {
	for text, want := range map[string][2]int{
		"a: 1\r\nb: é Zo\xeb\r\n":                   {2, 8},
		byteOrderMark + "a: \xe9\n":                 {1, 4},
		"a: \xc3":                                   {1, 4},
		strings.Repeat("# é\n", 10_000) + "a: \x80": {10_001, 4},
	} {
		input := read(t, text)
		problem := Problem{Position{stdinName, want[0], want[1]}, "the file is not UTF-8; save it as UTF-8"}
		if diff := cmp.Diff([]Problem{problem}, input.Problems); diff != "" || len(input.Documents) > 0 {
			t.Errorf("%.20q gives %d documents, and the problems (-want +got):\n%s", text, len(input.Documents), diff)
		}
	}
}

func TestScalarsMeanWhatTheyDoToKubectl(t *testing.T) {
	got := readOne(t, "a: yes\nb: 0644\nc: 1e3\nd: 2030-01-31\ne: |\n  ---x\n  ...\n").JSON
	if want := `{"a":true,"b":420,"c":1000,"d":"2030-01-31","e":"---x\n...\n"}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestItemsOfATypedListGetItsType(t *testing.T) {
	d := readOne(t, `{"apiVersion":"batch/v1","kind":"JobList","items":[{"metadata":{"generateName":"a-","namespace":"n"}}]}`)
	want := Header{APIVersion: "batch/v1", Kind: "Job", Name: "a-", Namespace: "n"}
	if d.Header != want || !strings.Contains(string(d.JSON), `"kind":"Job"`) {
		t.Errorf("got %+v and %s, want %+v", d.Header, d.JSON, want)
	}
}

func TestHelmSource(t *testing.T) {
	const rendered = "---\n# Source: c/templates/a.yaml\n" + cleanJob + "---\n# Source: c/templates/b.yaml\n" + cleanJob
	t.Run("a pipe is reported as the template", func(t *testing.T) {
		got := read(t, rendered).Documents[1].Layout().Find("spec.parallelism")
		if want := (Position{File: "c/templates/b.yaml", Line: 7, Column: 3}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
	t.Run("a saved file keeps its own lines", func(t *testing.T) {
		file := filepath.Join(writeTree(t, map[string]string{"out.yaml": rendered}), "out.yaml")
		d := Reader{}.Read(t.Context(), []string{file}).Documents[1]
		if got, want := d.Layout().Find("spec.parallelism"), (Position{File: file, Line: 18, Column: 3}); got != want || d.Source() != "c/templates/b.yaml" {
			t.Errorf("got %v from %q, want %v", got, d.Source(), want)
		}
	})
	t.Run("a credit is no template", func(t *testing.T) {
		if d := readOne(t, "# Source: https://example.com/templates/job.yaml\n"+cleanJob); d.Source() != "" || d.File() != stdinName {
			t.Errorf("got the file %q from %q", d.File(), d.Source())
		}
	})
}

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestFolders(t *testing.T) {
	t.Chdir(writeTree(t, map[string]string{
		"b.yml": cleanJob, "a/deep/c.JSON": cleanJSON, "notes.txt": cleanJob, "README.md": "# no", ".git/x.yaml": cleanJob,
		"chart/templates/job.yaml": "{{ end }}", "a/patch-1.yaml": cleanJob,
	}))
	if err := errors.Join(os.Symlink(".", "loop"), os.Symlink("b.yml", "link.yaml"), os.Symlink("gone", "broken.yaml")); err != nil {
		t.Skip(err)
	}
	input := Reader{Exclude: []string{"chart/templates/", "patch-*"}}.Read(t.Context(), []string{".", "./b.yml", "notes.txt", "missing"})
	var got []string
	for _, d := range input.Documents {
		got = append(got, filepath.ToSlash(d.File()))
	}
	for _, p := range input.Problems {
		got = append(got, fmt.Sprintf("%s: %s", p.File, p.Message))
	}
	want := []string{"a/deep/c.JSON", "b.yml", "link.yaml", "notes.txt", "missing: no such file or directory", "broken.yaml: no such file or directory"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
