//go:build linux

package node

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/internal/realnode"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestDNSConfirmsTheRules(t *testing.T) {
	inParallel(t)
	// Pods on the node's network share its ports and its name, so each run has a port of its own, and the pods say who they are.
	resolving := func(policy corev1.DNSPolicy, hostNetwork bool, port string) build.Builder {
		return launching(staticFlags + " --master-port=" + port).Template(indexAs("POD")).Template(func(t *corev1.PodTemplateSpec) {
			t.Spec.DNSPolicy, t.Spec.HostNetwork = policy, hostNetwork
		})
	}
	neighbourhood{"ClusterFirstWithHostNet", resolving(corev1.DNSClusterFirstWithHostNet, true, "29501"), met(2), 2, []fault{
		{"on the host's network", "host-dns", resolving("", true, "29502"), hangs},
	}}.confirm(t)
	neighbourhood{"ClusterFirst", resolving(corev1.DNSClusterFirst, false, "29500"), met(2), 2, []fault{
		{"with Default", "host-dns", resolving(corev1.DNSDefault, false, "29500"), hangs},
	}}.confirm(t)
}

// readyOnceMet has the probe wait for the peers, as that of a server does which loads its model across pods.
func readyOnceMet(t *corev1.PodTemplateSpec) {
	t.Spec.Containers[0].ReadinessProbe = &corev1.Probe{PeriodSeconds: 5, TimeoutSeconds: 5, ProbeHandler: corev1.ProbeHandler{
		Exec: &corev1.ExecAction{Command: []string{"test", "-e", "/tmp/met"}},
	}}
}

func TestProbesConfirmTheRules(t *testing.T) {
	inParallel(t)
	probed := launching(staticFlags).Template(readyOnceMet)
	neighbourhood{"JobSet with unready addresses", probed, met(2), 2, []fault{
		{"without them", "readiness-deadlock", probed.Set("spec.network.publishNotReadyAddresses", "false"), hangs},
	}}.confirm(t)

	pytorch := runnable("PyTorchJob").Set("spec.nprocPerNode", `"1"`).Template(impatient).Template(torchrunScript(""))
	neighbourhood{"PyTorchJob", pytorch, met(2), 2, []fault{
		{"on the master", "readiness-deadlock", pytorch.Leader(readyOnceMet), hangs},
	}}.confirm(t)

	leader := launching(staticFlags, "$JOB_COMPLETION_INDEX", "0", "worker", "leader").Pods(1).Template(readyOnceMet)
	worker := launching(staticFlags, "$JOB_COMPLETION_INDEX", "1", "worker", "leader").Pods(1)
	both := runnable("JobSet").Set("spec.replicatedJobs", "["+replicatedJob(leader, "leader")+","+replicatedJob(worker, "worker")+"]")
	neighbourhood{"JobSet whose Jobs start together", both, met(2), 2, []fault{
		{"in order", "readiness-deadlock", both.Set("spec.startupPolicy.startupPolicyOrder", `"InOrder"`), hangs},
	}}.confirm(t)
}

func replicatedJob(jobSet build.Builder, name string) string {
	return gjson.Get(jobSet.Set("spec.replicatedJobs.worker.name", `"`+name+`"`).String(), "spec.replicatedJobs.0").Raw
}

// leader-readiness is about Muster's own annotation, so the run without Muster has the field that the annotation sets.
func TestLeaderWorkerSetConfirmsLeaderReadiness(t *testing.T) {
	inParallel(t)
	const flags = "--nnodes=2 --node-rank=$LWS_WORKER_INDEX --master-addr=$LWS_LEADER_ADDRESS"
	together := runnable("LeaderWorkerSet").Template(impatient).Leader(readyOnceMet).
		Template(script("torchrun " + flags + " --no-python ./rank.sh; sleep inf"))
	leaderFirst := together.Set("spec.startupPolicy", `"LeaderReady"`)
	neighbourhood{"LeaderCreated", together, met(2), 2, []fault{
		{"with LeaderReady", "leader-readiness", leaderFirst, func(t *testing.T, j *job) {
			j.await(t, "the leader has given up, alone", func(pods []corev1.Pod) bool {
				return len(pods) == 1 && waitedInVain.MatchString(j.output())
			})
		}},
	}}.confirm(t)
}

func TestKubeletConfirmsTheRuleOnSidecars(t *testing.T) {
	inParallel(t)
	server := corev1.Container{Name: "server", Image: realnode.BaseImage, Command: []string{"sleep", "infinity"}}
	training := launching(staticFlags).Limit(realnode.GPU, "1") // Holding one is what makes a sidecar worth a word from explain.
	ordinary := training.Template(func(t *corev1.PodTemplateSpec) { t.Spec.Containers = append(t.Spec.Containers, server) })
	native := training.Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{server}
		t.Spec.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	})
	neighbourhood{"native", native, met(2), 2, []fault{
		{"as an ordinary container", "sidecar-endless", ordinary, func(t *testing.T, j *job) {
			// The kubelet reports a pod's phase along with its containers, so this state is its last word.
			j.await(t, "the work is done, and both pods still run", func(pods []corev1.Pod) bool {
				return len(pods) == 2 && !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return !isRunning(pod) || !hasDoneItsWork(pod) })
			})
			j.expectExplained(t, explanation{cause: "sidecar-running", says: []string{`the container "server" runs on`}})
			if j.ended(nil) {
				t.Errorf("the JobSet has ended: %v", j.Object["status"])
			}
		}},
	}}.confirm(t)
}

func hasDoneItsWork(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.Name == "main" && s.State.Terminated != nil && s.State.Terminated.ExitCode == 0
	})
}
