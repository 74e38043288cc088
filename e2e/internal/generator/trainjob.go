package generator

import (
	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/internal/testing/sample"
)

// onRuntime applies variations to a TrainJob's runtime.
func onRuntime(variations ...variation) variation {
	return func(d *draft) {
		d.Manifest, d.Runtime = d.Runtime, d.Manifest
		all(variations...)(d)
		d.Manifest, d.Runtime = d.Runtime, d.Manifest
	}
}

// withRuntime gives a TrainJob a runtime of its own.
func withRuntime(runtime sample.Manifest) variation {
	return func(d *draft) {
		d.Runtime = runtime.With("metadata.name", d.ID)
		d.set("spec.runtimeRef.name", "ID")
	}
}

func oneOf(variations []variation) variation {
	return func(d *draft) { pick(d, variations...)(d) }
}

func patched(field string, values ...string) variation {
	return all(vary("spec.runtimePatches", "[{manager: example.com/team}]"), vary(sample.PatchedJob+".name", "node"), vary(sample.PatchedPod+"."+field, values...))
}

var (
	framework = onRuntime(vary("spec.mlPolicy", "{torch: {}}", "{jax: {}}", "{xgboost: {}}", "{numNodes: 3}", "{flux: {}}", ""))
	variables = []string{
		"[{name: A, value: b}]", "[{name: A}, {name: A}]", "[{name: a=b}]", "[{name: PET_NNODES}]", "[{name: DMLC_TASK_ID}]", "[{name: JAX_PROCESS_ID}]",
		"[{name: OMPI_MCA_plm_rsh_args}]", "[{name: A, valueFrom: {fieldRef: {fieldPath: status.podIp}}}]",
	}
	resources = vary("spec.trainer.resourcesPerNode", "{requests: {cpu: 2}}", "{limits: {cpu: 1}}", "{requests: {cpu: 2}, limits: {cpu: 1}}",
		"{requests: {nvidia.com/gpu: 1}}", "{limits: {nvidia.com/gpu: 2}}", "{limits: {gpu: 1}}", "{claims: [{name: a}]}")

	// A runtime is chosen first, since it replaces what was done to the one before.
	trainJobVariations = []variation{
		all(withRuntime(sample.MPIRuntime), onRuntime(vary("spec.mlPolicy.mpi", "{}", "{runLauncherAsNode: true}", "{numProcPerNode: 2}", `{mpiImplementation: ""}`)),
			vary("spec.trainer.numNodes", "", "1", "3"), vary("spec.trainer.env", append(variables, "", "", "", "")...)),
		all(withRuntime(sample.MPIRuntime), around(45)),
		all(withRuntime(sample.TrainingRuntime.With("spec.mlPolicy", "{mpi: {runLauncherAsNode: true}}")), vary("spec.trainer.numNodes", "1", "2")),
		all(withRuntime(sample.WithInitializer(sample.TrainingRuntime, "dataset-initializer")),
			vary("spec.initializer", "{dataset: {storageUri: 'hf://a/b'}}", "{dataset: {storageUri: a/b}}", "{model: {}}", "{dataset: {secretRef: {name: a}}}", "{dataset: {env: [{name: a=b}]}}")),
		all(withRuntime(sample.WithInitializer(sample.TrainingRuntime, "model-initializer")), vary("spec.initializer.model", "{}"),
			onRuntime(vary(sample.SecondJob+".template.spec.template.spec.containers[0].volumeMounts", "", "[{name: initializer, mountPath: /a}]"))),
		all(framework, vary("spec.trainer.numNodes", "", "0", "1", "3", "-1")),
		all(framework, vary("spec.trainer.env", variables...)),
		all(framework, vary("spec.trainer.numProcPerNode", "0", "1", "2")),
		all(framework, resources, onRuntime(vary("$main.resources", "", "{limits: {cpu: 1, nvidia.com/gpu: 1}}", "{requests: {cpu: 2}}"))),
		all(framework, vary("spec.trainer", "")),
		all(onRuntime(vary("spec.mlPolicy", "{flux: {}}")), around(47)),
		all(vary("spec.trainer.numNodes", "1", "11"), around(48)),
		all(vary("spec.trainer.image", "", "trainer:2", `""`), onRuntime(vary("$main.image", "", "trainer"))),
		all(vary("spec.trainer.command", "[tune, run]", "[tune, run, recipe]")),
		vary("spec.activeDeadlineSeconds", "3600", "0", "-1"),
		vary("spec.managedBy", "trainer.kubeflow.org/trainjob-controller", "example.com/other"),
		vary("spec.runtimeRef.kind", "TrainingRuntime", "TrainingRuntimes"),
		vary("spec.runtimeRef.apiGroup", "trainer.kubeflow.org", "kubeflow.org"),
		all(patched("serviceAccountName", "default"), vary("spec.runtimePatches[0].manager", "example.com/a", "team"), vary(sample.PatchedJob+".name", "node", "node", "nodes")),
		patched("nodeSelector", "{a: b}", "{a: b c}"),
		patched("tolerations", "[{operator: Exists}]", "[{key: a, effect: Noschedule}]"),
		patched("containers", "[{name: node, env: [{name: A}]}]", "[{name: side}]", "[{name: node, securityContext: {runAsUser: 1}}]", "[{name: node, securityContext: {runAsUser: -1}}]"),
		all(patched("containers", "[{name: node, volumeMounts: [{name: a, mountPath: /a}]}]"), vary(sample.PatchedPod+".volumes", "", "[{name: a}]", "[{name: a}, {name: a}]")),
		patched("initContainers", "[{name: node}]", "[]"),
		patched("terminationGracePeriodSeconds", "0", "-1"),
		all(patched("nodeSelector", "{}"), vary("spec.runtimePatches[0].trainingRuntimeSpec.template.metadata.labels", "{a: b}", "{a: b c}")),
		onRuntime(vary("spec.mlPolicy", "{torch: {envInjection: {targets: [{jobName: node, containerNames: [setup]}]}}}"), vary("$pod.initContainers", "", "[{name: setup, image: a}]")),
		onRuntime(vary("spec.template.spec.network.subdomain", "ID-a", "ID.a")),
		onRuntime(vary("spec.template.spec.successPolicy", "{operator: All, targetReplicatedJobs: [node]}", "{operator: All, targetReplicatedJobs: [launcher]}")),
		all(framework, onRuntime(vary("$main.ports", "[{containerPort: 80}]", "[{containerPort: 80}, {containerPort: 81}]", "[{containerPort: 29500}, {name: a, containerPort: 81}]"))),
		onRuntime(oneOf(jobVariations)),
	}
)

// ofTrainJob follows Trainer's documents: the runtime's jobs, of which one has numNodes pods.
func ofTrainJob(spec, runtime gjson.Result) Children {
	c := Children{Services: 1}
	mpi := runtime.Get("mlPolicy.mpi")
	for _, job := range runtime.Get("template.spec.replicatedJobs").Array() {
		name, trains := job.Get("name").Str, job.Get(`template.metadata.labels.trainer\.kubeflow\.org/trainjob-ancestor-step`).Str == "trainer"
		pods := max(count(job.Get("template.spec.parallelism"), 1), 1)
		if trains && runtime.Get("mlPolicy").Exists() {
			pods = count(runtime.Get("mlPolicy.numNodes"), 1)
		}
		switch nodes := spec.Get("trainer.numNodes"); {
		case !nodes.Exists():
		case name == "node" && mpi.Get("runLauncherAsNode").Bool():
			pods = max(count(nodes, 1)-1, 1)
		case name == "node" && mpi.Exists(), trains && !mpi.Exists():
			pods = count(nodes, 1)
		}
		c.Roles, c.Jobs = append(c.Roles, Role{Name: name, Pods: pods}), c.Jobs+1
	}
	c.Groups = c.Jobs
	return c
}
