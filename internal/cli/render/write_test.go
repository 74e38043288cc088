package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("rapid.seed", "1")) // The command line is parsed later, and wins.
	os.Exit(m.Run())
}

func formats(t *testing.T) map[string]func(io.Writer, iter.Seq[Object]) error {
	return map[string]func(io.Writer, iter.Seq[Object]) error{
		"yaml": func(w io.Writer, objects iter.Seq[Object]) error { return YAML(t.Context(), w, objects) },
		"json": JSON, "diff": Diff, "diff as json": DiffJSON,
	}
}

func TestWorkflowCommandsDoNotActAndTheValueStays(t *testing.T) {
	acts := regexp.MustCompile(`(?m)^[\s\pZ]*::|##(vso)?\[`)
	pieces := rapid.SampledFrom([]string{
		"::error::", "::add-mask::", "##[error]", "##vso[task.x]", ":", "#", "[", " ", "\n", "\u00a0", "\u2028", `\`, `"`, "yes", "1:20", strings.Repeat("word ", 16),
	})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(parts []string) string { return strings.Join(parts, "") })
	formats := formats(t)
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(text, rapid.SliceOfN(text, 1, 2), 1, 3).Draw(t, "object")
		whole := jsondoc.Marshal(want)
		written := map[string][]byte{}
		for name, write := range formats {
			var out bytes.Buffer
			err := write(&out, slices.Values([]Object{{whole: whole, Additions: []Addition{{Field: "spec", Value: whole}}}}))
			if written[name] = out.Bytes(); err != nil || acts.Match(out.Bytes()) {
				t.Fatalf("%s gives %v and\n%s", name, err, &out)
			}
		}
		var fromYAML map[string][]string
		var fromJSON struct{ Items []map[string][]string }
		if err := errors.Join(yaml.Unmarshal(written["yaml"], &fromYAML), json.Unmarshal(written["json"], &fromJSON)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, fromYAML) + cmp.Diff(want, fromJSON.Items[0]); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestEveryFormatWritesBeforeItHasAllObjects(t *testing.T) {
	whole := jsondoc.Marshal(map[string]string{"a": strings.Repeat("x", 100_000)})
	object := Object{whole: whole, Additions: []Addition{{Field: "spec", Value: whole}}}
	for name, write := range formats(t) {
		var out bytes.Buffer
		err := write(&out, func(yield func(Object) bool) {
			for taken := 0; out.Len() == 0 && yield(object); taken++ {
				if taken > 100 {
					t.Fatalf("%s has written nothing after %d objects", name, taken)
				}
			}
		})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
