package stress

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/workload/kinds"
)

// A question is a review, with the answer that Muster gives when it has nothing else to do.
type question struct {
	path string
	body []byte
	want *admissionv1.AdmissionResponse
}

func newQuestion(t *testing.T, endpoint *review.Endpoint, path string, body []byte, allowed bool) question {
	t.Helper()
	q := askAlone(t, endpoint, path, body)
	if q.want.Allowed != allowed {
		t.Fatalf("%s alone: allowed is %t, want %t: %.500s", path, q.want.Allowed, allowed, q.want.Result.String())
	}
	return q
}

func askAlone(t *testing.T, endpoint *review.Endpoint, path string, body []byte) question {
	t.Helper()
	return question{path: path, body: body, want: must(endpoint.Ask(t.Context(), path, body))(t)}
}

// ask returns an error for any answer but the one that was given alone.
func (q question) ask(ctx context.Context, endpoint *review.Endpoint) error {
	got, err := endpoint.Ask(ctx, q.path, q.body)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(q.want, got) {
		return fmt.Errorf("%s gave another answer (-alone +now):\n%.2000s", q.path, cmp.Diff(q.want, got))
	}
	return nil
}

// ordinaryQuestions are those of a good JobSet, of ten broken ones, of pods of different ranks, and of the examples.
func ordinaryQuestions(t *testing.T, endpoint *review.Endpoint, r *review.Recorder, ns string) []question {
	t.Helper()
	good := payload.JobSet("good", payload.Typical)
	good.Namespace = ns
	pair := must(r.Create(t.Context(), good))(t)
	questions := []question{
		newQuestion(t, endpoint, review.MutateWorkloads, pair.Mutating, true),
		newQuestion(t, endpoint, review.ValidateWorkloads, pair.Validating, true),
	}
	for _, broken := range payload.Broken() {
		broken.Namespace = ns
		pair := must(r.Create(t.Context(), broken, client.DryRunAll))(t)
		questions = append(questions, newQuestion(t, endpoint, review.ValidateWorkloads, pair.Validating, false))
	}
	for rank := range payload.Typical.Pods {
		key := review.Key{Stage: review.Last, Operation: admissionv1.Create, Kind: "Pod", Name: fmt.Sprintf("good-role0-0-%d-", rank)}
		questions = append(questions, newQuestion(t, endpoint, review.MutatePods, must(r.Await(t.Context(), key))(t), true))
	}
	return append(questions, exampleQuestions(t, endpoint, pair.Mutating, ns)...)
}

// exampleQuestions puts each example, good or broken, into a recorded review. That covers every kind, and a launch script.
func exampleQuestions(t *testing.T, endpoint *review.Endpoint, recorded []byte, ns string) (questions []question) {
	t.Helper()
	examples := filepath.Join("..", "..", "examples")
	for _, object := range must(cluster.ReadManifests(filepath.Join(examples, "runtimes")))(t) {
		if err := client.IgnoreAlreadyExists(c.Client.Create(t.Context(), object)); err != nil {
			t.Fatal(err)
		}
	}
	files := slices.Concat(must(filepath.Glob(filepath.Join(examples, "*.yaml")))(t), must(filepath.Glob(filepath.Join(examples, "broken", "*.yaml")))(t))
	for _, object := range must(cluster.ReadManifests(files...))(t) {
		if kinds.Builtin().Get(object.GroupVersionKind()) == nil {
			continue
		}
		var changed admissionv1.AdmissionReview
		if err := json.Unmarshal(recorded, &changed); err != nil {
			t.Fatal(err)
		}
		object.SetNamespace(ns)
		changed.Request.Kind, changed.Request.Object.Raw = metav1.GroupVersionKind(object.GroupVersionKind()), must(object.MarshalJSON())(t)
		body := must(json.Marshal(changed))(t)
		questions = append(questions, newQuestion(t, endpoint, review.MutateWorkloads, body, true), askAlone(t, endpoint, review.ValidateWorkloads, body))
	}
	return questions
}
