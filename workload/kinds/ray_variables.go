package kinds

import (
	"cmp"
	"slices"
	"strconv"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

const (
	rayAutoscalerSwitch    = "RAY_enable_autoscaler_v2"
	rayAutoscalerStart     = "KUBERAY_GEN_AUTOSCALER_START_CMD"
	rayRedisAddress        = "RAY_REDIS_ADDRESS"
	rayRedisUsername       = "REDIS_USERNAME"
	rayRedisPassword       = "REDIS_PASSWORD"
	rayStorageVariable     = "RAY_gcs_storage"
	rayStoragePathVariable = "RAY_gcs_storage_path"
)

// The ports of a head that lists none.
var (
	rayDashboardPort = corev1.ContainerPort{Name: "dashboard", ContainerPort: 8265}
	rayMetricsPort   = corev1.ContainerPort{Name: "metrics", ContainerPort: 8080}
	rayServePort     = corev1.ContainerPort{Name: "serve", ContainerPort: 8000}
	rayHeadPorts     = []corev1.ContainerPort{
		{Name: "client", ContainerPort: 10001}, {Name: "gcs-server", ContainerPort: 6379}, rayDashboardPort, rayMetricsPort, rayServePort,
	}
)

// configure builds Ray's variables anew from the template's, in the operator's order.
func (n rayNode) configure(pod *corev1.Pod) {
	if len(pod.Spec.Containers) == 0 {
		return
	}
	main, written := &pod.Spec.Containers[0], rayContainer(n.at.Role.Template).DeepCopy()
	main.Env = slices.Clone(written.Env)
	if n.submitter != nil {
		n.addToken(&pod.Spec.Containers[len(n.at.Role.Template.Spec.Containers)])
	}
	if !n.isHead() {
		waiter := &pod.Spec.InitContainers[len(pod.Spec.InitContainers)-1]
		waiter.Env, waiter.VolumeMounts = written.Env, written.VolumeMounts
		n.addToken(waiter)
	} else if n.autoscales() {
		n.configureAutoscaler(main, &pod.Spec.Containers[len(pod.Spec.Containers)-1])
	}
	n.tolerateFaults(pod, main)
	if !slices.ContainsFunc(main.Ports, func(port corev1.ContainerPort) bool { return port.Name == rayMetricsPort.Name }) {
		main.Ports = append(main.Ports, rayMetricsPort)
	}
	n.addToken(main)
	for i := range pod.Spec.InitContainers {
		pod.Spec.InitContainers[i].Env = append(pod.Spec.InitContainers[i].Env, n.headVariables()...)
	}
	n.addRayVariables(main, n.start(pod, main))
	n.addProbes(main)
}

func (n rayNode) headVariables() []corev1.EnvVar {
	return variables("FQ_RAY_IP", n.headAddress(), "RAY_IP", n.headService())
}

func rayClusterVariables() []corev1.EnvVar {
	return []corev1.EnvVar{podspec.FromField("RAY_CLUSTER_NAME", "metadata.labels['"+rayClusterLabel+"']"), podspec.FromField("RAY_CLUSTER_NAMESPACE", "metadata.namespace")}
}

func (n rayNode) configureAutoscaler(main, autoscaler *corev1.Container) {
	own := autoscaler.Env
	autoscaler.Env = append(rayClusterVariables(), podspec.FromField("RAY_HEAD_POD_NAME", "metadata.name"))
	autoscaler.Env = append(autoscaler.Env, variables("KUBERAY_CRD_VER", "v1", rayAutoscalerStart, rayAutoscalerCommand)...)
	n.addToken(autoscaler)
	autoscaler.Env = append(autoscaler.Env, own...)
	if version := n.autoscalerVersion(); version != "" {
		main.Env = append(main.Env, variables(rayAutoscalerSwitch, strconv.FormatBool(version == ray.AutoscalerVersionV2))...)
	}
}

func (n rayNode) tolerateFaults(pod *corev1.Pod, main *corev1.Container) {
	switch {
	case !n.toleratesFaults():
	case !n.isHead():
		offerVariables(main, variables("RAY_gcs_rpc_server_reconnect_timeout_s", "600")...)
	case n.embedsStorage():
		offerVariables(main, variables(rayStorageVariable, string(ray.GcsFTBackendRocksDB), rayStoragePathVariable, rayStoragePath)...)
	default:
		n.useRedis(pod, main)
	}
}

func (n rayNode) useRedis(pod *corev1.Pod, main *corev1.Container) {
	options := ptr.Deref(n.GcsFaultToleranceOptions, ray.GcsFaultToleranceOptions{})
	namespace := cmp.Or(options.ExternalStorageNamespace, n.w.Meta.Annotations[rayStorageNamespace], string(n.uid()))
	setEntry(&pod.Annotations, rayStorageNamespace, namespace)
	offerVariables(main, variables("RAY_external_storage_namespace", namespace)...)
	if n.GcsFaultToleranceOptions != nil {
		main.Env = append(main.Env, variables(rayRedisAddress, options.RedisAddress)...)
	} else if password, found := n.parameters["redis-password"]; found {
		offerVariables(main, variables(rayRedisPassword, password)...)
	}
	addCredential(main, rayRedisUsername, options.RedisUsername)
	addCredential(main, rayRedisPassword, options.RedisPassword)
}

func addCredential(container *corev1.Container, name string, credential *ray.RedisCredential) {
	if credential != nil {
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: credential.Value, ValueFrom: credential.ValueFrom.DeepCopy()})
	}
}

// addOwnToken is addToken where the operator makes the Secret, so that nobody is asked for that.
func (c rayCluster) addOwnToken(container *corev1.Container) {
	if c.hasToken() && !c.hasAccountToken() && ptr.Deref(c.AuthOptions.SecretName, "") == "" {
		c.addToken(container)
	}
}

func (c rayCluster) addToken(container *corev1.Container) {
	if !c.hasToken() {
		return
	}
	offerVariables(container, variables("RAY_AUTH_MODE", string(ray.AuthModeToken))...)
	if !c.hasAccountToken() {
		secret := corev1.LocalObjectReference{Name: cmp.Or(ptr.Deref(c.AuthOptions.SecretName, ""), rayShortName(c.name, longestRayPrefix))}
		offerVariables(container, corev1.EnvVar{
			Name: "RAY_AUTH_TOKEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: secret, Key: "auth_token"}},
		})
		return
	}
	offerVariables(container, variables("RAY_ENABLE_K8S_TOKEN_AUTH", "true")...)
	if !slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == rayTokenVolume }) {
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: rayTokenVolume, MountPath: "/var/run/secrets/ray.io/serviceaccount", ReadOnly: true})
	}
}

// addRayVariables leaves out the one in which the operator reports its own version.
func (n rayNode) addRayVariables(main *corev1.Container, start string) {
	head := "127.0.0.1"
	if !n.isHead() {
		head, main.Env = n.headAddress(), append(main.Env, n.headVariables()...)
	}
	main.Env = slices.Concat(main.Env, rayClusterVariables(), []corev1.EnvVar{
		podspec.FromField("RAY_CLOUD_INSTANCE_ID", "metadata.name"),
		podspec.FromField("RAY_NODE_TYPE_NAME", "metadata.labels['"+rayGroupLabel+"']"),
		{Name: "KUBERAY_GEN_RAY_START_CMD", Value: start},
	})
	offerVariables(main, variables("RAY_PORT", n.headPort())...)
	if n.creator == rayServiceName {
		offerVariables(main, variables("RAY_timeout_ms_task_wait_for_death_info", "0", "RAY_gcs_server_request_timeout_seconds", "5", "RAY_SERVE_KV_TIMEOUT_S", "5")...)
	}
	offerVariables(main, variables("RAY_ADDRESS", head+":"+n.headPort(), "RAY_USAGE_STATS_KUBERAY_IN_USE", "1", "RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE", "1")...)
}

// offerVariables gives way to variables of the same names.
func offerVariables(container *corev1.Container, offered ...corev1.EnvVar) {
	for _, variable := range offered {
		if !podspec.Sets(container, variable.Name) {
			container.Env = append(container.Env, variable)
		}
	}
}
