package webhooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// ownerFinder turns the owner annotation into an owner reference.
type ownerFinder struct {
	kinds *workload.Registry
	// allowed lists RESOURCE.GROUP.
	allowed []string
	client  client.Client
	// reader is uncached: an owner is often created a moment before what it owns.
	reader client.Reader
}

// newOwner returns the owner that the request names and the stored workload does not.
func (r review) newOwner() *intent.Owner {
	if r.old != nil && !defaulting.OwnerChanged(r.old, r.workload) {
		return nil
	}
	in, _ := intent.Parse(r.workload)
	return in.Owner
}

// refersTo says whether the mutating step has already found the owner.
func refersTo(w *workload.Workload, owner intent.Owner) bool {
	return slices.ContainsFunc(w.Meta.OwnerReferences, func(ref metav1.OwnerReference) bool {
		resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
		return ref.Name == owner.Name && resource.GroupResource() == owner.Resource
	})
}

// explain says why a workload came through the mutating step without a reference to its owner.
func (f ownerFinder) explain(ctx context.Context, req request, w *workload.Workload, owner intent.Owner) validation.OwnerState {
	found, state := f.find(ctx, req, owner)
	_, planned := w.Meta.Annotations[api.AnnotationPlan]
	if found != nil && planned && !slices.ContainsFunc(w.Meta.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == found.UID }) {
		state.Problem = "it could not be read a moment ago, and now it can; try again"
	}
	return state
}

// find returns the reference, or else why there can be none.
func (f ownerFinder) find(ctx context.Context, req request, owner intent.Owner) (*metav1.OwnerReference, validation.OwnerState) {
	problem := func(text string) (*metav1.OwnerReference, validation.OwnerState) {
		return nil, validation.OwnerState{Problem: text}
	}
	if resource := owner.Resource.String(); !slices.Contains(f.allowed, resource) {
		return problem(fmt.Sprintf("%s may not own a workload; the nearest that may is %q, of: %s", resource, names.Nearest(resource, f.allowed), strings.Join(f.allowed, ", ")))
	}
	right := authorizationv1.ResourceAttributes{Verb: "get", Group: owner.Resource.Group, Resource: owner.Resource.Resource, Namespace: req.Namespace, Name: owner.Name}
	// Asked first, so that the answer tells nobody whether an object they cannot read exists.
	if allowed, err := requesterMay(ctx, f.client, req, right); err != nil {
		return problem("could not check your right to read it: " + err.Error())
	} else if !allowed {
		return problem("you may not get " + owner.String() + ", so it cannot own your workload")
	}
	object, err := f.get(ctx, req.Namespace, owner)
	switch {
	case isAbsent(err):
		// A dry run stores nothing, not even an earlier document of the same file.
		return nil, validation.OwnerState{Problem: owner.String() + " does not exist in this namespace; create it first", Tentative: ptr.Deref(req.DryRun, false)}
	case err != nil:
		return problem("could not read it: " + err.Error())
	case object.DeletionTimestamp != nil:
		return problem(owner.String() + " is being deleted, and the workload would go with it")
	}
	return &metav1.OwnerReference{APIVersion: object.APIVersion, Kind: object.Kind, Name: object.Name, UID: object.UID}, validation.OwnerState{}
}

func (f ownerFinder) get(ctx context.Context, namespace string, owner intent.Owner) (object *metav1.PartialObjectMetadata, err error) {
	kinds, err := f.kindsOf(owner.Resource)
	for _, kind := range kinds {
		object = &metav1.PartialObjectMetadata{}
		object.SetGroupVersionKind(kind)
		err = f.reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: owner.Name}, object)
		if object.SetGroupVersionKind(kind); !isAbsent(err) {
			break
		}
	}
	return object, err
}

// kindsOf returns the versions in which a resource may be served. The mapper comes second: without a
// version it misses what was installed later, and takes jobs.batch for jobs.batch.volcano.sh as well.
func (f ownerFinder) kindsOf(resource schema.GroupResource) (kinds []schema.GroupVersionKind, err error) {
	for _, kind := range f.kinds.All() {
		if kind.GroupVersionResource().GroupResource() == resource {
			kinds = append(kinds, kind.GroupVersionKind)
		}
	}
	if len(kinds) == 0 {
		kinds, err = f.client.RESTMapper().KindsFor(resource.WithVersion(""))
		kinds = slices.DeleteFunc(kinds, func(kind schema.GroupVersionKind) bool { return kind.Group != resource.Group })
	}
	if err == nil && len(kinds) == 0 {
		err = &meta.NoResourceMatchError{PartialResource: resource.WithVersion("")}
	}
	return kinds, err
}

func isAbsent(err error) bool {
	return apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
}
