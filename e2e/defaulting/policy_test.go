package defaulting_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

const everyDefault = `
job: {backoffLimit: 1, ttlSecondsAfterFinished: 600, activeDeadlineSeconds: 3600}
pod:
  labels: {team: theirs, tier: theirs}
  annotations: {note: theirs}
  priorityClassName: training
  serviceAccountName: jobs
  tolerations: [{key: gpu, operator: Exists}]
  nodeSelector: {kubernetes.io/hostname: plain}
  affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone}}]}}
  imagePullSecrets: [{name: theirs}]
  enableServiceLinks: false
  volumes: [{name: data, hostPath: {path: /data}}, {name: shared, emptyDir: {}}]
  initContainers: [{name: fetch, image: git}]
container:
  imagePullPolicy: Always
  resources: {requests: {memory: 1Gi}}
  requestsEqualLimits: true
  downwardEnv: true
  env: [{name: A, value: theirs}, {name: B, value: theirs}]
  volumeMounts: [{name: data, mountPath: /data}]
`

func withOwnValues(kind string) build.Builder {
	b := build.New(kind)
	if kind == "JobSet" { // Its own webhook fills these in on create alone, so no client-side apply works without them.
		const job = "spec.replicatedJobs.worker.template."
		b = b.Set(job+"metadata", "{}").Set(job+"spec.completionMode", `"Indexed"`).Set(job+"spec.template.spec.restartPolicy", `"Never"`)
	}
	return b.Limit("cpu", "2").Template(func(t *corev1.PodTemplateSpec) {
		t.Labels = map[string]string{"team": "mine"}
		t.Spec.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "mine"}}
		t.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "A", Value: "mine"}}
		t.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "shared", MountPath: "/shared"}}
	})
}

func TestDefaultsReachPods(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	eachKind(t, checkDefaultsReachPods)
}

func checkDefaultsReachPods(t *testing.T, kind string) {
	ns, b := c.Namespace(t), withOwnValues(kind)
	must(t, client.IgnoreAlreadyExists(c.Client.Create(t.Context(), &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: "training"}})))
	must(t, c.Client.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "jobs"}}))
	policy := putPolicy(t, ns, everyDefault)
	if kind == "Job" {
		keepFixture(t, "policy", policy)
	}
	start(t, ns, b)
	pods := c.WaitForReadyPods(t, ns, 2)
	for _, pod := range pods {
		got := gjson.ParseBytes(jsondoc.Marshal(pod))
		for path, want := range map[string]string{
			"metadata.[labels.team,labels.tier,annotations.note]":              `["mine","theirs","theirs"]`,
			"spec.[priorityClassName,enableServiceLinks,nodeSelector]":         `["training",false,{"kubernetes.io/hostname":"plain"}]`,
			"spec.[imagePullSecrets.#.name,initContainers.0.name]":             `[["mine","theirs"],"fetch"]`,
			`spec.[tolerations.#(key=="gpu").operator,affinity.*.*.0.weight]`:  `["Exists",1]`,
			"spec.containers.0.[imagePullPolicy,resources]":                    `["Always",{"limits":{"cpu":"2","memory":"1Gi"},"requests":{"cpu":"2","memory":"1Gi"}}]`,
			`spec.containers.0.env.[#(name=="A")#.value,#(name=="B")#.value]`:  `[["mine"],["theirs"]]`,
			`spec.containers.0.env.#(name=="POD_IP").valueFrom.*.fieldPath`:    `"status.podIP"`,
			`spec.containers.0.volumeMounts.#(name=="data").mountPath`:         `"/data"`,
			`spec.volumes.[#(name=="data").hostPath.path,#(name=="shared").*]`: `["/data","shared"]`,
		} {
			equal(t, pod.Name+" "+path, want, got.Get(path).Raw)
		}
	}
	equal(t, "the last pod's account", "jobs", pods[1].Spec.ServiceAccountName)

	before := storedSpec(t, ns, b)
	for _, limit := range []string{`"backoffLimit":1`, `"ttlSecondsAfterFinished":600`, `"activeDeadlineSeconds":3600`} {
		equal(t, limit, kind != "LeaderWorkerSet", strings.Contains(before, limit))
	}
	putPolicy(t, ns, "{job: {backoffLimit: 5}, pod: {labels: {tier: changed}}}")
	c.Apply(t, ns, b.String()).Must(t)
	equal(t, "the spec after the policy changed", before, storedSpec(t, ns, b))
	must(t, c.Client.Delete(t.Context(), policy))
	c.Kubectl("apply", "-n", ns, "-f", "-").WithInput(b.String()).Must(t)
	equal(t, "the spec after the policy went", before, storedSpec(t, ns, b))
	for i, pod := range c.WaitForReadyPods(t, ns, 2) {
		equal(t, "the UID of "+pod.Name, pods[i].UID, pod.UID)
	}
}

func storedSpec(t *testing.T, ns string, b build.Builder) string {
	t.Helper()
	object := cluster.Parse(t, b.String())[0]
	must(t, c.Client.Get(t.Context(), client.ObjectKey{Namespace: ns, Name: object.GetName()}, object))
	return gjson.GetBytes(jsondoc.Marshal(object), "spec").Raw
}

func TestTheServersOwnDefaultsGiveWayOnlyIfUnwritten(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	putPolicy(t, ns, "{job: {backoffLimit: 0}, pod: {restartPolicy: Never}, container: {imagePullPolicy: Always}}")
	silent := build.New("Job").Set("spec.suspend", "true").Template(func(t *corev1.PodTemplateSpec) { t.Spec.RestartPolicy = "" })
	explicit := silent.Set("spec.backoffLimit", "6").Container(func(c *corev1.Container) { c.ImagePullPolicy = corev1.PullIfNotPresent })
	for _, mode := range []string{"false", "true"} {
		for want, b := range map[string]build.Builder{`[0,"Never","Always"]`: silent.Name("silent-" + mode), `[6,"Never","IfNotPresent"]`: explicit.Name("explicit-" + mode)} {
			for range 2 {
				stored := c.Kubectl("apply", "--server-side="+mode, "-n", ns, "-o", "json", "-f", "-").WithInput(b.String()).Must(t)
				equal(t, "with --server-side="+mode, want, gjson.Get(stored, "spec.[backoffLimit,template.spec.restartPolicy,template.spec.containers.0.imagePullPolicy]").Raw)
			}
		}
	}
}

func TestAJobRightAfterItsNamespaceGetsItsPolicy(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	const name = "brand-new"
	putPolicy(t, name, "job: {backoffLimit: 0}")
	must(t, c.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{api.LabelEnabled: "true"}}}))
	job := c.Create(t, name, build.New("Job").String(), cluster.DryRun).Must(t)
	equal(t, "backoffLimit", "0", gjson.GetBytes(jsondoc.Marshal(job), "spec.backoffLimit").Raw)
}

func TestAuditChangesAndRefusesNothing(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	putPolicy(t, ns, "{mode: Audit, job: {backoffLimit: 0}, limits: {maxPods: 1}}")
	answer := c.Create(t, ns, build.New("Job").String())
	if stored := string(jsondoc.Marshal(answer.Must(t))); strings.Contains(stored, api.Prefix) || !strings.Contains(stored, `"backoffLimit":6`) {
		t.Errorf("the Job was changed: %s", stored)
	}
	equal(t, "warnings", 2, len(answer.Warnings))
	for _, want := range []string{"spec.backoffLimit: would be set to 0 [audit]", "would be refused: spec.parallelism"} {
		if !strings.Contains(strings.Join(answer.Warnings, "\n"), want) {
			t.Errorf("%q is not among %q", want, answer.Warnings)
		}
	}
	c.WaitForReadyPods(t, ns, 2)
}

func TestABadPolicyIsRefusedWithItsField(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for spec, want := range map[string]string{
		"mode: audit": "spec.mode",
		"{match: {workloadSelector: {}}, limits: {maxPods: 1}}": "workloadSelector",
		"rules: {shared-memroy: warning}":                       "did you mean shared-memory?",
		"pod: {initContainers: [{name: A, image: git}]}":        "spec.pod.initContainers[0].name",
	} {
		if err := c.Client.Create(t.Context(), build.Policy("bad", spec)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

// This test takes the policy webhook away for a moment, so it does not run in parallel.
func TestABadPolicyThatGotInIsLeftOut(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	var configurations admissionregistrationv1.ValidatingWebhookConfigurationList
	must(t, c.Client.List(t.Context(), &configurations))
	guardsPolicies := func(hook admissionregistrationv1.ValidatingWebhook) bool {
		return slices.Contains(hook.Rules[0].Resources, "workloadpolicies")
	}
	configuration := &configurations.Items[slices.IndexFunc(configurations.Items, func(item admissionregistrationv1.ValidatingWebhookConfiguration) bool {
		return slices.ContainsFunc(item.Webhooks, guardsPolicies)
	})]
	hooks := configuration.Webhooks
	configuration.Webhooks = slices.DeleteFunc(slices.Clone(hooks), guardsPolicies)
	must(t, c.Client.Update(t.Context(), configuration))
	bad := build.Policy("got-in", "{limits: {maxPods: 0}, match: {kinds: [NoSuchJob]}}")
	cluster.WaitFor(t, "the bad policy is stored", func(ctx context.Context) error { return c.Client.Create(ctx, bad) })
	configuration.Webhooks = hooks
	must(t, c.Client.Update(t.Context(), configuration))

	waitForReadiness(t, bad, metav1.ConditionFalse)
	if message := bad.Status.Conditions[0].Message; !strings.Contains(message, "spec.match.kinds[0]") {
		t.Errorf("the status says %q", message)
	}
	c.Create(t, c.Namespace(t), build.New("Job").String(), cluster.DryRun).Must(t)
	cluster.WaitFor(t, "policies are guarded again", func(ctx context.Context) error {
		if c.Client.Create(ctx, build.Policy("bad", "rules: {no-such-rule: error}"), client.DryRunAll) == nil {
			return errors.New("a bad one is admitted")
		}
		return nil
	})
}

func TestThePolicyExamplesWork(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for name, test := range map[string]struct {
		workload   build.Builder
		path, want string
	}{
		"batch-platform": {build.New("Job").Label("team", "a").Request("cpu", "1"), "spec.[initContainers.0.volumeMounts.#.mountPath|0,containers.0.resources.limits.cpu]", `["/datasets","1"]`},
		"gpu-cluster":    {build.New("PyTorchJob").Limit("nvidia.com/gpu", "8"), `spec.containers.0.volumeMounts.[#(name=="scratch").mountPath,#(name=="muster-shm").mountPath]`, `["/scratch","/dev/shm"]`},
		"tpu-cluster":    {build.New("Job").Limit("google.com/tpu", "4").Select("cloud.google.com/gke-tpu-topology", "2x4"), `[metadata.annotations.muster\.dev/tpu-slice,spec.schedulerName]`, `["tpu-v6e-slice/2x4","scheduler-plugins-scheduler"]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			var policy v1alpha1.WorkloadPolicy
			must(t, yaml.UnmarshalStrict([]byte(example(t, "policies", name)), &policy))
			putPolicyObject(t, ns, &policy)
			start(t, ns, test.workload)
			equal(t, test.path, test.want, gjson.GetBytes(jsondoc.Marshal(c.WaitForPods(t, ns, 2)[0]), test.path).Raw)
		})
	}
}

func example(t *testing.T, folder, name string) string {
	t.Helper()
	manifest, err := os.ReadFile(filepath.Join("..", "..", "examples", folder, name+".yaml"))
	must(t, err)
	return string(manifest)
}
