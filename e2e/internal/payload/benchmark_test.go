package payload_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
	"github.com/muster-dev/muster/validation"
)

// summarized keeps its summary of the nodes, as the server does.
type summarized struct {
	fakecluster.Cluster
	summary *nodes.Summary
}

func (c *summarized) Nodes() *nodes.Summary { return c.summary }

// BenchmarkTypicalJobSet is the typical reviews without HTTP and decoding. It needs no cluster, so it is the one to profile first.
func BenchmarkTypicalJobSet(b *testing.B) {
	var all []*nodes.Node
	for i := range 100 {
		all = append(all, nodes.Trim(payload.Node(i)))
	}
	policies, err := policy.NewSet("", payload.Policies(20))
	if err != nil {
		b.Fatal(err)
	}
	admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: policies, Cluster: &summarized{summary: nodes.Summarize(all)}}
	kind := admitter.Kinds.Get(schema.FromAPIVersionAndKind("jobset.x-k8s.io/v1alpha2", "JobSet"))
	written, err := kind.Decode(jsondoc.Marshal(payload.JobSet("train", payload.Typical)))
	if err != nil {
		b.Fatal(err)
	}
	outcome, err := admitter.Offline(written)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("default", func(b *testing.B) {
		for b.Loop() {
			admitter.Create(defaulting.Request{Workload: written, Served: true})
		}
	})
	b.Run("validate", func(b *testing.B) {
		for b.Loop() {
			if findings := admitter.Validate(validation.Input{Workload: outcome.Workload, Accepted: true}); len(findings) > 0 {
				b.Fatal(findings)
			}
		}
	})
}
