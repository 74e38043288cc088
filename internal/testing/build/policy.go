package build

import (
	"errors"
	"flag"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/policy"
)

// Policy returns a policy whose spec is the given YAML.
func Policy(name, spec string) *v1alpha1.WorkloadPolicy {
	p := &v1alpha1.WorkloadPolicy{}
	p.APIVersion, p.Kind, p.Name = v1alpha1.GroupVersion.String(), "WorkloadPolicy", name
	if err := yaml.UnmarshalStrict([]byte(spec), &p.Spec); err != nil {
		panic(err)
	}
	return p
}

// Policies returns a set with one policy for each spec, named a, b and so on.
func Policies(specs ...string) policy.Set {
	policies := make([]*v1alpha1.WorkloadPolicy, len(specs))
	for i, spec := range specs {
		policies[i] = Policy(string(rune('a'+i)), spec)
	}
	set, err := policy.NewSet("", policies)
	if err != nil {
		panic(err)
	}
	return set
}

// RunSeeded runs a package's tests with a fixed seed for its properties, unless -rapid.seed gives another.
func RunSeeded(m *testing.M) int {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	return m.Run()
}

// FromFlow decodes the entries of a YAML mapping in flow style.
func FromFlow[T any](entries string) *T {
	var value T
	if err := yaml.UnmarshalStrict([]byte("{"+entries+"}"), &value); err != nil {
		panic(err.Error() + " in " + entries)
	}
	return &value
}
