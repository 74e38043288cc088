// Package docs_test holds the manual to the product: its links, its manifests and its commands.
package docs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/cli"
)

// eachPage runs a test on every page, from the top of the checkout.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Chdir("..")
	top, _ := filepath.Glob("*.md")
	manual, _ := filepath.Glob("docs/*.md")
	for _, path := range slices.Concat(top, manual) {
		t.Run(path, func(t *testing.T) { test(t, path, read(t, path)) })
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func all(expression, text string) (found []string) {
	for _, match := range regexp.MustCompile(expression).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func muster(t *testing.T, input string, args ...string) (string, int) {
	var out bytes.Buffer
	code := cli.Run(t.Context(), append([]string{"muster"}, args...), genericiooptions.IOStreams{In: strings.NewReader(input), Out: &out, ErrOut: &out})
	return out.String(), code
}

func TestLinksLeadSomewhere(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, link := range all(`\]\(([^):]+)\)`, text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if anchor != "" {
				page := read(t, target)
				anchors := all(`<a id="([^"]+)"`, page)
				for _, heading := range all(`(?m)^#+ (.+)$`, page) {
					anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
				}
				if !slices.Contains(anchors, anchor) {
					t.Errorf("%s has no heading for %s", target, link)
				}
			}
		}
	})
}

func TestManifestsAreClean(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, manifest := range all("(?s)```yaml\n( *apiVersion:.*?)```", text) {
			if out, code := muster(t, manifest, "check", "--strict", "--gang-backend=volcano", "-"); code != 0 {
				t.Errorf("%s\n%s", manifest, out)
			}
		}
	})
}

// A transcript of a command that needs no cluster must be what the command prints today.
func TestTranscriptsAreReal(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, transcript := range all("(?s)\\$ muster ((?:check|render|rules|test) .*?)```", text) {
			command, shown, _ := strings.Cut(transcript, "\n")
			if out, _ := muster(t, "", strings.Fields(command)...); out != shown {
				t.Errorf("muster %s prints\n%s\nand the page shows\n%s", command, out, shown)
			}
		}
	})
}

// Commands on the examples are run. Any other must at least have flags that exist.
func TestCommandsWork(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, command := range all(`(?m)^(?:\$ |.*\| |kubectl )?muster ((?:check|render|rules|test|explain|status|serve|version)\b[^|#>\n`+"`"+`]*)`, text) {
			args := strings.Fields(command)
			if !strings.Contains(command, "examples/") || strings.Contains(command, "--cluster") {
				args = append(args, "--help")
			}
			if out, code := muster(t, "", args...); code > 1 {
				t.Errorf("muster %s: %s", command, out)
			}
		}
	})
}

func TestEveryLabelAndAnnotationIsDescribed(t *testing.T) {
	page := read(t, "annotations.md")
	for _, name := range all(`Prefix \+ "([\w-]+)"`, read(t, "../api/names.go")) {
		if !strings.Contains(page, "`"+api.Prefix+name) {
			t.Errorf("annotations.md does not describe %s%s", api.Prefix, name)
		}
	}
}
