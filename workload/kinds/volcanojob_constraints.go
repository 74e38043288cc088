package kinds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	volcano "volcano.sh/apis/pkg/apis/batch/v1alpha1"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// volcanoConstraints states what one Volcano Job must be like.
type volcanoConstraints struct {
	constraints
	w       *workload.Workload
	spec    *volcano.JobSpec
	plugins volcanoPlugins
	// tasks holds their names.
	tasks []string
}

func (volcanoAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	spec := volcanoSpec(w)
	c := volcanoConstraints{constraints: constraints{set}, w: w, spec: spec, plugins: spec.Plugins}
	for i := range spec.Tasks {
		c.tasks = append(c.tasks, taskName(spec, i))
	}
	c.KeyedLists = !c.Accepted
	c.Roles.Path = specField.Child("tasks")
	c.job()
	c.derivedNames()
	c.pluginSettings()
	c.volumes()
	c.policies(specField, spec.Policies)
	c.networkTopology(specField, spec.NetworkTopology)
	for _, role := range w.Roles {
		c.task(role, taskOf(w, role))
	}
	c.dependencies()
}

func (c volcanoConstraints) job() {
	pods := c.w.Groups[0].Size()
	most := int64(constraint.Unbounded) // The rule on gang sizes has that case.
	if pods == 0 {
		most = 0
	}
	c.bound(specField.Child("minAvailable"), int64(c.spec.MinAvailable), most, "")
	c.bound(specField.Child("maxRetry"), int64(c.spec.MaxRetry), constraint.Unbounded, "")
	c.nonNegative(c.w.Fields.TTL[0], "")
	if least := c.spec.MinSuccess; least != nil {
		path := specField.Child("minSuccess")
		c.Bounds = append(c.Bounds, constraint.Bound{Path: path, Value: int64(*least), Min: 1, Max: constraint.Unbounded})
		if pods > 0 {
			c.Bounds = append(c.Bounds, constraint.Bound{Path: path, Value: int64(*least), Min: 1, Max: pods, Otherwise: "the job fails even if every pod succeeds"})
		}
	}
	// Pods get the queue as a label.
	c.format(specField.Child("queue"), c.w.Scheduling.Queue, content.IsDNS1123Subdomain)
	c.format(specField.Child("queue"), c.w.Scheduling.Queue, content.IsLabelValue)
	if c.spec.Queue == "root" {
		c.forbid(specField.Child("queue"), "Volcano takes no job into the root queue; name one of its leaves")
	}
	if class := c.spec.PriorityClassName; class != "" {
		c.format(specField.Child("priorityClassName"), class, content.IsDNS1123Subdomain)
	}
}

func (c volcanoConstraints) derivedNames() {
	name, pods := c.w.Name(), c.w.Groups[0].Size()
	c.derive("job-name label", name, nil)
	for _, role := range c.w.Roles {
		// The webhook numbers the pod by its task's position, and not by an index that it will have.
		c.derive("pod name", c.w.Hostname(workload.Position{Role: role, Index: int64(role.Path.Index())}), role.Path.Child("name").Field())
		if c.plugins.has(svcPlugin) && role.Pods > 0 && role.Template.Spec.Hostname == "" {
			c.derive("host name", c.w.Hostname(role.Last()), role.Path.Child("name").Field())
		}
	}
	if c.plugins.has(rayPlugin) {
		c.derive("Service name", name+"-head-svc", nil)
	}
	if len(c.spec.Volumes) > 0 && pods > 0 {
		c.derive("volume name", name+"-"+volcanoRandom(0), nil)
	}
	if c.plugins.has(svcPlugin) {
		c.NameSyntax, c.NameReason = validation.IsDNS1123Label, "it names a Service"
	} else if pods > 0 && (c.plugins.has(sshPlugin) || len(c.spec.Volumes) > 0) {
		c.NameSyntax, c.NameReason = validation.IsDNS1123Label, "the names of volumes are made from it"
	}
}

func (c volcanoConstraints) pluginSettings() {
	path := specField.Child("plugins")
	for _, name := range slices.Sorted(maps.Keys(c.plugins)) {
		if c.plugins[name] != nil {
			choose(c.constraints, path.Key(name), &name, knownPlugins...)
		} else if !c.plugins.has(name) {
			c.doubt(path.Key(name), "a plugin without a value is dropped, and does nothing; write []")
		}
	}
	needs := func(plugin, otherwise string, tasks ...string) {
		for _, task := range tasks {
			reference := constraint.Reference{Text: constraint.Text{Path: path.Key(plugin), Value: task}, What: "a task, as this plugin needs", Among: c.tasks}
			if otherwise != "" {
				reference.What, reference.Otherwise = fmt.Sprintf("given a task named %q", task), otherwise
			}
			c.References = append(c.References, reference)
		}
	}
	if c.plugins.has(mpiPlugin) {
		needs(mpiPlugin, "", c.plugins.mpi().leader, c.plugins.mpi().worker)
	}
	if c.plugins.has(rayPlugin) && c.w.Groups[0].Size() > 0 {
		needs(rayPlugin, "", c.plugins.ray().leader)
	}
	if c.plugins.has(pytorchPlugin) {
		needs(pytorchPlugin, "it sets no variables", c.plugins.pytorch().leader)
	}
}

func (c volcanoConstraints) volumes() {
	var mountPaths []constraint.Text
	for i, volume := range c.spec.Volumes {
		path := specField.Child("volumes").Index(i)
		mountPaths = append(mountPaths, constraint.Text{Path: path.Child("mountPath"), Value: volume.MountPath})
		if volume.MountPath == "" || strings.Contains(volume.MountPath, ":") {
			c.need(path.Child("mountPath"), "say where to mount it, in a path without a colon")
		}
		switch name := volume.VolumeClaimName; {
		case name == "" && volume.VolumeClaim == nil:
			c.need(path.Child("volumeClaimName"), "name a claim, or describe a new one in volumeClaim")
		case volume.VolumeClaim == nil:
			c.format(path.Child("volumeClaimName"), name, content.IsDNS1123Subdomain)
		case name != "" && !strings.HasPrefix(name, c.w.Name()+"-pvc-"): // The controller names the claim that it has made.
			c.forbid(path.Child("volumeClaim"), "volumeClaimName names a claim that exists; keep one of the two")
		default:
			claim := claimChild(*volume.VolumeClaim, path)
			claim.Origins[0].Path = path.Child("volumeClaim")
			c.Children = append(c.Children, claim)
		}
	}
	c.Distinct = append(c.Distinct, mountPaths)
}

func (c volcanoConstraints) networkTopology(parent *field.Path, topology *volcano.NetworkTopologySpec) {
	if topology == nil {
		return
	}
	path := parent.Child("networkTopology")
	enumerate(c.constraints, path.Child("mode"), unlessEmpty(topology.Mode), volcano.HardNetworkTopologyMode, volcano.SoftNetworkTopologyMode)
	if tier := topology.HighestTierAllowed; tier != nil {
		c.bound(path.Child("highestTierAllowed"), int64(*tier), constraint.Unbounded, "")
		if topology.HighestTierName != "" {
			c.forbid(path.Child("highestTierName"), "highestTierAllowed names the tier too; keep one of the two")
		}
	}
}

func (c volcanoConstraints) task(role *workload.Role, task *volcano.TaskSpec) {
	path := role.Path.Field()
	c.format(path.Child("name"), role.Name, validation.IsDNS1123Label)
	c.Counts = append(c.Counts, replicaCount(role, &task.Replicas))
	if task.MinAvailable != nil && task.Replicas >= 0 {
		c.bound(path.Child("minAvailable"), int64(*task.MinAvailable), role.Pods, "that is how many replicas the task has")
	}
	c.bound(path.Child("maxRetry"), int64(task.MaxRetry), constraint.Unbounded, "")
	restart := cmp.Or(role.Template.Spec.RestartPolicy, corev1.RestartPolicyAlways)
	restartPath := role.TemplatePath.Child("spec", "restartPolicy").Field()
	c.RestartPolicies = append(c.RestartPolicies, choice(restartPath, restart, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure, corev1.RestartPolicyAlways))
	if restart == corev1.RestartPolicyAlways && role.Pods > 0 && slices.ContainsFunc(task.Policies, awaitsCompletion) {
		c.doubt(restartPath, "these pods restart for ever, so the task never completes, and its policy never acts; set Never or OnFailure")
	}
	// Volcano's webhook drops a written zero, so only a file can tell.
	if !c.Accepted && c.w.Meta.UID == "" && c.w.Groups[0].Size() > 0 && !c.w.Written(role.CountPath).Exists() {
		c.doubt(role.CountPath.Field(), "is unset, which means 0, so this task gets no pods; set it")
	}
	c.policies(path, task.Policies)
	c.partitions(path, task)
	c.numaPolicy(role, task)
	c.ownVolumes(role)
}

func (c volcanoConstraints) partitions(parent *field.Path, task *volcano.TaskSpec) {
	policy, path := task.PartitionPolicy, parent.Child("partitionPolicy")
	if policy == nil {
		return
	}
	total, size := int64(policy.TotalPartitions), int64(policy.PartitionSize)
	c.count(path.Child("totalPartitions"), total, 1, constraint.Unbounded, "")
	c.count(path.Child("partitionSize"), size, 1, constraint.Unbounded, "")
	c.networkTopology(path, policy.NetworkTopology)
	if total < 1 || size < 1 {
		return
	}
	c.bound(path.Child("minPartitions"), int64(policy.MinPartitions), total, "that is how many partitions there are")
	c.count(parent.Child("replicas"), int64(task.Replicas), total*size, total*size, "that is totalPartitions × partitionSize")
	if least := int64(policy.MinPartitions) * size; task.MinAvailable != nil && int64(*task.MinAvailable) != least {
		c.forbid(parent.Child("minAvailable"), fmt.Sprintf("must be minPartitions × partitionSize, which is %d; leave it out", least))
	}
}

// numaPolicy states that CPUs can be pinned only to a container that asks for whole ones.
func (c volcanoConstraints) numaPolicy(role *workload.Role, task *volcano.TaskSpec) {
	pinning := []volcano.NumaPolicy{volcano.BestEffort, volcano.Restricted, volcano.SingleNumaNode}
	enumerate(c.constraints, role.Path.Child("topologyPolicy").Field(), unlessEmpty(task.TopologyPolicy), append(pinning, volcano.None)...)
	if !slices.Contains(pinning, task.TopologyPolicy) {
		return
	}
	for path, container := range role.Containers() {
		requests := container.Resources.Requests
		if len(requests) == 0 {
			requests = container.Resources.Limits
		}
		if cpus := requests.Cpu(); cpus.IsZero() || cpus.MilliValue()%1000 != 0 {
			c.need(path.Child("resources", "requests").Key(string(corev1.ResourceCPU)).Field(), "the task's topologyPolicy needs a whole number of CPUs in every container")
		}
	}
}

// ownVolumes states that a template cannot mount what a plugin adds: the webhook judges it before that.
func (c volcanoConstraints) ownVolumes(role *workload.Role) {
	for path, container := range role.Containers() {
		for i, mount := range container.VolumeMounts {
			plugin, derived := strings.CutPrefix(mount.Name, c.w.Name()+"-")
			declared := slices.ContainsFunc(role.Template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
			if derived && !declared && (plugin == svcPlugin || plugin == sshPlugin) && c.plugins.has(plugin) {
				c.forbid(path.Field().Child("volumeMounts").Index(i).Child("name"), "Volcano refuses a mount of its plugin's volume; declare one of your own, from the same source")
			}
		}
	}
}
