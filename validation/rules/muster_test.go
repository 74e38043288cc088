package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/validation/rules/annotations"
	"github.com/muster-dev/muster/validation/rules/gang"
	"github.com/muster-dev/muster/validation/rules/limits"
	"github.com/muster-dev/muster/workload"
)

// admitted is a request as validation sees it: after defaulting, under some policies.
type admitted struct {
	workload build.Builder
	policy   string
	// old makes it an update. unplanned says that the old object was created without Muster.
	old               *build.Builder
	unplanned, scaled bool
	owner             validation.OwnerState
}

func (a admitted) findings(t *testing.T) []validation.Finding {
	t.Helper()
	decode := func(result defaulting.Result) *workload.Workload {
		w, err := a.workload.Kind().Decode(result.Object())
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	var policies policy.Selection
	if a.policy != "" {
		policies = admission.Admitter{Policies: build.Policies(a.policy)}.Match(a.workload.Workload())
	}
	create := func(b build.Builder) *workload.Workload {
		return decode(defaulting.Create(defaulting.Request{Workload: b.Workload()}, new(policies.Defaults())))
	}
	in := validation.Input{Workload: create(a.workload), Policies: policies, Owner: a.owner, Scaled: a.scaled}
	if a.old != nil {
		if in.Old = create(*a.old); a.unplanned {
			in.Old = a.old.Workload()
		}
		in.Workload = decode(defaulting.Update(defaulting.Request{Workload: a.workload.Workload()}, in.Old))
	}
	return rules.Builtin().Check(in)
}

// neighbours is a request in which a rule finds one field, and the nearest one in which it finds nothing.
type neighbours struct {
	rule, field   string
	fails, passes admitted
}

func musterRuleCases() []neighbours {
	job, jobSet, lws, mpi, torch := build.New("Job"), build.New("JobSet"), build.New("LeaderWorkerSet"), build.New("MPIJob").Pods(5), build.New("PyTorchJob")
	of := func(b build.Builder) admitted { return admitted{workload: b} }
	under := func(policy string, b build.Builder) admitted { return admitted{workload: b, policy: policy} }
	from := func(old, b build.Builder, policy string) admitted {
		return admitted{workload: b, old: &old, policy: policy}
	}
	at := func(key string) string { return "metadata.annotations[" + key + "]" }
	const ganged, minimum = "gang: {backend: volcano}", "spec.runPolicy.schedulingPolicy.minAvailable"
	onVolcano := mpi.Template(func(t *corev1.PodTemplateSpec) { t.Spec.SchedulerName = "volcano" })
	ofFour := torch.Annotate(api.AnnotationMinAvailable, "4")
	late := mpi.Set("spec.launcherCreationPolicy", `"WaitForWorkersReady"`)
	owned, leaderReady := job.Annotate(api.AnnotationOwner, "pods/a"), func(b build.Builder) build.Builder { return b.Annotate(api.AnnotationStart, "leader-ready") }
	probe := func(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].ReadinessProbe = &corev1.Probe{} }
	slice, framework := jobSet.TPU("tpu-v6e-slice", "2x4", 4), build.New("JAXJob").Annotate(api.AnnotationFramework, "jax")
	largest := jobSet.Pods(2304).TPU("tpu7x", "16x24x24", 4)
	hostNetwork := slice.Template(func(t *corev1.PodTemplateSpec) { t.Spec.HostNetwork = true })
	suspended := framework.Set("spec.runPolicy.suspend", "true")
	gpus, deadline := lws.Limit("nvidia.com/gpu", "8"), func(n int) build.Builder { return job.Set("spec.activeDeadlineSeconds", fmt.Sprint(n)) }
	queued := func(name string) build.Builder { return job.Label("kueue.x-k8s.io/queue-name", name) }
	const pods, resources, longest, queues = "limits: {maxPods: 4}", "limits: {maxResources: {nvidia.com/gpu: 32}}", "limits: {maxActiveDeadlineSeconds: 60}", "limits: {allowedQueues: [a]}"
	inZone := func(b build.Builder) build.Builder { return b.Annotate(api.AnnotationSameTopology, "zone") }
	near := func(label, value string) build.Builder {
		return inZone(job).Set("spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution",
			fmt.Sprintf(`[{"topologyKey":"rack","labelSelector":{"matchLabels":{%q:%q}}}]`, label, value))
	}
	torchOnMPI := mpi.Annotate(api.AnnotationFramework, "torch").Set("spec.mpiReplicaSpecs.Worker.template.spec.containers.main.readinessProbe", "{}")
	return []neighbours{
		{"annotation", at("muster.dev/gnag"), of(job.Annotate("muster.dev/gnag", "true")), of(job.Annotate("other.dev/gnag", "true"))},
		{"annotation", at(api.AnnotationRestart), of(torch.Annotate(api.AnnotationRestart, "group")), of(lws.Annotate(api.AnnotationRestart, "group"))},
		{"annotation", at(api.AnnotationIgnoreWarnings), of(job.Annotate(api.AnnotationIgnoreWarnings, "gang-splitt")), of(job.Annotate(api.AnnotationIgnoreWarnings, "gang-split"))},
		{"annotation-immutable", at(api.AnnotationGang), from(jobSet, jobSet.Annotate(api.AnnotationGang, "false"), ""), from(lws, lws.Annotate(api.AnnotationGang, "false"), "")},
		{"annotation-no-effect", at(api.AnnotationMaxRestarts), of(lws.Annotate(api.AnnotationMaxRestarts, "1")), of(jobSet.Annotate(api.AnnotationMaxRestarts, "1"))},
		{"annotation-no-effect", at(api.AnnotationRestart), of(lws.Annotate(api.AnnotationRestart, "group").Set("spec.leaderWorkerTemplate.restartPolicy", `"None"`)), of(lws.Annotate(api.AnnotationRestart, "group"))},
		{"annotation-no-effect", at(api.AnnotationQueue), of(queued("a").Annotate(api.AnnotationQueue, "b")), of(queued("a").Annotate(api.AnnotationQueue, "a"))},
		{"annotation-no-effect", at(api.AnnotationSameTopology), of(lws.Annotate(api.AnnotationSameTopology, "a").Annotate("leaderworkerset.sigs.k8s.io/exclusive-topology", "b")), of(lws.Annotate(api.AnnotationSameTopology, "a"))},
		{"annotation-no-effect", at(api.AnnotationGang), admitted{workload: lws.Annotate(api.AnnotationGang, "true"), old: &lws, unplanned: true}, admitted{workload: lws.Groups(2), old: &lws, unplanned: true}},
		{"reserved-name", "metadata.labels[muster.dev/queue]", of(job.Label(api.AnnotationQueue, "a")), of(job.Label(api.LabelManaged, "true"))},
		{"reserved-name", "spec.template.metadata.annotations[muster.dev/gang]", of(job.Set("spec.template.metadata.annotations", `{"muster.dev/gang":"true"}`)), of(job)},
		{"reserved-name", "spec.replicatedJobs[0].template.metadata.annotations[muster.dev/gang]", of(jobSet.Set("spec.replicatedJobs.worker.template.metadata.annotations", `{"muster.dev/gang":"true"}`)), of(jobSet)},
		{"reserved-name", at(api.AnnotationPlan), admitted{workload: lws.Annotate(api.AnnotationPlan, `{"v":1}`), old: &lws, unplanned: true}, of(lws.Annotate(api.AnnotationPlan, `{"v":1}`))},
		{"owner", at(api.AnnotationOwner), admitted{workload: owned, owner: validation.OwnerState{Problem: "gone"}}, admitted{workload: owned, owner: validation.OwnerState{Problem: "gone", Tentative: true}}},
		{"owner-dry-run", at(api.AnnotationOwner), admitted{workload: owned, owner: validation.OwnerState{Problem: "gone", Tentative: true}}, of(owned)},
		{"gang-size", minimum, of(onVolcano.Set(minimum, "6")), of(onVolcano.Set(minimum, "5"))},
		{"gang-size", minimum, of(onVolcano.Set(minimum, "6")), of(mpi.Set(minimum, "6"))},
		{"gang-size", minimum, of(onVolcano.Set(minimum, "6")), under(ganged, onVolcano.Set(minimum, "6"))},
		{"gang-size", at(api.AnnotationMinAvailable), from(torch, ofFour, ganged), from(ofFour.Pods(4), ofFour, ganged)},
		{"gang-size", at(api.AnnotationMinAvailable), of(ofFour), of(ofFour.Annotate(api.AnnotationGang, "false"))},
		{"gang-minimum", minimum, of(mpi.Set(minimum, "6")), of(mpi.Set(minimum, "5"))},
		{"gang-minimum", at(api.AnnotationMinAvailable), from(ofFour.Pods(4), ofFour, ganged), from(ofFour.Pods(5), ofFour.Pods(4), ganged)},
		{"gang-size", at(api.AnnotationMinAvailable), of(lws.Groups(9).Annotate(api.AnnotationMinAvailable, "3")), of(jobSet.Groups(2).Annotate(api.AnnotationMinAvailable, "4"))},
		{"gang-counts-late-pods", minimum, of(late.Set(minimum, "5")), of(late.Set(minimum, "4"))},
		{"gang-split", "spec.leaderWorkerTemplate.leaderTemplate", under(ganged, leaderReady(lws)), under(ganged, lws)},
		{"gang-split", "spec.mpiReplicaSpecs[Launcher]", under(ganged, late), of(late)},
		{"gang-split", "spec.completions", under(ganged, job.Annotate(api.AnnotationGang, "true").Set("spec.completions", "3")), under(ganged, job.Annotate(api.AnnotationGang, "true").Set("spec.completions", "1"))},
		{"gang-skipped", at(api.AnnotationGang), of(jobSet.Annotate(api.AnnotationGang, "true")), of(jobSet)},
		{"gang-skipped", "spec.template.spec.schedulerName", under(ganged, job.Annotate(api.AnnotationGang, "true").Set("spec.template.spec.schedulerName", `"mine"`)), under(ganged, job.Set("spec.template.spec.schedulerName", `"mine"`))},
		{"gang-skipped", at(api.AnnotationStart), under("gang: {backend: kai}", leaderReady(lws).Annotate("kai.scheduler/segment-size", "2")), under("gang: {backend: kai}", leaderReady(lws))},
		{"gang-split", "spec.leaderWorkerTemplate.leaderTemplate.spec.priorityClassName", under("gang: {backend: native}", lws.Set("spec.leaderWorkerTemplate.leaderTemplate.spec.priorityClassName", `"high"`)), under("gang: {backend: native}", lws)},
		{"leader-waits", at(api.AnnotationStart), of(leaderReady(late)), of(leaderReady(mpi))},
		{"leader-waits", at(api.AnnotationStart), of(leaderReady(build.New("MPIJobV1"))), of(build.New("MPIJobV1"))},
		{"leader-readiness", "spec.pytorchReplicaSpecs[Master].template.spec.containers[0].readinessProbe", of(leaderReady(torch).Leader(probe)), of(torch.Leader(probe))},
		{"rendezvous", "spec.replicatedJobs[0].template.spec.completionMode", of(slice.Set("spec.replicatedJobs.worker.template.spec.completionMode", `"NonIndexed"`)), of(slice)},
		{"env-from", "spec.replicatedJobs[0].template.spec.template.spec.containers[0].envFrom", of(withEnvFrom(slice, "")), of(withEnvFrom(slice, "MY_"))},
		{"rendezvous", "spec.completionMode", of(job.Name("v1.2").Annotate(api.AnnotationFramework, "torch")), of(job.Annotate(api.AnnotationFramework, "torch"))},
		{"rendezvous", "spec.replicatedJobs[0].template.spec.template.spec", of(slice.Set("spec.network.enableDNSHostnames", "false")), of(jobSet.Set("spec.network.enableDNSHostnames", "false"))},
		{"host-dns", "spec.replicatedJobs[0].template.spec.template.spec.dnsPolicy", of(hostNetwork), of(hostNetwork.Template(func(t *corev1.PodTemplateSpec) { t.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet }))},
		{"readiness-deadlock", "spec.mpiReplicaSpecs[Worker].template.spec.containers[0].readinessProbe", of(torchOnMPI), of(torchOnMPI.Set("spec.runLauncherAsWorker", "true"))},
		{"readiness-deadlock", "spec.replicatedJobs[0].template.spec.template.spec.containers[0].readinessProbe", of(slice.Template(probe).Set("spec.network.publishNotReadyAddresses", "false")), of(slice.Template(probe))},
		{"placement", "spec.template.spec.affinity.podAffinity", of(near("app", "cache")), of(near(api.LabelWorkload, "train"))},
		{"placement", at(api.AnnotationSameTopology), of(inZone(lws).Pods(4).TPU("tpu-v6e-slice", "2x4", 4).Set("spec.leaderWorkerTemplate.subGroupPolicy.subGroupSize", "2")), of(inZone(lws).TPU("tpu-v6e-slice", "2x4", 4))},
		{"tpu-host-list", "metadata.name", of(largest.Name(strings.Repeat("a", 19))), of(largest.Name(strings.Repeat("a", 18)))},
		{"resize", "spec.jaxReplicaSpecs[Worker].replicas", from(framework, framework.Pods(3), ""), from(suspended, suspended.Pods(3), "")},
		{"resize", "spec.jaxReplicaSpecs[Worker].replicas", admitted{workload: suspended.Pods(3), old: &suspended, scaled: true}, admitted{workload: torch.Pods(3), old: &torch, scaled: true}},
		{"kept-accelerators", "spec.runPolicy.cleanPodPolicy", under(pods, mpi.Limit("nvidia.com/gpu", "1")), under(pods, mpi)},
		{"limit-pods", "spec.parallelism", under(pods, job.Pods(5)), under(pods, job.Pods(4))},
		{"limit-pods", "spec.replicas", from(lws.Groups(4), lws.Groups(5), pods), from(lws.Groups(4), lws.Groups(3), pods)},
		{"limit-resources", "spec.leaderWorkerTemplate.size", under(resources, gpus.Pods(5)), under(resources, gpus.Groups(2))},
		{"limit-resources", "spec.replicatedJobs[0].replicas", under(resources, jobSet.Groups(2e9).Pods(2e9).Limit("nvidia.com/gpu", "1e18")), from(gpus.Groups(4), gpus.Groups(3), resources)},
		{"limit-deadline", "spec.activeDeadlineSeconds", under(longest, deadline(61)), under(longest, deadline(60))},
		{"limit-deadline", "spec.activeDeadlineSeconds", under(longest, job), under(longest, lws)},
		{"limit-deadline", "spec.activeDeadlineSeconds", from(deadline(90), deadline(91), longest), from(deadline(90), deadline(89), longest)},
		{"limit-labels", "metadata.labels[team]", from(job.Label("team", "a"), job, "limits: {requiredLabels: [team]}"), from(job, job.Pods(3), "limits: {requiredLabels: [team]}")},
		{"limit-queue", "metadata.labels[kueue.x-k8s.io/queue-name]", from(queued("b"), queued("c"), queues), under(queues, queued("a"))},
		{"limit-queue", at(api.AnnotationQueue), under("{"+ganged+", "+queues+"}", jobSet.Annotate(api.AnnotationQueue, "b")), under(queues, jobSet)},
		{"limit-queue", at(api.AnnotationQueue), under("limits: {requireQueue: true}", job), under("{queue: {name: a}, limits: {requireQueue: true}}", job)},
	}
}

func TestResizeSaysWhenSuspendingWillNotHelp(t *testing.T) {
	started := build.New("Job").Annotate(api.AnnotationFramework, "torch").Set("spec.suspend", "true").Set("status.startTime", `"2026-01-01T00:00:00Z"`)
	if found := (admitted{workload: started.Pods(3), old: &started}).findings(t); len(found) != 1 || !strings.Contains(found[0].Message, "create the workload again") {
		t.Errorf("got %q", found)
	}
}

func TestMusterRules(t *testing.T) {
	cases := musterRuleCases()
	for _, test := range cases {
		t.Run(test.rule+" at "+test.field, func(t *testing.T) {
			fields := func(a admitted) (fields []string) {
				for _, finding := range a.findings(t) {
					if finding.Rule == test.rule {
						fields = append(fields, finding.Field)
					}
				}
				return fields
			}
			if got := fields(test.fails); !slices.Equal(got, []string{test.field}) {
				t.Errorf("found %v in the failing case", got)
			}
			if got := fields(test.passes); got != nil {
				t.Errorf("found %v in its neighbour", got)
			}
		})
	}
	for _, rule := range slices.Concat(annotations.Rules(), gang.Rules(), limits.Rules()) {
		if (rule.Check != nil || rule.Limit != nil) && !slices.ContainsFunc(cases, func(c neighbours) bool { return c.rule == rule.ID }) {
			t.Errorf("%s has no case", rule.ID)
		}
	}
}
