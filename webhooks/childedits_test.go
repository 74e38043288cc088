package webhooks

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
)

func childJob(replica, pods int) build.Builder {
	return build.New("Job").Name(fmt.Sprint("train-worker-", replica)).Pods(pods).Set("metadata.generation", fmt.Sprint(pods)).
		Set("metadata.ownerReferences", `[{"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","name":"train","uid":"1","controller":true}]`)
}

// family holds a JobSet that asks for two Jobs of two pods. Each list of its Jobs gives the next of the sizes.
type family struct {
	kueueServer
	sizes [][]int
}

func (f *family) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	if key.Name != "train" {
		return json.Unmarshal(childJob(0, 9).JSON(), object)
	}
	return json.Unmarshal(build.New("JobSet").Groups(2).Set("metadata.uid", `"1"`).JSON(), object)
}

func (f *family) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	if len(f.sizes) == 0 {
		return nil
	}
	jobs := list.(*unstructured.UnstructuredList)
	jobs.Items = make([]unstructured.Unstructured, len(f.sizes[0]))
	for i, pods := range f.sizes[0] {
		if err := jobs.Items[i].UnmarshalJSON(childJob(i, pods).JSON()); err != nil {
			return err
		}
	}
	f.sizes = f.sizes[1:]
	return nil
}

func TestAChildsEditUnderALimitOfSixPods(t *testing.T) {
	for name, c := range map[string]struct {
		user                             string
		pods                             int
		sizes                            [][]int
		suspended, dryRun, allowed, told bool
	}{
		"within it":                    {pods: 4, sizes: [][]int{{2, 2}, {4, 2}}, allowed: true},
		"beside a sibling that grew":   {pods: 4, sizes: [][]int{{2, 3}}},
		"as a sibling grows":           {pods: 4, sizes: [][]int{{2, 2}, {4, 3}}, allowed: true, told: true},
		"a dry run as a sibling grows": {pods: 4, sizes: [][]int{{2, 2}, {4, 3}}, allowed: true, dryRun: true},
		"Kueue's, while suspended":     {user: "kueue", pods: 5, suspended: true, allowed: true},
		"a user's, while suspended":    {user: "owner", pods: 5, suspended: true},
	} {
		server, recorder := &family{sizes: c.sizes}, events.NewFakeRecorder(1)
		h := &handler{
			catalog: admission.Builtin(), policies: fixedPolicies{set: build.Policies("limits: {maxPods: 6}")},
			reader: server, kueue: kueueUpdates{client: server}, later: newLaterEvents(recorder),
		}
		req := &admissionv1.AdmissionRequest{
			Operation: admissionv1.Update, Namespace: "research", Resource: metav1.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"},
			Object:    runtime.RawExtension{Raw: childJob(0, c.pods).JSON()},
			OldObject: runtime.RawExtension{Raw: childJob(0, 2).Set("spec.suspend", fmt.Sprint(c.suspended)).JSON()},
		}
		req.UserInfo.Username, req.DryRun = c.user, &c.dryRun
		a, err := h.validateChild(t.Context(), request{AdmissionRequest: req})
		if err != nil || a.denies() == c.allowed {
			t.Errorf("%s: got %v, %v", name, a.findings, err)
		}
		if err := h.later.waiting.Wait(); err != nil {
			t.Fatal(err)
		}
		close(recorder.Events)
		if event, told := <-recorder.Events; told != c.told || told && !strings.Contains(event, "7 pods") {
			t.Errorf("%s: the Event is %q", name, event)
		}
	}
}
