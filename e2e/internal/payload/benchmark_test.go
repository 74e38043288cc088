package payload_test

import (
	"testing"

	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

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
	for _, set := range []*jobset.JobSet{payload.JobSet("plain", payload.Typical), payload.ScriptedJobSet("script")} {
		written, err := admitter.Kinds.Get(set.GroupVersionKind()).Decode(jsondoc.Marshal(set))
		if err != nil {
			b.Fatal(err)
		}
		outcome, err := admitter.Offline(written)
		if err != nil || len(outcome.Findings) > 0 {
			b.Fatal(err, outcome.Findings)
		}
		b.Run(set.Name+"/default", func(b *testing.B) {
			for b.Loop() {
				admitter.Create(defaulting.Request{Workload: written, Served: true})
			}
		})
		b.Run(set.Name+"/validate", func(b *testing.B) {
			for b.Loop() {
				admitter.Validate(validation.Input{Workload: outcome.Workload, Accepted: true})
			}
		})
	}
}
