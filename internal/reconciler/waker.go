package reconciler

import (
	"context"
	"maps"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

const (
	// wakeTick is how often the waker looks at its clock.
	wakeTick = 250 * time.Millisecond
	// wakeDelay lets the scheduler learn of a change, and act on it if it is going to.
	wakeDelay = time.Second
	// The pause between two writes grows while nothing changes. Gangs that wake together can get in each
	// other's way, so one write is not always enough.
	shortestPause, longestPause, pauseGrowth = 5 * time.Second, 2 * time.Minute, 4
	// blindPause is the longest where pods of other namespaces end unseen.
	blindPause = 10 * time.Second
)

// waker has a scheduler that misses free room try its refused gangs again. Such a scheduler tries all of
// them when any PodGroup changes, so the number of writes does not depend on how many wait.
type waker struct {
	clients
	longestPause time.Duration
	// watchRoom starts the watches that call stir. They cost nothing until a gang has had to wait.
	watchRoom func()

	mu      sync.Mutex
	refused map[key]map[objectID]gangPodCounts
	// due is the time of the next write, and last that of the one before.
	due, last time.Time
	pause     time.Duration
}

func newWaker(c clients, namespaces []string) *waker {
	w := &waker{clients: c, longestPause: longestPause, watchRoom: func() {}, refused: map[key]map[objectID]gangPodCounts{}}
	if len(namespaces) > 0 {
		w.longestPause = blindPause
	}
	return w
}

// note records which gangs of a workload the scheduler has refused. Coscheduling may overlook a member that
// it refused before the others came, so a change among them counts like free room.
func (w *waker) note(k key, gangs map[objectID]gangPodCounts) {
	w.mu.Lock()
	changed := len(gangs) > 0 && !maps.Equal(gangs, w.refused[k])
	if len(gangs) > 0 {
		w.refused[k] = gangs
	} else {
		delete(w.refused, k)
	}
	if len(w.refused) == 0 {
		w.due = time.Time{}
	}
	w.mu.Unlock()
	if changed {
		w.stir()
	}
}

// stir says that a refused gang may fit now.
func (w *waker) stir() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.refused) == 0 {
		return
	}
	soon := w.clock.Now().Add(wakeDelay)
	if rested := w.last.Add(shortestPause); soon.Before(rested) {
		soon = rested
	}
	if w.due.IsZero() || soon.Before(w.due) {
		w.due = soon
	}
	w.pause = shortestPause
}

// next returns any one refused gang if a write is due, and sets the time of the one after.
func (w *waker) next() (namespace string, id objectID, due bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := w.clock.Now()
	if w.due.IsZero() || now.Before(w.due) {
		return "", id, false
	}
	w.last, w.due, w.pause = now, now.Add(w.pause), min(w.pause*pauseGrowth, w.longestPause)
	for k, gangs := range w.refused {
		for id := range gangs {
			return k.namespace, id, true
		}
	}
	return "", id, false
}

// tick makes the write that is due, if any.
func (w *waker) tick(ctx context.Context) {
	namespace, id, due := w.next()
	if !due {
		return
	}
	w.watchRoom()
	ctx, cancel := context.WithTimeout(ctx, slowestRetry)
	defer cancel()
	stamp := metav1.ObjectMeta{Annotations: map[string]string{api.AnnotationRetriedAt: w.clock.Now().UTC().Format(time.RFC3339)}}
	_, err := w.objects.Resource(id.dependent.resource).Namespace(namespace).Patch(ctx, id.name, types.MergePatchType,
		jsondoc.Marshal(patchBody[struct{}]{Metadata: stamp}), metav1.PatchOptions{FieldManager: controllerName})
	countWrite(id.dependent, updating, err)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot have the scheduler try waiting gangs again", "namespace", namespace, "object", id.String())
		w.stir()
	}
}
