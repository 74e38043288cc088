package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api/v1alpha1"
)

const podYAML = `
metadata: {labels: {app: train}}
spec:
  volumes: [{name: data, hostPath: {path: /mnt}}, {name: shm, emptyDir: {sizeLimit: 1Gi}}]
  containers:
    - name: main
      image: registry.example.com/train:1
      args: [--fast, --epochs=3]
      env: [{name: A, value: "1"}, {name: B, valueFrom: {secretKeyRef: {name: token, key: k}}}]
      resources: {limits: {cpu: 500m, memory: 1.5Gi, nvidia.com/gpu: 2}}
      securityContext: {runAsUser: 0, capabilities: {add: [IPC_LOCK]}}
      readinessProbe: {httpGet: {port: http}}
`

func known[T any](value T) Lazy[T] {
	return func() (T, error) { return value, nil }
}

func sample(t testing.TB) *Variables {
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(podYAML), pod); err != nil {
		t.Fatal(err)
	}
	totals := known(&Totals{Names: []corev1.ResourceName{"cpu", "memory"}, Of: func(name corev1.ResourceName) (resource.Quantity, error) {
		if name == "example.com/unread" {
			return resource.Quantity{}, errors.New("the claim does not exist")
		}
		return corev1.ResourceList{"cpu": resource.MustParse("2"), "example.com/claimed": resource.MustParse("4")}[name], nil
	}})
	container := &pod.Spec.Containers[0]
	role := &Role{Name: "worker", Pods: 4, Resources: totals, GPUs: known[int64](2), Pod: known(pod), Containers: known([]*corev1.Container{container})}
	return &Variables{Role: role, Container: container, Workload: &Workload{
		Kind: "Job", Name: "train", Namespace: "vision", Labels: map[string]string{"team": "a"}, Annotations: map[string]string{"size": "1e999999999"},
		Pods: 4, Resources: totals, GPUs: known[int64](8), Queue: known(""), Queues: known[[]string](nil), Roles: []*Role{role},
	}}
}

func holds(t testing.TB, text string, variables *Variables) (bool, error) {
	t.Helper()
	program, err := Compile(text, v1alpha1.ScopeContainer)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	budget, release := NewBudget()
	defer release()
	return program.Holds(variables, budget)
}

var truths = []string{
	`container.image.startsWith("registry.example.com/") && container.image.find(":[0-9]+") == ":1"`,
	`workload.namespace == "vision" && workload.labels.team == "a" && !("owner" in workload.labels) && workload.namespaceLabels.size() == 0`,
	`role.pod.metadata.labels["app"] == "train" && role.pod.spec.priorityClassName == "" && !role.pod.spec.hostNetwork`,
	`role.pod.spec.volumes.filter(v, has(v.hostPath)).map(v, v.hostPath.path) == ["/mnt"]`,
	`container.env.exists(e, e.?valueFrom.?secretKeyRef.name.orValue("") == "token")`,
	`container.env.all(i, e, i == 0 || e.value == "") && container.args.join(" ") == "--fast --epochs=3"`,
	`!has(container.ports) && container.ports.all(p, false) && has(container.args) && !has(container.workingDir)`,
	`has(container.securityContext.runAsUser) && !has(container.securityContext.privileged) && !has(workload.deadline)`,
	`"IPC_LOCK" in container.securityContext.capabilities.add && sets.contains(container.args, ["--fast"])`,
	`container.readinessProbe.httpGet.port == "http"`,
	`container.resources.limits.cpu.isLessThan(quantity("1")) && container.resources.limits["nvidia.com/gpu"].asInteger() == 2`,
	`quantity(container.resources.limits["memory"]) == quantity("1536Mi") && quantity(string(container.resources.limits.cpu)) == quantity("0.5")`,
	`container.resources.limits.memory.add(quantity("1Gi")).isGreaterThan(container.resources.limits.memory)`,
	`container.resources.limits.all(name, amount, name != "" && sign(amount) == 1) && container.resources.requests.size() == 0`,
	`workload.resources.cpu.asInteger() == 2 && sign(workload.resources.memory) == 0 && workload.resources.exists(name, amount, name == "cpu")`,
	`"example.com/claimed" in workload.resources && !("example.com/other" in workload.resources) && !workload.resources[?"example.com/other"].hasValue()`,
	`workload.roles.map(r, r.pods * r.gpus).sum() == workload.gpus && role in workload.roles && container in role.containers`,
	`(role.pod.spec.initContainers + role.pod.spec.containers).exists_one(c, c.name == "main")`,
	`workload.roles.all(r, r.containers.all(c, c.env.all(e, e.name != "SECRET")))`,
	`container.volumeMounts.all(m, role.pod.spec.volumes.exists(v, v.name == m.name))`,
	`!isQuantity(workload.annotations.size) && isQuantity("1e3")`,
}

func TestExpressionsSeeKubernetesTypes(t *testing.T) {
	for _, text := range truths {
		for text, want := range map[string]bool{text: true, "!(" + text + ")": false} {
			if got, err := holds(t, text, sample(t)); got != want || err != nil {
				t.Errorf("%s is %t, with the error %v", text, got, err)
			}
		}
	}
}

func TestAnExpressionThatFailsDoesNotHold(t *testing.T) {
	for text, want := range map[string]string{
		`container.securityContext.allowPrivilegeEscalation == false`:   "allowPrivilegeEscalation is not set; test it with has()",
		`workload.deadline <= 60`:                                       "deadline is not set",
		`workload.labels["owner"] != "b"`:                               "no such key: owner",
		`sign(workload.resources["example.com/other"]) == 0`:            "no such key",
		`!("example.com/unread" in workload.resources)`:                 "the claim does not exist",
		`quantity(workload.annotations.size).isLessThan(quantity("1"))`: "too many digits",
		`workload.pods / (role.pods - 4) == 0`:                          "division by zero",
	} {
		if got, err := holds(t, text, sample(t)); got || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s is %t, with the error %v; want %q", text, got, err, want)
		}
	}
}

func TestABadExpressionIsRefusedWithItsPlaceAndTheReason(t *testing.T) {
	for _, test := range []struct {
		forEach    v1alpha1.Scope
		text, want string
	}{
		{"container", `container.imgae == ""`, "line 1, column 10: undefined field 'imgae'; did you mean image?"},
		{"", "true &&\nworkload.roles.all(r, r.pod.hostNetwork)", "line 2, column 28: undefined field 'hostNetwork'; did you mean spec.hostNetwork?"},
		{"role", `role.replicas > 1`, "a Role has containers, gpus, "},
		{"role", `container.image == ""`, "undeclared reference to 'container'; it needs forEach: container"},
		{"", `object.spec.suspend`, "the variables are workload, role and container"},
		{"", `workload.pods > "8"`, "line 1, column 15: found no matching overload for '_>_' applied to '(int, string)'"},
		{"", `workload.resources.cpu > 8`, "a quantity has isLessThan()"},
		{"", `workload.pods`, "must give true or false, and gives int"},
		{"", `workload.name.matches("(")`, "line 1, column 23: invalid matches argument"},
		{"", `workload.pods >`, "line 1, column 16: Syntax error"},
		{"", `lists.range(workload.pods).all(i, i >= 0)`, "its cost has no bound"},
		{"container", `container.env.all(a, container.env.all(b, container.env.all(c, a.name != b.name || b.name != c.name)))`, "nest fewer loops"},
		{"", `workload.roles.all(a, workload.roles.all(b, workload.roles.all(c, a.pods <= b.pods + c.pods)))`, "let forEach go through"},
		{"pod", `true`, `forEach cannot be "pod"`},
	} {
		if _, err := Compile(test.text, test.forEach); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestAnExpressionIsCompiledOnce(t *testing.T) {
	first, _ := Compile("workload.pods > 0", "")
	again, _ := Compile("workload.pods > 0", v1alpha1.ScopeWorkload)
	if other, _ := Compile("workload.pods > 0", v1alpha1.ScopeRole); first == nil || first != again || first == other {
		t.Errorf("got the programs %p, %p and, for each role, %p", first, again, other)
	}
}

func TestTheBudgetEndsEvaluation(t *testing.T) {
	program, err := Compile(`!container.image.matches("^(a|b)+[0-9]{2}(c|d)+[0-9]{2}(e|f)+[gh]$")`, v1alpha1.ScopeContainer)
	if err != nil {
		t.Fatal(err)
	}
	for characters, want := range map[int]int{
		500_000:   20, // A tenth for each character, times a quarter for each of the pattern's, is a twentieth of the budget.
		1_000_000: 0,  // One evaluation may take a tenth.
	} {
		variables := sample(t)
		variables.Container.Image = strings.Repeat("x", characters)
		budget, done := &Budget{ctx: t.Context(), left: requestBudget}, 0
		for ; done < 100; done++ {
			if _, err = program.Holds(variables, budget); err != nil {
				break
			}
		}
		if !errors.Is(err, ErrOverBudget) || done != want {
			t.Errorf("%d characters: %d evaluations, and then %v; want %d", characters, done, err, want)
		}
	}
}

func TestALongLoopIsInterrupted(t *testing.T) {
	program, err := Compile(`container.args.all(a, a != "y")`, v1alpha1.ScopeContainer)
	if err != nil {
		t.Fatal(err)
	}
	for entries, want := range map[int]error{stepsBetweenChecks - 1: nil, 10 * stepsBetweenChecks: ErrOverBudget} {
		variables := sample(t)
		variables.Container.Args = slices.Repeat([]string{"x"}, entries)
		budget, release := NewBudget()
		release() // As when the time is up.
		if _, err := program.Holds(variables, budget); !errors.Is(err, want) {
			t.Errorf("%d entries: got %v, want %v", entries, err, want)
		}
	}
}

func TestWhatTakesAViolationFurther(t *testing.T) {
	const text = `workload.pods < 2 && container.image == "x" && container.resources.limits[?"cpu"].hasValue() && !role.pod.spec.hostPID && workload.labels.team == "b"`
	program, err := Compile(text, v1alpha1.ScopeContainer)
	if err != nil {
		t.Fatal(err)
	}
	cpu := func(amount string) func(*Variables) {
		return func(v *Variables) { v.Container.Resources.Limits["cpu"] = resource.MustParse(amount) }
	}
	for i, test := range []struct {
		edit func(*Variables)
		want bool
	}{
		{func(*Variables) {}, false},
		{func(v *Variables) { v.Workload.Pods++ }, true},
		{func(v *Variables) { v.Workload.Pods-- }, false},
		{cpu("1"), true},
		{cpu("100m"), false},
		{func(v *Variables) { v.Container.Image = "other" }, true},
		{func(v *Variables) { v.Container.Name, v.Container.Args = "other", nil }, false},
		{func(v *Variables) { v.Workload.Labels["team"] = "c" }, true},
		{func(v *Variables) { v.Workload.Labels["owner"] = "c" }, false},
		{func(v *Variables) { pod, _ := v.Role.Pod(); pod.Spec.HostPID = true }, true},
	} {
		updated := sample(t)
		if test.edit(updated); program.GoesFurther(sample(t), updated) != test.want {
			t.Errorf("edit %d: want %t", i, test.want)
		}
	}
}

// FuzzExpression holds any text to this: it is refused with a reason, or it is evaluated without a panic and changes nothing.
func FuzzExpression(f *testing.F) {
	for _, text := range append([]string{"", "Container{}.name == ''", "dyn(role).pod.spec == dyn(1)", "'%s'.format([container]) == ''", "workload == workload", "[role, role].distinct().size() == 1", "type(role) == Role"}, truths...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, err := Compile(text, v1alpha1.ScopeContainer)
		if err != nil {
			return
		}
		variables := sample(t)
		budget, release := NewBudget()
		defer release()
		if ok, err := program.Holds(variables, budget); ok && err != nil || strings.HasPrefix(fmt.Sprint(err), "internal error") {
			t.Errorf("it is %t, with the error %v", ok, err)
		}
		if program.GoesFurther(sample(t), variables) || !equality.Semantic.DeepEqual(variables.Container, sample(t).Container) {
			t.Error("it changed its variables")
		}
	})
}
