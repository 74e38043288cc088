package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

const longestMessage = 4096

// writeStatuses sets each policy's status. It needs no leader: a replica writes once for each generation that
// it sees and each exception that ends, and only if the status differs, so replicas cannot fight.
func (s *PolicyStore) writeStatuses(ctx context.Context) {
	context.AfterFunc(ctx, s.unreported.ShutDown)
	for name, stopped := s.unreported.Get(); !stopped; name, stopped = s.unreported.Get() {
		if err := s.writeStatus(ctx, name); err != nil {
			s.log.V(1).Info("Will write the policy's status again", "policy", name, "cause", err.Error())
			s.unreported.AddRateLimited(name)
		} else {
			s.unreported.Forget(name)
		}
		s.unreported.Done(name)
	}
}

// statusPatch is the part of a policy that is read and written here. Its resource version makes the
// write fail if the policy has changed.
type statusPatch struct {
	Metadata struct {
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
		// Expired is null where there are none, which removes the list.
		Expired *[]v1alpha1.Exception `json:"expiredExceptions"`
	} `json:"status"`
}

func (s *PolicyStore) writeStatus(ctx context.Context, name string) error {
	cached, found, err := s.informer.GetStore().GetByKey(name)
	if !found {
		return err
	}
	object := cached.(*unstructured.Unstructured)
	var patch statusPatch
	if err := json.Unmarshal(jsondoc.Marshal(object), &patch); err != nil {
		return err
	}
	ready, p, err := s.readyCondition(ctx, object)
	if err != nil {
		return err
	}
	expired := s.expiredExceptions(p)
	if !meta.SetStatusCondition(&patch.Status.Conditions, ready) && equality.Semantic.DeepEqual(expired, ptr.Deref(patch.Status.Expired, nil)) {
		return nil
	}
	if patch.Status.Expired = nil; len(expired) > 0 {
		patch.Status.Expired = &expired
	}
	_, err = s.client.Patch(ctx, name, types.MergePatchType, jsondoc.Marshal(patch), metav1.PatchOptions{}, "status")
	return client.IgnoreNotFound(err)
}

// expiredExceptions has the policy looked at again when the next of the others ends.
func (s *PolicyStore) expiredExceptions(p *v1alpha1.WorkloadPolicy) (expired []v1alpha1.Exception) {
	if p == nil {
		return nil
	}
	now := time.Now()
	for _, e := range p.Spec.Exceptions {
		if policy.Expired(&e, now) {
			expired = append(expired, e)
		} else {
			s.unreported.AddAfter(p.Name, e.Expires.Sub(now))
		}
	}
	return expired
}

// readyCondition also returns what is in force of the policy, if anything is.
func (s *PolicyStore) readyCondition(ctx context.Context, object *unstructured.Unstructured) (metav1.Condition, *v1alpha1.WorkloadPolicy, error) {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "InForce", ObservedGeneration: object.GetGeneration()}
	p, err := s.catalog.LoadPolicy(jsondoc.Marshal(object))
	if err != nil {
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, "Invalid", words.Cut(err.Error(), longestMessage)
		return ready, nil, nil
	}
	var notes []string
	for _, lost := range p.Lost {
		ready.Reason, notes = "PartlyInForce", append(notes, "left out "+lost.Error())
	}
	if lacking, err := s.lackedRight(ctx, p.WorkloadPolicy); err != nil {
		return ready, nil, err
	} else if lacking != "" {
		ready.Reason, notes = "PartlyInForce", append(notes, lacking)
	}
	// An earlier release accepted these, so they stay in force.
	for _, fault := range validation.CheckPolicyEffect(p.WorkloadPolicy) {
		notes = append(notes, fault.Error())
	}
	ready.Message = words.Cut(strings.Join(notes, "; "), longestMessage)
	return ready, p.WorkloadPolicy, nil
}

// lackedRight has a policy that suspends workloads looked at again and again, since no watch tells of a change in rights.
func (s *PolicyStore) lackedRight(ctx context.Context, p *v1alpha1.WorkloadPolicy) (string, error) {
	const whileLacking, whileHeld = 10 * time.Second, 2 * time.Minute
	if p.Spec.Stuck == nil || p.Spec.Stuck.Action != v1alpha1.StuckSuspend {
		return "", nil
	}
	lacking, err := s.right.lacking(ctx, func(kind *workload.Kind) bool {
		return len(p.Spec.Match.Kinds) == 0 || slices.Contains(p.Spec.Match.Kinds, kind.DisplayName())
	})
	if lacking != "" {
		s.unreported.AddAfter(p.Name, whileLacking)
	} else {
		s.unreported.AddAfter(p.Name, whileHeld)
	}
	return lacking, err
}
