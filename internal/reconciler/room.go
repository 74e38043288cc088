package reconciler

import (
	"context"
	"errors"
	"hash/maphash"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// watchRoom calls freed whenever the cluster may have gained room for a pod, until the context ends.
func (c clients) watchRoom(ctx context.Context, namespaces []string, freed func()) {
	go c.watchNodes(ctx, freed)
	for _, namespace := range namespaces {
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := c.watchPodsEnd(ctx, namespace, freed); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "Cannot watch for pods that end; waiting gangs may start late", "namespace", namespace)
			}
		}, shortestPause)
	}
}

// watchPodsEnd follows everyone's pods from now on. It receives only their metadata, and keeps nothing.
func (c clients) watchPodsEnd(ctx context.Context, namespace string, freed func()) error {
	pods := c.metadata.Resource(podInformer.resource).Namespace(namespace)
	now, err := pods.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, now.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = podspec.HoldsRoom
			return pods.Watch(ctx, options)
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	freed() // A pod may have ended while nobody watched.
	for event := range watcher.ResultChan() {
		if event.Type == watch.Deleted {
			freed()
		}
	}
	return nil
}

// node is what the reconciler keeps of a node.
type node struct {
	metav1.ObjectMeta
	// offer is a hash of all that decides which pods the node takes. Heartbeats leave it alone.
	offer uint64
}

var offerSeed = maphash.MakeSeed()

func newNode(source *corev1.Node) *node {
	offer := corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Labels: source.Labels},
		Spec:       corev1.NodeSpec{Unschedulable: source.Spec.Unschedulable, Taints: source.Spec.Taints},
		Status:     corev1.NodeStatus{Allocatable: source.Status.Allocatable},
	}
	return &node{
		ObjectMeta: metav1.ObjectMeta{Name: source.Name, ResourceVersion: source.ResourceVersion},
		offer:      maphash.Bytes(offerSeed, jsondoc.Marshal(&offer)),
	}
}

func (c clients) watchNodes(ctx context.Context, freed func()) {
	nodes := coreinformers.NewNodeInformer(c.builtin, 0, nil)
	_, err := nodes.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(any) { freed() },
		UpdateFunc: func(before, after any) {
			if before.(*node).offer != after.(*node).offer {
				freed()
			}
		},
	})
	utilruntime.Must(errors.Join(err, nodes.SetTransform(keeping(newNode)))) // These fail only on an informer that has started.
	nodes.RunWithContext(ctx)
}
