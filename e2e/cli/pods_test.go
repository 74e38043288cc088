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
		name, owner := pod.Name, metav1.GetControllerOf(pod)
		if owner.Kind == "Job" {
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
