// Package defaulting fills in what a workload and its pods leave unset. It takes values and returns
// values, so the webhook and the command line agree by construction.
//
// Decisions are made once, at Create. They go into each pod template as a plan, which Pod then carries
// out from the pod alone. Update keeps them in place.
package defaulting

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// Request is a workload to fill in, and the facts that go with it.
type Request struct {
	Workload *workload.Workload
	// Served says that the API server's own defaults are already in the object.
	Served bool
	// Owner is the object that the owner annotation names, once someone has looked it up.
	Owner *metav1.OwnerReference
	// Confined says that the namespace has a quota on pods whose affinity reaches into other namespaces.
	Confined bool
	// DeadlineLimit is the longest deadline that the policies enforce, or zero.
	DeadlineLimit int64
	// LeavesQueue says that an ancestor may be in one of Kueue's queues already, so that a policy's does not apply.
	LeavesQueue bool
	// Parent is the stored workload whose delegate this one is, if any. Its queue, deadline and annotations count.
	Parent *workload.Workload

	// version is the plan format of a stored workload. It is zero for a new one.
	version int
}

// Result is what defaulting did to a workload.
type Result struct {
	// Additions is all that the object now holds from Muster, apart from the record of it.
	Additions []plan.Addition
	// Delegated is what the workload's delegate will get, if it has one.
	Delegated []plan.Addition
	// Skipped holds the defaults that would have made a pod invalid.
	Skipped field.ErrorList
	// TooLarge holds the places where the plan does not fit among the annotations.
	TooLarge field.ErrorList

	document *jsondoc.Document
}

// Patch returns the JSON Patch that leads to the defaulted object.
func (r Result) Patch() []jsondoc.Operation {
	return r.document.Patch()
}

// Object returns the defaulted object.
func (r Result) Object() []byte {
	return r.document.Bytes()
}

// Create plans a new workload. A plan that it brings along, such as from "kubectl get -o yaml", is
// discarded with all that it had added.
func Create(request Request, defaults *v1alpha1.Defaults) Result {
	w := request.Workload
	sent := jsondoc.New(w.JSON())
	var brought []plan.Addition
	if record, err := plan.ReadRecord(w.Meta.Annotations); err == nil {
		brought = carried(sent, newAuthorship(w), slices.Concat(record.Added, ownAdditions(w), disclosed(w)))
	}
	p := planWorkload(request, sent.Clone(), brought, defaults)
	document := p.document
	if len(brought) > 0 {
		document = sent.Clone()
		transform(document, brought, p.additions)
	}
	releaseSharedFields(document, sent, w, nil, p.additions)
	record := newRecord(plan.Record{
		Version: plan.Version, Defaults: *defaults, Confined: request.Confined, DeadlineLimit: request.DeadlineLimit, LeavesQueue: request.LeavesQueue,
	}, p.additions)
	writeRecord(document, record)
	result := Result{Additions: p.additions, Skipped: p.skipped, TooLarge: oversized(w, record, p.additions), document: document}
	if w.Source != nil {
		result.foreseeDelegate(w)
	}
	return result
}
