package status

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/usage"
	"github.com/muster-dev/muster/internal/cli/status"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/build"
)

const declared = "--kinds=../../examples/kinds/statefulset.yaml"

// member is one workload of the fleet, and its row as "STATE CAUSE GPUS", with an exclamation mark if it is stuck.
type member struct {
	name, manifest, want string
	// plain puts it where Muster is not enabled.
	plain bool
	// then plays the kubelet.
	then func(t *testing.T, namespace, name string)
}

func of(b build.Builder, want string) member {
	return member{name: b.Workload().Meta.Name, manifest: b.String(), want: want}
}

func (m member) unmanaged() member {
	m.plain = true
	return m
}

func (m member) and(then func(t *testing.T, namespace, name string)) member {
	m.then = then
	return m
}

func blocked(pods int, state corev1.ContainerState) func(*testing.T, string, string) {
	return func(t *testing.T, namespace, name string) { block(t, namespace, name, pods, state) }
}

func spec(edit func(*corev1.PodSpec)) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) { edit(&t.Spec) }
}

func crashes(t *testing.T, namespace, name string) {
	pods := boundPods(t, namespace, name, 2)
	c.ReadyPod(t, &pods[0])
	c.UpdatePodStatus(t, &pods[1], func(status *corev1.PodStatus) {
		status.Phase = corev1.PodRunning
		status.ContainerStatuses = []corev1.ContainerStatus{{
			Name: pods[1].Spec.Containers[0].Name, RestartCount: 2, State: waiting("CrashLoopBackOff", "back-off 20s restarting failed container"),
			LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, FinishedAt: metav1.Now()}},
		}}
	})
}

func outlivedBySidecar(t *testing.T, namespace, name string) {
	c.UpdatePodStatus(t, &boundPods(t, namespace, name, 1)[0], func(status *corev1.PodStatus) {
		status.Phase = corev1.PodRunning
		status.ContainerStatuses = []corev1.ContainerStatus{
			{Name: "main", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", FinishedAt: metav1.Now()}}},
			{Name: "shipper", Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
		}
	})
}

func ends(suffix string, count int, end func(testing.TB, *corev1.Pod)) func(*testing.T, string, string) {
	return func(t *testing.T, namespace, name string) {
		for _, pod := range boundPods(t, namespace, name+suffix, count) {
			end(t, &pod)
		}
	}
}

func members(t *testing.T) []member {
	four, two := pool(t, "four", 4), pool(t, "two", 2)
	withSidecar := spec(func(s *corev1.PodSpec) {
		s.Containers = append(s.Containers, corev1.Container{Name: "shipper", Image: "example.com/shipper:1"})
	})
	fleet := []member{
		of(job("Job", "partial").Pods(6).Template(four), "pending no-node-resources 32!"),
		of(job("JobSet", "no-room").Pods(3).Template(two), "pending gang-no-room 0!"),
		of(job("PyTorchJob", "no-image").Pods(3).Template(manual), "starting image-pull 24!").and(blocked(3, noSuchImage)),
		of(job("LeaderWorkerSet", "no-secret").Template(manual), "starting missing-secret 16!").and(blocked(2, noSuchToken)),
		of(job("JobSet", "crashes").Template(manual), "starting crash-loop 16!").and(crashes),
		of(job("TFJob", "no-such-pool").Select("pool", "h200"), "pending no-node-selector 0!"),
		of(build.New("XGBoostJob").Name("tainted").Label("suite", "status").Select("pool", "reserved"), "pending no-node-taint 0!"),
		of(job("PaddleJob", "too-large").Limit(gpu, "5000"), "pending no-node-large-enough 0!"),
		of(job("JAXJob", "no-scheduler").Template(spec(func(s *corev1.PodSpec) { s.SchedulerName = "absent" })), "pending no-scheduler 0!").unmanaged(),
		of(job("JobSet", "no-account").Template(spec(func(s *corev1.PodSpec) { s.ServiceAccountName = "absent" })), "pending missing-service-account 0!"),
		of(job("Job", "no-controller").Set("spec.managedBy", `"example.com/absent"`), "pending no-controller 0!"),
		of(job("Job", "gated").Template(spec(func(s *corev1.PodSpec) { s.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/budget"}} })), "pending gated 0!"),
		of(job("MPIJob", "no-claim").Template(spec(func(s *corev1.PodSpec) {
			s.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "absent"}}}}
		})), "pending claim-missing 0!").unmanaged(),
		of(job("MPIJob", "over").Pods(4), "succeeded left-running 24!").and(func(t *testing.T, namespace, name string) {
			boundPods(t, namespace, name, 4)
			ends("-launcher", 1, c.SucceedPod)(t, namespace, name)
		}),
		of(job("Job", "sidecar").Pods(1).Template(manual).Template(withSidecar), "starting sidecar-running 8!").and(outlivedBySidecar),

		of(job("JobSet", "queued").Label("kueue.x-k8s.io/queue-name", "research"), "queued queue-waiting 0"),
		of(job("LeaderWorkerSet", "in-line").Label("kueue.x-k8s.io/queue-name", "research"), "queued queue-waiting 0").unmanaged(),
		of(job("Job", "suspended").Set("spec.suspend", "true"), "suspended suspended 0"),
		of(job("PyTorchJob", "paused").Set("spec.runPolicy.suspend", "true"), "suspended suspended 0"),
		of(job("Job", "done"), "succeeded  0").and(ends("", 2, c.SucceedPod)),
		of(job("Job", "failed").Pods(1).Set("spec.backoffLimit", "0"), "failed container-failed 0").and(ends("", 1, c.FailPod)),
		of(job("CronJob", "idle"), "pending  0"),
		of(job("CronJob", "nightly"), "running  16").and(func(t *testing.T, namespace, name string) {
			c.Kubectl("create", "job", name+"-1", "--from=cronjob/"+name, "-n", namespace).Must(t)
		}),
		of(job("JobSet", "slices").Groups(3).Annotate(api.AnnotationGang, "false"), "running  48"),
		of(job("Job", "waves").Set("spec.completions", "3"), "running  16").and(func(t *testing.T, namespace, name string) {
			c.SucceedPod(t, &boundPods(t, namespace, name, 2)[0])
		}),
	}
	for _, kind := range []string{"Job", "JobSet", "LeaderWorkerSet", "MPIJob", "PyTorchJob", "TFJob", "XGBoostJob", "PaddleJob", "JAXJob"} {
		fleet = append(fleet, of(job(kind, "well-"+strings.ToLower(kind)), "running  16"))
	}
	fleet = slices.Concat(fleet, rayMembers(), trainerMembers(), declaredMembers(), volcanoMembers())
	return slices.DeleteFunc(fleet, func(m member) bool { return !runsHere(t, m.manifest) })
}

func brief(row status.Row) string {
	brief := fmt.Sprintf("%s %s %d", row.State, row.Cause, row.Held[gpu])
	if row.Stuck {
		brief += "!"
	}
	return brief
}

// addQueue makes the LocalQueue "research", which has no GPU to give.
func addQueue(t *testing.T, namespace string) {
	manifest := fmt.Sprintf(`
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: %[1]s}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: %[1]s}, spec: {namespaceSelector: {},
  resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: %[1]s, resources: [{name: nvidia.com/gpu, nominalQuota: 0}]}]}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: research}, spec: {clusterQueue: %[1]s}}
`, namespace)
	cluster.WaitFor(t, "Kueue takes the queues", func(context.Context) error { return c.Apply(t, namespace, manifest).Err })
}

// fleet is the members in their two namespaces.
type fleet struct {
	members        []member
	managed, plain string
}

func (f fleet) namespaceOf(m member) string {
	if m.plain {
		return f.plain
	}
	return f.managed
}

func (f fleet) rows(ctx context.Context, flags ...string) ([]status.Row, error) {
	rows, err := list(ctx, append(flags, "-A", declared)...)
	return slices.DeleteFunc(rows, func(row status.Row) bool { return row.Namespace != f.managed && row.Namespace != f.plain }), err
}

func TestFleet(t *testing.T) {
	t.Parallel()
	f := fleet{members: members(t), managed: c.Namespace(t), plain: c.PlainNamespace(t)}
	if cluster.Full() {
		addQueue(t, f.managed)
		addQueue(t, f.plain)
	}
	want := map[string]string{}
	for _, m := range f.members {
		c.Create(t, f.namespaceOf(m), m.manifest).Must(t)
		want[m.name] = m.want
	}
	for _, m := range f.members {
		if m.then != nil {
			m.then(t, f.namespaceOf(m), m.name)
		}
	}
	var rows []status.Row
	cluster.WaitFor(t, "each workload has its row", func(ctx context.Context) (err error) {
		rows, err = f.rows(ctx)
		got := map[string]string{}
		for _, row := range rows {
			got[row.Name] += brief(row)
		}
		if diff := cmp.Diff(want, got); err == nil && diff != "" {
			return errors.New(diff)
		}
		return err
	})
	t.Logf("%d workloads\n%s", len(rows), muster(t.Context(), "status", "-A", "-l", "suite=status", declared))

	t.Run("the stuck that hold the most come first", func(t *testing.T) {
		stuck := slices.IndexFunc(rows, func(row status.Row) bool { return !row.Stuck })
		if rows[0].Name != "partial" || slices.ContainsFunc(rows[stuck:], func(row status.Row) bool { return row.Stuck }) ||
			!slices.IsSortedFunc(rows[:stuck], func(a, b status.Row) int { return int(b.Held[gpu] - a.Held[gpu]) }) {
			t.Errorf("got %v", rows)
		}
		for flags, want := range map[string]int{"--for=0s": stuck, "--stuck --for=1h": 0, "-l suite=status": len(rows), "-l suite=other": 0} {
			if got := must(f.rows(t.Context(), strings.Fields(flags)...)); len(got) != want {
				t.Errorf("%s gives %d rows, want %d", flags, len(got), want)
			}
		}
	})
	t.Run("explain agrees", func(t *testing.T) {
		for _, row := range rows {
			group, _, _ := strings.Cut(row.APIVersion, "/")
			cluster.WaitFor(t, row.Name+" is explained alike", func(ctx context.Context) error {
				report, err := decoded[diagnosis.Report](ctx, "explain", row.Kind+"."+group+"/"+row.Name, "-n", row.Namespace, declared)
				cause := append(report.Causes, diagnosis.Cause{})[0].ID
				if err == nil && (report.State != row.State || cause != row.Cause || !cmp.Equal(report.Held, row.Held) || !cmp.Equal(report.Pods, row.Pods)) {
					return fmt.Errorf("status has %+v, and explain %+v", row, report)
				}
				return err
			})
		}
	})
	t.Run("the server agrees", f.serverAgrees)
	t.Run("calls do not grow", f.callsDoNotGrow)
}

func (f fleet) serverAgrees(t *testing.T) {
	setPolicy(t, f.managed, "stuck: {after: 1s}")
	want, held := map[string]string{}, map[string]int{}
	for _, m := range f.members {
		var state, cause string
		var gpus int
		if _, err := fmt.Sscanf(m.want, "%s %s %d!", &state, &cause, &gpus); err == nil && !m.plain {
			want[m.name], held[cause] = "Stuck "+cause, held[cause]+gpus
		}
	}
	cluster.WaitFor(t, "the stuck have one Event each, and the others none", func(ctx context.Context) error {
		all, err := verdicts(ctx, f.managed)
		got := map[string]string{}
		for name, events := range all {
			got[name] = gist(events)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			return errors.Join(err, errors.New(diff))
		}
		return err
	})
	if others := must(verdicts(t.Context(), f.plain)); len(others) > 0 {
		t.Errorf("where Muster is not enabled: %v", others)
	}
	cluster.WaitFor(t, "the gauges have what they hold", func(ctx context.Context) error {
		page, err := scrape(ctx)
		for cause, gpus := range held {
			series := fmt.Sprintf("muster_stuck_accelerators{cause=%q,namespace=%q,resource=%q} ", cause, f.managed, gpu)
			if gpus > 0 && !strings.Contains(page, fmt.Sprintln(series+fmt.Sprint(gpus))) || gpus == 0 && strings.Contains(page, series) {
				err = errors.Join(err, fmt.Errorf("%sis not %d", series, gpus))
			}
		}
		if series := `muster_workloads{cause="sidecar-running",kind="Job",state="starting"} 1`; !strings.Contains(page, series) {
			err = errors.Join(err, errors.New("there is no "+series))
		}
		return err
	})
	if described := c.Kubectl("describe", "jobset", "crashes", "-n", f.managed).Must(t); !strings.Contains(described, "holding 16 nvidia.com/gpu") ||
		!strings.Contains(described, "[crash-loop]") || !strings.Contains(described, "Fix: Read its log") {
		t.Errorf("kubectl describe lacks the answer:\n%s", described)
	}
}

func scrape(ctx context.Context) (page string, err error) {
	err = usage.Get(ctx, http.DefaultClient, "http://"+c.Muster.MetricsAddress.String()+"/metrics", func(body io.Reader) error {
		text, err := io.ReadAll(body)
		page = string(text)
		return err
	})
	return page, err
}
