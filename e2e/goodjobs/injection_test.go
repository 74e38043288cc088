package goodjobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// injector stands in for another project's pod webhook. Like most, it runs before Muster's.
const injector = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
  - {patchType: JSONPatch, jsonPatch: {expression: %[2]q}}
  - {patchType: JSONPatch, jsonPatch: {expression: '[JSONPatch{op: "add", path: "/metadata/labels/injected", value: "true"}]'}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s}`

// inject has each new pod of the site patched as a CEL expression says.
func (s *site) inject(patches string) {
	s.t.Helper()
	s.SkipBefore(s.t, "1.36", "there is no MutatingAdmissionPolicy to stand in for an injector")
	s.create(fmt.Sprintf(injector, s.namespace, patches))
	cluster.WaitFor(s.t, "the injector is at work", func(context.Context) error {
		const probe = "{apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {a: b}}, spec: {containers: [{name: main, image: probe}]}}"
		answer := s.Create(s.t, s.namespace, probe, cluster.DryRun)
		if answer.Err == nil && answer.Objects[0].GetLabels()["injected"] == "" {
			return errors.New("a pod came back as it was")
		}
		return answer.Err
	})
}

func TestInjectedSidecarIsLeftAlone(t *testing.T) {
	t.Parallel()
	const sidecar = `{"name": "fuse", "image": "example.com/fuse:1", "restartPolicy": "Always"}`
	eachKind(t, build.Kinds(), func(s *site, b build.Builder) {
		s.inject(`has(object.spec.initContainers) ? [JSONPatch{op: "add", path: "/spec/initContainers/0", value: ` + sidecar + `}]` +
			` : [JSONPatch{op: "add", path: "/spec/initContainers", value: [` + sidecar + `]}]`)
		s.usePolicy(`
pod: {volumes: [{name: bucket, emptyDir: {}}], initContainers: [{name: prefetch, image: example.com/prefetch:1}]}
container: {volumeMounts: [{name: bucket, mountPath: /bucket}]}`)
		s.submit(b)
		for _, pod := range s.running(2) {
			first := pod.Spec.InitContainers[0]
			s.observe("%s starts first, and mounts %v", first.Name, mountPaths(first))
			prefetches := slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == "prefetch" })
			if s.muster && (!prefetches || !slices.Contains(mountPaths(pod.Spec.Containers[0]), "/bucket")) {
				s.t.Errorf("the policy has not reached the user's part of %s: %v", pod.Name, &pod.Spec)
			}
		}
	})
}

// mountPaths leaves out the service account's token, which is the API server's doing.
func mountPaths(container corev1.Container) (paths []string) {
	for _, mount := range container.VolumeMounts {
		if !strings.HasPrefix(mount.Name, "kube-api-access-") {
			paths = append(paths, mount.MountPath)
		}
	}
	return paths
}
