package reconciler

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/muster-dev/muster/internal/words"
)

// longestNote is the API server's limit for the text of an Event, in bytes.
const longestNote = 1024

var (
	writes = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "muster_object_writes_total",
		Help: "PodGroups, PodDisruptionBudgets and Services that the reconciler has created, updated or deleted, or failed to.",
	}, []string{"kind", "action", "result"})
	gatesLifted = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "muster_gates_lifted_total",
		Help: "Pods that the reconciler has released once their leader was Ready, or failed to.",
	}, []string{"result"})
)

// action is a kind of write, in the words of metrics and Events.
type action struct {
	verb, done string
}

var (
	creating = action{"Create", "Created"}
	updating = action{"Update", "Updated"}
	deleting = action{"Delete", "Deleted"}
)

// The series start at zero, since rate() misses the first step of one that does not.
func init() {
	for _, result := range []string{resultOf(nil), resultOf(errOvertaken)} {
		gatesLifted.WithLabelValues(result)
		for _, d := range dependents {
			for _, act := range []action{creating, updating, deleting} {
				writes.WithLabelValues(d.kind, strings.ToLower(act.verb), result)
			}
		}
	}
}

func resultOf(err error) string {
	if err != nil {
		return "failure"
	}
	return "success"
}

func countWrite(d *dependent, act action, err error) {
	writes.WithLabelValues(d.kind, strings.ToLower(act.verb), resultOf(err)).Inc()
}

// report remembers, counts and announces the outcome of a write. It returns an error that calls for a retry.
func (p *pass) report(ctx context.Context, id objectID, act action, err error) error {
	overtaken := errors.Is(err, errOvertaken)
	if err == nil || overtaken {
		p.memory.written[id] = write{before: p.version(id), at: p.clock.Now()}
		p.revisit.within(cacheLag)
	}
	if overtaken {
		return nil
	}
	verb, related := strings.ToLower(act.verb), p.refer(id.dependent.resource.GroupVersion().WithKind(id.dependent.kind), id.name)
	countWrite(id.dependent, act, err)
	if err != nil {
		p.announce(related, corev1.EventTypeWarning, "Failed"+act.verb, act.verb, fmt.Sprintf("Cannot %s %s: %v", verb, id, err))
		return fmt.Errorf("%s %s: %w", verb, id, err)
	}
	log.FromContext(ctx).V(1).Info(act.done, "object", id.String())
	p.announce(related, corev1.EventTypeNormal, act.done+id.dependent.kind, act.verb, fmt.Sprintf("%s %s", act.done, id))
	return nil
}

// announce puts an Event on the workload. The recorder folds those with the same reason and related object into one.
func (p *pass) announce(related *corev1.ObjectReference, eventType, reason, verb, note string) {
	if p.owner == nil {
		return
	}
	regarding := p.refer(p.key.kind.GroupVersionKind, p.key.name)
	regarding.UID = p.owner.UID
	p.events.Eventf(regarding, related, eventType, reason, verb, "%s", words.Cut(note, longestNote))
}

func (p *pass) refer(kind schema.GroupVersionKind, name string) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: p.key.namespace, Name: name}
}
