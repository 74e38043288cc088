package steering

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// headStart is the time that a scheduler gets to find a domain by its own API.
const headStart = 4 * time.Second

// delegate gives a gang that lies in one domain the scheduler's own constraint, where the cluster has that set up.
// The constraint goes again where it may be what holds the pods back: their affinity keeps them together anyway.
func (r *round) delegate(ctx context.Context, c *course) error {
	topologies := c.placing().Topologies
	if c.Backend == nil || topologies == nil || len(c.followers) > 0 { // The scheduler would not count those.
		return nil
	}
	offered := c.offered
	c.offered = true
	if c.Confined && (c.Started || c.failures > 0) {
		return r.constrain(ctx, c, topologies, nil, nil)
	}
	key, shared := fit.SharedKey(c.applicants())
	if offered || c.Confined || c.Started || !shared || c.Outranks && topologies.BarsPreemption {
		return nil
	}
	objects, err := r.list(ctx, topologies)
	if len(objects) == 0 {
		return err
	}
	constraint := topologies.Constraint(objects, key, r.watches.labelsOf(r.occupancy.Open(c.applicants())))
	if constraint == nil {
		return nil
	}
	podGroup, err := r.Objects.Resource(c.Backend.PodGroupResource()).Namespace(c.Namespace).Get(ctx, c.Name, metav1.GetOptions{})
	if err != nil {
		return client.IgnoreNotFound(fmt.Errorf("get PodGroup %s: %w", c.Name, err))
	}
	if own, _, _ := unstructured.NestedMap(podGroup.Object, "spec", topologies.Field); len(own) > 0 {
		return nil // The user's.
	}
	if err := r.constrain(ctx, c, topologies, &key, constraint); err != nil {
		return err
	}
	c.until = r.now.Add(headStart)
	c.Tell(corev1.EventTypeNormal, "TopologyDelegated", fmt.Sprintf("Asked the scheduler to find one %s for %s, by its %s", key, c.Name, topologies.Resource.Resource))
	return nil
}

func (r *round) list(ctx context.Context, topologies *gang.Topologies) ([]unstructured.Unstructured, error) {
	if objects, known := r.listed[topologies]; known {
		return objects, nil
	}
	list, err := r.Objects.Resource(topologies.Resource).List(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if apierrors.IsNotFound(err) {
		list = &unstructured.UnstructuredList{}
	} else if err != nil {
		return nil, fmt.Errorf("list %s: %w", topologies.Resource.GroupResource(), err)
	}
	r.listed[topologies] = list.Items
	return list.Items, nil
}

// constrain sets a PodGroup's constraint, and marks it as Muster's. With nil it removes both.
func (r *round) constrain(ctx context.Context, c *course, topologies *gang.Topologies, key *string, constraint json.RawMessage) error {
	body := jsondoc.Marshal(patch{
		Metadata: metadataPatch{Annotations: map[string]*string{api.AnnotationConfinedTo: key}},
		Spec:     map[string]json.RawMessage{topologies.Field: constraint},
	})
	_, err := r.Objects.Resource(c.Backend.PodGroupResource()).Namespace(c.Namespace).Patch(ctx, c.Name, types.MergePatchType, body, patchOptions)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("update the topology of PodGroup %s: %w", c.Name, err)
	}
	return nil
}
