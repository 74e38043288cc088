package limits_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

func withClaim(b build.Builder, claim corev1.PodResourceClaim) build.Builder {
	claim.Name = "gpus"
	return b.Template(func(t *corev1.PodTemplateSpec) { t.Spec.ResourceClaims = []corev1.PodResourceClaim{claim} })
}

func TestClaimedDevicesCount(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	extended, byClass := "example.com/"+e.ns, e.ns+".deviceclass.resource.k8s.io/devices"
	c.Create(t, "", fmt.Sprintf("{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: %s}, spec: {extendedResourceName: %s}}", e.ns, extended)).Must(t)
	policy := putPolicy(t, e.ns, "devices", fmt.Sprintf("limits: {maxResources: {%s: 16, %s: 16}}", extended, byClass))
	spec := "{devices: {requests: [{name: gpu, exactly: {deviceClassName: " + e.ns + ", count: 8}}]}}"
	manifest := "{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: eight}, spec: {spec: " + spec + "}}"
	c.Create(t, e.ns, manifest).Must(t)
	c.Create(t, e.ns, "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: eight}, spec: "+spec+"}").Must(t)
	own := corev1.PodResourceClaim{ResourceClaimTemplateName: new("eight")}

	t.Run("on", func(t *testing.T) {
		eachKind(t, func(t *testing.T, kind string) {
			try := func(pods int, claim corev1.PodResourceClaim) error {
				return e.apply(t, withClaim(build.New(kind).Pods(pods), claim).String(), cluster.DryRun).Err
			}
			must(t, try(2, own))
			refused(t, "three pods", try(3, own), policy.Name, "request 24 "+extended, "request 24 "+byClass)
			must(t, try(3, corev1.PodResourceClaim{ResourceClaimName: new("eight")}))
			refused(t, "a missing template", try(2, corev1.PodResourceClaim{ResourceClaimTemplateName: new("later")}), policy.Name, "resourceClaims[0]", "create it first")
		})
	})
}

func TestAMissingClaimMattersOnlyToALimitOnAccelerators(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	putPolicy(t, e.ns, "cpus", "limits: {maxResources: {cpu: 4}}")
	e.apply(t, withClaim(build.New("Job"), corev1.PodResourceClaim{ResourceClaimTemplateName: new("later")}).String()).Must(t)
}

func TestLimitRangeDefaultsCount(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	c.Create(t, e.ns, "{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, default: {cpu: 2}}]}}").Must(t)
	policy := putPolicy(t, e.ns, "cpus", "limits: {maxResources: {cpu: 4}}")
	try := func(b build.Builder) error { return e.apply(t, b.String(), cluster.DryRun).Err }
	cluster.WaitFor(t, "Muster knows the LimitRange", func(context.Context) error {
		if try(build.New("Job").Pods(3)) == nil {
			return errors.New("three pods are admitted")
		}
		return nil
	})
	for _, kind := range []string{"Job", "CronJob", "JobSet", "LeaderWorkerSet", "MPIJob", "PyTorchJob"} {
		must(t, try(build.New(kind)))
		refused(t, kind, try(build.New(kind).Pods(3)), policy.Name, "request 6 cpu", "limits.maxResources[cpu]")
	}
}

func TestARollingUpdatesExtraGroupsCount(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	policy := putPolicy(t, e.ns, "pods", "limits: {maxPods: 4}")
	b := build.New("LeaderWorkerSet").Set("spec.rolloutStrategy", `{"type":"RollingUpdate","rollingUpdateConfiguration":{"maxSurge":1}}`)
	refused(t, "two groups", e.apply(t, b.Groups(2).String()).Err, policy.Name, "6 pods", "maxSurge")
	e.apply(t, b.String()).Must(t)
	refused(t, "scaled to two", e.scale(t, b, 2), policy.Name, "limits.maxPods", "spec.replicas")
}

func TestAWorkloadOverItsLimitsCanBeSuspendedShrunkAndDeleted(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	const shrinkJob = `{"spec":{"parallelism":2}}`
	edits := map[string][]string{
		"Job":             {`{"spec":{"suspend":true}}`, shrinkJob},
		"CronJob":         {`{"spec":{"suspend":true}}`, `{"spec":{"jobTemplate":` + shrinkJob + `}}`},
		"JobSet":          {`{"spec":{"suspend":true}}`},
		"LeaderWorkerSet": {`{"spec":{"leaderWorkerTemplate":{"size":2}}}`},
		"MPIJob":          {`{"spec":{"runPolicy":{"suspend":true}}}`, `{"spec":{"mpiReplicaSpecs":{"Worker":{"replicas":1}}}}`},
		"PyTorchJob":      {`{"spec":{"runPolicy":{"suspend":true}}}`, `{"spec":{"pytorchReplicaSpecs":{"Worker":{"replicas":1}}}}`},
	}
	stored := map[string]client.Object{}
	for kind := range edits {
		b := withClaim(build.New(kind).Name(strings.ToLower(kind)).Pods(3).Request("cpu", "1"), corev1.PodResourceClaim{ResourceClaimTemplateName: new("gone")})
		stored[kind] = e.apply(t, b.String()).Must(t)
	}
	putPolicy(t, e.ns, "all", `limits: {maxPods: 1, maxResources: {cpu: 1, example.com/gpu: 1}, maxActiveDeadlineSeconds: 60,
  requiredLabels: [team], requireQueue: true, allowedQueues: [research]}`)
	for kind, object := range stored {
		for _, edit := range edits[kind] {
			if err := e.Patch(t.Context(), object, client.RawPatch(types.MergePatchType, []byte(edit))); err != nil {
				t.Errorf("%s with %s: %v", kind, edit, err)
			}
		}
		must(t, e.Delete(t.Context(), object))
	}
}
