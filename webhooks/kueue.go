package webhooks

import (
	"context"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

const (
	// reasonKueueFault is the reason of the Event about a fault that came with Kueue's own update.
	reasonKueueFault = "FaultFromKueue"
	// longestNote is the API server's limit for the text of an Event, in bytes.
	longestNote = 1024
	// longestWait is how long the API server may take over a request.
	longestWait = time.Minute
	mostWaiting = 256
)

// kueuesRight is what Kueue needs to admit a workload. None of the roles that it ships for users has it,
// and it is asked of the whole cluster, so whoever rules one namespace cannot grant it.
var kueuesRight = authorizationv1.ResourceAttributes{Verb: "patch", Group: kueue.Group, Resource: "workloads", Subresource: "status"}

// kueueUpdates lets through what Kueue does to a suspended workload, such as adding a flavor's node
// labels as it resumes it. Only Kueue would see a refusal, and it would retry for ever and keep the quota.
type kueueUpdates struct {
	client client.Client
	// reader is uncached.
	reader client.Reader
	events events.EventRecorder
	// waiting runs one task for each update that is not stored yet.
	waiting *errgroup.Group
}

func newKueueUpdates(c client.Client, reader client.Reader, recorder events.EventRecorder) kueueUpdates {
	k := kueueUpdates{client: c, reader: reader, events: recorder, waiting: &errgroup.Group{}}
	k.waiting.SetLimit(mostWaiting)
	return k
}

// excuses says whether an update that would be refused is Kueue's. It goes
// by the requester's rights, since anyone can copy Kueue's patch and the name of its field manager.
func (k kueueUpdates) excuses(ctx context.Context, req request, old *workload.Workload, a answer) bool {
	if old == nil || !old.Status.Suspended || !a.denies() {
		return false
	}
	allowed, err := requesterMay(ctx, k.client, req, kueuesRight)
	if err != nil {
		ctrllog.Log.Error(err, "Could not tell whether Kueue sent an update, so it is refused", "namespace", req.Namespace, "name", req.Name)
	}
	return allowed
}

// tellUser puts an Event on the workload once the update is stored. It judges what is stored, and not the
// request: that may yet fail, and whoever reaches Muster's port can make one up.
func (k kueueUpdates) tellUser(ctx context.Context, req request, old *workload.Workload, admitter admission.Admitter) {
	if ptr.Deref(req.DryRun, false) {
		return
	}
	key := client.ObjectKey{Namespace: req.Namespace, Name: req.Name}
	started := k.waiting.TryGo(func() error {
		// If the update is never stored, Kueue sends it again.
		if stored := k.awaitUpdate(context.WithoutCancel(ctx), key, old); stored != nil {
			k.announce(stored, admitter.Validate(validation.Input{Workload: stored, Old: old, Accepted: true}))
		}
		return nil
	})
	if !started {
		ctrllog.Log.Info("Too many of Kueue's updates have a fault, so this one gets no Event", "namespace", key.Namespace, "name", key.Name)
	}
}

// awaitUpdate returns the workload once its spec is newer than the old one, or nil if that takes too long.
func (k kueueUpdates) awaitUpdate(ctx context.Context, key client.ObjectKey, old *workload.Workload) (stored *workload.Workload) {
	_ = wait.PollUntilContextTimeout(ctx, time.Second, longestWait, true, func(ctx context.Context) (bool, error) {
		w, err := cluster.GetWorkload(ctx, k.reader, old.Kind, key)
		if err == nil && w.Meta.Generation > old.Meta.Generation {
			stored = w
		}
		return stored != nil || apierrors.IsNotFound(err), nil
	})
	return stored
}

func (k kueueUpdates) announce(w *workload.Workload, findings []validation.Finding) {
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
	note := oneLine("Kueue's update brought in a fault: "+strings.Join(faults, "; "), longestNote)
	k.events.Eventf(regarding, nil, corev1.EventTypeWarning, reasonKueueFault, "Validate", "%s", note)
}
