package launcher_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	rank    = " --node_rank=$JOB_COMPLETION_INDEX"
	address = " --master_addr=train-worker-0-0.train"
	c10d    = " --rdzv_backend=c10d --rdzv_endpoint=train-worker-0-0.train:29400"
	sglang  = "python3 -m sglang.launch_server --tp 12 "
	inGroup = " --node-rank $LWS_WORKER_INDEX --dist-init-addr $LWS_LEADER_ADDRESS:20000"
)

const indexField = "metadata.labels['batch.kubernetes.io/job-completion-index']"

var twoJobs = withField(jobSet.Groups(2), "JOB", "metadata.labels['jobset.sigs.k8s.io/job-index']")

func TestNodes(t *testing.T) {
	testPairs(t, "launcher-nodes", []pair{
		{"above the pods", jobSet, "torchrun --nnodes=%" + rank + address + " t.py", "4", "2", "command[2]: --nnodes is 4, but only 2 pods"},
		{"below the pods", jobSet.Pods(4), "torchrun --nnodes %" + rank + address + " t.py", "2", "4", "--nnodes is 2, but 4 pods meet"},
		{"left out", jobSet, "torchrun %" + rank + address + " t.py", "", "--nnodes=2", "defaults to 1, but 2 pods"},
		{"a range above", jobSet, "python -m torch.distributed.run --nnodes=%" + c10d + " t.py", "3:8", "1:8", "is 3:8"},
		{"a range below", jobSet.Pods(4), "torchrun --nnodes=%" + c10d + " t.py", "1:3", "1:4", "4 pods"},
		{"a variable", jobSet, "PET_NNODES=% torchrun" + c10d + " t.py", "3", "2", "PET_NNODES is 3"},
		{"processes for nodes", pyTorchJob.Set("spec.nprocPerNode", `"8"`), "torchrun --nnodes=% t.py", "$WORLD_SIZE", "$PET_NNODES", "is 16"},
		{"one in a PyTorchJob", pyTorchJob, "torchrun --nnodes=% t.py", "1", "2", "2 pods meet"},
		{"in waves", namedJob.Set("spec.completions", "4"), "torchrun --nnodes=% --rdzv_backend=c10d --rdzv_endpoint=train-0.peers t.py", "4", "2", "only 2 pods"},
		{"over two Jobs", twoJobs, "torchrun --nnodes=%" + c10d + " t.py", "2", "4", "4 pods meet"},
		{"a run for each Job", twoJobs, "torchrun --nnodes=%" + rank + " --master_addr=train-worker-$JOB-0.train t.py", "4", "2", "only 2 pods"},
		{"a group and not all replicas", lws.Groups(2), sglang + "--nnodes %" + inGroup, "4", "2", "only 2 pods"},
		{"replicas at one address", lws.Groups(2), sglang + "--nnodes 2 --node-rank $LWS_WORKER_INDEX --dist-init-addr %:1", "train-0.train", "$LWS_LEADER_ADDRESS", "each replica its own"},
		{"vLLM", lws, "vllm serve m -tp 12 --nnodes % -r $LWS_WORKER_INDEX --master-addr $LWS_LEADER_ADDRESS", "3", "2", "vLLM waits"},
		{"accelerate", pyTorchJob, "accelerate launch --num_machines % --machine_rank $RANK --main_process_ip $MASTER_ADDR t.py", "3", "2", "--num_machines is 3"},
		{"deepspeed", mpiJob, "deepspeed -H /etc/mpi/hostfile --num_nodes % t.py", "3", "2", "lists only 2 pods"},
	})
	testSound(t, []sound{
		{"a Job for each node", plainJob.Pods(1), "torchrun --nnodes=2 --node_rank=0 --master_addr=localhost t.py"},
		{"a Job for the workers", namedJob, "torchrun --nnodes=3 --node_rank=$((JOB_COMPLETION_INDEX+1)) --master_addr=leader-0.peers t.py"},
		{"elastic workers of another Job", plainJob, "torchrun --nnodes=3 --rdzv_backend=c10d --rdzv_endpoint=leader t.py"},
		{"runs of two", jobSet.Pods(4), "I=$JOB_COMPLETION_INDEX; torchrun --nnodes=2 --node_rank=$((I%2)) --master_addr=train-worker-0-$((I/2*2)).train t.py"},
		{"two nodes in a pod", jobSet.Pods(1), "torchrun --nnodes=2 --node_rank=0 t.py & torchrun --nnodes=2 --node_rank=1 t.py"},
		{"replicas as nodes", lws.Pods(1).Groups(2), "torchrun --nnodes=2 --node_rank=${HOSTNAME##*-} --master_addr=train-0.train t.py"},
		{"an unknown count", jobSet, "torchrun --nnodes=$(cat /n)" + rank + address + " t.py"},
		{"the script's own flag", pyTorchJob, "torchrun t.py --nnodes=9"},
		{"on a condition", jobSet, "if [ -f /big ]; then torchrun --nnodes=9" + c10d + " t.py; fi"},
		{"Muster's variables", jobSet.Groups(2).Annotate(api.AnnotationFramework, "torch"), "torchrun t.py"},
	})
}

func TestARunSpansRoles(t *testing.T) {
	const leader, worker = "torchrun --nnodes=3 --master_addr=localhost t.py", "torchrun --nnodes=3 --master_addr=train-leader-0-0.train --node_rank=$((JOB_COMPLETION_INDEX+1)) t.py"
	wantNone(t, twoRoles(leader, worker))
	wantNone(t, twoRoles("/start.sh", worker))
	wantOnly(t, "launcher-rank", "--node_rank is 0 in several", twoRoles(leader, strings.Replace(worker, "+1", "", 1)))
	wantOnly(t, "launcher-nodes", "only 3 pods", twoRoles("/start.sh", strings.Replace(worker, "=3", "=4", 1)))
	wantOnly(t, "launcher-rendezvous", "names different pods", twoRoles(leader, "torchrun --nnodes=3 --master_addr=train-worker-0-0.train --node_rank=$R t.py"))
}

func TestRank(t *testing.T) {
	torchrun := "torchrun --nnodes=2" + address
	testPairs(t, "launcher-rank", []pair{
		{"a constant", jobSet, torchrun + " --node_rank=% t.py", "0", "$(JOB_COMPLETION_INDEX)", "is 0 in several pods, so the 2 nodes never all meet; set it to $(JOB_COMPLETION_INDEX)"},
		{"left out", jobSet, torchrun + "% t.py", "", rank, "defaults to 0"},
		{"an endpoint alone is static", jobSet, "torchrun --nnodes=2 --rdzv_endpoint=train-worker-0-0.train % t.py", "", "--rdzv_backend=c10d", "defaults to 0"},
		{"from 1", jobSet, torchrun + " --node_rank=$((JOB_COMPLETION_INDEX%)) t.py", "+1", "", "is 2 in one pod, but --nnodes is 2"},
		{"again in each Job", twoJobs, "torchrun --nnodes=4" + address + " --node_rank=$((%JOB_COMPLETION_INDEX)) t.py", "", "JOB*2+", "in several pods"},
		{"no index", plainJob, "torchrun --nnodes=2 --master_addr=leader % t.py", "--node_rank=0", "--node_rank=$(cat /rank)", "make the Job Indexed"},
		{"an index that is not there", plainJob, "torchrun --nnodes=2 --master_addr=leader --node_rank=% t.py", "$JOB_COMPLETION_INDEX", "$OTHER", "none of the 2 pods has"},
		{"nor its field", withField(plainJob, "I", indexField), "torchrun --nnodes=2 --master_addr=leader --node_rank=% t.py", "$I", "$OTHER", "completionMode"},
		{"over the operator's", pyTorchJob, "torchrun % t.py", "--node_rank=0", "", "$(PET_NODE_RANK)"},
		{"a branch for two of three", jobSet.Pods(3), "R=1; [ $JOB_COMPLETION_INDEX = 0 ] && R=0; torchrun --nnodes=3" + address + " --node_rank=% t.py", "$R", "$JOB_COMPLETION_INDEX", "is 1 in several"},
		{"SGLang", lws, sglang + "--nnodes 2 --dist-init-addr $LWS_LEADER_ADDRESS:1 %", "", "--node-rank $LWS_WORKER_INDEX", "$(LWS_WORKER_INDEX)"},
		{"accelerate", pyTorchJob, "accelerate launch --num_machines 2 --machine_rank % --main_process_ip $MASTER_ADDR t.py", "0", "$RANK", "--machine_rank is 0"},
	})
	testSound(t, []sound{
		{"c10d hands out ranks", jobSet, "torchrun --nnodes=2 --node_rank=0" + c10d + " t.py"},
		{"a branch on the index", jobSet, "if [ $JOB_COMPLETION_INDEX = 0 ]; then torchrun --nnodes=2 t.py; else " + torchrun + " --node_rank=1 t.py; fi"},
		{"the same ranks in each replica", lws.Groups(3), sglang + "--nnodes 2" + inGroup},
	})
}

func TestRendezvous(t *testing.T) {
	const first = "train-worker-0-0.train"
	static, dynamic := "torchrun --nnodes=2"+rank, "torchrun --nnodes=2 --rdzv_backend=c10d"
	testPairs(t, "launcher-rendezvous", []pair{
		{"localhost", jobSet, dynamic + " --rdzv_endpoint=%:29400 t.py", "localhost", first, "the 2 nodes never meet; set it to " + first},
		{"loopback", jobSet, static + " --master_addr=% t.py", "127.0.0.1", first, "means each pod itself"},
		{"any address", lws, sglang + "--nnodes 2 --node-rank $LWS_WORKER_INDEX --dist-init-addr %:1", "0.0.0.0", "$LWS_LEADER_ADDRESS", "workerTemplate"},
		{"its own name", jobSet, dynamic + " --rdzv_endpoint=% t.py", "$(hostname)", first, "means each pod itself"},
		{"its own IP", withField(jobSet, "IP", "status.podIP"), static + " --master_addr=% t.py", "$IP", first, "means each pod itself"},
		{"plain MASTER_ADDR is not read", withEnv(jobSet, "MASTER_ADDR="+first), static + " % t.py", "", "--master_addr=$MASTER_ADDR", "defaults to the pod itself"},
		{"c10d does not read the master's", pyTorchJob, "torchrun --rdzv_backend=c10d % t.py", "", "--rdzv_endpoint=$MASTER_ADDR", "--rdzv-endpoint defaults"},
		{"not rank 0", jobSet, static + " --master_addr=train-worker-0-%.train t.py", "1", "0", "only rank 0 listens"},
		{"standalone under the operator", pyTorchJob, "torchrun % t.py", "--standalone", "", "--standalone keeps each pod"},
		{"ids", jobSet, "torchrun --nnodes=2" + c10d + " --rdzv_id=% t.py", "$HOSTNAME", "a", "--rdzv_id differs"},
		{"ports", jobSet, static + address + " --master_port=$((29500%)) t.py", "+JOB_COMPLETION_INDEX", "", "29501 here and 29500"},
		{"apart in a JobSet", jobSet, "torchrun % t.py", "--standalone", "--nnodes=2" + c10d, "2 pods do the same work"},
		{"apart under a subdomain", namedJob, "torchrun % t.py", "", "--nnodes=2 --master_addr=train-0.peers" + rank, "defaults to 1, so 2 pods"},
		{"apart with accelerate", lws, "accelerate launch --num_machines=% t.py", "1", "2", "--num_machines is 1"},
	})
	testSound(t, []sound{
		{"one pod", jobSet.Pods(1), "torchrun --standalone t.py"},
		{"an elastic run of one", jobSet.Pods(1), "torchrun --nnodes=1:4 --rdzv_backend=c10d --rdzv_endpoint=localhost t.py"},
		{"shards of a Job", indexedJob, "torchrun --standalone t.py"},
		{"a sweep by index", jobSet, "torchrun --standalone t.py --seed $JOB_COMPLETION_INDEX"},
		{"a sweep by variable", withField(jobSet, "TRIAL", indexField), "torchrun --standalone t.py"},
		{"a sweep of Jobs", jobSet.Pods(1).Groups(4), "torchrun --standalone t.py"},
		{"no gang", jobSet.Annotate(api.AnnotationGang, "false"), "torchrun --standalone t.py"},
		{"serving replicas", lws.Pods(1).Groups(4), sglang},
		{"a step before the run", jobSet, "torchrun --standalone prepare.py; torchrun --nnodes=2" + c10d + " t.py"},
		{"localhost in the leader", lws.Leader(scripted(sglang + "--nnodes 2 --dist-init-addr localhost:20000")), sglang + "--nnodes 2" + inGroup},
	})
}

func TestRendezvousWithoutALauncher(t *testing.T) {
	ranked := withField(jobSet, "RANK", indexField)
	wantOnly(t, "launcher-rendezvous", "rank 1 never finds rank 0", withEnv(ranked, "MASTER_ADDR=localhost"))
	wantOnly(t, "launcher-rendezvous", "env[1]", withField(ranked, "MASTER_ADDR", "status.podIP"))
	wantNone(t, withEnv(jobSet, "MASTER_ADDR=localhost", "RANK=0"))
	wantNone(t, withEnv(pyTorchJob, "MASTER_ADDR=localhost"))
	wantNone(t, running(withEnv(ranked, "MASTER_ADDR=localhost"), "MASTER_ADDR=$(cat /leader) python t.py"))
}

func TestAddress(t *testing.T) {
	const first = "train-worker-0-0.train"
	torchrun := "torchrun --nnodes=2 --master_addr=%" + rank + " t.py"
	unnamed := "torchrun --nnodes=2 --rdzv_backend=c10d --rdzv_endpoint=%:1 t.py"
	testPairs(t, "launcher-address", []pair{
		{"another subdomain", jobSet, torchrun, "train-worker-0-0.train-worker", first, "that pod is " + first},
		{"no subdomain", jobSet, torchrun, "train-worker-0-0", first + ".lab.svc.cluster.local.", "that pod is " + first},
		{"another namespace", jobSet, torchrun, first + ".prod.svc", first + ".lab.svc", "does not resolve"},
		{"another role", jobSet, torchrun, "train-workers-0-0.train", first, "did you mean " + first},
		{"one index", jobSet, torchrun, "train-worker-0.train", first, "no pod of this workload"},
		{"past the last pod", jobSet, torchrun, "train-worker-0-2.train", first, "no pod of this workload"},
		{"the name before a copy", jobSet, torchrun, "old-worker-0-0.old", "old-rendezvous", "no pod of this workload"},
		{"a subdomain of its own", jobSet.Set("spec.network", `{"subdomain":"net"}`), torchrun, first, "train-worker-0-0.net", "that pod is train-worker-0-0.net"},
		{"a Job's subdomain", namedJob, torchrun, "train-0.train", "train-0.peers", "that pod is train-0.peers"},
		{"a Job's old name", namedJob, torchrun, "old-0.peers", "peers", "did you mean train-0.peers"},
		{"a Job without a subdomain", indexedJob, torchrun, "train-0.peers", "leader", "no subdomain"},
		{"a Job without indexes", plainJob, unnamed, "train-0.peers", "leader", "no index"},
		{"a Service for each pod", pyTorchJob, "torchrun --master_addr=% t.py", "train-master-0.train", "train-master-0.lab", "that pod is train-master-0"},
		{"no such master", pyTorchJob, "torchrun --master_addr=% t.py", "old-master-0", "train-master-0", "did you mean train-master-0?"},
		{"a leader", lws, sglang + "--nnodes 2 --node-rank $LWS_WORKER_INDEX --dist-init-addr %:1", "train-leader-0.train", "train-leader", "did you mean train-0.train"},
	})
	aliased := jobSet.Template(func(t *corev1.PodTemplateSpec) { t.Spec.HostAliases = []corev1.HostAlias{{IP: "192.0.2.1"}} })
	testSound(t, []sound{
		{"an alias", aliased, strings.Replace(torchrun, "%", "train-worker-0-0", 1)},
		{"an IP", jobSet, strings.Replace(torchrun, "%", "192.0.2.1", 1)},
		{"a store", jobSet, "torchrun --nnodes=2 --rdzv_backend=etcd --rdzv_endpoint=etcd-0.etcd:2379 t.py"},
		{"a run's own name", withField(build.New("CronJob").Annotate(api.AnnotationFramework, "torch"), "JOB", "metadata.labels['job-name']"), "torchrun t.py"},
	})
	wantOnly(t, "launcher-address", "env[0]", running(withEnv(jobSet, "MASTER_ADDR=train-worker-0-0"), "python t.py"))
	wantNone(t, running(withEnv(jobSet, "MASTER_ADDR=train-worker-0-0"), "python t.py $MASTER_ADDR.train"))
	wantOnly(t, "launcher-address", "no pod", withEnv(jobSet.Pods(0), "MASTER_ADDR=train-worker-0-0.train"))
	wantNone(t, withEnv(mpiJob, "MASTER_ADDR=train-worker-0"))
	wantNone(t, withEnv(pyTorchJob, "MASTER_ADDR=train-master-7")) // The operator's comes later, and wins.
}

func TestAddressMayBeAServiceNamedLikeAPod(t *testing.T) {
	b := withEnv(indexedJob, "MASTER_ADDR=train-0")
	for name, want := range map[string]int{"train-0": 0, "other": 1} {
		if found := findings(t, b, build.FromFlow[corev1.Service]("metadata: {name: "+name+"}")); len(found) != want {
			t.Errorf("beside the Service %s: want %d findings, got %q", name, want, found)
		}
	}
}
