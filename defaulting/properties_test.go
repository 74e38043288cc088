package defaulting_test

import (
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload/kinds"
)

func merged(t *rapid.T, b build.Builder, policies []*v1alpha1.WorkloadPolicy) *v1alpha1.Defaults {
	for _, p := range policies {
		if errs := admission.Builtin().CheckPolicy(p); len(errs) > 0 {
			t.Fatalf("the generator made a bad policy: %v", errs)
		}
	}
	set, err := policy.NewSet("", policies)
	if err != nil {
		t.Fatal(err)
	}
	return new(admission.Admitter{Policies: set}.Match(b.Workload()).Defaults())
}

func anyCase(t *rapid.T) (build.Builder, *v1alpha1.Defaults) {
	b := build.AnyWorkload(t)
	return b, merged(t, b, build.AnyPolicies(t))
}

func TestDefaultingTwiceEqualsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, defaults := anyCase(t)
		once := create(t, b, defaults)
		if patch := defaulting.Create(defaulting.Request{Workload: once, Served: true}, defaults).Patch(); len(patch) > 0 {
			t.Fatalf("a second run patches the workload: %s", jsondoc.Marshal(patch))
		}
		for _, role := range once.Roles {
			if again, _ := defaulting.Pod(admit(t, once.Pod(role.Last())), kinds.Builtin()); len(again.Patch) > 0 {
				t.Fatalf("a second run patches the pod: %s", jsondoc.Marshal(again.Patch))
			}
		}
	})
}

// within says whether all that is in part is in whole too. Lists may grow at their end.
func within(part, whole gjson.Result) bool {
	if !part.IsObject() && !part.IsArray() {
		return part.Raw == whole.Raw
	}
	holds := true
	part.ForEach(func(key, value gjson.Result) bool {
		holds = within(value, whole.Get(gjson.Escape(key.String())))
		return holds
	})
	return holds
}

func TestAPatchOnlyAdds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, defaults := anyCase(t)
		result := defaulting.Create(defaulting.Request{Workload: b.Workload()}, defaults)
		for _, operation := range result.Patch() {
			if operation.Op != "add" {
				t.Fatalf("the patch has a %s at %s", operation.Op, operation.Path)
			}
		}
		if got := stored(t, b.Workload(), result).JSON(); !within(gjson.ParseBytes(b.JSON()), gjson.ParseBytes(got)) {
			t.Fatalf("something of\n%s\nis gone from\n%s", b.JSON(), got)
		}
	})
}

func TestReapplyingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, defaults := anyCase(t)
		old := create(t, b, defaults)
		if got := update(t, old, b.Workload()); !jsondoc.Equal(old.JSON(), got.JSON()) {
			t.Fatalf("replacing\n%s\ngives\n%s", old.JSON(), got.JSON())
		}
		if patch := defaulting.Update(defaulting.Request{Workload: old, Served: true}, old).Patch(); len(patch) > 0 {
			t.Fatalf("an update that changes nothing is patched: %s", jsondoc.Marshal(patch))
		}
	})
}

func TestTheOrderOfPoliciesDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, policies := build.AnyWorkload(t), build.AnyPolicies(t)
		shuffled := rapid.Permutation(policies).Draw(t, "order")
		if one, other := create(t, b, merged(t, b, policies)), create(t, b, merged(t, b, shuffled)); !jsondoc.Equal(one.JSON(), other.JSON()) {
			t.Fatalf("one order gives\n%s\nand another\n%s", one.JSON(), other.JSON())
		}
	})
}

func TestAValidWorkloadStaysValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, defaults := anyCase(t)
		w := create(t, b, defaults)
		for _, finding := range rules.Builtin().Check(validation.Input{Workload: w}) {
			if finding.Severity == v1alpha1.SeverityError {
				t.Fatalf("%s\nin %s", finding, w.JSON())
			}
		}
		for _, role := range w.Roles {
			if errs := apiserver.ValidatePod(admit(t, w.Pod(role.Last())), nil); len(errs) > 0 {
				t.Fatalf("the %s pod is invalid: %v", role.Name, errs)
			}
		}
	})
}
