package operations

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/muster-dev/muster/e2e/cluster"
)

// node runs Muster's pods.
var node = &kubelet{replicas: map[string]*replica{}}

// A kubelet runs each pod of Muster's Deployment as a process, and keeps the Service's endpoints
// to those whose readiness probe passes. It sends SIGTERM first and withdraws the endpoint only
// when the probe fails, which is the worse order for Muster. It never restarts a process, so a
// replica that exits by itself fails the tests.
type kubelet struct {
	binary string

	mu       sync.Mutex
	replicas map[string]*replica
	failure  error
}

const restrictedHome = `
apiVersion: v1
kind: Namespace
metadata:
  name: ` + home + `
  labels: {pod-security.kubernetes.io/enforce: restricted, muster.dev/enabled: "true"}
`

// start also makes Muster's namespace, at the restricted level and carelessly enabled.
func (k *kubelet) start(t *testing.T) {
	t.Helper()
	if k.binary != "" {
		return
	}
	k.binary = unpackImage(t)
	c.Apply(t, "", restrictedHome).Must(t)
	go wait.UntilWithContext(context.Background(), k.sync, 150*time.Millisecond)
}

func (k *kubelet) sync(ctx context.Context) {
	pods, err := c.Pods(ctx, home)
	if err != nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, pod := range pods {
		if k.replicas[pod.Name] == nil && pod.Spec.NodeName != "" {
			if r, err := startReplica(ctx, k.binary, &pod); err != nil {
				k.failure = err
			} else {
				k.replicas[pod.Name] = r
			}
		}
	}
	for name, r := range k.replicas {
		i := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name == name })
		if i < 0 {
			r.terminate()
		}
		r.probe(ctx)
		if i >= 0 && cluster.IsReady(pods[i]) != r.ready.Load() {
			k.failure = r.report(ctx, &pods[i])
		}
		if i < 0 && r.exited() {
			r.withdraw()
			delete(k.replicas, name)
		}
	}
}

// all returns every replica that has a pod or a process.
func (k *kubelet) all() []*replica {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Collect(maps.Values(k.replicas))
}

func (k *kubelet) ready() []*replica {
	return slices.DeleteFunc(k.all(), func(r *replica) bool { return !r.ready.Load() })
}

// serving is a check that so many replicas are behind the Service.
func (k *kubelet) serving(want int) error {
	if got := len(k.ready()); got != want {
		k.mu.Lock()
		defer k.mu.Unlock()
		return errors.Join(fmt.Errorf("%d replicas are ready", got), k.failure)
	}
	return nil
}

// awaitExits waits until the replicas of deleted pods have drained and ended.
func (k *kubelet) awaitExits(t *testing.T) {
	t.Helper()
	cluster.WaitFor(t, "old replicas have exited", func(context.Context) error {
		if left := len(k.all()) - len(k.ready()); left > 0 {
			return fmt.Errorf("%d are left", left)
		}
		return nil
	})
}
