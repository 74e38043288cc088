package reconciler

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

var (
	// errOvertaken says that the cache was behind, and that a later pass will know better.
	errOvertaken = errors.New("the object has changed")
	errNameTaken = errors.New("one of that name exists that Muster did not create; delete it, or rename the workload")
)

// patchBody changes one object. Its UID keeps it from applying to a later object of the same name.
type patchBody[Spec any] struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     Spec              `json:"spec,omitzero"`
}

func (p *pass) resourceOf(id objectID) dynamic.ResourceInterface {
	return p.objects.Resource(id.dependent.resource).Namespace(p.key.namespace)
}

func (p *pass) create(ctx context.Context, id objectID, want desired) error {
	if err := p.caches.await(ctx, id.dependent.informerSpec, p.key.namespace); apierrors.IsNotFound(err) {
		return fmt.Errorf("the cluster does not serve %s; %s", id.dependent.resource.GroupResource(), cmp.Or(id.dependent.traits.Enabling, "install its scheduler"))
	} else if err != nil {
		return err
	}
	_, err := p.resourceOf(id).Create(ctx, id.build(p.owner, want), metav1.CreateOptions{FieldManager: controllerName})
	switch {
	case apierrors.IsAlreadyExists(err):
		return p.reclaim(ctx, id)
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return errOvertaken
	}
	return err
}

// reclaim looks at an object that the cache does not show. If it is the workload's own and has only lost
// its label, the label is put back.
func (p *pass) reclaim(ctx context.Context, id objectID) error {
	found, err := p.resourceOf(id).Get(ctx, id.name, metav1.GetOptions{})
	switch {
	case err != nil:
		return overtakenIfGone(err)
	case id.dependent.newObject(p.kinds, found).key != p.key:
		return errNameTaken
	case found.GetLabels()[api.LabelManaged] != "true":
		if err := p.patch(ctx, id, metav1.ObjectMeta{UID: found.GetUID(), Labels: p.owner.labels()}, nil); err != nil {
			return err
		}
	}
	return errOvertaken
}

// update patches only the fields that differ. A PodGroup may have no status subresource, and a whole
// update would then overwrite what the scheduler wrote.
func (p *pass) update(ctx context.Context, id objectID, o *object, spec json.RawMessage) error {
	difference, err := jsonpatch.CreateMergePatch(o.spec, spec)
	if err != nil {
		return err
	}
	return p.patch(ctx, id, metav1.ObjectMeta{UID: o.UID}, difference)
}

func (p *pass) patch(ctx context.Context, id objectID, metadata metav1.ObjectMeta, spec json.RawMessage) error {
	body := jsondoc.Marshal(patchBody[json.RawMessage]{metadata, spec})
	_, err := p.resourceOf(id).Patch(ctx, id.name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: controllerName})
	return overtakenIfGone(err)
}

// unprotect lets a deleted PodGroup go although pods are in it, so that its name is free for the next. They keep
// running. Where the controller manager lacks the feature gate, nobody else would ever do this.
func (p *pass) unprotect(ctx context.Context, id objectID, o *object) error {
	var body struct {
		Metadata struct {
			ResourceVersion string   `json:"resourceVersion"`
			Finalizers      []string `json:"finalizers"`
		} `json:"metadata"`
	}
	body.Metadata.ResourceVersion = o.ResourceVersion
	body.Metadata.Finalizers = slices.DeleteFunc(slices.Clone(o.finalizers), func(f string) bool { return f == id.dependent.traits.Finalizer })
	_, err := p.resourceOf(id).Patch(ctx, id.name, types.MergePatchType, jsondoc.Marshal(body), metav1.PatchOptions{FieldManager: controllerName})
	return overtakenIfGone(err)
}

func (p *pass) delete(ctx context.Context, id objectID, o *object) error {
	return overtakenIfGone(p.resourceOf(id).Delete(ctx, id.name, *metav1.NewPreconditionDeleteOptions(string(o.UID))))
}

func overtakenIfGone(err error) error {
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return errOvertaken
	}
	return err
}
