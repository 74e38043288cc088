package webhooks

import (
	"context"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// reasonKueueFault is the reason of the Event about a fault that came with Kueue's own update.
const reasonKueueFault = "FaultFromKueue"

// kueuesRight is what Kueue needs to admit a workload. None of the roles that it ships for users has it,
// and it is asked of the whole cluster, so whoever rules one namespace cannot grant it.
var kueuesRight = authorizationv1.ResourceAttributes{Verb: "patch", Group: kueue.Group, Resource: "workloads", Subresource: "status"}

// kueueUpdates lets through what Kueue does to a suspended workload, such as adding a flavor's node
// labels as it resumes it. Only Kueue would see a refusal, and it would retry for ever and keep the quota.
type kueueUpdates struct {
	client client.Client
	// reader is uncached.
	reader client.Reader
	later  laterEvents
}

// excuses says whether an update that would be refused is Kueue's.
func (k kueueUpdates) excuses(ctx context.Context, req request, old *workload.Workload, a answer) bool {
	return old != nil && old.Status.Suspended && a.denies() && k.sent(ctx, req)
}

// sent goes by the requester's rights, since anyone can copy Kueue's patch and the name of its field manager.
func (k kueueUpdates) sent(ctx context.Context, req request) bool {
	allowed, err := requesterMay(ctx, k.client, req, kueuesRight)
	if err != nil {
		ctrllog.Log.Error(err, "Could not tell whether Kueue sent an update, so it is refused", "namespace", req.Namespace, "name", req.Name)
	}
	return allowed
}

// tellUser puts an Event on the workload once the update is stored. It judges what is stored, and not the request.
func (k kueueUpdates) tellUser(ctx context.Context, req request, old *workload.Workload, admitter admission.Admitter) {
	if ptr.Deref(req.DryRun, false) {
		return
	}
	k.later.run(ctx, req, func(ctx context.Context) {
		// If the update is never stored, Kueue sends it again.
		if stored := k.awaitUpdate(ctx, client.ObjectKey{Namespace: req.Namespace, Name: req.Name}, old); stored != nil {
			findings := admitter.Validate(validation.Input{Workload: stored, Old: old, Accepted: true})
			k.later.announce(stored, reasonKueueFault, "Kueue's update brought in a fault", findings)
		}
	})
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
