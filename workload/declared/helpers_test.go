package declared_test

import (
	"fmt"
	"os"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/declared"
	"github.com/muster-dev/muster/workload/kinds"
)

const (
	identity = "group: example.com, version: v1, kind: Simulation, resource: simulations"
	template = "{spec: {containers: [{name: main, image: solver}]}}"
	// twoRoles is a kind with a head and some workers.
	twoRoles = "roles: [{name: head, template: spec.head.template}, {name: worker, template: spec.workers.template, replicas: spec.workers.count}]"
)

func specOf(t testing.TB, fields string) (spec declared.Spec) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte("---\n{"+fields+"}"), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func example(t testing.TB, name string) declared.Spec {
	t.Helper()
	var kind declared.WorkloadKind
	data, err := os.ReadFile("../../examples/kinds/" + name + ".yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(data, &kind)
	}
	if err != nil {
		t.Fatal(err)
	}
	return kind.Spec
}

// site admits objects of one declared kind.
type site struct {
	admission.Admitter
	kind *workload.Kind
}

func siteOf(t testing.TB, spec declared.Spec, policies ...string) site {
	t.Helper()
	registry, errs := declared.Add(kinds.Builtin(), spec)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	catalog := admission.Builtin()
	catalog.Kinds = registry
	return site{admission.Admitter{Catalog: catalog, Policies: build.Policies(policies...)}, registry.Get(spec.GroupVersionKind())}
}

func simulations(t testing.TB, fields string, policies ...string) site {
	t.Helper()
	return siteOf(t, specOf(t, identity+", "+fields), policies...)
}

// object takes the fields of an object called sim, and more of its metadata.
func (s site) object(t testing.TB, metadata, fields string) *workload.Workload {
	t.Helper()
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, "---\n{apiVersion: %s, kind: %s, metadata: {name: sim, namespace: lab, %s}, %s}", s.kind.GroupVersion(), s.kind.Kind, metadata, fields))
	if err != nil {
		t.Fatal(err)
	}
	return s.decode(t, data)
}

func (s site) decode(t testing.TB, data []byte) *workload.Workload {
	t.Helper()
	w, err := s.kind.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// admit returns the stored workload, and each finding's rule and field.
func (s site) admit(t testing.TB, w *workload.Workload) (stored *workload.Workload, findings []string) {
	t.Helper()
	outcome, err := s.Offline(w)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range outcome.Findings {
		findings = append(findings, f.Rule+" "+f.Field)
	}
	return outcome.Workload, findings
}
