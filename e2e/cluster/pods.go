package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ManualStatus is a pod annotation, of any value, that has KWOK leave the pod Pending on its node.
// The test writes its status, with [Cluster.ReadyPod] or [Cluster.UpdatePodStatus].
const ManualStatus = "e2e.test/manual-status"

// Pods returns the pods of a namespace that are not being deleted, in the order of their names.
func (c *Cluster) Pods(ctx context.Context, namespace string, options ...client.ListOption) ([]corev1.Pod, error) {
	var list corev1.PodList
	if err := c.Client.List(ctx, &list, append([]client.ListOption{client.InNamespace(namespace)}, options...)...); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil }), nil
}

// WaitForPods waits until [Cluster.Pods] finds exactly so many, in whatever state.
func (c *Cluster) WaitForPods(t testing.TB, namespace string, count int, options ...client.ListOption) []corev1.Pod {
	t.Helper()
	return c.waitForPods(t, fmt.Sprintf("%d pods exist", count), namespace, count, func(corev1.Pod) bool { return true }, options)
}

// WaitForReadyPods waits until exactly so many are Ready, and returns those.
func (c *Cluster) WaitForReadyPods(t testing.TB, namespace string, count int, options ...client.ListOption) []corev1.Pod {
	t.Helper()
	return c.waitForPods(t, fmt.Sprintf("%d pods are Ready", count), namespace, count, IsReady, options)
}

func (c *Cluster) waitForPods(t testing.TB, what, namespace string, count int, counts func(corev1.Pod) bool, options []client.ListOption) (found []corev1.Pod) {
	t.Helper()
	WaitFor(t, what, func(ctx context.Context) error {
		pods, err := c.Pods(ctx, namespace, options...)
		if err != nil {
			return err
		}
		found = slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !counts(pod) })
		if len(found) != count {
			return fmt.Errorf("%d of them%s", len(found), describePods(pods))
		}
		return nil
	})
	return found
}

// IsReady reports whether a pod has the Ready condition.
func IsReady(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func describePods(pods []corev1.Pod) string {
	var text strings.Builder
	for _, pod := range pods {
		fmt.Fprintf(&text, "\n  %s: %s on node %q", pod.Name, pod.Status.Phase, pod.Spec.NodeName)
		for _, condition := range pod.Status.Conditions {
			if condition.Status != corev1.ConditionTrue {
				fmt.Fprintf(&text, "; not %s: %s", condition.Type, condition.Message)
			}
		}
	}
	return text.String()
}

// UpdatePodStatus changes a pod's status as its kubelet would. It reads the pod afresh first.
func (c *Cluster) UpdatePodStatus(t testing.TB, pod *corev1.Pod, change func(*corev1.PodStatus)) {
	t.Helper()
	ctx := contextOf(t)
	must(t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(pod), pod); err != nil {
			return err
		}
		change(&pod.Status)
		return c.Client.Status().Update(ctx, pod)
	}))
}

// ReadyPod makes a pod with [ManualStatus] Running and Ready.
func (c *Cluster) ReadyPod(t testing.TB, pod *corev1.Pod) {
	t.Helper()
	c.setPhase(t, pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}})
}

// SucceedPod ends a pod with exit code 0.
func (c *Cluster) SucceedPod(t testing.TB, pod *corev1.Pod) {
	t.Helper()
	c.setPhase(t, pod, corev1.PodSucceeded, terminated(0, "Completed"))
}

// FailPod ends a pod with exit code 1.
func (c *Cluster) FailPod(t testing.TB, pod *corev1.Pod) {
	t.Helper()
	c.setPhase(t, pod, corev1.PodFailed, terminated(1, "Error"))
}

func terminated(exitCode int32, reason string) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: exitCode, Reason: reason, FinishedAt: metav1.Now()}}
}

func (c *Cluster) setPhase(t testing.TB, pod *corev1.Pod, phase corev1.PodPhase, state corev1.ContainerState) {
	t.Helper()
	running, ready := phase == corev1.PodRunning, corev1.ConditionFalse
	if running {
		ready = corev1.ConditionTrue
	}
	c.UpdatePodStatus(t, pod, func(status *corev1.PodStatus) {
		status.Phase = phase
		status.Conditions = slices.DeleteFunc(status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady || c.Type == corev1.ContainersReady
		})
		status.Conditions = append(status.Conditions,
			corev1.PodCondition{Type: corev1.ContainersReady, Status: ready, LastTransitionTime: metav1.Now()},
			corev1.PodCondition{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()})
		status.ContainerStatuses = nil
		for _, container := range pod.Spec.Containers {
			status.ContainerStatuses = append(status.ContainerStatuses,
				corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: running, Started: &running, State: state})
		}
	})
}
