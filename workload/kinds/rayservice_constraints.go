package kinds

import (
	"slices"
	"strconv"
	"time"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

func (a rayServiceAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c := constraints{set}
	spec, cluster := &w.Object.(*ray.RayService).Spec, a.cluster(w)
	c.rayKind(w, longestRayCluster-len(raySuffix))
	c.rayManager(specPath, spec.ManagedBy)
	cluster.constrain(c)
	if own := cluster.HeadGroupSpec.HeadService; own != nil && own.Name != "" {
		c.forbid(cluster.headPath().Child("headService", "metadata", "name").Field(), "the two clusters of an upgrade cannot share a Service; remove this")
	}
	if head := cluster.groups()[0]; spec.ServeService == nil && !slices.ContainsFunc(headPorts(head), servesRay) {
		c.need(head.mainField().Child("ports"), "the operator publishes the applications only on a port named serve; add {name: serve, containerPort: 8000}")
	}
	c.format(specField.Child("serveConfigV2"), spec.ServeConfigV2, isYAMLMapping)
	c.nonNegative(workload.Field{Path: specPath.Child("rayClusterDeletionDelaySeconds"), Value: widen(spec.RayClusterDeletionDelaySeconds)}, "")
	const timeout = "ray.io/initializing-timeout"
	if value := w.Meta.Annotations[timeout]; value != "" {
		c.format(field.NewPath("metadata", "annotations").Key(timeout), value, isRayTimeout)
	}
	if spec.UpgradeStrategy != nil {
		constrainRayUpgrade(c, spec.UpgradeStrategy, cluster)
	}
}

func isRayTimeout(text string) []string {
	duration, _ := time.ParseDuration(text)
	if seconds, _ := strconv.Atoi(text); duration > 0 || seconds > 0 {
		return nil
	}
	return []string{"must be a number of seconds or a duration such as 30m, above zero"}
}

func constrainRayUpgrade(c constraints, strategy *ray.RayServiceUpgradeStrategy, cluster rayCluster) {
	const inSteps, whole = ray.RayServiceNewClusterWithIncrementalUpgrade, 100
	choose(c, specField.Child("upgradeStrategy", "type"), strategy.Type, ray.RayServiceNewCluster, inSteps, ray.RayServiceUpgradeNone)
	if ptr.Deref(strategy.Type, "") != inSteps {
		return
	}
	if !cluster.autoscales() {
		c.need(cluster.path.Child("enableInTreeAutoscaling").Field(), "an upgrade in steps needs the autoscaler; set this to true")
	}
	options, path := strategy.ClusterUpgradeOptions, specPath.Child("upgradeStrategy", "clusterUpgradeOptions")
	if options == nil {
		c.need(path.Field(), "an upgrade in steps needs its step size, interval and gateway")
		return
	}
	surge := int64(ptr.Deref(options.MaxSurgePercent, whole))
	c.bound(path.Child("maxSurgePercent").Field(), surge, whole, "")
	c.Bounds = append(c.Bounds,
		constraint.Bound{
			Path: path.Child("stepSizePercent").Field(), Value: int64(ptr.Deref(options.StepSizePercent, 0)), Unset: options.StepSizePercent == nil,
			Max: min(max(surge, 0), whole), Reason: "that is maxSurgePercent",
		},
		constraint.Bound{Path: path.Child("intervalSeconds").Field(), Value: int64(ptr.Deref(options.IntervalSeconds, 0)), Unset: options.IntervalSeconds == nil, Min: 1, Max: constraint.Unbounded})
	if options.GatewayClassName == "" && !cluster.w.Written(path.Child("gatewayRef")).Exists() { // That field is newer than our Go types.
		c.need(path.Child("gatewayClassName").Field(), "an upgrade in steps moves the traffic through a Gateway; name its class")
	}
}
