package kinds

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// KubeRay keeps these names in a package that would bring its whole operator along.
const (
	rayClusterLabel     = "ray.io/cluster"
	rayNodeTypeLabel    = "ray.io/node-type"
	rayGroupLabel       = "ray.io/group"
	rayReplicaLabel     = "ray.io/worker-group-replica-index"
	rayReplicaNameLabel = "ray.io/worker-group-replica-name"
	rayHostLabel        = "ray.io/replica-host-index"
	rayCreatorKindLabel = "ray.io/originated-from-crd"
	rayCreatorNameLabel = "ray.io/originated-from-cr-name"
	rayGangLabel        = "ray.io/gang-scheduling-enabled"
	raySchedulerLabel   = "ray.io/scheduler-name"
	rayFaultTolerance   = "ray.io/ft-enabled"
	rayStorageNamespace = "ray.io/external-storage-namespace"
	rayOwnCommand       = "ray.io/overwrite-container-cmd"
	rayOperator         = "kuberay-operator"
	rayHeadGroup        = "headgroup"
	createdByLabel      = "app.kubernetes.io/created-by"
	longestRayCluster   = 53
	// raySuffix stands for the random end of a name that the operator makes up.
	raySuffix = "-xxxxx"
	// gkeReplicaLabel shows that GKE's TPU webhook for Ray has numbered and placed a pod.
	gkeReplicaLabel = "replicaIndex"
)

const (
	rayHead      = "head"
	raySubmitter = "submitter"
)

const (
	rayClusterName = "RayCluster"
	rayJobName     = "RayJob"
	rayServiceName = "RayService"
)

var rayListKeys = map[string]string{"workerGroupSpecs": "groupName", "workerGroups": "groupName"}

// rayCluster is a cluster's spec in any of the three kinds that have one.
type rayCluster struct {
	*ray.RayClusterSpec
	w    *workload.Workload
	path *workload.Path
	// name is that of the RayCluster, and creator the kind that the user wrote.
	name, creator string
}

func (c rayCluster) headPath() *workload.Path { return c.path.Child("headGroupSpec") }

func (c rayCluster) workerPath(i int) *workload.Path {
	return c.path.Child("workerGroupSpecs").Item(i, "groupName="+c.WorkerGroupSpecs[i].GroupName)
}

func (c rayCluster) autoscales() bool { return ptr.Deref(c.EnableInTreeAutoscaling, false) }

func (c rayCluster) autoscalerVersion() ray.AutoscalerVersion {
	return ptr.Deref(ptr.Deref(c.AutoscalerOptions, ray.AutoscalerOptions{}).Version, "")
}

// neverRestarts says that the autoscaler takes a container that restarts for a node that is lost.
func (c rayCluster) neverRestarts() bool {
	return c.autoscales() && c.autoscalerVersion() == ray.AutoscalerVersionV2 && !c.atLeast("2.56.0")
}

func (c rayCluster) toleratesFaults() bool {
	return c.GcsFaultToleranceOptions != nil || strings.EqualFold(c.w.Meta.Annotations[rayFaultTolerance], "true")
}

func (c rayCluster) embedsStorage() bool {
	return c.GcsFaultToleranceOptions != nil && c.GcsFaultToleranceOptions.Backend == ray.GcsFTBackendRocksDB
}

func (c rayCluster) hasToken() bool {
	return c.AuthOptions != nil && c.AuthOptions.Mode == ray.AuthModeToken
}

func (c rayCluster) hasAccountToken() bool {
	return c.AuthOptions != nil && ptr.Deref(c.AuthOptions.EnableK8sTokenAuth, false)
}

func (c rayCluster) hasTLS() bool {
	return c.TLSOptions != nil && ptr.Deref(c.TLSOptions.Enabled, false)
}

// atLeast is false for a cluster that does not say which Ray it runs.
func (c rayCluster) atLeast(least string) bool {
	stated, err := version.ParseGeneric(c.RayVersion)
	return err == nil && stated.AtLeast(version.MustParseGeneric(least))
}

// rayContainer returns a template's first container, in which Ray runs, or an empty one.
func rayContainer(template *corev1.PodTemplateSpec) *corev1.Container {
	if len(template.Spec.Containers) == 0 {
		return &corev1.Container{}
	}
	return &template.Spec.Containers[0]
}

// translate adds one group with the head and all workers that stand alone, and one for each worker group of slices.
// They all start together.
func (c rayCluster) translate() {
	c.defaultHosts()
	head := &workload.Role{
		Name: rayHead, Template: &c.HeadGroupSpec.Template, Path: c.headPath(), TemplatePath: c.headPath().Child("template"), CountPath: c.headPath(),
		Pods: 1, NeverExits: true, OwnServiceAccount: c.autoscales() && c.HeadGroupSpec.Template.Spec.ServiceAccountName == "",
		Sidecars: map[string]*workload.Path{rayAutoscaler: c.path.Child("autoscalerOptions")},
	}
	single, sliced := []*workload.Role{head}, []int(nil)
	for i := range c.WorkerGroupSpecs {
		if c.hosts(i) > 1 || hasChips(&c.WorkerGroupSpecs[i].Template.Spec) {
			sliced = append(sliced, i)
			continue
		}
		role := c.workerRole(i)
		role.Pods, role.CountPath = c.replicas(i)
		role.Pods *= c.hosts(i)
		single = append(single, role)
	}
	c.w.AddGroup(1, nil, single...)
	for _, role := range single {
		role.FirstRank = 0 // These pods have no rank, and a plan that followed the counts would change the templates.
	}
	for _, i := range sliced {
		role := c.workerRole(i)
		role.Pods, role.Indexes, role.CountPath = c.hosts(i), c.hosts(i), role.Path.Child("numOfHosts")
		replicas, path := c.replicas(i)
		c.w.AddGroup(replicas, path, role).Sparse = true
	}
	_, ganged := c.w.Meta.Labels[rayGangLabel]
	for _, group := range c.w.Groups {
		group.SharesStage, group.OwnGang = true, ganged || c.w.Meta.Labels[raySchedulerLabel] != ""
	}
	c.w.OwnRendezvous, c.w.OperatorGangs, c.w.Unqueueable = true, true, c.whyUnqueueable()
	// Kueue's webhook writes a null for parameters that are left out, and the schema then refuses the object.
	for _, group := range c.groups() {
		c.w.Fields.ForQueue = append(c.w.Fields.ForQueue,
			workload.Assignment{Path: group.path.Child("rayStartParams"), Value: json.RawMessage("{}"), Settled: group.parameters != nil})
	}
}

func hasChips(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return podspec.Amount(&c, "google.com/tpu") > 0 })
}

func (c rayCluster) workerRole(i int) *workload.Role {
	group, path := &c.WorkerGroupSpecs[i], c.workerPath(i)
	role := &workload.Role{Name: rayRoleName(group.GroupName), Template: &group.Template, Path: path, TemplatePath: path.Child("template"), NeverExits: true}
	if c.autoscales() {
		least, most := rayRange(group)
		role.Scaling = &workload.Scaling{Min: max(least, 0) * c.hosts(i), Max: max(most, 0) * c.hosts(i), MaxPath: path.Child("maxReplicas")}
	}
	return role
}

// rayRoleName keeps a worker group apart from the roles that the kinds have by themselves.
func rayRoleName(group string) string {
	if strings.EqualFold(group, rayHead) || strings.EqualFold(group, raySubmitter) {
		return group + "-workers"
	}
	return cmp.Or(group, "workers")
}

func rayRange(group *ray.WorkerGroupSpec) (least, most int64) {
	return int64(ptr.Deref(group.MinReplicas, 0)), int64(ptr.Deref(group.MaxReplicas, math.MaxInt32))
}

// replicas returns how many the operator makes of a worker group, and the field that decides it.
func (c rayCluster) replicas(i int) (int64, *workload.Path) {
	group, path := &c.WorkerGroupSpecs[i], c.workerPath(i)
	least, most := rayRange(group)
	switch asked := int64(ptr.Deref(group.Replicas, 0)); {
	case ptr.Deref(group.Suspend, false):
		return 0, path.Child("suspend")
	case asked < least:
		return max(least, 0), path.Child("minReplicas")
	case asked > most:
		return max(most, 0), path.Child("maxReplicas")
	default:
		return max(asked, 0), path.Child("replicas")
	}
}

// hosts returns the pods of each replica.
func (c rayCluster) hosts(i int) int64 {
	return int64(max(c.WorkerGroupSpecs[i].NumOfHosts, 0))
}

// defaultHosts applies the schema's default. The Go field cannot tell zero from unset, so a zero is also lost on
// the way from a parent to its cluster.
func (c rayCluster) defaultHosts() {
	groups := c.WorkerGroupSpecs
	if !slices.ContainsFunc(groups, func(group ray.WorkerGroupSpec) bool { return group.NumOfHosts == 0 }) {
		return
	}
	for i, written := range c.w.Written(c.path.Child("workerGroupSpecs")).Array() {
		if i < len(groups) && groups[i].NumOfHosts == 0 && (c.w.Kind.Kind != rayClusterName || written.Get("numOfHosts").Type == gjson.Null) {
			groups[i].NumOfHosts = 1
		}
	}
}

func (c rayCluster) whyUnqueueable() string {
	const mostWorkerGroups = 7 // A Workload has eight pod sets.
	switch {
	case c.autoscales() && c.w.Meta.Annotations["kueue.x-k8s.io/elastic-job"] != "true":
		return "Kueue takes a cluster that autoscales only as an elastic job"
	case len(c.WorkerGroupSpecs) > mostWorkerGroups:
		return "Kueue takes at most seven worker groups"
	case slices.ContainsFunc(c.WorkerGroupSpecs, func(group ray.WorkerGroupSpec) bool { return group.GroupName == rayHead }):
		return "Kueue takes no worker group named head"
	}
	return ""
}

// onlyAutoscaled says whether two specs differ in nothing but what the autoscaler writes.
func onlyAutoscaled(a, b *ray.RayClusterSpec) bool {
	unscaled := func(spec ray.RayClusterSpec) ray.RayClusterSpec {
		spec.WorkerGroupSpecs = slices.Clone(spec.WorkerGroupSpecs)
		for i := range spec.WorkerGroupSpecs {
			spec.WorkerGroupSpecs[i].Replicas, spec.WorkerGroupSpecs[i].ScaleStrategy = nil, ray.ScaleStrategy{}
		}
		return spec
	}
	return ptr.Deref(a.EnableInTreeAutoscaling, false) && equality.Semantic.DeepEqual(unscaled(*a), unscaled(*b))
}

// locateRayPod takes the pod of a cluster for one of the workload with that name.
func locateRayPod(pod *corev1.Pod, name string) (workload.Member, bool) {
	cluster := pod.Labels[rayClusterLabel]
	member := workload.Member{
		Workload: name, Role: rayHead, Group: cluster, GangScope: cluster, Attempt: controllerUID(pod), Index: workload.NoIndex, HeldBy: rayClusterKind,
	}
	switch nodeType := ray.RayNodeType(pod.Labels[rayNodeTypeLabel]); nodeType {
	case ray.HeadNode:
	case ray.WorkerNode:
		member.Role = strings.ToLower(rayRoleName(pod.Labels[rayGroupLabel]))
		if pod.Labels[rayHostLabel] != "" || hasChips(&pod.Spec) {
			locateInSlice(pod, &member)
		}
	case ray.RedisCleanupNode:
		member.Role, member.Chore = string(nodeType), true
	default:
		return member, false
	}
	return member, name != ""
}

func locateInSlice(pod *corev1.Pod, member *workload.Member) {
	replica := parseIndex(pod.Labels[rayReplicaLabel])
	// Without the operator's indexes, which a feature gate can turn off, all slices would pass for one.
	if member.OwnPlacement = replica == workload.NoIndex || pod.Labels[gkeReplicaLabel] != ""; member.OwnPlacement {
		member.OwnTPUVariables = true
	}
	if replica != workload.NoIndex {
		member.Replica, member.Index = replica, max(parseIndex(pod.Labels[rayHostLabel]), 0)
	}
	member.Group += "-" + member.Role + "-" + itoa(member.Replica)
}

// locateInParent finds the parent's name in its cluster's, since no label of a pod holds it.
func locateInParent(pod *corev1.Pod) (workload.Member, bool) {
	cluster := pod.Labels[rayClusterLabel]
	return locateRayPod(pod, cluster[:max(len(cluster)-len(raySuffix), 0)])
}

// rayHostname serves the hosts of a slice, whose Service is their own. GKE's webhook gives the same names.
func rayHostname(role string, replica, index int64) string {
	return role + "-" + itoa(replica) + "-" + itoa(index)
}

// madeByKubeRay selects a parent's pods among others. A template can change this label, but not remove it.
var madeByKubeRay = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: createdByLabel, Operator: metav1.LabelSelectorOpExists}}}
