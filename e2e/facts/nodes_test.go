package facts_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

var dedicated = corev1.Taint{Key: "dedicated", Value: "ml", Effect: corev1.TaintEffectNoSchedule}

const (
	tolerations = "tolerations: [{key: dedicated, operator: Exists}]"
	tooLarge    = "spec.template.spec: asks for 9 nvidia.com/gpu, but the largest matching node has 8 [pod-fit]"
	blocked     = "spec.template.spec: the taint dedicated=ml:NoSchedule blocks every suitable node; add a toleration [node-taint]"
)

func TestNodeSelector(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	s.warns(job{selector: "example.com/rack: z"}.alone(), `spec.template.spec.nodeSelector: no node has the label "example.com/rack=z" [node-selector]`)
	s.runs(job{selector: "example.com/rack: a"}.alone(), 1)
}

func TestPodFit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	s.warns(job{limits: "nvidia.com/gpu: 9"}.alone(), tooLarge)
	s.runs(job{limits: wholeHost + ", cpu: 64"}.alone(), 1)
}

func TestTheCommandLineGivesTheSameWarning(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	result := c.CLI("check", "--cluster", "-n", s.name, "-").WithInput(s.document(job{limits: "nvidia.com/gpu: 9"}.alone())).Run(t)
	if _, want, _ := strings.Cut(tooLarge, ": "); result.ExitCode != 0 || !strings.Contains(result.Stdout, want) {
		t.Errorf("want %s, got %s", want, result)
	}
}

func TestAPolicySwitchesAWarningOff(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	large := job{limits: "nvidia.com/gpu: 9"}.alone()
	s.warns(large, tooLarge)
	s.setPolicy(`rules: {pod-fit: "off"}`)
	s.warns(large)
}

func TestNodeTaint(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a", dedicated)
	s.warns(job{}.alone(), blocked)
	s.runs(job{podSpec: tolerations}.alone(), 1)
}

func TestAPolicysTolerationCounts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a", dedicated)
	s.warns(job{}.alone(), blocked)
	s.setPolicy("pod: {" + tolerations + "}")
	s.runs(job{}.alone(), 1)
}

func TestARuntimeClassAddsOverheadAndTolerations(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a", dedicated)
	sandboxed := func(cpus string) string {
		return job{limits: "cpu: " + cpus, podSpec: "runtimeClassName: NAME"}.alone()
	}
	s.warns(sandboxed("64"), `spec.template.spec.runtimeClassName: there is no RuntimeClass "NAME"; create it, or name another [runtime-class]`)
	s.create("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: NAME}, handler: kata, overhead: {podFixed: {cpu: 1}}, scheduling: {" + tolerations + "}}")
	s.warns(sandboxed("64"), "spec.template.spec: asks for 65 cpu, but the largest matching node has 64 [pod-fit]")
	s.runs(sandboxed("63"), 1)
}

func TestGangFit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(2, "a")
	s.warns(job{pods: 5, limits: halfHost, annotations: asGang}.alone(),
		"spec.parallelism: the gang needs room for 5 such pods, but 2 suitable nodes can hold only 4 [gang-fit]")
	s.runs(job{pods: 4, limits: halfHost, annotations: asGang}.alone(), 4)
}

func TestAWarningEndsWhenANodeArrives(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	gang := job{pods: 2, limits: wholeHost, annotations: asGang}.alone()
	s.warns(gang, "spec.parallelism: the gang needs room for 2 such pods, but 1 suitable node can hold only 1 [gang-fit]")
	s.addHosts(1, "a")
	s.runs(gang, 2)
}

func TestTopologyLabel(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	s.warns(job{pods: 2, annotations: "muster.dev/same-topology: example.com/rak"}.alone(),
		`metadata.annotations[muster.dev/same-topology]: no node has the label "example.com/rak"; did you mean "example.com/rack"? [topology-label]`)
	s.runs(job{pods: 2, annotations: "muster.dev/same-topology: example.com/rack"}.alone(), 2)
}

func TestAGroupLargerThanAnyDomain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(2, "a")
	s.addHosts(2, "b")
	const inOneRack = asGang + ", muster.dev/same-topology: example.com/rack"
	s.warns(job{pods: 3, limits: wholeHost, annotations: inOneRack}.alone(),
		"metadata.annotations[muster.dev/same-topology]: a group needs 3 pods in one example.com/rack; the largest holds 2 [topology-fit]")
	s.runs(job{pods: 2, limits: wholeHost, annotations: inOneRack}.alone(), 2)
}

func TestMoreExclusiveGroupsThanDomains(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, s.name+"-a")
	s.addHosts(1, s.name+"-b")
	group := job{pods: 2, limits: "nvidia.com/gpu: 1", annotations: "muster.dev/exclusive-topology: example.com/rack"}
	s.warns(group.replicated(3),
		"metadata.annotations[muster.dev/exclusive-topology]: the gang has 3 groups; example.com/rack domains hold only 2"+
			`; if its pods can run apart, set muster.dev/gang: "false" [topology-fit]`)
	s.runs(group.replicated(2), 4)
}
