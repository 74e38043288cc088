package admission_test

import (
	"testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestTheQueueOfAWorkloadThatAnUnknownControllerOwns(t *testing.T) {
	const (
		wrapper   = `[{"apiVersion":"workload.codeflare.dev/v1beta2","kind":"AppWrapper","name":"a","uid":"1","controller":true}]`
		mereOwner = `[{"apiVersion":"workload.codeflare.dev/v1beta2","kind":"AppWrapper","name":"a","uid":"1"}]`
		byDefault = "queue: {name: small}"
		required  = "limits: {requireQueue: true, allowedQueues: [small]}"
		both      = "{" + byDefault + ", " + required + "}"
	)
	for name, c := range map[string]struct {
		owners, policy, ownersQueue, asked, want string
		refused                                  bool
	}{
		"a policy's is left out":                  {owners: wrapper, policy: byDefault},
		"but not for an owner without control":    {owners: mereOwner, policy: byDefault, want: "small"},
		"nor one that the workload asks for":      {owners: wrapper, policy: byDefault, asked: "mine", want: "mine"},
		"nor one that is required":                {owners: wrapper, policy: both, want: "small"},
		"a claim is no queue":                     {owners: wrapper, policy: required, refused: true},
		"the owner's queue is one":                {owners: wrapper, policy: both, ownersQueue: "small"},
		"and has to be among those that it names": {owners: wrapper, policy: both, ownersQueue: "large", refused: true},
	} {
		for _, kind := range []string{"Job", "JobSet", "PyTorchJob"} {
			b := build.New(kind).Set("metadata.ownerReferences", c.owners)
			if c.asked != "" {
				b = b.Annotate(api.AnnotationQueue, c.asked)
			}
			admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(c.policy), Given: facts.Given{OwnersQueue: c.ownersQueue}}
			outcome, err := admitter.Offline(b.Workload())
			if got := outcome.Workload.Meta.Labels[kueue.QueueLabel]; err != nil || got != c.want || refuses(outcome.Findings) != c.refused {
				t.Errorf("%s, on a %s: the queue is %q, with %v, %v", name, kind, got, outcome.Findings, err)
			}
			if replaced := admitter.Update(defaulting.Request{Workload: b.Workload()}, outcome.Workload); !jsondoc.Equal(replaced.Result.Object(), outcome.Workload.JSON()) {
				t.Errorf("%s, on a %s: a replace gives %s", name, kind, replaced.Result.Object())
			}
		}
	}
}
