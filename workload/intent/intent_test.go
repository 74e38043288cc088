package intent_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload/intent"
)

func TestParse(t *testing.T) {
	for _, test := range []struct {
		key, value string
		want       intent.Intent
		problem    string
	}{
		{key: "gang", value: "false", want: intent.Intent{Gang: new(false)}},
		{key: "gang", value: "True", problem: `did you mean "true"?`},
		{key: "gangs", value: "true", problem: "did you mean muster.dev/gang?"},
		{key: "min-available", value: "1", want: intent.Intent{MinAvailable: 1}},
		{key: "min-available", value: "0", problem: "1 or more"},
		{key: "min-available", value: "50%", problem: "whole number"},
		{key: "max-restarts", value: "0", want: intent.Intent{MaxRestarts: new(int32(0))}},
		{key: "queue", value: "", problem: "queue name"},
		{key: "same-topology", value: "a b", problem: "node label"},
		{key: "framework", value: "pytorch", problem: `did you mean "torch"?`},
		{key: "owner", value: "jobs.batch/prepare", want: intent.Intent{Owner: &intent.Owner{Resource: schema.GroupResource{Group: "batch", Resource: "jobs"}, Name: "prepare"}}},
		{key: "owner", value: "pods/../x", problem: "RESOURCE.GROUP/NAME"},
		{key: "owner", value: "prepare", problem: "RESOURCE.GROUP/NAME"},
		{key: "ignore-warnings", value: "a, b,", want: intent.Intent{IgnoreWarnings: []string{"a", "b"}}},
	} {
		got, errs := intent.Parse(build.New("Job").Annotate(api.Prefix+test.key, test.value).Workload())
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %q: %s", test.key, test.value, diff)
		}
		if (len(errs) > 0) != (test.problem != "") || len(errs) > 0 && !strings.Contains(errs[0].Detail, test.problem) {
			t.Errorf("%s: %q: got %v, want %q", test.key, test.value, errs, test.problem)
		}
	}
}

func TestARunsTemplateMayHoldAnnotations(t *testing.T) {
	b := build.New("CronJob").Set("spec.jobTemplate.metadata.annotations", `{"muster.dev/gang":"true","muster.dev/queue":"inner"}`)
	got, _ := intent.Parse(b.Annotate(api.AnnotationQueue, "outer").Workload())
	if diff := cmp.Diff(intent.Intent{Gang: new(true), Queue: "outer"}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	for _, key := range intent.Keys() {
		f.Add(strings.TrimPrefix(key, api.Prefix), "1")
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		if !utf8.ValidString(key + value) {
			t.Skip("JSON holds text only")
		}
		got, errs := intent.Parse(build.New("Job").Annotate(api.Prefix+key, value).Workload())
		if len(errs) > 0 && !cmp.Equal(got, intent.Intent{}) {
			t.Errorf("%v, and yet it counts: %+v", errs, got)
		}
	})
}
