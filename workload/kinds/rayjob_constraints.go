package kinds

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

func (rayJobAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c, job := constraints{set}, rayJobOf(w)
	c.rayKind(w, longestRayCluster-len(raySuffix))
	c.rayManager(specPath, job.ManagedBy)
	if job.RayClusterSpec != nil {
		job.cluster.constrain(c)
	} else if !job.borrows() {
		c.need(job.cluster.path.Field(), "describe a cluster here, or name one in clusterSelector")
	}
	if job.borrows() {
		job.constrainBorrowing(c)
	}
	job.constrainMode(c, w)
	job.constrainEnding(c, w)
	c.format(specField.Child("runtimeEnvYAML"), job.RuntimeEnvYAML, isYAMLMapping)
	if job.submitsEntrypoint() {
		job.constrainEntrypoint(c)
	}
}

func (j rayJob) constrainBorrowing(c constraints) {
	if j.ClusterSelector[rayClusterLabel] == "" {
		c.need(specField.Child("clusterSelector").Key(rayClusterLabel), "the operator reads only this key; give it the cluster's name")
	}
	if j.Suspend {
		c.forbid(specField.Child("suspend"), "a job on an existing cluster cannot be suspended; remove this")
	}
	if ptr.Deref(j.BackoffLimit, 0) > 0 {
		c.forbid(specField.Child("backoffLimit"), "a retry needs a new cluster, and clusterSelector names an existing one; remove this")
	}
	if j.mode() == ray.SidecarMode {
		c.forbid(specField.Child("submissionMode"), "no sidecar can be added to the head of an existing cluster; use K8sJobMode")
	}
}

func (j rayJob) constrainMode(c constraints, w *workload.Workload) {
	choose(c, specField.Child("submissionMode"), unlessEmpty(j.SubmissionMode), ray.K8sJobMode, ray.HTTPMode, ray.InteractiveMode, ray.SidecarMode)
	if role := w.Role(raySubmitter); role != nil {
		child := jobChild(role.Job, *role.Job.JobSpec, "in the submitter's Job")
		child.Origins = slices.Insert(child.Origins, 0, constraint.Origin{Field: "spec.template", Path: role.TemplatePath.Field()})
		c.Children = append(c.Children, child)
	}
	if j.mode() == ray.InteractiveMode && ptr.Deref(j.BackoffLimit, 0) > 0 {
		c.forbid(specField.Child("backoffLimit"), "the operator retries no job in InteractiveMode; remove this")
	}
	if j.mode() != ray.SidecarMode {
		return
	}
	const noJob = "SidecarMode makes no Job to submit from; remove this, or use K8sJobMode"
	if j.SubmitterPodTemplate != nil {
		c.forbid(raySubmitterPath.Field(), noJob)
	}
	if j.SubmitterConfig != nil {
		c.forbid(specField.Child("submitterConfig"), noJob)
	}
	if policy := j.cluster.HeadGroupSpec.Template.Spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyNever {
		c.forbid(j.cluster.groups()[0].specField().Child("restartPolicy"), "in SidecarMode a restart would submit the job again; remove this")
	}
}

func (j rayJob) constrainEntrypoint(c constraints) {
	if strings.TrimSpace(j.Entrypoint) == "" {
		c.doubt(specField.Child("entrypoint"), "is empty, so there is nothing to submit; set it, or use InteractiveMode")
	}
	if j.EntrypointResources != "" {
		c.format(specField.Child("entrypointResources"), j.EntrypointResources, func(text string) []string {
			if json.Unmarshal([]byte(text), new(map[string]float64)) != nil {
				return []string{`must be JSON with a number for each resource, such as {"TPU": 4}`}
			}
			return nil
		})
	}
	if stated := j.cluster.RayVersion; len(j.Metadata) > 0 && j.mode() != ray.HTTPMode && stated != "" {
		// The operator reads a bare major version too.
		if parsed, err := version.ParseGeneric(strings.SplitN(stated, "-", 2)[0] + ".0"); err != nil || parsed.LessThan(version.MajorMinor(2, 6)) {
			j.cluster.needVersion(c, "2.6.0", "spec.metadata")
		}
	}
	if j.makesCluster() {
		j.doubtRoom(c, "entrypointNumCpus", j.EntrypointNumCpus, "num-cpus")
		j.doubtRoom(c, "entrypointNumGpus", j.EntrypointNumGpus, "num-gpus")
	}
}

// doubtRoom finds an entrypoint that needs more than any one node has. Ray keeps it waiting.
func (j rayJob) doubtRoom(c constraints, name string, needed float32, parameter string) {
	if needed <= 0 {
		return
	}
	var most float64
	for _, role := range j.cluster.w.Roles {
		if role.Job != nil || role.Most() == 0 {
			continue
		}
		main := rayContainer(role.Template)
		stated := j.cluster.node(role.First()).startParameters(main)[parameter]
		// Where Ray is told nothing, it counts the node's CPUs and the GPUs that it can see.
		if stated == "" && parameter == "num-gpus" && len(main.Resources.Claims) == 0 {
			continue
		}
		amount, err := strconv.ParseFloat(stated, 64)
		if err != nil || len(main.Command)+len(main.Args) > 0 {
			return
		}
		most = max(most, amount)
	}
	if float64(needed) > most {
		c.doubt(specField.Child(name), fmt.Sprintf("is %v, and no node of the cluster has more than %v, so the job waits for good; lower it", needed, most))
	}
}
