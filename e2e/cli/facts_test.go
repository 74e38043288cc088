package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// facts are the leaves of objects, each as PATH=VALUE. A list element goes by its name or key, so that
// what a controller puts before it does not matter.
type facts = sets.Set[string]

func factsOf[T any](object T, prefix string) facts {
	found := facts{}
	var walk func(path string, value gjson.Result)
	walk = func(path string, value gjson.Result) {
		if value.Type != gjson.JSON {
			found.Insert(path + "=" + value.String()) // A quantity may be written as a number.
			return
		}
		for key, child := range value.ForEach {
			if value.IsArray() {
				walk(path+"["+child.Get("name").Str+child.Get("key").Str+"]", child)
			} else {
				walk(path+"."+key.Str, child)
			}
		}
	}
	walk(prefix, gjson.ParseBytes(jsondoc.Marshal(object)))
	return found
}

var (
	// beyondMuster matches what the API server, the scheduler or a controller makes up anew for each pod.
	beyondMuster = regexp.MustCompile(`kube-api-access-|\.spec\.nodeName=|revision-hash=|/(group|job)-key=|/cronjob-scheduled-timestamp=`)
	// unrendered matches what depends on an operator's configuration, or on nothing that Muster reads.
	unrendered = regexp.MustCompile(`\.initContainers\[(init-pytorch|kubectl-delivery)\]|\.volumes\[ssh-auth\]\.secret\.defaultMode=`)
	uid        = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	runTime    = regexp.MustCompile(`-\d{8}\b`)
	hash       = regexp.MustCompile(`\b[0-9a-f]{10}\b`)
)

// podName is the same for a pod that is rendered and for the real one.
func podName(pod *corev1.Pod) string {
	if metav1.GetControllerOf(pod).Kind == "Job" {
		return runTime.ReplaceAllString(pod.GenerateName, "-TIME")
	}
	return pod.Name
}

func podFacts(t *testing.T, pods []corev1.Pod) facts {
	t.Helper()
	all, names := facts{}, sets.New[string]()
	for _, pod := range pods {
		name := podName(&pod)
		if names.Has(name) {
			t.Fatalf("two pods go by %s", name)
		}
		names.Insert(name)
		owner := metav1.GetControllerOf(&pod)
		all = all.Union(factsOf(corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec,
		}, name)).Insert(name + ".owner=" + owner.Kind + "/" + owner.Name)
	}
	return byStructure(all, pods[0].Namespace)
}

// objectFacts tells objects apart by their names less the hash, and compares no hash.
func objectFacts(objects []unstructured.Unstructured) facts {
	all := facts{}
	for _, object := range objects {
		for fact := range factsOf(&object, object.GetName()) {
			all.Insert(hash.ReplaceAllString(withoutIDs(fact), "HASH"))
		}
	}
	return all
}

func withoutIDs(fact string) string {
	return runTime.ReplaceAllString(uid.ReplaceAllString(fact, "UID"), "-TIME")
}

// byStructure replaces each hash by the place where it first appears. Two sets then agree if the same
// fields share a hash in both, whichever UID went into it.
func byStructure(all facts, namespace string) facts {
	var kept []string
	for fact := range all {
		if !beyondMuster.MatchString(fact) && !unrendered.MatchString(fact) {
			kept = append(kept, strings.ReplaceAll(withoutIDs(fact), namespace, "NAMESPACE"))
		}
	}
	slices.Sort(kept)
	places, structured := map[string]string{}, facts{}
	for _, fact := range kept {
		structured.Insert(hash.ReplaceAllStringFunc(fact, func(value string) string {
			if places[value] == "" {
				path, _, _ := strings.Cut(fact, "=")
				places[value] = fmt.Sprintf("<hash of %s>", path)
			}
			return places[value]
		}))
	}
	return structured
}
