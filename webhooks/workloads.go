package webhooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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

// policySource gives the policies in force, and the labels of a namespace.
type policySource interface {
	For(ctx context.Context, namespace string) (policy.Set, map[string]string, error)
	All() policy.Set
}

// handler answers on every route, for every workload kind.
type handler struct {
	catalog  admission.Catalog
	policies policySource
	cluster  facts.Cluster
	served   servedNamespaces
	client   client.Client
	// reader is uncached. Only /scale, children and their parents need it.
	reader client.Reader
	owners ownerFinder
	kueue  kueueUpdates
	later  laterEvents
}

// review is a decoded request.
type review struct {
	workload *workload.Workload
	// old is nil on create.
	old *workload.Workload
}

// errNotOurs marks a request that there is nothing to say about.
var errNotOurs = errors.New("not for Muster to judge")

func kindOf(kinds *workload.Registry, req request) *workload.Kind {
	if req.SubResource == "" {
		return kinds.Get(schema.GroupVersionKind(req.Kind))
	}
	for _, kind := range kinds.All() {
		if kind.Scales && req.SubResource == "scale" && kind.GroupVersionResource() == schema.GroupVersionResource(req.Resource) {
			return kind
		}
	}
	return nil
}

func readReview(kind *workload.Kind, req request) (r review, err error) {
	if req.Operation == admissionv1.Update {
		// What was stored unreadable has no plan, and no fault that an update could be said to introduce.
		if r.old, err = decodeWorkload(kind, req.OldObject.Raw, req.oldObject); err != nil || r.old.Meta.DeletionTimestamp != nil {
			return r, errNotOurs
		}
	} else if req.Operation != admissionv1.Create {
		return r, errNotOurs
	}
	if r.workload, err = decodeWorkload(kind, req.Object.Raw, req.object); err == nil {
		r.workload.Meta.Namespace = cmp.Or(r.workload.Meta.Namespace, req.Namespace)
	}
	return r, err
}

func (h *handler) newWorkload(gvk metav1.GroupVersionKind) runtime.Object {
	if kind := h.catalog.Kinds.Get(schema.GroupVersionKind(gvk)); kind != nil {
		return kind.NewObject()
	}
	return nil
}

func decodeWorkload(kind *workload.Kind, raw []byte, decoded runtime.Object) (*workload.Workload, error) {
	if decoded == nil {
		return kind.Decode(raw)
	}
	return kind.Wrap(decoded, raw), nil
}

func (h *handler) admitterIn(ctx context.Context, namespace string) (a admission.Admitter, err error) {
	a.Catalog, a.Cluster, a.Now = h.catalog, h.cluster, time.Now()
	a.Policies, a.NamespaceLabels, err = h.policies.For(ctx, namespace)
	return a, err
}

func (h *handler) admitter(ctx context.Context, req request, w *workload.Workload) (admission.Admitter, error) {
	a, err := h.admitterIn(ctx, req.Namespace)
	if err != nil || req.Operation != admissionv1.Create {
		return a, err
	}
	if a.Parents, err = h.parents(ctx, w); err == nil && a.Kinds.HasUnknownController(w) && a.Match(w).LimitsQueues() {
		a.Given.OwnersQueue, err = h.ownersQueue(ctx, req, w)
	}
	return a, err
}

func (h *handler) breaksLimit(finding validation.Finding) bool {
	return finding.Severity == v1alpha1.SeverityError && h.catalog.Rules.IsLimit(finding)
}

// mutate leaves every fault to validate, so that all of them come in one answer.
func (h *handler) mutate(ctx context.Context, req request) (answer, error) {
	kind := kindOf(h.catalog.Kinds, req)
	if kind == nil || req.SubResource != "" {
		return unknownKind(req), nil
	}
	r, err := readReview(kind, req)
	if err != nil {
		return answer{}, nil //nolint:nilerr // The schema has not been checked yet, and will name the field.
	}
	if parent, err := h.delegator(ctx, req, r); err != nil {
		return answer{}, err
	} else if parent != nil {
		return h.mutateDelegate(parent, r), nil
	}
	if child, err := h.isChild(ctx, r); child || err != nil {
		return answer{}, err
	}
	request := defaulting.Request{Workload: r.workload, Served: true}
	if owner := r.newOwner(); owner != nil {
		request.Owner, _ = h.owners.find(ctx, req, *owner)
	}
	var mutation admission.Mutation
	if r.old != nil {
		mutation = h.catalog.Update(request, r.old)
	} else {
		admitter, err := h.admitter(ctx, req, r.workload)
		if err == nil {
			request.Workload, err = admitter.WithSource(r.workload)
		}
		if err != nil {
			return answer{}, err
		}
		mutation = admitter.Create(request)
	}
	return answer{patch: mutation.Patch(), findings: mutation.Findings}, nil
}

func (h *handler) validate(ctx context.Context, req request) (answer, error) {
	kind := kindOf(h.catalog.Kinds, req)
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
	if parent, err := h.delegator(ctx, req, r); err != nil {
		return answer{}, err
	} else if parent != nil {
		return h.validateDelegate(ctx, req, parent, r)
	}
	if child, err := h.isChild(ctx, r); child || err != nil {
		return answer{}, err
	}
	input := validation.Input{Workload: r.workload, Old: r.old}
	if owner := r.newOwner(); owner != nil && !refersTo(r.workload, *owner) {
		input.Owner = h.owners.explain(ctx, req, r.workload, *owner)
	}
	return h.judge(ctx, req, input)
}

func (h *handler) judge(ctx context.Context, req request, input validation.Input) (answer, error) {
	admitter, err := h.admitter(ctx, req, input.Workload)
	if err != nil {
		return answer{}, err
	}
	// An update can do without the source. Its delegate will answer to the limits.
	if input.Workload, err = admitter.WithSource(input.Workload); err != nil && input.Old == nil {
		return answer{}, err
	}
	input.Accepted = true
	a := answer{findings: admitter.Validate(input)}
	if a.denies() && input.Old != nil {
		if excused, err := h.fromController(ctx, req, input.Workload); excused || err != nil {
			return answer{}, err
		}
	}
	if !slices.ContainsFunc(a.findings, h.breaksLimit) {
		more, err := h.validateWithChildren(ctx, admitter, input.Workload, input.Old)
		if err != nil {
			return answer{}, err
		}
		a.findings = append(a.findings, more...)
	}
	if !slices.ContainsFunc(a.findings, h.breaksLimit) && h.kueue.excuses(ctx, req, input.Old, a) {
		h.kueue.tellUser(ctx, req, input.Old, admitter)
		return a.lenient(), nil
	}
	return a, nil
}

// unknownKind admits what a newer release's webhook configuration sends, so that a rollback works.
func unknownKind(req request) answer {
	return answer{notice: fmt.Sprintf("this release of Muster does not know %q, and did not check it", req.Kind.String())}
}

func malformed(err error) answer {
	return answer{findings: []validation.Finding{{Rule: validation.RuleMalformed, Severity: v1alpha1.SeverityError, Field: "spec", Message: err.Error()}}}
}
