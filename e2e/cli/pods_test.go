package cli

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// comparePods holds one workload's pods to the real ones: name, owner, labels, annotations and the whole spec, in order.
// All that it passes over is in this file.
func comparePods(t *testing.T, predicted, actual []corev1.Pod) {
	t.Helper()
	if diff := gocmp.Diff(strings.Split(podsAsText(t, predicted), "\n"), strings.Split(podsAsText(t, actual), "\n")); diff != "" {
		t.Errorf("the pods differ (-predicted +real):\n%s", diff)
	}
}

// podsAsText numbers Muster's hashes, since a UID goes into them. The same fields must still share one.
func podsAsText(t *testing.T, pods []corev1.Pod) string {
	t.Helper()
	var texts []string
	for i := range pods {
		pod := pods[i].DeepCopy()
		coredefaults.SetObjectDefaults_Pod(pod)
		dropControllersOwn(pod)
		dropClustersOwn(&pod.Spec)
		dropSteering(pod)
		settleVolcanosPlugins(pod)
		settleRaysOwn(pod)
		name, owner := pod.Name, metav1.GetControllerOf(pod)
		if owner.APIVersion == "batch/v1" || owner.Kind == "RayCluster" {
			name = pod.GenerateName // The rest is random.
		}
		text, err := yaml.Marshal(corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec})
		must(t, err)
		texts = append(texts, withoutIDs("# "+name+" of "+owner.Kind+"/"+owner.Name+"\n"+string(text)))
	}
	slices.Sort(texts)
	var seen []string
	return hash.ReplaceAllStringFunc(strings.Join(texts, ""), func(value string) string {
		if !slices.Contains(seen, value) {
			seen = append(seen, value)
		}
		return "HASH" + strconv.Itoa(slices.Index(seen, value))
	})
}

var (
	revisionKey    = regexp.MustCompile(`revision-hash$`)
	unpredictedKey = regexp.MustCompile(strings.Join([]string{
		`sigs\.k8s\.io/(job|group|subgroup)-key$`, // A controller's private hash of names.
		`^jobset\.sigs\.k8s\.io/priority$`,        // JobSet's webhook copies spec.priority, which is compared.
		`^kubernetes\.io/limit-ranger$`,           // A note of the resources that were set, which are compared.
	}, "|"))
)

// dropSteering takes out what the reconciler changes on a pod within moments of its creation.
func dropSteering(pod *corev1.Pod) {
	delete(pod.Annotations, api.AnnotationNominatedNode)
	pod.Spec.SchedulingGates = slices.DeleteFunc(pod.Spec.SchedulingGates, func(gate corev1.PodSchedulingGate) bool { return gate.Name == api.GateDomain })
}

func dropControllersOwn(pod *corev1.Pod) {
	for _, entries := range []map[string]string{pod.Labels, pod.Annotations} {
		maps.DeleteFunc(entries, func(key, _ string) bool { return unpredictedKey.MatchString(key) })
		for key := range entries {
			if revisionKey.MatchString(key) {
				entries[key] = "REVISION"
			}
		}
	}
	for i, container := range pod.Spec.InitContainers {
		if container.Name == "init-pytorch" || container.Name == "kubectl-delivery" {
			pod.Spec.InitContainers[i].Image, pod.Spec.InitContainers[i].Command = "", nil // Settings of the operator.
		}
	}
}

// volcanosRandom ends the name of a volume or a claim that Volcano makes up.
var volcanosRandom = regexp.MustCompile(`-[0-9a-z]{12}$`)

// settleVolcanosPlugins sorts what they add, since they run in random order, and drops the commands that they write.
func settleVolcanosPlugins(pod *corev1.Pod) {
	if pod.Labels["volcano.sh/job-name"] == "" {
		return
	}
	for i, volume := range pod.Spec.Volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			pod.Spec.Volumes[i].Name, claim.ClaimName = volcanosRandom.ReplaceAllString(volume.Name, ""), volcanosRandom.ReplaceAllString(claim.ClaimName, "")
		}
	}
	slices.SortStableFunc(pod.Spec.Volumes, func(a, b corev1.Volume) int { return cmp.Compare(a.Name, b.Name) })
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			c := &containers[i]
			for j := range c.VolumeMounts {
				c.VolumeMounts[j].Name = volcanosRandom.ReplaceAllString(c.VolumeMounts[j].Name, "")
			}
			slices.SortStableFunc(c.VolumeMounts, func(a, b corev1.VolumeMount) int { return cmp.Compare(a.MountPath, b.MountPath) })
			slices.SortStableFunc(c.Env, func(a, b corev1.EnvVar) int { return cmp.Compare(a.Name, b.Name) })
			if c.Name == "wait-for-master" { // It gets what the other plugins add only if they run later.
				c.Command, c.Env, c.VolumeMounts = nil, nil, nil
			} else if len(c.Command) == 3 && strings.HasPrefix(c.Command[2], "ray start") {
				c.Command = nil
			}
		}
	}
}

// settleRaysOwn drops the operator's hashes and version, and the two scripts of which Muster shows the gist.
func settleRaysOwn(pod *corev1.Pod) {
	delete(pod.Annotations, "ray.io/upgrade-strategy-recreate-hash")
	delete(pod.Annotations, "ray.io/kuberay-version")
	if pod.Labels["ray.io/node-type"] == "head" {
		delete(pod.Labels, "ray.io/serve") // It follows the head's health.
	}
	for container := range podspec.Containers(&pod.Spec) {
		if container.Name == "wait-gcs-ready" || container.Name == "ray-job-submitter" {
			container.Args = nil
		}
		container.Env = slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == "RAY_USAGE_STATS_EXTRA_TAGS" })
	}
}

// dropClustersOwn removes what the scheduler and the stock admission plugins give to any pod.
func dropClustersOwn(spec *corev1.PodSpec) {
	const token = "kube-api-access-"
	spec.NodeName, spec.PreemptionPolicy, spec.Priority = "", nil, cmp.Or(spec.Priority, new(int32(0)))
	spec.ServiceAccountName, spec.DeprecatedServiceAccount = cmp.Or(spec.ServiceAccountName, "default"), ""
	spec.Tolerations = slices.DeleteFunc(spec.Tolerations, func(t corev1.Toleration) bool {
		return t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable
	})
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, token) })
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].VolumeMounts = slices.DeleteFunc(containers[i].VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(m.Name, token) })
		}
	}
}
