package manifest

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

var unreadable = map[string]struct {
	text  string
	line  int
	cause string
}{
	"tab":                          {"spec:\n\ta: 1\n", 2, "a tab in the indentation"},
	"tab after a value":            {"spec:\n  a: 1\n\tb: 2\n", 3, "a tab in the indentation"},
	"tab in a script":              {"a: |\n  x\n\ty\n", 3, "a tab in the indentation"},
	"tab before a template action": {"spec:\n\ta: '{{ x }}'\n", 2, "a tab in the indentation"},
	"tab in a file with anchors":   {"a: &x 1\nb: *x\nspec:\n\ta: 1\n", 4, "a tab in the indentation"},
	"no-break space":               {"a:\n  b: 1\n\u00a0\u00a0- c\nd: 1\n", 3, "a no-break space"},
	"template as a value":          {"kind: Job\nmetadata:\n  name: {{ .Release.Name }}\n", 3, "unrendered template"},
	"template on the first line":   {"{{- if .Values.on }}\nkind: Job\n{{- end }}\n", 1, "unrendered template"},
	"template include":             {"a: x-{{ .N }}\nlabels:\n  {{- include \"l\" . | nindent 2 }}\n", 3, "unrendered template"},
	"template with inner quotes":   {"a: 1\nb: \"{{ include \"l\" . }}\"\n", 2, "unrendered template"},
	"braces in a script":           {"a: |\n  echo {{ x }}\nb:\n  c: 1\n d: 2\n", 5, "not valid YAML: did not find expected key"},
	"missing space of a list":      {"a:\n  - b: 1\n  c: 2\n", 3, "not valid YAML"},
	"colon in a value":             {"a: 1\nb: c: d\n", 2, "not valid YAML: mapping values"},
	"open quote":                   {"a: 1\nb: \"c\n", 2, "not valid YAML"},
	"unknown anchor":               {"a: 1\nb: *c\n", 2, "no anchor &c"},
	"anchor in itself":             {"a: &a\n  b: *a\n", 1, "contains itself"},
	"merge conflict":               {"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", 2, "merge conflict"},
	"code fence":                   {"```yaml\na: 1\n```\n", 1, "Markdown code fence"},
	"comment in JSON":              {"// exported\n{\n  \"a\": 1\n}\n", 1, "JSON has none"},
	"no-break space after a key":   {"a:\u00a01\nb: 2\n", 1, "follows the colon"},
	"escape code":                  {"a: 1\nb: \x1b[31m\n", 2, "a control character"},
	"UTF-16 without a mark":        {inUTF16(binary.LittleEndian, "a: 1"), 1, "save the file as UTF-8"},
	"missing separator":            {cleanJob + cleanJob, 8, "a second object starts here"},
	"JSON without a comma":         {"{\n  \"a\": 1\n  \"b\": 2\n}\n", 3, "not valid JSON"},
	"JSON cut short":               {"{\n  \"a\": [1,\n", 2, "not valid JSON"},
	"infinity":                     {"a: .inf\n", 1, "+Inf"},
	"deep nesting":                 {"a: " + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth), 1, "limit of 200 levels"},
	"endless nesting":              {strings.Repeat("[", 20_000), 1, "limit of 200 levels"},
	"aliases of aliases":           {laughs(12), 7, "aliases expand"},
	"aliases of a long text":       {"a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 200) + "]\n", 2, "aliases expand"},
}

func laughs(levels int) string {
	lines := []string{"l0: &l0 [x, x, x, x, x, x, x, x, x, x]"}
	for i := 1; i < levels; i++ {
		lines = append(lines, fmt.Sprintf("l%d: &l%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 10)))
	}
	return strings.Join(lines, "\n")
}

func TestAProblemNamesItsCauseAndLineAndSparesOtherDocuments(t *testing.T) {
	const linesBefore = 8
	for name, test := range unreadable {
		t.Run(name, func(t *testing.T) {
			input := read(t, cleanJob+"---\n"+test.text+"\n---\n"+cleanJob)
			if len(input.Problems) != 1 || len(input.Documents) != 2 {
				t.Fatalf("got %d documents and the problems %v, want two and one", len(input.Documents), input.Problems)
			}
			if got := input.Problems[0]; got.Line-linesBefore != test.line || !strings.Contains(got.Message, test.cause) {
				t.Errorf("got line %d: %s\nwant line %d: %s", got.Line-linesBefore, got.Message, test.line, test.cause)
			}
		})
	}
}

func TestABrokenEndOfAJSONStreamIsReported(t *testing.T) {
	input := read(t, cleanJSON+"\n{\"kind\": }")
	if len(input.Documents) != 1 || len(input.Problems) != 1 || input.Problems[0].Line != 2 {
		t.Errorf("got %d documents and the problems %v, want one of each", len(input.Documents), input.Problems)
	}
}
