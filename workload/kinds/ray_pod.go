package kinds

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

const (
	rayAutoscaler = "autoscaler"
	rayWaiter     = "wait-gcs-ready"
	rayCollector  = "ray-history-collector"
	// longestRayPrefix is where the operator cuts the start of a pod's name, and an account's or a Secret's whole name.
	longestRayPrefix = 50

	rayStorageVolume, rayStoragePath = "gcs-storage", "/data/gcs"
	rayTLSVolume, rayTLSPath         = "ray-tls", "/etc/ray/tls"
	rayTokenVolume                   = "ray-token"
)

func rayShell() []string { return []string{"/bin/bash", "-c", "--"} }

// rayNode is one pod of a cluster.
type rayNode struct {
	rayCluster
	at       workload.Position
	nodeType ray.RayNodeType
	group    string
	// hosts is above 1 in a slice.
	hosts                         int64
	labels, resources, parameters map[string]string
	// submitter is set on a head that submits its job itself.
	submitter *corev1.Container
}

func (c rayCluster) node(at workload.Position) rayNode {
	if at.Role.Name == rayHead {
		head := &c.HeadGroupSpec
		return rayNode{rayCluster: c, at: at, nodeType: ray.HeadNode, group: rayHeadGroup, labels: head.Labels, resources: head.Resources, parameters: head.RayStartParams}
	}
	i := at.Role.Path.Index()
	group := &c.WorkerGroupSpecs[i]
	return rayNode{
		rayCluster: c, at: at, nodeType: ray.WorkerNode, group: group.GroupName, hosts: c.hosts(i),
		labels: group.Labels, resources: group.Resources, parameters: group.RayStartParams,
	}
}

func (n rayNode) isHead() bool { return n.nodeType == ray.HeadNode }

func (c rayCluster) uid() types.UID {
	if c.w.Kind.Kind == rayClusterName {
		return uidOf(c.w)
	}
	return names.PlaceholderUID
}

func (c rayCluster) headService() string {
	if own := c.HeadGroupSpec.HeadService; own != nil && own.Name != "" {
		return own.Name
	}
	return c.name + "-head-svc"
}

func (c rayCluster) headAddress() string {
	return c.headService() + "." + cmp.Or(c.w.Meta.Namespace, "default") + ".svc.cluster.local"
}

func (c rayCluster) headPort() string {
	return cmp.Or(c.HeadGroupSpec.RayStartParams["port"], "6379")
}

func (c rayCluster) dashboardPort() string {
	return portNamed(rayContainer(&c.HeadGroupSpec.Template), rayDashboardPort)
}

// portNamed returns the number of a container's port that has the name of a usual one, or else the usual number.
func portNamed(container *corev1.Container, usual corev1.ContainerPort) string {
	if i := slices.IndexFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.Name == usual.Name }); i >= 0 {
		usual = container.Ports[i]
	}
	return itoa(int64(usual.ContainerPort))
}

func rayPodPrefix(name string, nodeType ray.RayNodeType) string {
	return strings.ToLower(name[:min(len(name), longestRayPrefix)]) + "-" + string(nodeType) + "-"
}

// rayShortName keeps the end of a long name, behind a letter.
func rayShortName(name string, longest int) string {
	if name = name[max(len(name)-longest, 0):]; name != "" && (name[0] < 'a' || name[0] > 'z') {
		return "r" + name[1:]
	}
	return name
}

func (n rayNode) complete(pod *corev1.Pod) {
	setController(pod, rayClusterKind.GroupVersionKind, n.name, n.uid())
	n.identify(pod)
	if n.neverRestarts() || n.submitter != nil {
		pod.Spec.RestartPolicy = cmp.Or(pod.Spec.RestartPolicy, corev1.RestartPolicyNever) // Any other is refused.
	}
	if len(pod.Spec.Containers) == 0 {
		return
	}
	if n.submitter != nil {
		pod.Spec.Containers = append(pod.Spec.Containers, *n.submitter)
	}
	if !n.isHead() {
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, n.waiter(&pod.Spec.Containers[0]))
	} else if n.autoscales() {
		pod.Spec.ServiceAccountName = rayShortName(cmp.Or(pod.Spec.ServiceAccountName, n.name), longestRayPrefix)
		pod.Spec.Containers = append(pod.Spec.Containers, n.autoscaler(pod.Spec.Containers[0].Image))
	}
	n.addOwnToken(&pod.Spec.Containers[0])
	n.addVolumes(&pod.Spec)
}

func (n rayNode) identify(pod *corev1.Pod) {
	own := pod.Labels
	pod.Labels = map[string]string{
		"ray.io/is-ray-node": "yes", "ray.io/identifier": n.name + "-" + string(n.nodeType), "app.kubernetes.io/name": "kuberay", createdByLabel: rayOperator,
	}
	merge(&pod.Labels, own)
	merge(&pod.Labels, n.labels)
	merge(&pod.Labels, map[string]string{rayClusterLabel: n.name, rayNodeTypeLabel: string(n.nodeType), rayGroupLabel: n.group})
	if n.creator == rayServiceName {
		pod.Labels["ray.io/serve"] = strconv.FormatBool(!n.isHead())
	}
	if strings.EqualFold(n.w.Meta.Annotations[rayOwnCommand], "true") {
		setEntry(&pod.Annotations, rayOwnCommand, "true")
	}
	if n.isHead() {
		pod.GenerateName = rayPodPrefix(n.name, n.nodeType)
		setEntry(&pod.Annotations, rayFaultTolerance, strconv.FormatBool(n.toleratesFaults()))
		return
	}
	pod.GenerateName = rayPodPrefix(n.name+"-"+n.group, n.nodeType)
	switch {
	case n.hosts > 1:
		merge(&pod.Labels, map[string]string{rayReplicaLabel: itoa(n.at.Replica), rayReplicaNameLabel: n.group + raySuffix, rayHostLabel: itoa(n.at.Index)})
	case n.at.Role.Indexes > 0:
		pod.Labels[rayReplicaLabel] = itoa(n.at.Replica)
	default:
		pod.Labels[rayReplicaLabel] = itoa(n.at.Index)
	}
}

// waiter has the gist of the operator's script. It gets Ray's variables and mounts later, so that what the user
// names in those does not pass for the operator's.
func (n rayNode) waiter(main *corev1.Container) corev1.Container {
	return corev1.Container{
		Name: rayWaiter, Image: main.Image, ImagePullPolicy: main.ImagePullPolicy, SecurityContext: main.SecurityContext.DeepCopy(),
		Command: rayShell(), Args: []string{"until ray health-check --address " + n.headAddress() + ":" + n.headPort() + "; do sleep 5; done"},
		Resources: corev1.ResourceRequirements{Requests: cpuAndMemory("200m", "256Mi"), Limits: cpuAndMemory("200m", "256Mi")},
	}
}

const rayAutoscalerCommand = "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) --cluster-namespace $(RAY_CLUSTER_NAMESPACE)"

func (n rayNode) autoscaler(image string) corev1.Container {
	options := cmp.Or(n.AutoscalerOptions, &ray.AutoscalerOptions{}).DeepCopy()
	container := corev1.Container{
		Name: rayAutoscaler, Image: ptr.Deref(options.Image, image), ImagePullPolicy: ptr.Deref(options.ImagePullPolicy, corev1.PullIfNotPresent),
		Command: rayShell(), Args: []string{rayAutoscalerCommand},
		Env: options.Env, EnvFrom: options.EnvFrom, VolumeMounts: options.VolumeMounts, SecurityContext: options.SecurityContext,
		Resources: ptr.Deref(options.Resources, corev1.ResourceRequirements{Requests: cpuAndMemory("500m", "512Mi"), Limits: cpuAndMemory("500m", "512Mi")}),
	}
	if len(options.Command) > 0 {
		container.Command = options.Command
	}
	if len(options.Args) > 0 {
		container.Args = options.Args
	}
	return container
}

// addVolumes adds those of the features behind gates too, since a container of the user's may mount them.
func (n rayNode) addVolumes(spec *corev1.PodSpec) {
	main := &spec.Containers[0]
	if n.isHead() && n.embedsStorage() {
		storage := ptr.Deref(n.GcsFaultToleranceOptions.Storage, ray.GcsEmbeddedStorage{})
		shareVolume(spec, main, claimVolume(rayStorageVolume, cmp.Or(storage.ClaimName, n.name+"-gcs-pvc")), rayStoragePath)
	}
	if n.hasToken() && n.hasAccountToken() {
		token := &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}}}}
		offerVolume(spec, corev1.Volume{Name: rayTokenVolume, VolumeSource: corev1.VolumeSource{Projected: token}})
	}
	if n.hasTLS() {
		keys := &corev1.SecretVolumeSource{SecretName: "ray-" + string(n.nodeType) + "-secret-" + n.name}
		shareVolume(spec, main, corev1.Volume{Name: rayTLSVolume, VolumeSource: corev1.VolumeSource{Secret: keys}}, rayTLSPath)
	}
	if _, elsewhere := n.parameters["plasma-directory"]; !elsewhere {
		memory := &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory, SizeLimit: memoryOf(main)}
		shareVolume(spec, main, corev1.Volume{Name: "shared-mem", VolumeSource: corev1.VolumeSource{EmptyDir: memory}}, podspec.SharedMemoryPath)
	}
	logs, scaler := corev1.Volume{Name: "ray-logs", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}, n.isHead() && n.autoscales()
	if scaler || n.HistoryServerOptions != nil {
		shareVolume(spec, main, logs, "/tmp/ray")
	}
	if scaler {
		shareVolume(spec, &spec.Containers[len(spec.Containers)-1], logs, "/tmp/ray")
	}
}

func memoryOf(container *corev1.Container) *resource.Quantity {
	for _, list := range []corev1.ResourceList{container.Resources.Limits, container.Resources.Requests} {
		if memory, found := list[corev1.ResourceMemory]; found {
			return &memory
		}
	}
	return nil
}

// shareVolume mounts a volume, unless the container has something at that path.
func shareVolume(spec *corev1.PodSpec, container *corev1.Container, volume corev1.Volume, path string) {
	if !slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.MountPath == path }) {
		offerVolume(spec, volume)
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume.Name, MountPath: path})
	}
}

// offerVolume gives way to a volume of the same name.
func offerVolume(spec *corev1.PodSpec, volume corev1.Volume) {
	if !slices.ContainsFunc(spec.Volumes, func(own corev1.Volume) bool { return own.Name == volume.Name }) {
		spec.Volumes = append(spec.Volumes, volume)
	}
}
