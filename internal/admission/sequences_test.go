package admission_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

func TestMain(m *testing.M) {
	os.Exit(build.RunSeeded(m))
}

const gpu = "example.com/gpu"

// job is the numbers that a workload is made from, and that the oracle counts. Zero means unset.
type job struct {
	kind, queue                       string
	groups, size, gpus, cpu, deadline int64
	labelled                          bool
}

func (j job) pods() int64 { return j.groups * j.size }

func (j job) workload() *workload.Workload {
	b := build.New(j.kind).Groups(int(j.groups)).Pods(int(j.size))
	if j.gpus > 0 {
		b = b.Limit(gpu, fmt.Sprint(j.gpus))
	}
	if j.cpu > 0 {
		b = b.Request("cpu", fmt.Sprint(j.cpu))
	}
	if j.labelled {
		b = b.Label("team", "vision")
	}
	if j.queue != "" {
		b = b.Annotate(api.AnnotationQueue, j.queue)
	}
	if j.deadline > 0 && j.kind != "LeaderWorkerSet" {
		specs := map[string]string{"Job": "spec", "CronJob": "spec.jobTemplate.spec", "JobSet": "spec.replicatedJobs.worker.template.spec"}
		b = b.Set(cmp.Or(specs[j.kind], "spec.runPolicy")+".activeDeadlineSeconds", fmt.Sprint(j.deadline))
		if specs[j.kind] == "" {
			b = b.Set("spec.runPolicy.cleanPodPolicy", `"Running"`) // Without it, the deadline would stop no pod.
		}
	}
	if b.Workload().Fields.Cleanup != nil {
		b = b.Set("spec.runPolicy.cleanPodPolicy", `"Running"`) // Otherwise no deadline stops the pods.
	}
	return b.Workload()
}

// step is a create, an update or, if replicas is set, a scaling.
type step struct {
	job
	replicas int64
	create   bool
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func anySteps(t *rapid.T, kind string) []step {
	steps := make([]step, rapid.IntRange(2, 6).Draw(t, "steps"))
	for i := range steps {
		j := job{
			kind: kind, groups: 1, size: oneOf[int64](t, "size", 2, 3, 4, 5), gpus: oneOf[int64](t, "gpus", 0, 1, 2), cpu: oneOf[int64](t, "cpu", 0, 1, 2),
			deadline: oneOf[int64](t, "deadline", 60, 0, 61), queue: oneOf(t, "queue", "a", "", "b"), labelled: oneOf(t, "labelled", true, true, false),
		}
		if kind == "JobSet" || kind == "LeaderWorkerSet" {
			j.groups = oneOf[int64](t, "groups", 1, 2, 3)
		}
		steps[i] = step{job: j, replicas: oneOf[int64](t, "replicas", 0, 0, 0, 1, 3, 4, 8), create: oneOf(t, "create", false, false, false, true)}
	}
	return steps
}

func anyPolicy(t *rapid.T, name string, mode v1alpha1.Mode) *v1alpha1.WorkloadPolicy {
	p := build.Policy(name, strings.Join([]string{
		oneOf(t, "priority", "", "priority: 1"),
		oneOf(t, "match", "", "match: {usesAccelerators: true}", "match: {usesAccelerators: false}", "match: {kinds: [Job, LeaderWorkerSet, JAXJob]}"),
		oneOf(t, "queue", "", "queue: {name: a}", "queue: {name: b}"),
		oneOf(t, "job", "", "job: {activeDeadlineSeconds: 60}", "job: {activeDeadlineSeconds: 61}"),
		oneOf(t, "container", "", "container: {resources: {requests: {cpu: 3}}}"),
		oneOf(t, "rules", "", "rules: {audit: error}", "rules: {shared-memory: error}", `rules: {shared-memory: "off"}`),
	}, "\n"))
	p.Spec.Mode, p.Spec.Limits = mode, build.FromFlow[v1alpha1.Limits](strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		"maxPods: 4", "maxResources: {cpu: 6, " + gpu + ": 6}", "maxActiveDeadlineSeconds: 60", "requiredLabels: [team]", "allowedQueues: [a]", "requireQueue: true",
	}), 0, 2, rapid.ID).Draw(t, "limits"), ", "))
	return p
}

// anyPolicies returns them in the order of precedence.
func anyPolicies(t *rapid.T) []*v1alpha1.WorkloadPolicy {
	policies := make([]*v1alpha1.WorkloadPolicy, rapid.IntRange(1, 3).Draw(t, "policies"))
	for i := range policies {
		policies[i] = anyPolicy(t, fmt.Sprint("p", i), oneOf(t, "mode", "", v1alpha1.ModeEnforce, v1alpha1.ModeWarn, v1alpha1.ModeAudit))
	}
	slices.SortStableFunc(policies, func(a, b *v1alpha1.WorkloadPolicy) int { return cmp.Compare(b.Spec.Priority, a.Spec.Priority) })
	return policies
}

func (j job) matches(p *v1alpha1.WorkloadPolicy) bool {
	match := p.Spec.Match
	return (match.Kinds == nil || slices.Contains(match.Kinds, j.kind)) && (match.UsesAccelerators == nil || *match.UsesAccelerators == (j.gpus > 0))
}

// defaulted returns the numbers that a new workload ends up with.
func (j job) defaulted(policies []*v1alpha1.WorkloadPolicy) job {
	audited, applied := false, false
	for _, p := range policies {
		switch {
		case !j.matches(p):
		case p.Spec.Mode == v1alpha1.ModeAudit:
			audited = true
		default:
			applied = true
			j.queue, j.cpu = cmp.Or(j.queue, p.Spec.Queue.Name), cmp.Or(j.cpu, p.Spec.Container.Resources.Requests.Cpu().Value())
			j.deadline = cmp.Or(j.deadline, *cmp.Or(p.Spec.Job.ActiveDeadlineSeconds, new(int64)))
		}
	}
	if audited && !applied {
		j.queue = "" // Nothing acts on the annotation.
	}
	return j
}

// broken returns the rule of each enforced limit that the numbers are over.
func (j job) broken(policies []*v1alpha1.WorkloadPolicy) (rules []string) {
	for _, p := range policies {
		if !j.matches(p) || p.Spec.Mode != "" && p.Spec.Mode != v1alpha1.ModeEnforce {
			continue
		}
		limits := p.Spec.Limits
		past := func(name corev1.ResourceName, each int64) bool {
			most, found := limits.MaxResources[name]
			return found && most.Cmp(*resource.NewQuantity(each*j.pods(), resource.DecimalSI)) < 0
		}
		for rule, over := range map[string]bool{
			"limit-pods":      limits.MaxPods != nil && j.pods() > *limits.MaxPods,
			"limit-resources": past("cpu", j.cpu) || past(gpu, j.gpus),
			"limit-deadline":  limits.MaxActiveDeadlineSeconds != nil && j.kind != "LeaderWorkerSet" && (j.deadline == 0 || j.deadline > *limits.MaxActiveDeadlineSeconds),
			"limit-labels":    limits.RequiredLabels != nil && !j.labelled,
			"limit-queue":     limits.RequireQueue && j.queue == "" || limits.AllowedQueues != nil && j.queue == "b",
		} {
			if over {
				rules = append(rules, rule)
			}
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// namespace stands in for the API server, and holds one workload.
type namespace struct {
	admitter admission.Admitter
	policies []*v1alpha1.WorkloadPolicy
	stored   *workload.Workload
	// written is what the user wrote of it, and actual what that comes to.
	written, actual job
}

func newNamespace(t *rapid.T, policies ...*v1alpha1.WorkloadPolicy) *namespace {
	set, err := policy.NewSet("", policies)
	if err != nil {
		t.Fatal(err)
	}
	return &namespace{admitter: admission.Admitter{Catalog: admission.Builtin(), Policies: set}, policies: policies}
}

// send returns what the step comes to by the oracle's count, and the rules that refuse it.
func (n *namespace) send(t *rapid.T, s step) (actual job, refusedBy []string) {
	written, input := s.job, validation.Input{Old: n.stored}
	var mutation admission.Mutation
	switch {
	case s.create || n.stored == nil:
		input.Workload, input.Old, actual = written.workload(), nil, written.defaulted(n.policies)
		mutation = n.admitter.Create(defaulting.Request{Workload: input.Workload})
	case s.replicas > 0 && n.stored.Fields.Scale != nil:
		written, actual = n.written.scaled(s.replicas), n.actual.scaled(s.replicas)
		document := jsondoc.New(n.stored.JSON())
		document.Set(n.stored.Fields.Scale.Steps(), jsondoc.Marshal(s.replicas))
		input.Workload, input.Scaled = decode(t, n.stored.Kind, document.Bytes()), true
	default:
		written, actual = n.written.edited(s.job), n.actual.edited(s.job)
		input.Workload = written.workload()
		mutation = n.admitter.Update(defaulting.Request{Workload: input.Workload}, n.stored)
	}
	if mutation.Result != nil {
		input.Workload = decode(t, input.Workload.Kind, mutation.Result.Object())
	}
	if refusedBy = refusals(slices.Concat(mutation.Findings, n.admitter.Validate(input))); refusedBy == nil {
		n.stored, n.written, n.actual = input.Workload, written, actual
	}
	slices.Sort(refusedBy)
	return actual, slices.Compact(refusedBy)
}

// edited keeps the queue, and what the edit leaves unset of the CPU and the deadline.
func (j job) edited(to job) job {
	to.queue, to.cpu, to.deadline = j.queue, cmp.Or(to.cpu, j.cpu), cmp.Or(to.deadline, j.deadline)
	return to
}

func (j job) scaled(replicas int64) job {
	switch j.kind {
	case "LeaderWorkerSet":
		j.groups = replicas
	case "JAXJob":
		j.size = replicas
	default:
		j.size = replicas + 1
	}
	return j
}

func decode(t *rapid.T, kind *workload.Kind, data []byte) *workload.Workload {
	w, err := kind.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// forAnyKind draws a few kinds for each check. To search longer, pass -rapid.checks.
func forAnyKind(t *testing.T, property func(t *rapid.T, kind string)) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		for _, kind := range rapid.SliceOfNDistinct(rapid.SampledFrom(build.Kinds()), 3, 3, rapid.ID).Draw(t, "kinds") {
			property(t, kind)
		}
	})
}

func TestAStepIsRefusedForExactlyTheEnforcedLimitsThatItWouldBreak(t *testing.T) {
	forAnyKind(t, func(t *rapid.T, kind string) {
		n := newNamespace(t, anyPolicies(t)...)
		for _, s := range anySteps(t, kind) {
			actual, refusedBy := n.send(t, s)
			got := slices.DeleteFunc(refusedBy, func(rule string) bool { return !strings.HasPrefix(rule, "limit-") })
			if want := actual.broken(n.policies); !slices.Equal(want, got) {
				t.Fatalf("%+v comes to %+v, and is refused by %q; want %q", s, actual, got, want)
			}
		}
	})
}

func TestAnAuditBesideAnEnforcedPolicyChangesNothing(t *testing.T) {
	forAnyKind(t, func(t *rapid.T, kind string) {
		enforced := anyPolicy(t, "enforced", v1alpha1.ModeEnforce)
		enforced.Spec.Match = v1alpha1.Match{}
		policies := append(anyPolicies(t), enforced)
		without := newNamespace(t, policies...)
		with := newNamespace(t, append(slices.Clone(policies), anyPolicy(t, oneOf(t, "name", "a", "z"), v1alpha1.ModeAudit))...)
		for _, s := range anySteps(t, kind) {
			_, want := without.send(t, s)
			if _, got := with.send(t, s); !slices.Equal(want, got) {
				t.Fatalf("%+v is refused by %q, and without the audit by %q", s, got, want)
			}
			if want == nil && string(with.stored.JSON()) != string(without.stored.JSON()) {
				t.Fatalf("%+v is stored as\n%s\nand without the audit as\n%s", s, with.stored.JSON(), without.stored.JSON())
			}
		}
	})
}
