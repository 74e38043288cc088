package limits_test

import (
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

const (
	gpu      = "example.com/gpu"
	gpuClass = "gpus.deviceclass.resource.k8s.io/devices"
	ownClaim = "{name: a, resourceClaimTemplateName: some}"
)

var classes = []string{
	"apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpus}, spec: {extendedResourceName: " + gpu + "}",
	"apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: nics}",
}

func most(name string, amount int) string {
	return fmt.Sprintf("limits: {maxResources: {%s: %d}}", name, amount)
}

// asking returns the classes, and a claim and a template called "some" with the same requests.
func asking(requests string) []string {
	const head = "apiVersion: resource.k8s.io/v1, metadata: {name: some}, "
	spec := "{devices: {requests: [" + requests + "]}}"
	return append([]string{head + "kind: ResourceClaim, spec: " + spec, head + "kind: ResourceClaimTemplate, spec: {spec: " + spec + "}"}, classes...)
}

func claiming(b build.Builder, claims string) build.Builder {
	return b.Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.ResourceClaims = build.FromFlow[corev1.PodSpec]("resourceClaims: [" + claims + "]").ResourceClaims
	})
}

func TestClaimedDevicesCount(t *testing.T) {
	const eight = "{exactly: {deviceClassName: gpus, count: 8}}"
	for _, test := range []struct {
		name, requests, claims string
		ofTwoPods              int
	}{
		{"a template", eight, ownClaim, 16},
		{"a template twice", eight, ownClaim + ", {name: b, resourceClaimTemplateName: some}", 32},
		{"a shared claim", eight, "{name: a, resourceClaimName: some}", 8},
		{"no count", "{exactly: {deviceClassName: gpus}}", ownClaim, 2},
		{"all of a node's", "{exactly: {deviceClassName: gpus, allocationMode: All}}", ownClaim, 64},
		{"the largest choice", "{firstAvailable: [{deviceClassName: gpus, count: 2}, {deviceClassName: nics, count: 9}, {deviceClassName: gpus, count: 4}]}", ownClaim, 8},
		{"several requests", eight + ", {exactly: {deviceClassName: nics}}, " + eight, ownClaim, 32},
		{"the form of v1beta1", "{deviceClassName: gpus, count: 3}", ownClaim, 6},
	} {
		t.Run(test.name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, b build.Builder) {
				for _, name := range []string{gpu, gpuClass} {
					b, given := claiming(b, test.claims), asking(test.requests)
					want(t, name, create(t, under(most(name, test.ofTwoPods), given...), b), "limit-resources")
					want(t, name, create(t, under(most(name, test.ofTwoPods-1), given...), b), "limit-resources",
						fmt.Sprintf("request %d %s", test.ofTwoPods, name), `policy "a"`, "limits.maxResources["+name+"]")
				}
			})
		})
	}
}

func TestDevicesCountUnderEachNameOfTheirClass(t *testing.T) {
	for _, requested := range []corev1.ResourceName{gpu, "deviceclass.resource.kubernetes.io/gpus"} {
		for _, limited := range []string{gpu, gpuClass} {
			b := build.New("Job").Limit(requested, "4").Limit("example.com/other", "1")
			want(t, limited, create(t, under(most(limited, 8), classes...), b), "limit-resources")
			want(t, limited, create(t, under("match: {usesAccelerators: true}\n"+most(limited, 7), classes...), build.New("Job").Limit(requested, "4")), "limit-resources", "request 8")
		}
	}
}

func TestAClassThatCannotBeReadMayBeAnyAccelerator(t *testing.T) {
	b, given := claiming(build.New("Job"), ownClaim), asking("{exactly: {deviceClassName: unheard-of, count: 8}}")
	want(t, "over", create(t, under(most(gpu, 15), given...), b), "limit-resources", `DeviceClass "unheard-of"`)
	want(t, "within", create(t, under(most(gpu, 16), given...), b), "limit-resources")
	want(t, "another class", create(t, under(most(gpuClass, 0), given...), b), "limit-resources")
}

func TestAClaimThatCannotBeRead(t *testing.T) {
	eachKind(t, func(t *testing.T, b build.Builder) {
		b = claiming(b, ownClaim)
		a := under(most(gpu, 64))
		want(t, "offline", create(t, a, b), "limit-resources", "resourceClaims[0]", `add the ResourceClaimTemplate "some"`, `policy "a"`)
		a.Cluster = fakecluster.Cluster{}
		want(t, "missing", create(t, a, b), "limit-resources", "create it first")
		a.Cluster = fakecluster.Cluster{GetError: errors.New("forbidden")}
		want(t, "forbidden", create(t, a, b), "limit-resources", "forbidden")

		stored := b.Pods(3).Workload()
		want(t, "unchanged", update(t, a, stored, b.Pods(3).Label("team", "a")), "limit-resources")
		want(t, "shrunk", update(t, a, stored, b), "limit-resources")
		want(t, "grown", update(t, a, stored, b.Pods(4)), "limit-resources", "forbidden")
		want(t, "with requests beside it", update(t, a, stored, b.Pods(3).Limit(gpu, "1")), "limit-resources", "forbidden")

		want(t, "no limit on accelerators", create(t, under(most("cpu", 1)), b), "limit-resources")
		want(t, "not a whole number", create(t, under(most(gpu, 64), asking("{exactly: {count: many}}")...), b), "limit-resources", "cannot read")
	})
}

func TestTheLargestDefaultOfTheLimitRangesCounts(t *testing.T) {
	eachKind(t, func(t *testing.T, b build.Builder) {
		a := under(most("cpu", 7))
		for i, cpus := range []int{1, 4} {
			want(t, "before", create(t, a, b), "limit-resources")
			a.Given.LimitRanges = append(a.Given.LimitRanges,
				build.FromFlow[corev1.LimitRange](fmt.Sprintf("metadata: {name: r%d}, spec: {limits: [{type: Container, default: {cpu: %d}}]}", i, cpus)))
		}
		want(t, "after", create(t, a, b), "limit-resources", "request 8 cpu")
	})
}

func TestTheRefusalOfOnePodNamesItsRequest(t *testing.T) {
	want(t, "one pod", create(t, under(most(gpu, 1)), build.New("Job").Pods(1).Limit(gpu, "2")), "limit-resources",
		"spec.template.spec.containers[0].resources.limits["+gpu+"]")
}

func TestTheExtraGroupsOfARollingUpdateCount(t *testing.T) {
	for surge, pods := range map[string]int{"0": 6, "1": 8, `"50%"`: 10, "9": 12} {
		b := build.New("LeaderWorkerSet").Groups(3).Limit(gpu, "1").Set("spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge", surge)
		for rule, format := range map[string]string{"limit-pods": "limits: {maxPods: %d}", "limit-resources": "limits: {maxResources: {" + gpu + ": %d}}"} {
			want(t, surge, create(t, under(fmt.Sprintf(format, pods)), b), rule)
			want(t, surge, create(t, under(fmt.Sprintf(format, pods-1)), b), rule, fmt.Sprint(" ", pods, " "))
		}
	}
}

func TestOnlyGrowthPastALimitIsRefused(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		number := func(name string, low int) int { return rapid.IntRange(low, 8).Draw(r, name) }
		before, after, requested, claimed, limit := number("before", 2), number("after", 2), number("requested", 0), number("claimed", 1), 8*number("limit", 0)
		claims, each, once := ownClaim, requested+claimed, 0
		if rapid.Bool().Draw(r, "shared") {
			claims, each, once = "{name: a, resourceClaimName: some}", requested, claimed
		}
		b := claiming(build.New(rapid.SampledFrom(build.Kinds()).Draw(r, "kind")), claims).Limit(gpu, fmt.Sprint(requested))
		a := under(most(gpu, limit), asking(fmt.Sprintf("{exactly: {deviceClassName: gpus, count: %d}}", claimed))...)
		found := update(t, a, b.Pods(before).Workload(), b.Pods(after)).Findings
		if wanted := after*each+once > max(limit, before*each+once); wanted != (len(found) > 0) {
			r.Fatalf("want a refusal: %t, got %q", wanted, found)
		}
	})
}
