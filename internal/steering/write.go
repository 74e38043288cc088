package steering

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

const (
	// parallelWrites is how many pods are patched at a time.
	parallelWrites = 16
	// noNode is a nomination that means nothing.
	noNode = "none.muster.dev"
)

var patchOptions = metav1.PatchOptions{FieldManager: "muster"}

// patch is a merge patch, in which nil removes an entry.
type patch struct {
	Metadata metadataPatch              `json:"metadata"`
	Spec     map[string]json.RawMessage `json:"spec,omitempty"`
	Status   *statusPatch               `json:"status,omitempty"`
}

type metadataPatch struct {
	UID             types.UID          `json:"uid,omitempty"`
	ResourceVersion string             `json:"resourceVersion,omitempty"`
	Labels          map[string]*string `json:"labels,omitempty"`
	Annotations     map[string]*string `json:"annotations,omitempty"`
}

type statusPatch struct {
	NominatedNodeName *string `json:"nominatedNodeName"`
}

// podPatch is one write to a pod.
type podPatch struct {
	pod *fit.Tenant
	patch
}

// nomination also notes the node in an annotation, which tells Muster's nominations from the scheduler's. Nil withdraws it.
func nomination(pod *fit.Tenant, node *string) podPatch {
	return podPatch{pod, patch{Metadata: metadataPatch{Annotations: map[string]*string{api.AnnotationNominatedNode: node}}, Status: &statusPatch{node}}}
}

// nominate gives pods their nodes. kube-scheduler tries waiting pods again when a nomination changes, but not
// when it is new. So to wake it, one pod gets another first, and its own last of all.
func (r *round) nominate(ctx context.Context, seats []fit.Seat, wake bool) error {
	var last, patches []podPatch
	for i, seat := range seats {
		switch p := r.waiting[seat.Pod.UID]; {
		case wake && i == 0:
			patches, last = append(patches, nomination(p.tenant, new(noNode))), append(last, nomination(p.tenant, &seat.Node))
		case p.nominated != seat.Node:
			patches = append(patches, nomination(p.tenant, &seat.Node))
		}
	}
	if err := r.write(ctx, patches); err != nil {
		return err
	}
	return r.write(ctx, last)
}

// withdraw takes back what earlier tries have left. A group that has moved in beside a rival keeps its waivers.
func (r *round) withdraw(ctx context.Context, c *course) error {
	if err := errors.Join(r.unnominate(ctx, c), r.mark(ctx, c, nil)); err != nil || c.Started {
		return err
	}
	return r.grant(ctx, c, nil)
}

func (r *round) unnominate(ctx context.Context, c *course) error {
	var patches []podPatch
	for _, p := range c.pods {
		if p.steered() {
			withdrawal := nomination(p.tenant, nil)
			withdrawal.Metadata.ResourceVersion = p.ResourceVersion // The scheduler may have made one of its own since.
			patches = append(patches, withdrawal)
		}
	}
	return r.write(ctx, patches)
}

// grant labels pods with waivers, and takes all others from the gang's own. One that is left on a rival does nothing alone.
func (r *round) grant(ctx context.Context, c *course, waivers []fit.Waiver) error {
	changes := map[*fit.Tenant]map[string]*string{}
	set := func(pod *fit.Tenant, label string, value *string) {
		if changes[pod] == nil {
			changes[pod] = map[string]*string{}
		}
		changes[pod][label] = value
	}
	for _, p := range c.pods {
		for label := range p.tenant.Labels {
			if strings.HasPrefix(label, api.LabelBesidePrefix) {
				set(p.tenant, label, nil)
			}
		}
	}
	for _, w := range waivers {
		if w.Pod.Labels.Has(w.Label) {
			delete(changes[w.Pod], w.Label)
		} else {
			set(w.Pod, w.Label, new("true"))
		}
	}
	// The rivals come last, so that the domain opens to all of the gang at once.
	var own, rivals []podPatch
	for pod, labels := range changes {
		switch change := (podPatch{pod, patch{Metadata: metadataPatch{Labels: labels}}}); {
		case len(labels) == 0:
		case pod.Node == "":
			own = append(own, change)
		default:
			rivals = append(rivals, change)
		}
	}
	if err := r.write(ctx, own); err != nil {
		return err
	}
	return r.write(ctx, rivals)
}

func (r *round) write(ctx context.Context, patches []podPatch) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(parallelWrites)
	for _, p := range patches {
		writes.Go(func() error { return r.patchPod(ctx, p) })
	}
	return writes.Wait()
}

func (r *round) patchPod(ctx context.Context, p podPatch) error {
	action, subresource := "label", []string(nil)
	if p.Status != nil {
		action, subresource = "nominate a node for", []string{"status"}
	}
	p.Metadata.UID = p.pod.UID
	_, err := r.Builtin.CoreV1().Pods(p.pod.Namespace).Patch(ctx, p.pod.Name, types.MergePatchType, jsondoc.Marshal(p.patch), patchOptions, subresource...)
	// The pod has gone, changed or got its node in the meantime.
	overtaken := []metav1.StatusReason{metav1.StatusReasonNotFound, metav1.StatusReasonConflict, metav1.StatusReasonInvalid}
	if err == nil || slices.Contains(overtaken, apierrors.ReasonForError(err)) {
		return nil
	}
	return fmt.Errorf("%s pod %s: %w", action, p.pod.Name, err)
}
