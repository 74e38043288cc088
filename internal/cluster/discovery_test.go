package cluster

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
)

func TestOnlyAFreshAnswerSaysThatAResourceIsLacking(t *testing.T) {
	type answer struct {
		status   int
		resource string
	}
	var current atomic.Pointer[answer]
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(current.Load().status)
		fmt.Fprintf(w, `{"kind": "APIResourceList", "apiVersion": "v1", "resources": [{"name": %q}]}`, current.Load().resource)
	}))
	defer server.Close()
	c, err := connect(&rest.Config{Host: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	clock := clocktesting.NewFakeClock(time.Now())
	c.clock = clock

	for _, step := range []struct {
		name        string
		after       time.Duration
		answer      answer
		lacks, asks bool
	}{
		{"the group is not served", 0, answer{http.StatusNotFound, ""}, true, true},
		{"the group has other resources", 0, answer{http.StatusOK, "queues"}, true, true},
		{"installed a moment later", 0, answer{http.StatusOK, "podgroups"}, false, true},
		{"presumed to stay", presumedFor / 2, answer{http.StatusNotFound, ""}, false, false},
		{"seen to be gone", presumedFor, answer{http.StatusNotFound, ""}, true, true},
		{"the server is in trouble", 0, answer{http.StatusServiceUnavailable, ""}, false, true},
		{"and is left in peace", 0, answer{http.StatusServiceUnavailable, ""}, false, false},
	} {
		clock.Step(step.after)
		current.Store(&step.answer)
		lacks := c.Lacks(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "podgroups"})
		if asks := asked.Swap(0) > 0; lacks != step.lacks || asks != step.asks {
			t.Errorf("%s: lacks is %t and asked is %t", step.name, lacks, asks)
		}
	}
}
