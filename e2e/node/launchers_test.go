//go:build linux

package node

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/internal/realnode"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	firstPod = "train-worker-0-0.train"
	// staticFlags make the two pods of a JobSet one run.
	staticFlags = "--nnodes=2 --node-rank=$JOB_COMPLETION_INDEX --master-addr=" + firstPod
	// c10dFlags have the full name, which the first pod finds in its /etc/hosts. It asks only once whether it is the endpoint,
	// so with the short name all hang if the DNS record comes late.
	c10dFlags = "--nnodes=2 --rdzv-backend=c10d --rdzv-endpoint=" + fullName + " --rdzv-id=train"
	fullName  = firstPod + ".$NAMESPACE.svc.cluster.local"
)

// impatient has PyTorch give up after 90 seconds, and not after 10 to 30 minutes, so that a hang ends in its own words.
// The good neighbour has no longer.
var impatient = env("PET_RDZV_CONF=timeout=90,join_timeout=90,read_timeout=90", "MEET_WITHIN=90")

// launching returns a JobSet whose pods run torchrun with some flags, after the changes OLD, NEW...
func launching(flags string, changes ...string) build.Builder {
	return runnable("JobSet").Template(impatient).Template(fieldAs("NAMESPACE", "metadata.namespace")).
		Template(torchrunScript(strings.NewReplacer(changes...).Replace(flags)))
}

func torchrunScript(flags string) func(*corev1.PodTemplateSpec) {
	return script("torchrun " + flags + " --no-python ./rank.sh")
}

func TestTorchrunConfirmsTheRules(t *testing.T) {
	inParallel(t)
	const index = "$JOB_COMPLETION_INDEX"
	neighbourhood{"static", launching(staticFlags), met(2), 2, []fault{
		{"above the pods", "launcher-nodes", launching(staticFlags, "nnodes=2", "nnodes=3"), hangs},
		{"left out", "launcher-nodes", launching(staticFlags, "--nnodes=2", ""), endsWithoutARunOf(2)},
		{"the same in all", "launcher-rank", launching(staticFlags, index, "0"), hangs},
		{"counted from 1", "launcher-rank", launching(staticFlags, index, "$(("+index+"+1))"), hangs},
		{"that starts again in each Job", "launcher-rank", launching(staticFlags).Groups(2).Pods(1), hangs},
		{"standalone", "launcher-rendezvous", launching("--standalone " + staticFlags), hangs},
		{"standalone with one node", "launcher-rendezvous", launching("--standalone"), runsApart},
		{"on localhost", "launcher-rendezvous", launching(staticFlags, firstPod, "localhost"), hangs},
		{"at the default address", "launcher-rendezvous", launching(staticFlags, "--master-addr="+firstPod, ""), hangs},
		{"at the pod's own name", "launcher-rendezvous", launching(staticFlags, firstPod, "$(hostname)"), hangs},
		{"on a port for each pod", "launcher-rendezvous", launching(staticFlags + " --master-port=2950" + index), hangs},
		{"without the subdomain", "launcher-address", launching(staticFlags, ".train", ""), hangs},
		{"in another subdomain", "launcher-address", launching(staticFlags, ".train", ".workers"), hangs},
	}}.confirm(t)
	neighbourhood{"c10d", launching(c10dFlags), met(2), 2, []fault{
		{"above the pods", "launcher-nodes", launching(c10dFlags, "nnodes=2", "nnodes=3:4"), hangs},
		{"below the pods", "launcher-nodes", launching(c10dFlags).Pods(3), endsWithoutARunOf(3)},
		{"on localhost", "launcher-rendezvous", launching(c10dFlags, fullName, "localhost"), hangs},
		{"with an id for each pod", "launcher-rendezvous", launching(c10dFlags, "id=train", "id=$HOSTNAME"), hangs},
	}}.confirm(t)
}

func TestPyTorchWithoutALauncherConfirmsTheRules(t *testing.T) {
	inParallel(t)
	meetingAt := func(address string) build.Builder {
		return runnable("JobSet").Template(impatient).Template(command("python", "torch_sum.py")).
			Template(env("MASTER_ADDR="+address, "MASTER_PORT=29500", "WORLD_SIZE=2")).Template(indexAs("RANK"))
	}
	neighbourhood{"MASTER_ADDR", meetingAt(firstPod), allReduced(2), 2, []fault{
		{"on localhost", "launcher-rendezvous", meetingAt("localhost"), hangs},
		{"without the subdomain", "launcher-address", meetingAt("train-worker-0-0"), hangs},
	}}.confirm(t)
}

func indexAs(name string) func(*corev1.PodTemplateSpec) {
	return fieldAs(name, "metadata.annotations['batch.kubernetes.io/job-completion-index']")
}

func fieldAs(name, path string) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.Containers[0].Env = append(t.Spec.Containers[0].Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{FieldPath: path},
		}})
	}
}

// No process here touches a GPU, so all that shows is how many accelerate starts.
func TestAccelerateConfirmsTheRules(t *testing.T) {
	inParallel(t)
	twoGPUsEach := func(changes ...string) build.Builder {
		const line = "accelerate launch --multi_gpu --num_machines=2 --num_processes=4 --machine_rank=$JOB_COMPLETION_INDEX --main_process_ip=" + firstPod +
			" --main_process_port=29500 --rdzv_conf=timeout=90 --no_python ./rank.sh"
		return runnable("JobSet").Limit(realnode.GPU, "2").Annotate(api.AnnotationIgnoreWarnings, "shared-memory").
			Template(script(strings.NewReplacer(changes...).Replace(line)))
	}
	neighbourhood{"accelerate", twoGPUsEach(), met(4), 2, []fault{
		{"with one pod's count", "launcher-processes", twoGPUsEach("processes=4", "processes=2"), func(t *testing.T, j *job) { j.expectResults(t, met(2), 2) }},
		{"the same in all", "launcher-rank", twoGPUsEach("$JOB_COMPLETION_INDEX", "0"), hangs},
	}}.confirm(t)
}

func TestMPIRunConfirmsTheRules(t *testing.T) {
	inParallel(t)
	for _, version := range []struct {
		name     string
		software realnode.Software
		flags    string
	}{{"Open MPI 4", realnode.OpenMPI4, ""}, {"Open MPI 5", realnode.Frameworks, operatorHostfile}} {
		twoSlotsEach := func(flags string) build.Builder {
			return mpirun(version.software, version.flags+" "+flags).Set("spec.slotsPerWorker", "2")
		}
		neighbourhood{version.name, twoSlotsEach("-N 2 -np 4"), allReduced(4), 2, []fault{
			{"above a pod's", "launcher-slots", twoSlotsEach("-N 3"), fails("not enough slots")},
			{"above what each pod may have", "launcher-slots", twoSlotsEach("--map-by ppr:1:node -np 3"), fails("ppr")},
		}}.confirm(t)
		neighbourhood{version.name + " oversubscribed", twoSlotsEach("-np 5 --oversubscribe"), allReduced(5), 2, []fault{
			{"above all", "launcher-slots", twoSlotsEach("-np 5"), fails("not enough slots")},
		}}.confirm(t)
	}
}

func TestKubeletConfirmsTheRulesOnWords(t *testing.T) {
	inParallel(t)
	const line = "torchrun --nnodes=2 --node-rank=$(JOB_COMPLETION_INDEX) --master-addr=" + firstPod + " --no-python ./rank.sh"
	inWords := func(changes ...string) build.Builder {
		return runnable("JobSet").Template(impatient).Template(command(strings.Fields(strings.NewReplacer(changes...).Replace(line))...))
	}
	const index = "$(JOB_COMPLETION_INDEX)"
	neighbourhood{"in command", inWords(), met(2), 2, []fault{
		{"of the controller's", "variable-order", inWords(index, "$(NODE)").Template(env("NODE=" + index)), fails("invalid int value: '" + index + "'")},
		{"in a flag", "variable-undefined", inWords(index, "$(NODE)"), fails("invalid int value: '$(NODE)'")},
		{"in a flag", "variable-unexpanded", inWords(index, "$JOB_COMPLETION_INDEX"), fails("invalid int value: '$JOB_COMPLETION_INDEX'")},
		{"for a whole line", "command-one-word", inWords().Template(command(line)), fails("no such file or directory")},
		{"after sh -c", "command-split-script", inWords("torchrun", "sh -c torchrun"), fails("the following arguments are required")},
	}}.confirm(t)
	neighbourhood{"in env", inWords(index, "$(NODE)").Template(indexAs("INDEX")).Template(env("NODE=$(INDEX)")), met(2), 2, []fault{
		{"set further down", "variable-order", inWords(index, "$(NODE)").Template(env("NODE=$(INDEX)")).Template(indexAs("INDEX")), fails("invalid int value: '$(INDEX)'")},
	}}.confirm(t)
}
