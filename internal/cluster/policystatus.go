package cluster

import (
	"context"
	"encoding/json"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/words"
)

const longestMessage = 4096

// statusWriter sets each policy's Ready condition. It needs no leader: a replica writes once for each
// generation that it sees, and only if the condition differs, so replicas cannot fight.
type statusWriter struct {
	log      logr.Logger
	catalog  admission.Catalog
	client   dynamic.ResourceInterface
	policies cache.Store
	queue    workqueue.TypedRateLimitingInterface[string]
}

func newStatusWriter(log logr.Logger, catalog admission.Catalog, client dynamic.ResourceInterface, policies cache.Store) *statusWriter {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]())
	return &statusWriter{log: log, catalog: catalog, client: client, policies: policies, queue: queue}
}

func (w *statusWriter) run(ctx context.Context) {
	context.AfterFunc(ctx, w.queue.ShutDown)
	for name, stopped := w.queue.Get(); !stopped; name, stopped = w.queue.Get() {
		if err := w.write(ctx, name); err != nil {
			w.log.V(1).Info("Will write the policy's status again", "policy", name, "cause", err.Error())
			w.queue.AddRateLimited(name)
		} else {
			w.queue.Forget(name)
		}
		w.queue.Done(name)
	}
}

// statusPatch is the part of a policy that is read and written here. Its resource version makes the
// write fail if the policy has changed.
type statusPatch struct {
	Metadata struct {
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
	Status v1alpha1.WorkloadPolicyStatus `json:"status"`
}

func (w *statusWriter) write(ctx context.Context, name string) error {
	cached, found, err := w.policies.GetByKey(name)
	if !found {
		return err
	}
	object := cached.(*unstructured.Unstructured)
	var patch statusPatch
	if err := json.Unmarshal(jsondoc.Marshal(object), &patch); err != nil {
		return err
	}
	if !meta.SetStatusCondition(&patch.Status.Conditions, w.readyCondition(object)) {
		return nil
	}
	_, err = w.client.Patch(ctx, name, types.MergePatchType, jsondoc.Marshal(patch), metav1.PatchOptions{}, "status")
	return client.IgnoreNotFound(err)
}

func (w *statusWriter) readyCondition(object *unstructured.Unstructured) metav1.Condition {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "InForce", ObservedGeneration: object.GetGeneration()}
	if _, err := parsePolicy(w.catalog, object); err != nil {
		ready.Status, ready.Reason = metav1.ConditionFalse, "Invalid"
		ready.Message = words.Cut(err.Error(), longestMessage)
	}
	return ready
}
