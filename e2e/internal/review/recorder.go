package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// Stage is a place in the API server's chain of webhooks.
type Stage string

// The stages. The first two are also the names of configurations, which run in name order.
const (
	// First is ahead of every mutating webhook.
	First Stage = "0-recorder"
	// Last is just ahead of Muster's pod webhook.
	Last Stage = "zy-recorder"
	// Validating is after all mutation.
	Validating Stage = "recorder"
)

// Key says which review is meant.
type Key struct {
	Stage     Stage
	Operation admissionv1.Operation
	Kind      string
	// Name is the object's name, or its generateName if it has none yet.
	Name string
}

// Recorder is a webhook that allows everything in one namespace, and keeps the first review of each key.
type Recorder struct {
	client         client.Client
	server         *httptest.Server
	configurations []client.Object
	reviews        sync.Map
}

// Record returns once the API server calls the recorder at every stage.
func Record(ctx context.Context, c client.Client, namespace string) (*Recorder, error) {
	r := &Recorder{client: c}
	server, authority, err := serve(r)
	if err != nil {
		return nil, err
	}
	r.server, r.configurations = server, configurations(server.URL, authority, namespace)
	for _, configuration := range r.configurations {
		err = errors.Join(err, c.Create(ctx, configuration))
	}
	if err == nil {
		err = r.awaitCalls(ctx, namespace)
	}
	if err != nil {
		return nil, errors.Join(err, r.Stop(ctx))
	}
	return r, nil
}

func configurations(url string, authority []byte, namespace string) []client.Object {
	mutating := func(stage Stage) registrationv1.MutatingWebhook {
		return webhook(url+"/"+string(stage), authority, namespace)
	}
	v := mutating(Validating)
	return []client.Object{
		&registrationv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: string(First)}, Webhooks: []registrationv1.MutatingWebhook{mutating(First)}},
		&registrationv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: string(Last)}, Webhooks: []registrationv1.MutatingWebhook{mutating(Last)}},
		&registrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: string(Validating)}, Webhooks: []registrationv1.ValidatingWebhook{{
			Name: v.Name, ClientConfig: v.ClientConfig, Rules: v.Rules, NamespaceSelector: v.NamespaceSelector,
			FailurePolicy: v.FailurePolicy, SideEffects: v.SideEffects, AdmissionReviewVersions: v.AdmissionReviewVersions,
		}}},
	}
}

func (r *Recorder) awaitCalls(ctx context.Context, namespace string) error {
	return cluster.Poll(ctx, "the API server calls the recorder", func(ctx context.Context) error {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe"}}
		err := r.client.Create(ctx, probe, client.DryRunAll)
		for _, stage := range []Stage{First, Last, Validating} {
			_, missing := r.Find(Key{Stage: stage, Operation: admissionv1.Create, Kind: "ConfigMap", Name: probe.Name})
			err = errors.Join(err, missing)
		}
		return err
	})
}

func (r *Recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var review admissionv1.AdmissionReview
	var object metav1.PartialObjectMetadata
	body, err := io.ReadAll(request.Body)
	if err != nil || json.Unmarshal(body, &review) != nil || review.Request == nil || json.Unmarshal(review.Request.Object.Raw, &object) != nil {
		http.Error(w, "not an AdmissionReview", http.StatusBadRequest)
		return
	}
	key := Key{Stage: Stage(strings.TrimPrefix(request.URL.Path, "/")), Operation: review.Request.Operation, Kind: review.Request.Kind.Kind, Name: object.Name}
	if key.Name == "" {
		key.Name = object.GenerateName
	}
	r.reviews.LoadOrStore(key, body)
	review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	_ = json.NewEncoder(w).Encode(review) // The API server ignores a failure too.
}

// Find returns a review's bytes, as they were sent.
func (r *Recorder) Find(key Key) ([]byte, error) {
	if body, ok := r.reviews.Load(key); ok {
		return body.([]byte), nil
	}
	return nil, fmt.Errorf("no review was recorded for %+v", key)
}

// Await waits for a review that a controller is yet to cause.
func (r *Recorder) Await(ctx context.Context, key Key) (body []byte, err error) {
	err = cluster.Poll(ctx, "a review comes", func(context.Context) (err error) {
		body, err = r.Find(key)
		return err
	})
	return body, err
}

// Stop takes the recorder out of the chain. What it recorded stays.
func (r *Recorder) Stop(ctx context.Context) (err error) {
	defer r.server.Close()
	for _, configuration := range r.configurations {
		err = errors.Join(err, client.IgnoreNotFound(r.client.Delete(ctx, configuration)))
	}
	return err
}

// Pair is what the mutating and the validating webhooks were sent for one request.
type Pair struct{ Mutating, Validating []byte }

// Create creates a workload, and returns its reviews even if a validating webhook refused it.
func (r *Recorder) Create(ctx context.Context, object client.Object, options ...client.CreateOption) (Pair, error) {
	return r.pair(admissionv1.Create, object, r.client.Create(ctx, object, options...))
}

// Relabel changes a label of a stored workload, and returns the reviews of that update.
func (r *Recorder) Relabel(ctx context.Context, object client.Object) (Pair, error) {
	patch := client.MergeFrom(object.DeepCopyObject().(client.Object))
	labels := object.GetLabels()
	labels["example.com/attempt"] = "2"
	object.SetLabels(labels)
	return r.pair(admissionv1.Update, object, r.client.Patch(ctx, object, patch))
}

func (r *Recorder) pair(operation admissionv1.Operation, object client.Object, refusal error) (Pair, error) {
	kind, err := r.client.GroupVersionKindFor(object)
	if err != nil {
		return Pair{}, err
	}
	key := Key{Stage: First, Operation: operation, Kind: kind.Kind, Name: object.GetName()}
	mutating, err := r.Find(key)
	if err != nil {
		return Pair{}, errors.Join(err, refusal)
	}
	key.Stage = Validating
	validating, err := r.Find(key)
	if err != nil {
		return Pair{}, errors.Join(err, refusal)
	}
	return Pair{Mutating: mutating, Validating: validating}, nil
}
