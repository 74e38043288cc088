package stress

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

const manyClients = 500

func TestManyClientsGetTheirOwnAnswers(t *testing.T) {
	endpoint := muster(t)
	r, ns := recorder(t)
	questions := ordinaryQuestions(t, endpoint, r, ns)
	guard(t)

	each, start := sized(2, 100), time.Now()
	var clients errgroup.Group
	for first := range manyClients {
		clients.Go(func() error {
			for i := range each {
				if err := questions[(first+i)%len(questions)].ask(t.Context(), endpoint); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := clients.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d reviews answered in %v", manyClients*each, time.Since(start))
}

// hugeJobSets are just under what an API server takes: one of a few long values, and one of many
// short ones, which costs far more to decode.
func hugeJobSets() map[string]*jobset.JobSet {
	long := payload.JobSet("long-values", payload.Typical)
	long.Spec.ReplicatedJobs[0].Template.Spec.Template.Spec.Containers[0].Args = []string{strings.Repeat("x", 3*usage.MiB-64<<10)}
	many := payload.JobSet("many-values", payload.Size{Roles: 10, Containers: 10, Env: 600, Pods: 2})
	return map[string]*jobset.JobSet{long.Name: long, many.Name: many}
}

func TestReviewsNearTheLimit(t *testing.T) {
	endpoint := muster(t)
	r, ns := recorder(t)
	ordinary := ordinaryQuestions(t, endpoint, r, ns)
	for name, set := range hugeJobSets() {
		t.Run(name, func(t *testing.T) {
			set.Namespace = ns
			object := must(json.Marshal(set))(t)
			if size := float64(len(object)) / usage.MiB; size < 2.8 || size > 3 {
				t.Fatalf("the object has %.2f MiB", size)
			}
			guard(t)
			create, update := withObjects(t, ordinary[0].body, object, nil), withObjects(t, ordinary[0].body, object, object)
			huge := []question{
				newQuestion(t, endpoint, review.MutateWorkloads, create, true),
				newQuestion(t, endpoint, review.ValidateWorkloads, create, true),
				newQuestion(t, endpoint, review.ValidateWorkloads, update, true),
			}
			burst(t, endpoint, huge, ordinary)
		})
	}
}

// withObjects puts other objects into a recorded review. The local API server would take longer
// over objects of this size than it allows itself.
func withObjects(t *testing.T, recorded, object, old []byte) []byte {
	t.Helper()
	var changed admissionv1.AdmissionReview
	if err := json.Unmarshal(recorded, &changed); err != nil {
		t.Fatal(err)
	}
	changed.Request.Object.Raw, changed.Request.OldObject.Raw = object, old
	if old != nil {
		changed.Request.Operation = admissionv1.Update
	}
	return must(json.Marshal(changed))(t)
}

// burst sends a huge review from each client at once, and ordinary ones all the while. Only the
// huge ones may be turned away.
func burst(t *testing.T, endpoint *review.Endpoint, huge, ordinary []question) {
	t.Helper()
	count := sized(len(huge), manyClients)
	var turnedAway atomic.Int64
	var clients errgroup.Group
	for i := range count {
		clients.Go(func() error {
			err := huge[i%len(huge)].ask(t.Context(), endpoint)
			if refusal, ok := errors.AsType[*review.StatusError](err); ok && refusal.Code == http.StatusTooManyRequests && refusal.Body != "" {
				turnedAway.Add(1)
				return nil
			}
			return err
		})
	}
	done := make(chan error)
	go func() { done <- clients.Wait() }()
	var slowest time.Duration
	for i := 0; ; i++ {
		start := time.Now()
		if err := ordinary[i%len(ordinary)].ask(t.Context(), endpoint); err != nil {
			t.Error("an ordinary review:", err)
		}
		slowest = max(slowest, time.Since(start))
		select {
		case <-time.After(50 * time.Millisecond):
		case err := <-done:
			t.Logf("%d of %d were told to come back; the slowest of %d ordinary reviews took %v", turnedAway.Load(), count, i+1, slowest)
			if err != nil || int(turnedAway.Load()) == count {
				t.Errorf("want each answered or turned away, and some answered; got %v", err)
			}
			return
		}
	}
}

func TestReviewPastTheLimitIsRefusedClearly(t *testing.T) {
	guard(t)
	answer, err := muster(t).Ask(t.Context(), review.ValidateWorkloads, bytes.Repeat([]byte(" "), 7*usage.MiB+1))
	if err != nil {
		t.Fatal(err)
	}
	if answer.Allowed || !strings.Contains(answer.Result.Message, "too large") {
		t.Errorf("got %v, want a refusal that names the size", answer)
	}
}

func TestWorkloadPastTheLimitsIsRefusedClearly(t *testing.T) {
	endpoint := muster(t)
	r, ns := recorder(t)
	small := payload.JobSet("small", payload.Small)
	small.Namespace = ns
	recorded := must(r.Create(t.Context(), small, client.DryRunAll))(t).Mutating
	guard(t)
	for name, size := range map[string]payload.Size{
		"roles":      {Roles: sized(501, 3000), Containers: 1, Pods: 1},
		"containers": {Roles: 1, Containers: sized(2001, 15_000), Pods: 1},
	} {
		set := payload.JobSet("huge", size)
		set.Namespace = ns
		body, start := withObjects(t, recorded, must(json.Marshal(set))(t), nil), time.Now()
		answer := must(endpoint.Ask(t.Context(), review.MutateWorkloads, body))(t)
		if answer.Allowed {
			answer = must(endpoint.Ask(t.Context(), review.ValidateWorkloads, body))(t)
		}
		if answer.Allowed || !sizeRule.MatchString(answer.Result.Message) {
			t.Errorf("too many %s: got %.500s, want a refusal by a rule about size", name, answer)
		}
		t.Logf("too many %s: refused in %v", name, time.Since(start))
	}
}

var sizeRule = regexp.MustCompile(`\[(too-large|plan-size)\]`)
