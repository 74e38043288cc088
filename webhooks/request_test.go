package webhooks

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
)

var newBuiltin = (&handler{catalog: admission.Builtin()}).newWorkload

// decodeAsUpstream fails the test unless the request is what the API server's own decoder makes of the review.
func decodeAsUpstream(t *testing.T, body []byte) request {
	t.Helper()
	var want admissionv1.AdmissionReview
	if err := utiljson.Unmarshal(body, &want); err != nil {
		t.Fatal(err)
	}
	reused := bytes.Clone(body)
	got, err := decodeRequest(reused, newBuiltin)
	if err != nil {
		t.Fatal(err)
	}
	clear(reused)
	if diff := cmp.Diff(want.Request, got.AdmissionRequest); diff != "" {
		t.Error(diff)
	}
	return got
}

func TestObjectsAreDecodedAlongWithTheirReview(t *testing.T) {
	for _, name := range build.Kinds() {
		old := build.New(name).Set("metadata.uid", `"1e2345f6-e789-4e12-8e12-0123ab1e4567"`)
		updated := old.Pods(3)
		compact := reviewOf(kindOfBuilder(old), updated.JSON(), old.JSON())
		var indented bytes.Buffer
		if err := json.Indent(&indented, compact, "", "\t"); err != nil {
			t.Fatal(err)
		}
		for _, body := range [][]byte{compact, indented.Bytes()} {
			got := decodeAsUpstream(t, body)
			for written, decoded := range map[*build.Builder]runtime.Object{&updated: got.object, &old: got.oldObject} {
				want := old.Kind().NewObject()
				if err := utiljson.Unmarshal(written.JSON(), want); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(want, decoded); diff != "" {
					t.Errorf("%s: %s", name, diff)
				}
			}
		}
	}
}

func TestADoubtfulObjectIsLeftToTheHandler(t *testing.T) {
	const job, cronJob = `"kind":{"group":"batch","version":"v1","kind":"Job"}`, `"kind":{"group":"batch","version":"v1","kind":"CronJob"}`
	for name, fields := range map[string]string{
		"a wrong type":     job + `,"object":{"spec":{"parallelism":"2"}}`,
		"a huge quantity":  job + `,"object":{"spec":{"template":{"spec":{"overhead":{"cpu":"1e99999999"}}}}}`,
		"no object at all": job + `,"object":[]`,
		"the kind last":    `"object":{},` + job,
		"two kinds":        job + `,"object":{},` + cronJob,
		"an unknown kind":  `"kind":{"kind":"LaterJob"},"object":{}`,
	} {
		if got := decodeAsUpstream(t, []byte(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{`+fields+`}}`)); got.object != nil {
			t.Errorf("%s: decoded as %T", name, got.object)
		}
	}
}
