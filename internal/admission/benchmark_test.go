package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

// BenchmarkLongLists has the lists whose every entry is looked up elsewhere in the object. Only Trainer's
// merge of variables, which Muster repeats, should cost more for each entry of a longer list.
func BenchmarkLongLists(b *testing.B) {
	admitter := admitterWith(b, torchRuntime)
	for _, entries := range []int{400, 4000} {
		list := func(format string) string {
			var items strings.Builder
			for i := range entries {
				fmt.Fprintf(&items, format+",", i)
			}
			return "[" + items.String() + "]"
		}
		for _, c := range []struct {
			name     string
			manifest sample.Manifest
		}{
			{"variables of an idle role", sample.JobSet.With("$role.replicas", "0").With("$main.env", list("{name: V%d}"))},
			{"mounted volumes", sample.Job.With("$pod.volumes", list("{name: v%d, emptyDir: {}}")).With("$main.volumeMounts", list("{name: v%d, mountPath: /%[1]d}"))},
			{"faults of a TrainJob", trainJob.With("spec.trainer.env", list("{name: V=%d}"))},
		} {
			b.Run(fmt.Sprint(c.name, "/", entries), func(b *testing.B) {
				data := c.manifest.JSON()
				for b.Loop() {
					if _, err := admitter.Offline(decoded(b, c.manifest.Kind, data)); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*entries), "µs/entry")
			})
		}
	}
}
