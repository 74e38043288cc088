package webhooks

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

// kueueServer gives the user "kueue" every right, and "owner" every right within a namespace.
type kueueServer struct {
	client.Client
	stored build.Builder
}

func (s kueueServer) Get(_ context.Context, _ client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	return json.Unmarshal(s.stored.Set("metadata.generation", "2").JSON(), object)
}

func (kueueServer) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	review := object.(*authorizationv1.SubjectAccessReview)
	review.Status.Allowed = review.Spec.User == "kueue" || review.Spec.User == "owner" && review.Spec.ResourceAttributes.Namespace != ""
	return nil
}

func TestKueuesUpdateIsNotRefused(t *testing.T) {
	running := build.New("Job").Pods(2).Limit("google.com/tpu", "4")
	queued := running.Set("spec.suspend", "true")
	resumed := running.TPU("tpu-v6e-slice", "4x4", 4)
	for name, c := range map[string]struct {
		user         string
		old, updated build.Builder
		// stored is what the API server then holds, if not the update.
		stored                *build.Builder
		dryRun, allowed, told bool
	}{
		"a flavor that the job does not fit": {user: "kueue", old: queued, updated: resumed, allowed: true, told: true},
		"a dry run":                          {user: "kueue", old: queued, updated: resumed, allowed: true, dryRun: true},
		"a flavor that it fits":              {user: "kueue", old: queued, updated: running.TPU("tpu-v6e-slice", "2x4", 4), allowed: true},
		"a review that is made up":           {user: "kueue", old: queued, updated: resumed, stored: &running, allowed: true},
		"the same patch from a user":         {user: "owner", old: queued, updated: resumed},
		"a job that was not suspended":       {user: "kueue", old: running, updated: resumed},
		"beyond a policy's limit":            {user: "kueue", old: queued, updated: resumed.Pods(3)},
	} {
		t.Run(name, func(t *testing.T) {
			recorder := events.NewFakeRecorder(2)
			server := kueueServer{stored: *cmp.Or(c.stored, &c.updated)}
			updates := kueueUpdates{client: server, reader: server, later: newLaterEvents(recorder)}
			route := routes(&handler{catalog: admission.Builtin(), policies: fixedPolicies{set: build.Policies("limits: {maxPods: 2}")}, served: allServed, kueue: updates})["/validate/workloads"]
			var review admissionv1.AdmissionReview
			if err := json.Unmarshal(reviewOf(kindOfBuilder(c.old), c.updated.JSON(), c.old.JSON()), &review); err != nil {
				t.Fatal(err)
			}
			review.Request.UserInfo.Username, review.Request.DryRun = c.user, &c.dryRun
			if response := post(t, route, jsondoc.Marshal(review)); response.Allowed != c.allowed {
				t.Errorf("allowed is %t: %v", response.Allowed, response.Result)
			}
			if err := updates.later.waiting.Wait(); err != nil {
				t.Fatal(err)
			}
			close(recorder.Events)
			event, told := <-recorder.Events
			if told != c.told || told && !strings.Contains(event, "[tpu-hosts]") {
				t.Errorf("the Event is %q", event)
			}
		})
	}
}
