package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// podGroupLabel is Muster's own, and the same on every back end.
const podGroupLabel = "muster.dev/pod-group"

var (
	budgetKind  = schema.GroupVersionKind{Group: "policy", Version: "v1", Kind: "PodDisruptionBudget"}
	serviceKind = corev1.SchemeGroupVersion.WithKind("Service")
)

func of(workload string) client.ListOption { return client.MatchingLabels{"app": workload} }

func (s *site) list(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) ([]unstructured.Unstructured, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	err := s.Client.List(ctx, &list, append(options, client.InNamespace(s.namespace))...)
	return list.Items, err
}

// versionOf changes when Muster writes a PodGroup. The other schedulers write its status, and so its resource version, at any time.
func (s *site) versionOf(podGroup *unstructured.Unstructured) string {
	if s.Backend == cluster.Coscheduling {
		return podGroup.GetResourceVersion()
	}
	return field(podGroup, "[metadata.uid,metadata.labels,spec]").Raw
}

// waitForGangs waits until the namespace's PodGroups have exactly these minimums, in ascending order.
func (s *site) waitForGangs(minimums ...int64) []unstructured.Unstructured {
	s.t.Helper()
	return s.waitForPodGroups(s.Backend, minimums...)
}

func (s *site) waitForPodGroups(backend *cluster.Backend, minimums ...int64) (podGroups []unstructured.Unstructured) {
	s.t.Helper()
	s.waitFor("the PodGroups have their minimums", func(ctx context.Context) (err error) {
		podGroups, err = s.list(ctx, backend.PodGroup)
		slices.SortFunc(podGroups, func(a, b unstructured.Unstructured) int { return cmp.Compare(backend.Minimum(&a), backend.Minimum(&b)) })
		var found []int64
		for i := range podGroups {
			found = append(found, backend.Minimum(&podGroups[i]))
		}
		return cmp.Or(err, expect("minimums", fmt.Sprint(found), fmt.Sprint(minimums)))
	})
	return podGroups
}

// waitForRunning waits until exactly so many pods are Ready, each in a PodGroup and none of them a former one.
func (s *site) waitForRunning(count int, former ...corev1.Pod) (running []corev1.Pod) {
	s.t.Helper()
	s.waitFor("the pods run", func(ctx context.Context) (err error) {
		running, err = s.Pods(ctx, s.namespace)
		var others []string
		running = slices.DeleteFunc(running, func(pod corev1.Pod) bool {
			other := !cluster.IsReady(pod) || s.Backend.GroupOf(&pod) == "" || slices.ContainsFunc(former, func(f corev1.Pod) bool { return f.UID == pod.UID })
			if other {
				others = append(others, fmt.Sprintf("%s is %s %s", pod.Name, pod.Status.Phase, refusal(pod)))
			}
			return other
		})
		return cmp.Or(err, expect(fmt.Sprintf("beside %q, new Ready pods", others), len(running), count))
	})
	return running
}

// refusal returns the scheduler's reason for not binding a pod, once it has tried. Volcano calls a pod
// Schedulable that waits only for the rest of its gang.
func refusal(pod corev1.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && (condition.Reason == corev1.PodReasonUnschedulable || condition.Reason == "Schedulable") {
			return condition.Message
		}
	}
	return ""
}

// waitForRefusal waits until the scheduler has refused all of so many pods for want of room, which it
// does only when it sees their whole gang. None of them is bound then.
func (s *site) waitForRefusal(count int, options ...client.ListOption) {
	s.t.Helper()
	reason := ""
	if s.Backend == cluster.Coscheduling { // It alone also refuses pods whose gang it has yet to see.
		reason = "resource gap"
	}
	s.waitForRefusalThatSays(reason, count, options...)
}

func (s *site) waitForRefusalThatSays(reason string, count int, options ...client.ListOption) {
	s.t.Helper()
	s.waitFor("the scheduler has refused the gang", func(ctx context.Context) error {
		pods, err := s.Pods(ctx, s.namespace, options...)
		refused := slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return refusal(pod) == "" || !strings.Contains(refusal(pod), reason) })
		return cmp.Or(err, expect("refused pods", len(refused), count))
	})
}

// waitForRetry waits until Muster has had the scheduler try the namespace's one gang again.
func (s *site) waitForRetry() {
	s.t.Helper()
	s.waitFor("Muster has touched the PodGroup", func(ctx context.Context) error {
		podGroups, err := s.list(ctx, s.Backend.PodGroup)
		touched := len(podGroups) == 1 && podGroups[0].GetAnnotations()["muster.dev/retried-at"] != ""
		return cmp.Or(err, expect("touched", touched, true))
	})
}

func bound(pods []corev1.Pod) (count int) {
	for _, pod := range pods {
		if pod.Spec.NodeName != "" {
			count++
		}
	}
	return count
}

func (s *site) succeed(pods ...corev1.Pod) {
	s.t.Helper()
	for i := range pods {
		s.SucceedPod(s.t, &pods[i])
	}
}

// waitForNothingLeft waits until all that Muster made is gone.
func (s *site) waitForNothingLeft() {
	s.t.Helper()
	s.waitForNone(s.Backend.PodGroup, budgetKind, serviceKind)
}

func (s *site) waitForNone(kinds ...schema.GroupVersionKind) {
	s.t.Helper()
	for _, kind := range kinds {
		s.waitFor("no "+kind.Kind+" is left", func(ctx context.Context) error {
			left, err := s.list(ctx, kind, client.MatchingLabels{"muster.dev/managed": "true"})
			return cmp.Or(err, expect("left", len(left), 0))
		})
	}
}

func (s *site) waitForEvent(workload client.Object, reason, text string) {
	s.t.Helper()
	s.waitFor("the workload has the Event "+reason, func(ctx context.Context) error {
		var events corev1.EventList
		err := s.Client.List(ctx, &events, client.InNamespace(s.namespace),
			client.MatchingFields{"involvedObject.uid": string(workload.GetUID()), "reason": reason})
		found := slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return strings.Contains(e.Message, text) })
		return cmp.Or(err, expect(fmt.Sprintf("one of %d such Events says %q", len(events.Items), text), found, true))
	})
}
