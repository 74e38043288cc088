package reconciler

import (
	"fmt"
	"testing"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// BenchmarkSettledPass shows that a pass costs time in proportion to the pods.
func BenchmarkSettledPass(b *testing.B) {
	for _, pods := range []int{1000, 10000} {
		for name, text := range map[string]string{"Job": job("", jobSpec(pods, pods)), "LWS": leaderWorkerSet(pods/4, 4)} {
			b.Run(fmt.Sprint(name, "/", pods), func(b *testing.B) {
				w := newWorld(b, coscheduling)
				w.run(text)
				w.settle()
				for b.Loop() {
					utilruntime.Must(w.pass())
				}
			})
		}
	}
}
