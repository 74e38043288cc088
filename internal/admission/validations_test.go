package admission_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
)

const (
	registryRule = `{name: registry, forEach: container, expression: 'container.image.startsWith("registry.example.com/")'}`
	sizeRule     = `{name: size, expression: 'workload.pods <= 4'}`
	bothRules    = "validations: [" + registryRule + ", " + sizeRule + "]"
)

var january = time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)

func under(policies ...string) admission.Admitter {
	return admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(policies...), Now: january}
}

func inVision(kind string) build.Builder {
	return build.New(kind).Set("metadata.namespace", `"vision"`)
}

func fromHub(c *corev1.Container) { c.Image = "python:3.13" }

func create(t rapid.TB, a admission.Admitter, b build.Builder) []validation.Finding {
	t.Helper()
	outcome, err := a.Offline(b.Workload())
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Findings
}

func update(a admission.Admitter, old, updated build.Builder) []validation.Finding {
	return a.Validate(validation.Input{Workload: updated.Workload(), Old: old.Workload()})
}

// fates says what came of each rule that a policy set or waived.
func fates(findings []validation.Finding) string {
	var all []string
	for _, f := range findings {
		switch {
		case f.Exception != nil:
			all = append(all, f.Rule+" waived by "+f.Exception.Policy)
		case f.Waived != "":
			all = append(all, fmt.Sprint(f.Rule, " in ", f.Waived, " by ", f.Policy))
		case f.Policy != "" || f.Severity == validation.Error:
			all = append(all, fmt.Sprint(f.Rule, " ", f.Severity))
		}
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ", ")
}

func mustHold(expressions ...string) string {
	var rules []string
	for i, text := range expressions {
		rules = append(rules, fmt.Sprintf("{name: v%d, forEach: container, expression: %q}", i, text))
	}
	return "validations: [" + strings.Join(rules, ", ") + "]"
}

func TestExpressionsSeeEveryKindAfterDefaults(t *testing.T) {
	eachKind(t, func(t *testing.T, b build.Builder) {
		a := under("{queue: {provider: kueue, name: research}, job: {activeDeadlineSeconds: 60}, container: {env: [{name: SITE, value: east}]}, "+
			"pod: {priorityClassName: low, initContainers: [{name: policys, image: setup}]}}", mustHold(
			fmt.Sprintf("workload.kind == %q && workload.name == 'train' && workload.namespace == 'vision'", b.Kind().Kind),
			"workload.labels.team == 'a' && workload.annotations.note == 'b' && workload.namespaceLabels.tier == 'gpu'",
			"workload.pods == 3 && workload.roles.map(r, r.pods).sum() == 3 && role.pods == role.groups * role.podsPerGroup",
			"workload.gpus == 6 && role.gpus == 2 && workload.resources['amd.com/gpu'].asInteger() == 6",
			"workload.resources.cpu == quantity('1500m') && role.resources.cpu == quantity('500m')",
			"workload.queue == 'research' && workload.queues == ['research']",
			"workload.kind == 'LeaderWorkerSet' ? !workload.supportsDeadline && !has(workload.deadline) : workload.deadline == 60 && workload.stopsAtDeadline",
			"role.pod.spec.priorityClassName == 'low' && container.env.exists(e, e.name == 'SITE')",
			"role.pod.spec.initContainers.map(c, c.name) == ['policys'] && role.containers == [container]",
			"container.imagePullPolicy == 'IfNotPresent' && container.resources.requests.cpu == quantity('500m') && role.pod.spec.dnsPolicy == 'ClusterFirst'",
		))
		a.NamespaceLabels = map[string]string{"tier": "gpu"}
		b = b.Set("metadata.namespace", `"vision"`).Pods(3).Label("team", "a").Annotate("note", "b").Limit("amd.com/gpu", "2").Limit("cpu", "500m")
		if findings := create(t, a, b); fates(findings) != "" {
			t.Error(findings)
		}
	})
}

func TestAFindingPointsAtWhatTheUserWrote(t *testing.T) {
	const pod = "spec.pytorchReplicaSpecs[Master].template.spec"
	b := build.New("PyTorchJob").Leader(func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{{Name: "fetch", Image: "registry.example.com/a"}, {Name: "proxy", Image: "envoy", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}}
	})
	var got []string
	for _, f := range create(t, under("validations: ["+registryRule+`,
  {name: workers, forEach: role, expression: 'role.name != "Worker"', message: "no\nworkers %s"},
  {name: team, expression: 'workload.labels.team == "a"', message: say whose it is}, {name: one, expression: 'workload.pods == 1'}]`), b) {
		got = append(got, f.String())
	}
	if diff := cmp.Diff([]string{
		pod + `.initContainers[1]: Forbidden: this must hold: container.image.startsWith("registry.example.com/") [a/registry]`,
		"spec.pytorchReplicaSpecs[Worker]: Forbidden: no workers %s [a/workers]",
		"metadata: Forbidden: say whose it is (the expression of a/team failed: no such key: team) [a/team]",
		"spec: Forbidden: this must hold: workload.pods == 1 [a/one]",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestClaimedDevicesCountOrAreNotKnown(t *testing.T) {
	b := build.New("Job").Pods(3).Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpus", ResourceClaimTemplateName: new("pair")}}
	})
	a := under(mustHold("workload.gpus == 6 && role.gpus == 2 && workload.resources['example.com/gpu'].asInteger() == 6", "sign(workload.resources.cpu) == 0"))
	if findings := create(t, a, b); fates(findings) != "a/v0 error" || !strings.Contains(findings[0].Message, `add the ResourceClaimTemplate "pair" to the inputs`) {
		t.Errorf("without the template: %v", findings)
	}
	for _, object := range []string{
		"kind: ResourceClaimTemplate, metadata: {name: pair}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: big, count: 2}}]}}}",
		"kind: DeviceClass, metadata: {name: big}, spec: {extendedResourceName: example.com/gpu}",
	} {
		a.Given.Named = append(a.Given.Named, build.FromFlow[unstructured.Unstructured]("apiVersion: resource.k8s.io/v1, "+object))
		if findings := create(t, a, b); fates(findings) != "" {
			t.Errorf("with %s: %v", object, findings)
		}
	}
}

func exception(rules, more string) string {
	return fmt.Sprintf(`exceptions: [{rules: [%s], namespace: vision, expires: "2027-02-01T00:00:00Z", reason: a paper, %s}]`, rules, more)
}

func policyOf(parts ...string) string {
	return "{" + strings.Join(parts, ", ") + "}"
}

func TestModesAndExceptions(t *testing.T) {
	const limit, registry = "limits: {maxPods: 1}", "validations: [" + registryRule + "]"
	hub, misused := inVision("JobSet").Container(fromHub), inVision("JobSet").Annotate(api.AnnotationGang, "yes")
	warning := strings.Replace(registry, "name: registry,", "name: registry, severity: warning,", 1)
	for name, test := range map[string]struct {
		of       build.Builder
		policies []string
		want     string
	}{
		"enforced":                  {hub, []string{registry}, "a/registry error"},
		"in Warn mode":              {hub, []string{"{}", policyOf("mode: Warn", registry)}, "b/registry in Warn by b"},
		"on trial beside another":   {hub, []string{registry, policyOf("mode: Audit", registry)}, "a/registry error, b/registry in Audit by b"},
		"a built-in rule on trial":  {misused, []string{"mode: Audit"}, "annotation in Audit by a"},
		"a warning":                 {hub, []string{warning}, "a/registry warning"},
		"a warning that is ignored": {hub.Annotate(api.AnnotationIgnoreWarnings, "a/registry"), []string{warning}, ""},
		"an error that is ignored":  {hub.Annotate(api.AnnotationIgnoreWarnings, "a/registry"), []string{registry}, "a/registry error"},

		"an exception":           {hub, []string{policyOf(registry, limit, exception("registry, limit-pods", ""))}, "a/registry waived by a, limit-pods waived by a"},
		"by the whole id":        {hub, []string{policyOf(registry, limit, exception("a/registry", ""))}, "a/registry waived by a, limit-pods error"},
		"for the name":           {hub, []string{policyOf(registry, exception("registry", "name: tr*n"))}, "a/registry waived by a"},
		"for another name":       {hub, []string{policyOf(registry, exception("registry", "name: train-*"))}, "a/registry error"},
		"for another namespace":  {hub.Set("metadata.namespace", `"speech"`), []string{policyOf(registry, exception("registry", ""))}, "a/registry error"},
		"that ends this instant": {hub, []string{policyOf(registry, strings.Replace(exception("registry", ""), "02-01", "01-15", 1))}, "a/registry error"},
		"beside another policy": {
			hub,
			[]string{policyOf(registry, limit, exception("registry, limit-pods", "")), policyOf(registry, limit)},
			"a/registry waived by a, b/registry error, limit-pods error, limit-pods waived by a",
		},
		"of a built-in rule":                {misused, []string{"{}", exception("annotation", "")}, "annotation waived by b"},
		"of a built-in rule, only on trial": {misused, []string{"{}", policyOf("mode: Audit", exception("annotation", ""))}, "annotation error"},
		"in a policy that does not match":   {misused, []string{policyOf("match: {kinds: [Job]}", exception("annotation", ""))}, "annotation error"},
		"in a policy on trial":              {hub, []string{policyOf("mode: Audit", registry, exception("registry", ""))}, "a/registry waived by a"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := fates(create(t, under(test.policies...), test.of)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAWaivedDeadlineLimitEndsNothing(t *testing.T) {
	const limit = "limits: {maxActiveDeadlineSeconds: 60}"
	b := inVision("PyTorchJob").Set("spec.runPolicy.activeDeadlineSeconds", "600")
	for spec, want := range map[string]bool{limit: true, policyOf(limit, exception("limit-deadline", "")): false} {
		outcome, err := under(spec).Offline(b.Workload())
		if err != nil || strings.Contains(string(outcome.Workload.JSON()), "cleanPodPolicy") != want {
			t.Errorf("%s: got %v and %s", spec, err, outcome.Workload.JSON())
		}
	}
}

func TestAnUpdateIsRefusedOnlyForAViolationThatItIntroduces(t *testing.T) {
	eachKind(t, func(t *testing.T, good build.Builder) {
		bad := good.Pods(6).Container(fromHub)
		before := func(image string) func(*corev1.PodTemplateSpec) {
			return func(t *corev1.PodTemplateSpec) {
				t.Spec.Containers = slices.Insert(t.Spec.Containers, 0, corev1.Container{Name: "first", Image: image})
			}
		}
		for name, test := range map[string]struct {
			old, updated build.Builder
			want         string
		}{
			"a label":             {bad, bad.Label("team", "a"), ""},
			"shrinking":           {bad, bad.Pods(5), ""},
			"a good container":    {bad, bad.Template(before("registry.example.com/a")), ""},
			"a bad container":     {bad, bad.Template(before("envoy")), "a/registry error"},
			"another bad image":   {bad, bad.Container(func(c *corev1.Container) { c.Image = "miner" }), "a/registry error"},
			"growing further":     {bad, bad.Pods(7), "a/size error"},
			"the first violation": {good, bad, "a/registry error, a/size error"},
		} {
			findings := slices.DeleteFunc(update(under(bothRules), test.old, test.updated), func(f validation.Finding) bool { return f.Policy == "" })
			if got := fates(findings); got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		}
		a := under(policyOf("match: {usesAccelerators: true}", bothRules))
		if got := fates(update(a, bad, bad.Limit("example.com/gpu", "1"))); got != "a/registry error, a/size error" {
			t.Errorf("a policy that comes to match finds %q", got)
		}
	})
}

func TestAVerdictFollowsFromTheSizeTheTimeAndThePast(t *testing.T) {
	forAnyKind(t, func(t *rapid.T, kind string) {
		a := under(policyOf("validations: ["+sizeRule+"]", exception("size", "")))
		was, is, days := rapid.IntRange(2, 7).Draw(t, "was"), rapid.IntRange(2, 7).Draw(t, "is"), rapid.IntRange(15, 19).Draw(t, "days")
		a.Now = january.AddDate(0, 0, days)
		want := func(violates bool) string {
			if !violates {
				return ""
			} else if days < 17 {
				return "a/size waived by a"
			}
			return "a/size error"
		}
		b := inVision(kind)
		if got := fates(create(t, a, b.Pods(is))); got != want(is > 4) {
			t.Errorf("on create, got %q", got)
		}
		if got := fates(update(a, b.Pods(was), b.Pods(is))); got != want(is > max(was, 4)) {
			t.Errorf("on update, got %q", got)
		}
	})
}

func TestOnlyItsOwnPolicyPaysForRunningOverTheBudget(t *testing.T) {
	costly := slices.Repeat([]string{`!workload.annotations.blob.matches("^(a|b)+[0-9]{2}(c|d)+[0-9]{2}(e|f)+[0-9]{2}(g|h)+[0-9]{2}(i|j)+[0-9]{2}(k|l)+[0-9]{2}(m|n)+$")`}, 30)
	b := build.New("Job").Annotate("blob", strings.Repeat("x", 200_000))
	findings := create(t, under(policyOf("mode: Warn", mustHold(costly...)), bothRules), b)
	if len(refusals(findings)) > 0 || len(findings) == 0 || !strings.Contains(findings[len(findings)-1].Message, "a/v29 failed: it ran over the cost budget") {
		t.Errorf("in Warn mode: %v", findings)
	}
	enforced := under(mustHold(costly...))
	if !slices.Contains(refusals(create(t, enforced, b)), "a/v29") {
		t.Error("it is not refused under Enforce")
	}
	if findings := update(enforced, b, b.Label("team", "a")); len(findings) > 0 {
		t.Errorf("a stored one cannot be updated: %v", findings)
	}
}

func TestBadValidationsAndExceptionsAreRefused(t *testing.T) {
	const selector, valid = "match: {workloadSelector: {}}", "validations: [" + sizeRule + "]"
	for spec, want := range map[string]string{
		policyOf(valid, "limits: {maxPods: 1}", exception("size, limit-pods, resources", "name: 'run-??-*'")): "",

		"validations: [" + sizeRule + ", " + sizeRule + "]":               "spec.validations[1].name",
		"validations: [{name: My/Rule, expression: 'true'}]":              "spec.validations[0].name",
		"validations: [{name: a}]":                                        "spec.validations[0].expression",
		"validations: [{name: a, expression: workload.pod > 1}]":          "spec.validations[0].expression",
		"validations: [{name: a, expression: 'true', forEach: pod}]":      "spec.validations[0].forEach",
		"validations: [{name: a, expression: 'true', severity: 'off'}]":   "spec.validations[0].severity",
		policyOf(valid, "rules: {p/size: warning}"):                       "spec.rules[p/size]",
		policyOf(valid, selector):                                         "spec.validations",
		policyOf(exception("resources", ""), selector):                    "spec.exceptions",
		policyOf(valid, exception("szie", "")):                            "spec.exceptions[0].rules[0]",
		policyOf(valid, exception("size, other/size", "")):                "spec.exceptions[0].rules[1]",
		exception("limit-pods", ""):                                       "spec.exceptions[0].rules[0]",
		exception("", ""):                                                 "spec.exceptions[0].rules",
		exception("resources", "name: ^run-.*"):                           "spec.exceptions[0].name",
		"exceptions: [{rules: [resources], namespace: '*', reason: ' '}]": "spec.exceptions[0].expires spec.exceptions[0].namespace spec.exceptions[0].reason",
	} {
		var fields []string
		for _, err := range admission.Builtin().CheckPolicy(build.Policy("p", spec)) {
			fields = append(fields, err.Field)
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%s: got errors at %q, want %q", spec, got, want)
		}
	}
}

func TestAStoredPolicyLosesOnlyTheValidationOrTheRuleThatIsNewer(t *testing.T) {
	stored := policyOf("validations: [{name: newer, expression: workload.newer}, "+sizeRule+"]", exception("newer, size, newer-rule", ""))
	data, err := yaml.YAMLToJSON([]byte("{metadata: {name: p}, spec: " + stored + "}"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := admission.Builtin().LoadPolicy(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(build.Policy("p", policyOf("validations: ["+sizeRule+"]", exception("size", ""))).Spec, p.Spec); diff != "" || len(p.Lost) != 3 {
		t.Error(diff, p.Lost)
	}
}

func TestAChildsEditIsJudgedAsThatOfItsWorkload(t *testing.T) {
	parent := build.New("JobSet").Groups(2).Pods(1).Set("metadata.uid", `"1"`)
	child := build.New("Job").Name("train-worker-1").Pods(1)
	for name, test := range map[string]struct {
		parent, old, updated build.Builder
		want                 string
	}{
		"within the rules":        {parent, child, child.Pods(2), ""},
		"too many pods":           {parent, child, child.Pods(3), "a/size error"},
		"an image":                {parent, child, child.Container(fromHub), "a/registry error"},
		"what the child had":      {parent, child.Pods(4).Container(fromHub), child.Pods(3).Container(fromHub), ""},
		"what its parent has too": {parent.Container(fromHub), child, child.Container(fromHub), ""},
	} {
		edit := admission.ChildEdit{Parent: test.parent.Workload(), Old: test.old.Workload().AsChild(), Child: test.updated.Workload().AsChild()}
		if got := fates(under(bothRules).ValidateChild(edit)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
