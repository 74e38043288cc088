package compat

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/cli"
	"github.com/muster-dev/muster/validation/rules"
)

const (
	root   = "../../.."
	golden = "testdata/surface.txt"
)

var update = flag.Bool("update", false, "append new public names to "+golden)

func TestThePublicSurfaceOnlyGrows(t *testing.T) {
	released := sets.New(strings.FieldsFunc(string(must(os.ReadFile(golden))), func(r rune) bool { return r == '\n' })...)
	current := sets.New(slices.Concat(flags(t), ruleIDs(), chartValues(), jsonFields(), causeIDs(t),
		matches("key "+api.Prefix, `Prefix \+ "([\w-]+)"`, "api/*.go"),
		matches("word ", `= +"([\w-]+)"`, "api/*.go", "api/*/*.go"),
		matches("route ", `"(/(?:mutate|validate)/\w+)"`, "webhooks/*.go"),
		matches("route ", `path: (/\w+z?),`, "deploy/manifests/muster.yaml"),
		matches("metric ", `"(muster_\w+)"`, "webhooks/*.go", "internal/*/*.go"),
		matches("variable ", `"((?:TPU|MEGASCALE|PET|JAX)_\w+)"`, "internal/plan/peers/*.go", "internal/tpu/*.go"),
	)...)
	if gone := released.Difference(current); gone.Len() > 0 {
		t.Errorf("programs rely on these, so they must stay:\n%s", strings.Join(sets.List(gone), "\n"))
	}
	if added := current.Difference(released); *update {
		if err := os.WriteFile(golden, []byte(strings.Join(sets.List(released.Union(added)), "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if added.Len() > 0 {
		t.Errorf("these can never be taken back once released; if you mean that, run with -update:\n%s", strings.Join(sets.List(added), "\n"))
	}
}

func flags(t *testing.T) (lines []string) {
	for _, command := range []string{"check", "explain", "render", "rules", "serve", "status", "test", "version"} {
		var help bytes.Buffer
		if code := cli.Run(t.Context(), []string{"muster", command, "--help"}, genericiooptions.IOStreams{Out: &help, ErrOut: &help}); code != 0 {
			t.Fatalf("muster %s --help: %s", command, &help)
		}
		for _, match := range regexp.MustCompile(`(?m)^ +((?:-\w, )?--[\w-]+)`).FindAllStringSubmatch(help.String(), -1) {
			lines = append(lines, "flag "+command+" "+match[1])
		}
	}
	return lines
}

func ruleIDs() (lines []string) {
	for _, rule := range rules.Builtin() {
		lines = append(lines, "rule "+rule.ID)
	}
	return lines
}

func chartValues() []string {
	return keysBelow("value ", gjson.ParseBytes(must(yaml.YAMLToJSON(must(os.ReadFile(filepath.Join(root, "deploy/chart/values.yaml")))))))
}

func keysBelow(prefix string, object gjson.Result) (lines []string) {
	for key, value := range object.Map() {
		lines = append(append(lines, prefix+key), keysBelow(prefix+key+".", value)...)
	}
	return lines
}

// sources returns the files that match, less tests and generated code.
func sources(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		paths = append(paths, must(filepath.Glob(filepath.Join(root, pattern)))...)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasSuffix(path, "_test.go") || strings.Contains(path, "zz_generated")
	})
}

func matches(prefix, expression string, patterns ...string) (lines []string) {
	for _, path := range sources(patterns...) {
		for _, match := range regexp.MustCompile(expression).FindAllSubmatch(must(os.ReadFile(path)), -1) {
			lines = append(lines, prefix+string(match[1]))
		}
	}
	return lines
}

// causeIDs returns the ids in the table of causes that the code has too.
func causeIDs(t *testing.T) (lines []string) {
	_, page, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(root, "docs/explain.md")))), "\n## Causes\n")
	table, _, _ := strings.Cut(page, "\n## ")
	literals := matches("cause ", `"([a-z-]+)"`, "internal/diagnosis/*.go")
	for _, row := range regexp.MustCompile(`(?m)^\| ([^|]+) \|`).FindAllStringSubmatch(table, -1) {
		for _, id := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(row[1], -1) {
			if line := "cause " + id[1]; slices.Contains(literals, line) {
				lines = append(lines, line)
			}
		}
	}
	if missing := sets.New(matches("cause ", `\bID: +"([a-z-]+)"`, "internal/diagnosis/*.go")...).Delete(lines...); missing.Len() > 0 {
		t.Errorf("docs/explain.md lacks %s", sets.List(missing))
	}
	return lines
}
