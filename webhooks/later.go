package webhooks

import (
	"context"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

const (
	// longestNote is the API server's limit for the text of an Event, in bytes.
	longestNote = 1024
	// longestWait is how long the API server may take over a request.
	longestWait = time.Minute
	mostWaiting = 256
)

// laterEvents reports on updates once they are stored. A request may yet fail, or be made up.
type laterEvents struct {
	events events.EventRecorder
	// waiting runs one task for each update that is not stored yet.
	waiting *errgroup.Group
}

func newLaterEvents(recorder events.EventRecorder) laterEvents {
	l := laterEvents{events: recorder, waiting: &errgroup.Group{}}
	l.waiting.SetLimit(mostWaiting)
	return l
}

// run starts a task that outlives the request.
func (l laterEvents) run(ctx context.Context, req request, task func(context.Context)) {
	started := l.waiting.TryGo(func() error {
		task(context.WithoutCancel(ctx))
		return nil
	})
	if !started {
		ctrllog.Log.Info("Too many updates wait to be looked at again, so this one gets no Event", "namespace", req.Namespace, "name", req.Name)
	}
}

// announce puts the errors among some findings, if there are any, into an Event on a workload.
func (l laterEvents) announce(w *workload.Workload, reason, lead string, findings []validation.Finding) {
	var faults []string
	for _, finding := range findings {
		if finding.Severity == v1alpha1.SeverityError {
			faults = append(faults, finding.String())
		}
	}
	if len(faults) == 0 {
		return
	}
	regarding := &corev1.ObjectReference{
		APIVersion: w.Kind.GroupVersion().String(), Kind: w.Kind.Kind, Namespace: w.Meta.Namespace, Name: w.Meta.Name, UID: w.Meta.UID,
	}
	l.events.Eventf(regarding, nil, corev1.EventTypeWarning, reason, "Validate", "%s", oneLine(lead+": "+strings.Join(faults, "; "), longestNote))
}
