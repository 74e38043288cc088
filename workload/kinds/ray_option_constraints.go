package kinds

import (
	"slices"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// Some of these options need one of the operator's feature gates. No object shows those, so they are taken to be on.

func (c rayCluster) needVersion(set constraints, least, feature string) {
	if !c.atLeast(least) {
		set.need(c.path.Child("rayVersion").Field(), "the operator allows "+feature+" only where this is "+least+" or later")
	}
}

func (c rayCluster) constrainAutoscaler(set constraints, head rayGroup) {
	options, path := ptr.Deref(c.AutoscalerOptions, ray.AutoscalerOptions{}), c.path.Child("autoscalerOptions")
	enumerate(set, path.Child("version").Field(), options.Version, ray.AutoscalerVersionV1, ray.AutoscalerVersionV2)
	enumerate(set, path.Child("upscalingMode").Field(), options.UpscalingMode, "Default", "Aggressive", "Conservative")
	set.nonNegative(workload.Field{Path: path.Child("idleTimeoutSeconds"), Value: widen(options.IdleTimeoutSeconds)}, "")
	set.forbidVariables(path.Child("env").Field(), options.Env, operatorsVariable, rayAutoscalerStart)

	switchedOn := slices.Contains([]string{"1", "true"}, podspec.Literal(rayContainer(head.template), rayAutoscalerSwitch))
	if c.autoscales() && options.Version != nil {
		head.forbidVariables(set, "autoscalerOptions.version says this already; remove the variable", rayAutoscalerSwitch)
	} else if !c.autoscales() && switchedOn {
		head.forbidVariables(set, "the cluster has no autoscaler; set enableInTreeAutoscaling, or remove the variable", rayAutoscalerSwitch)
	}
	needSecondVersion := func(path *workload.Path) {
		if !switchedOn && c.autoscalerVersion() != ray.AutoscalerVersionV2 {
			set.forbid(path.Field(), "only autoscaler v2 has this; set autoscalerOptions.version to v2, or remove it")
		}
	}
	for i := range c.WorkerGroupSpecs {
		group, timeout := &c.WorkerGroupSpecs[i], c.workerPath(i).Child("idleTimeoutSeconds")
		if set.nonNegative(workload.Field{Path: timeout, Value: widen(group.IdleTimeoutSeconds)}, ""); group.IdleTimeoutSeconds != nil {
			needSecondVersion(timeout)
		}
		if ptr.Deref(group.Priority, 0) != 0 {
			needSecondVersion(c.workerPath(i).Child("priority"))
			c.needVersion(set, "2.56.0", "a group's priority")
		}
	}
}

const operatorsVariable = "the operator sets this variable itself, and refuses yours; remove it"

func (c rayCluster) constrainFaultTolerance(set constraints, head rayGroup) {
	instead := func(name string) string { return "the operator refuses this; use gcsFaultToleranceOptions." + name }
	if head.forbidVariables(set, instead("redisUsername"), rayRedisUsername); head.parameters["redis-username"] != "" {
		set.forbid(head.parameter("redis-username"), instead("redisUsername"))
	}
	options, path := c.GcsFaultToleranceOptions, c.path.Child("gcsFaultToleranceOptions").Field()
	if options != nil || !c.toleratesFaults() {
		head.forbidVariables(set, instead("redisAddress"), rayRedisAddress)
	}
	if options == nil {
		return
	}
	if head.forbidVariables(set, instead("redisPassword"), rayRedisPassword); head.parameters["redis-password"] != "" {
		set.forbid(head.parameter("redis-password"), instead("redisPassword"))
	}
	for _, key := range []string{rayFaultTolerance, rayStorageNamespace} {
		if c.w.Meta.Annotations[key] != "" {
			set.forbid(field.NewPath("metadata", "annotations").Key(key), "gcsFaultToleranceOptions takes the place of this annotation; remove it")
		}
	}
	enumerate(set, path.Child("backend"), unlessEmpty(options.Backend), ray.GcsFTBackendRedis, ray.GcsFTBackendRocksDB)
	switch {
	case c.embedsStorage():
		constrainEmbeddedStorage(set, options, path, head)
	case options.Storage != nil:
		set.forbid(path.Child("storage"), "only the backend rocksdb has storage of its own; choose that, or remove this")
	case options.RedisAddress == "":
		set.doubt(path.Child("redisAddress"), "is unset, so the head has no Redis, and KubeRay refuses that from 1.8; set it")
	}
}

func constrainEmbeddedStorage(set constraints, options *ray.GcsFaultToleranceOptions, path *field.Path, head rayGroup) {
	onlyRedis := func(name string, written bool) {
		if written {
			set.forbid(path.Child(name), "the backend rocksdb uses no Redis; remove this")
		}
	}
	onlyRedis("redisAddress", options.RedisAddress != "")
	onlyRedis("redisUsername", options.RedisUsername != nil)
	onlyRedis("redisPassword", options.RedisPassword != nil)
	onlyRedis("externalStorageNamespace", options.ExternalStorageNamespace != "")
	storage := ptr.Deref(options.Storage, ray.GcsEmbeddedStorage{})
	if storage.ClaimName != "" && (storage.Size != nil || storage.StorageClassName != nil || len(storage.AccessModes) > 0) {
		set.forbid(path.Child("storage", "claimName"), "size, storageClassName and accessModes describe a new claim; keep those or this")
	}
	enumerate(set, path.Child("storage", "deletionPolicy"), storage.DeletionPolicy, ray.DeleteWithClusterGCSStorageDeletionPolicy, ray.RetainGCSStorageDeletionPolicy)
	head.forbidVariables(set, operatorsVariable, rayStorageVariable, rayStoragePathVariable)
	set.forbidMount(head.mainField(), rayContainer(head.template).VolumeMounts, rayStorageVolume, rayStoragePath)
	if i := slices.IndexFunc(head.template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == rayStorageVolume }); i >= 0 {
		set.forbid(head.specField().Child("volumes").Index(i).Child("name"), "the operator adds a volume of this name; rename yours")
	}
}

func (c constraints) forbidMount(parent *field.Path, mounts []corev1.VolumeMount, volume, path string) {
	for i, mount := range mounts {
		if mount.Name == volume || mount.MountPath == path {
			c.forbid(parent.Child("volumeMounts").Index(i), "the operator mounts its own volume "+volume+" at "+path+"; choose another name and path")
		}
	}
}

func (c rayCluster) constrainAuthentication(set constraints) {
	if c.AuthOptions == nil {
		return
	}
	path := c.path.Child("authOptions").Field()
	enumerate(set, path.Child("mode"), unlessEmpty(c.AuthOptions.Mode), ray.AuthModeDisabled, ray.AuthModeToken)
	switch {
	case !c.hasAccountToken():
	case c.w.Kind.Kind != rayClusterName:
		set.forbid(path.Child("enableK8sTokenAuth"), "the operator supports this only in a RayCluster; remove it")
	case !c.hasToken():
		set.need(path.Child("mode"), "enableK8sTokenAuth needs the mode token")
	case ptr.Deref(c.AuthOptions.SecretName, "") != "":
		set.forbid(path.Child("secretName"), "with enableK8sTokenAuth the token comes from no Secret; remove one of the two")
	default:
		c.needVersion(set, "2.55.0", "enableK8sTokenAuth")
	}
	if c.hasToken() {
		c.needVersion(set, "2.52.0", "the authentication mode token")
	}
}

func (c rayCluster) constrainNetworkPolicy(set constraints) {
	policy, path := c.NetworkPolicy, c.path.Child("networkPolicy").Field()
	if policy == nil {
		return
	}
	enumerate(set, path.Child("mode"), policy.Mode, ray.NetworkPolicyDenyAll, ray.NetworkPolicyDenyAllIngress, ray.NetworkPolicyDenyAllEgress)
	needsDenial := func(path *field.Path, rules *ray.NetworkPolicyRules) {
		switch mode := ptr.Deref(policy.Mode, ray.NetworkPolicyDenyAll); {
		case rules == nil:
		case mode == ray.NetworkPolicyDenyAllEgress && len(rules.IngressRules) > 0:
			set.forbid(path.Child("ingressRules"), "the mode DenyAllEgress lets all traffic in; remove these, or use DenyAll")
		case mode == ray.NetworkPolicyDenyAllIngress && len(rules.EgressRules) > 0:
			set.forbid(path.Child("egressRules"), "the mode DenyAllIngress lets all traffic out; remove these, or use DenyAll")
		}
	}
	needsDenial(path.Child("head"), policy.Head)
	needsDenial(path.Child("worker"), policy.Worker)
	var groups []string
	for i := range c.WorkerGroupSpecs {
		groups = append(groups, c.WorkerGroupSpecs[i].GroupName)
		set.format(c.workerPath(i).Child("groupName").Field(), groups[i], content.IsDNS1123Label)
	}
	var named []constraint.Text
	for i := range policy.WorkerGroups {
		entry, at := &policy.WorkerGroups[i], path.Child("workerGroups").Index(i)
		needsDenial(at, &entry.NetworkPolicyRules)
		set.refer(at.Child("groupName"), entry.GroupName, "a worker group", groups)
		named = append(named, constraint.Text{Path: at.Child("groupName"), Value: entry.GroupName})
	}
	set.Distinct = append(set.Distinct, named)
}

func (c rayCluster) constrainTLS(set constraints, groups []rayGroup) {
	if !c.hasTLS() {
		return
	}
	managed := func(container *field.Path, env []corev1.EnvVar, mounts []corev1.VolumeMount) {
		set.forbidVariables(container.Child("env"), env, operatorsVariable, "RAY_USE_TLS", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY", "RAY_TLS_CA_CERT")
		set.forbidMount(container, mounts, rayTLSVolume, rayTLSPath)
	}
	for _, group := range groups {
		managed(group.mainField(), rayContainer(group.template).Env, rayContainer(group.template).VolumeMounts)
	}
	if options := c.AutoscalerOptions; options != nil {
		managed(c.path.Child("autoscalerOptions").Field(), options.Env, options.VolumeMounts)
	}
}

func (c rayCluster) constrainHistory(set constraints, groups []rayGroup) {
	if c.HistoryServerOptions == nil {
		return
	}
	options, path := c.HistoryServerOptions.CollectorOptions, c.path.Child("historyServerOptions", "collectorOptions").Field()
	if options == nil {
		set.need(path, "describe the collector, or remove historyServerOptions")
		return
	}
	if ptr.Deref(options.Image, "") == "" {
		set.doubt(path.Child("image"), "is unset, which KubeRay refuses before 1.8; set it")
	}
	set.forbidVariables(path.Child("env"), options.Env, operatorsVariable,
		"POD_IP", "FQ_RAY_IP", "RAY_CLUSTER_NAME", "RAY_CLUSTER_NAMESPACE", "RAY_ROLE", "OWNER_KIND", "OWNER_NAME", "EVENTS_PORT")
	collector := &corev1.Container{Env: options.Env}
	for _, alternatives := range collectorNeeds(collector) {
		if !slices.ContainsFunc(options.Env, func(v corev1.EnvVar) bool {
			return slices.Contains(alternatives, v.Name) && (v.Value != "" || v.ValueFrom != nil && v.Name != collectorBackend)
		}) {
			set.need(path.Child("env"), "the collector's storage needs a value for "+strings.Join(alternatives, " or "))
		}
	}
	for _, group := range groups {
		if i := slices.IndexFunc(group.template.Spec.Containers, func(own corev1.Container) bool { return own.Name == rayCollector }); i >= 0 {
			set.forbid(group.specField().Child("containers").Index(i).Child("name"), "the operator adds a container of this name; rename yours")
		}
	}
}

const collectorBackend = "STORAGE_BACKEND"

// collectorNeeds returns lists of variables, of which one each must have a value.
func collectorNeeds(collector *corev1.Container) [][]string {
	const connection, account = "AZURE_STORAGE_CONNECTION_STRING", "AZURE_STORAGE_ACCOUNT_URL"
	switch strings.ToUpper(podspec.Literal(collector, collectorBackend)) {
	case "GCS":
		return [][]string{{"GCS_BUCKET"}}
	case "S3":
		return [][]string{{"S3_REGION"}}
	case "ALIYUNOSS":
		return [][]string{{"OSS_BUCKET"}, {"OSS_ENDPOINT"}, {"OSS_REGION"}}
	case "AZUREBLOB":
		switch strings.ToLower(strings.TrimSpace(podspec.Literal(collector, "AZURE_STORAGE_AUTH_MODE"))) {
		case "connection_string":
			return [][]string{{connection}}
		case "workload_identity", "default":
			return [][]string{{account}}
		}
		return [][]string{{connection, account}}
	}
	return [][]string{{collectorBackend}}
}
