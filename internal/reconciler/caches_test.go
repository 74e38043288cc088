package reconciler

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	clienttesting "k8s.io/client-go/testing"
)

func TestCRDThatIsInstalledLaterIsWatchedThen(t *testing.T) {
	w := newWorld(t, "volcano")
	w.run(job("", "parallelism: 2, template: $POD"))
	var installed atomic.Bool
	w.api.PrependReactor("list", "podgroups", func(action clienttesting.Action) (bool, runtime.Object, error) {
		return !installed.Load(), nil, apierrors.NewNotFound(action.GetResource().GroupResource(), "")
	})
	w.podAPI.AddWatchReactor("*", clienttesting.DefaultWatchReactor(watch.NewFake(), nil))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	changes := make(chan key, 100)
	w.caches.namespaces = []string{namespace}
	w.caches.start(ctx, func(k key) { changes <- k })

	if <-changes != w.key {
		t.Error("a change of another workload was reported")
	}
	if w.pass() == nil {
		t.Error("the pass asks for no retry")
	}
	w.expectEvent("the cluster does not serve podgroups.scheduling.volcano.sh")

	installed.Store(true)
	utilruntime.Must(w.pass())
	expectEqual(t, "PodGroups", 1, len(w.made(w.podGroups())))
	for _, action := range w.podAPI.Actions() {
		if list, isList := action.(clienttesting.ListAction); isList {
			expectEqual(t, "what is listed", "team muster.dev/managed=true", list.GetNamespace()+" "+list.GetListRestrictions().Labels.String())
		}
	}
}

func TestOnlyChangesThatMatterLeadToAPass(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(job("", jobSpec(2, 2)))
	w.change(bind, pods...)
	for name, test := range map[string]struct {
		pod    int
		change func(*corev1.Pod)
		want   bool
	}{
		"the leader is Ready": {0, becomeReady, true},
		"a follower is Ready": {1, becomeReady, false},
		"a pod has an IP":     {0, func(p *corev1.Pod) { p.Status.PodIP = "10.0.0.1" }, false},
		"a pod has succeeded": {1, succeed, true},
		"a pod is orphaned":   {1, func(p *corev1.Pod) { p.OwnerReferences = nil }, true},
	} {
		before, after := w.getPod(pods[test.pod].Name), w.getPod(pods[test.pod].Name)
		test.change(after)
		got := false
		w.caches.changed = func(key) { got = true }
		w.caches.notifyOfUpdate(newPod(w.kinds, before, time.Time{}), newPod(w.kinds, after, time.Time{}))
		expectEqual(t, name, test.want, got)
	}
}
