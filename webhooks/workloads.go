package webhooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// policySource gives the policies in force, and the labels of a namespace if any of them needs those.
type policySource interface {
	For(ctx context.Context, namespace string) (policy.Set, map[string]string, error)
}

// workloadHandler serves every workload kind.
type workloadHandler struct {
	policies policySource
	cluster  facts.Cluster
	// reader is uncached. Only /scale and a CronJob's manual run need it.
	reader client.Reader
	owners ownerFinder
	kueue  kueueUpdates
}

// review is a decoded request.
type review struct {
	workload *workload.Workload
	// old is nil on create.
	old *workload.Workload
}

// errNotOurs marks a request that there is nothing to say about.
var errNotOurs = errors.New("not for Muster to judge")

func kindOf(req request) *workload.Kind {
	if req.SubResource == "" {
		return workload.KindFor(schema.GroupVersionKind(req.Kind))
	}
	for _, kind := range workload.Kinds() {
		if kind.Scales && req.SubResource == "scale" && kind.GroupVersionResource() == schema.GroupVersionResource(req.Resource) {
			return kind
		}
	}
	return nil
}

func readReview(kind *workload.Kind, req request) (r review, err error) {
	if req.Operation == admissionv1.Update {
		// What was stored unreadable has no plan, and no fault that an update could be said to introduce.
		if r.old, err = kind.Decode(req.OldObject.Raw); err != nil || r.old.Meta.DeletionTimestamp != nil {
			return r, errNotOurs
		}
	} else if req.Operation != admissionv1.Create {
		return r, errNotOurs
	}
	if r.workload, err = kind.Decode(req.Object.Raw); err == nil {
		r.workload.Meta.Namespace = cmp.Or(r.workload.Meta.Namespace, req.Namespace)
	}
	return r, err
}

func (h *workloadHandler) facts(ctx context.Context, req request, w *workload.Workload) (facts admission.Facts, err error) {
	facts.Cluster = h.cluster
	facts.Policies, facts.NamespaceLabels, err = h.policies.For(ctx, req.Namespace)
	if err == nil && req.Operation == admissionv1.Create {
		facts.Parents, err = h.parents(ctx, w)
	}
	return facts, err
}

// mutate leaves every fault to validate, so that all of them come in one answer.
func (h *workloadHandler) mutate(ctx context.Context, req request) (answer, error) {
	kind := kindOf(req)
	if kind == nil || req.SubResource != "" {
		return unknownKind(req), nil
	}
	r, err := readReview(kind, req)
	if err != nil {
		return answer{}, nil //nolint:nilerr // The schema has not been checked yet, and will name the field.
	}
	request := defaulting.Request{Workload: r.workload, Served: true}
	if owner := r.newOwner(); owner != nil {
		request.Owner, _ = h.owners.find(ctx, req, *owner)
	}
	var mutation admission.Mutation
	if r.old != nil {
		mutation = admission.Update(request, r.old)
	} else {
		facts, err := h.facts(ctx, req, r.workload)
		if err != nil {
			return answer{}, err
		}
		mutation = admission.Create(request, facts)
	}
	return answer{patch: mutation.Patch(), findings: mutation.Findings}, nil
}

func (h *workloadHandler) validate(ctx context.Context, req request) (answer, error) {
	kind := kindOf(req)
	if kind == nil {
		return unknownKind(req), nil
	}
	if req.SubResource != "" {
		return h.validateScale(ctx, kind, req)
	}
	r, err := readReview(kind, req)
	if errors.Is(err, errNotOurs) {
		return answer{}, nil
	} else if err != nil {
		return malformed(err), nil
	}
	input := validation.Input{Workload: r.workload, Old: r.old}
	if owner := r.newOwner(); owner != nil && !refersTo(r.workload, *owner) {
		input.Owner = h.owners.explain(ctx, req, r.workload, *owner)
	}
	return h.judge(ctx, req, input)
}

func (h *workloadHandler) judge(ctx context.Context, req request, input validation.Input) (answer, error) {
	facts, err := h.facts(ctx, req, input.Workload)
	if err != nil {
		return answer{}, err
	}
	a := answer{findings: admission.Validate(input, facts)}
	if h.kueue.excuses(ctx, req, input.Old, a) {
		h.kueue.tellUser(ctx, req, input.Old, facts)
		return a.lenient(), nil
	}
	return a, nil
}

// unknownKind admits what a newer release's webhook configuration sends, so that a rollback works.
func unknownKind(req request) answer {
	return answer{notice: fmt.Sprintf("this release of Muster does not know %q, and did not check it", req.Kind.String())}
}

func malformed(err error) answer {
	return answer{findings: []validation.Finding{{Rule: "malformed", Severity: v1alpha1.SeverityError, Field: "spec", Message: err.Error()}}}
}
