package reconciler

import (
	"cmp"
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

// This file plays the users, the admission chain and the kinds' controllers.

const template = `{spec: {containers: [{name: main, image: train, resources: {limits: {cpu: 1}}}]}}`

func manifest(apiVersion, kind, annotations, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: train, annotations: {%s}}, spec: {%s}}",
		apiVersion, kind, annotations, strings.ReplaceAll(spec, "$POD", template))
}

func jobSpec(parallelism, completions int) string {
	return fmt.Sprintf("completionMode: Indexed, parallelism: %d, completions: %d, template: $POD", parallelism, completions)
}

func job(annotations, spec string) string {
	return manifest("batch/v1", "Job", `muster.dev/gang: "true", `+annotations, spec)
}

func jobSet(annotations string, replicas int, spec string) string {
	return manifest("jobset.x-k8s.io/v1alpha2", "JobSet", annotations, fmt.Sprintf("replicatedJobs: [{name: workers, replicas: %d, template: {spec: {%s}}}]", replicas, spec))
}

func leaderWorkerSet(replicas, size int) string {
	return manifest("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "", fmt.Sprintf("replicas: %d, leaderWorkerTemplate: {size: %d, workerTemplate: $POD}", replicas, size))
}

func pyTorchJob(annotations string, workers int, more string) string {
	return manifest("kubeflow.org/v1", "PyTorchJob", annotations,
		fmt.Sprintf("pytorchReplicaSpecs: {Master: {template: $POD}, Worker: {replicas: %d, template: $POD}}, %s", workers, more))
}

func mpiJob(workers int, more string) string {
	return manifest("kubeflow.org/v2beta1", "MPIJob", "",
		fmt.Sprintf("mpiReplicaSpecs: {Launcher: {template: $POD}, Worker: {replicas: %d, template: $POD}}, %s", workers, more))
}

func parse(text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	utilruntime.Must(object.UnmarshalJSON(must(yaml.YAMLToJSON([]byte(text)))))
	object.SetNamespace(namespace)
	return object
}

// submit admits and stores a workload.
func (w *world) submit(text string) {
	object := parse(text)
	object.SetUID(w.newUID())
	object.SetGeneration(1)
	w.admit(object)
}

func (w *world) admit(object *unstructured.Unstructured) {
	kind := kinds.Builtin().Get(object.GroupVersionKind())
	w.workload = must(kind.Decode(defaulting.Create(defaulting.Request{Workload: must(kind.Decode(must(object.MarshalJSON())))}, &w.defaults).Object()))
	w.key = key{kind, namespace, w.workload.Name()}
	w.store(kind.GroupVersionResource(), parse(string(w.workload.JSON())))
}

// replace plans the workload afresh, as an edit of its annotations does.
func (w *world) replace(text string) {
	object := parse(text)
	object.SetUID(w.workload.Meta.UID)
	object.SetGeneration(w.workload.Meta.Generation + 1)
	w.admit(object)
}

// edit changes the workload and leaves its plans as they are.
func (w *world) edit(patch string) {
	object := parse(string(must(jsonpatch.MergePatch(w.workload.JSON(), must(yaml.YAMLToJSON([]byte(patch)))))))
	object.SetGeneration(object.GetGeneration() + 1)
	w.workload = must(w.key.kind.Decode(must(object.MarshalJSON())))
	w.store(w.key.kind.GroupVersionResource(), object)
}

func (w *world) store(resource schema.GroupVersionResource, object *unstructured.Unstructured) {
	err := w.api.Tracker().Create(resource, object, namespace)
	if apierrors.IsAlreadyExists(err) {
		err = w.api.Tracker().Update(resource, object, namespace)
	}
	utilruntime.Must(err)
}

func (w *world) get(resource schema.GroupVersionResource, name string) *unstructured.Unstructured {
	return must(w.api.Tracker().Get(resource, namespace, name)).(*unstructured.Unstructured)
}

func (w *world) patch(resource schema.GroupVersionResource, name, patch string) {
	w.store(resource, parse(string(must(jsonpatch.MergePatch(must(w.get(resource, name).MarshalJSON()), must(yaml.YAMLToJSON([]byte(patch))))))))
}

func (w *world) remove(resource schema.GroupVersionResource, name string) {
	utilruntime.Must(w.api.Tracker().Delete(resource, namespace, name))
}

// run submits a workload and creates its first pods.
func (w *world) run(text string) (pods []*corev1.Pod) {
	w.submit(text)
	return w.createPods()
}

func (w *world) createPods() (pods []*corev1.Pod) {
	for at := range w.workload.Positions() {
		pods = append(pods, w.createPod(at))
	}
	return pods
}

// createPod makes a pod, and what lies between it and the workload. Changes come before its admission.
func (w *world) createPod(at workload.Position, changes ...func(*corev1.Pod)) *corev1.Pod {
	p := w.workload.Pod(at)
	p.UID = w.newUID()
	p.Name = cmp.Or(p.Name, p.GenerateName+string(p.UID))
	if ref := &p.OwnerReferences[0]; ref.UID != w.workload.Meta.UID {
		ref.UID = w.ensureLink(at, p)
	}
	for _, change := range changes {
		change(p)
	}
	must(defaulting.Pod(p, kinds.Builtin()))
	utilruntime.Must(w.pods.Add(p))
	return p
}

func (w *world) ensureLink(at workload.Position, p *corev1.Pod) types.UID {
	ref, resource := p.OwnerReferences[0], statefulSets
	if ref.Kind == jobKind.Kind {
		resource = jobKind.GroupVersionResource()
	}
	if existing, err := w.api.Tracker().Get(resource, namespace, ref.Name); err == nil {
		return existing.(metav1.Object).GetUID()
	}
	link := parse(fmt.Sprintf("{apiVersion: %s, kind: %s, spec: {replicas: %d}}", ref.APIVersion, ref.Kind, at.Role.Group.Count))
	controller := metav1.NewControllerRef(w.workload.Meta, w.key.kind.GroupVersionKind)
	switch {
	case at.Role.Job != nil:
		child := batchv1.Job{TypeMeta: metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind}, Spec: *at.Role.Job.JobSpec}
		child.Labels = map[string]string{api.LabelManaged: "true"} // A run has it from its template.
		if label := w.key.kind.NameLabel; label != "" {
			child.Labels = map[string]string{label: w.key.name}
		}
		child.Spec.Template = corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: p.Labels, Annotations: p.Annotations}, Spec: p.Spec}
		link = parse(string(jsondoc.Marshal(child)))
	case resource == statefulSets && at.Index > 0:
		link = parse(fmt.Sprintf("{apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: %d, ordinals: {start: 1}}}", at.Role.Group.Size()-1))
		controller = metav1.NewControllerRef(w.getPod(ref.Name), podKind.GroupVersionKind)
	}
	link.SetName(ref.Name)
	link.SetUID(w.newUID())
	link.SetOwnerReferences([]metav1.OwnerReference{*controller})
	w.store(resource, link)
	return link.GetUID()
}

func (w *world) getPod(name string) *corev1.Pod {
	return must(w.pods.Get(podResource, namespace, name)).(*corev1.Pod)
}

func (w *world) change(change func(*corev1.Pod), pods ...*corev1.Pod) {
	for _, p := range pods {
		stored := w.getPod(p.Name)
		change(stored)
		utilruntime.Must(w.pods.Update(podResource, stored, namespace))
	}
}

func (w *world) deletePods(pods ...*corev1.Pod) {
	for _, p := range pods {
		utilruntime.Must(w.pods.Delete(podResource, namespace, p.Name))
	}
}

func bind(p *corev1.Pod)    { p.Spec.NodeName = "node" }
func succeed(p *corev1.Pod) { p.Status = corev1.PodStatus{Phase: corev1.PodSucceeded} }
func fail(p *corev1.Pod)    { p.Status = corev1.PodStatus{Phase: corev1.PodFailed} }

func becomeReady(p *corev1.Pod) {
	bind(p)
	p.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
}
