package status

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// written returns a member of a kind that package build does not have.
func written(apiVersion, kind, name, spec, want string) member {
	return member{name: name, want: want, manifest: fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {suite: status}}, spec: {%s}}", apiVersion, kind, name, spec)}
}

// template returns one of a pod with 8 GPUs, and with more fields of its spec.
func template(more string) string {
	return "template: {spec: {containers: [{name: main, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: 8}}}], " + more + "}}"
}

const nowhere = "nodeSelector: {pool: h200}"

func rayMembers() []member {
	nodes := func(workers string) string {
		return "headGroupSpec: {" + template("") + "}, workerGroupSpecs: [{groupName: gpu, replicas: 2, " + template(workers) + "}]"
	}
	const v1, task = "ray.io/v1", "entrypoint: python train.py, shutdownAfterJobFinishes: true, "
	return []member{
		written(v1, "RayCluster", "well-raycluster", nodes(""), "running  24"),
		written(v1, "RayJob", "well-rayjob", task+"rayClusterSpec: {"+nodes("")+"}", "running  24"),
		written(v1, "RayService", "well-rayservice", "rayClusterConfig: {"+nodes("")+"}", "running  24"),
		written(v1, "RayJob", "ray-no-pool", task+"rayClusterSpec: {"+nodes(nowhere)+"}", "pending no-node-selector 0!"),
		written(v1, "RayCluster", "ray-headless", nodes(nowhere), "pending no-node-selector 8!").unmanaged(),
	}
}

func trainerMembers() []member {
	nodes := func(gpus int) string {
		return fmt.Sprintf("runtimeRef: {name: torch-distributed}, trainer: {numNodes: 2, resourcesPerNode: {limits: {nvidia.com/gpu: %d}}}", gpus)
	}
	const version = "trainer.kubeflow.org/v1alpha1"
	return []member{
		written(version, "TrainJob", "well-trainjob", nodes(8), "running  16"),
		written(version, "TrainJob", "trainjob-too-large", nodes(5000), "pending no-node-large-enough 0!"),
	}
}

// declaredMembers are of a kind that only the command line is told of.
func declaredMembers() []member {
	set := func(name, more, want string) member {
		pods := strings.Replace(template(more), "{spec:", "{metadata: {labels: {app: "+name+"}}, spec:", 1)
		return written("apps/v1", "StatefulSet", name, "replicas: 2, podManagementPolicy: Parallel, selector: {matchLabels: {app: "+name+"}}, "+pods, want).unmanaged()
	}
	return []member{set("well-declared", "", "running  16"), set("declared-no-pool", nowhere, "pending no-node-selector 0!")}
}

func volcanoMembers() []member {
	tasks := func(more string) string {
		return "tasks: [{name: worker, replicas: 2, " + template("restartPolicy: Never, "+more) + "}]"
	}
	const version = "batch.volcano.sh/v1alpha1"
	return []member{
		written(version, "Job", "well-volcano", tasks(""), "running  16"),
		written(version, "Job", "volcano-no-pool", tasks(nowhere), "pending no-node-selector 0!"),
	}
}

// components are few unless the run is a full one.
func components() []cluster.Component {
	if !cluster.Full() {
		return []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet}
	}
	return append(cluster.Standard(), cluster.Kueue, cluster.KubeRay, *cluster.Volcano.Component)
}

// runsHere says whether the cluster has the controllers that a manifest needs.
func runsHere(t *testing.T, manifest string) bool {
	group := cluster.Parse(t, manifest)[0].GroupVersionKind().Group
	return cluster.Full() || slices.Contains([]string{"batch", "apps", "jobset.x-k8s.io"}, group) && !strings.Contains(manifest, "kueue")
}
