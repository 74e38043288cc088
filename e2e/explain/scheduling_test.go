package explain

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// inGang joins the PodGroup "crew" by hand.
func inGang(pods int) shape {
	s := shape{pods: pods, pod: "schedulerName: " + c.Backend.SchedulerName}
	switch c.Backend {
	case cluster.Coscheduling:
		s.podMeta = "labels: {scheduling.x-k8s.io/pod-group: crew}"
	case cluster.Volcano:
		s.podMeta = "annotations: {scheduling.k8s.io/group-name: crew}"
	case cluster.KAI:
		s.podMeta = `annotations: {pod-group-name: crew, kai.scheduler/skip-podgrouper: "true"}`
	case cluster.Native:
		s.pod += ", schedulingGroup: {podGroupName: crew}"
	}
	return s
}

func claiming(name string) shape {
	return shape{pod: "volumes: [{name: data, persistentVolumeClaim: {claimName: " + name + "}}]", container: "volumeMounts: [{name: data, mountPath: /data}]"}
}

func TestPodsHaveNoNode(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		others string
		shape  shape
		want   answer
	}{
		"gate": {
			shape: shape{pod: "schedulingGates: [{name: example.com/budget}]"},
			want:  pending("gated", "example.com/budget", "controller of example.com", "--"),
		},
		"scheduler that does not run": {
			shape: shape{pod: "schedulerName: absent"},
			want:  pending("no-scheduler", `"absent"`),
		},
		"selector": {
			shape: shape{pod: "nodeSelector: {pool: gpus}"},
			want:  pending("no-node-selector", "pool=gpus [no-node-selector] (2 pods)", "Values of pool on nodes: "),
		},
		"taint": {
			shape: shape{pod: "nodeSelector: {pool: reserved}"},
			want:  pending("no-node-taint", "team=vision:NoSchedule"),
		},
		"pod larger than any node": {
			shape: shape{container: gpus(16)},
			want:  pending("no-node-large-enough", "16 nvidia.com/gpu", "has 8"),
		},
		"missing claim": {
			shape: claiming("data"),
			want:  pending("claim-missing", `"data"`),
		},
		"unbound claim": {
			others: "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: fast, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}",
			shape:  claiming("data"),
			want:   pending("claim-unbound", `storageclass.storage.k8s.io "fast" not found`),
		},
		"gang short of members": {
			others: string(jsondoc.Marshal(c.Backend.NewPodGroup("", "crew", 4))),
			shape:  inGang(3),
			want:   pending("gang-short", "needs 4 pods, and has 3"),
		},
		"gang without its PodGroup": {
			shape: inGang(2),
			want:  pending("gang-missing", "PodGroup crew"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ns := c.PlainNamespace(t)
			if test.others != "" {
				c.Create(t, ns, test.others).Must(t)
			}
			c.Create(t, ns, job(test.shape)).Must(t)
			expect(t, ns, "job/train", test.want)
		})
	}
}

// ownTaint keeps other tests' pods off a node that goes away with its test.
var ownTaint = []corev1.Taint{{Key: "own", Effect: corev1.TaintEffectNoSchedule}}

const ownToleration = "tolerations: [{key: own, operator: Exists}]"

func TestNodeIsFull(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.AddNode(t, cluster.Node{Taints: ownTaint, Capacity: map[corev1.ResourceName]string{"example.com/fpga": "2"}})
	c.Create(t, ns, job(shape{pods: 3, pod: ownToleration, container: "resources: {limits: {example.com/fpga: 1}}"})).Must(t)
	expect(t, ns, "job/train", pending("no-node-resources", "2 of 3 pods ready", "enough free example.com/fpga"))
}

func TestNodeIsCordoned(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	node := c.AddNode(t, cluster.Node{Taints: ownTaint})
	c.Apply(t, ns, fmt.Sprintf("{apiVersion: v1, kind: Node, metadata: {name: %s}, spec: {unschedulable: true}}", node)).Must(t)
	c.Create(t, ns, job(shape{pod: ownToleration + ", nodeSelector: {kubernetes.io/hostname: " + node + "}"})).Must(t)
	expect(t, ns, "job/train", pending("no-node-cordoned"))
}

// The cases take turns, since a gang holds its nodes while it waits for its last member.
func TestGangsThatDoNotFit(t *testing.T) {
	t.Parallel()
	lacking := "nvidia.com/gpu"
	if c.Backend == cluster.Coscheduling {
		lacking = "resource gap: nvidia.com/gpu."
	}
	for name, test := range map[string]struct {
		shape shape
		want  answer
	}{
		"too few nodes": {
			shape{groups: 2, container: gpus(8)},
			pending("gang-no-room", "needs 4 pods at once", lacking, "would hold only 3"),
		},
		"no domain is large enough": {
			shape{pods: 3, container: gpus(8), meta: "annotations: {muster.dev/same-topology: example.com/rack}"},
			pending("no-node-topology", "example.com/rack", "the largest of 2 domains would hold only 2"),
		},
		"no node has the label": {
			shape{meta: "annotations: {muster.dev/same-topology: example.com/row}"},
			pending("no-node-topology", "No node that fits has the topology label example.com/row"),
		},
		"selector": {
			shape{container: gpus(1), pod: "nodeSelector: {pool: tpu}"},
			pending("no-node-selector", "pool=tpu", "(2 pods)"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			ns := c.Namespace(t)
			set := c.Create(t, ns, jobSet(test.shape)).Must(t)
			expect(t, ns, "jobset/train", test.want)
			if err := c.Client.Delete(t.Context(), set); err != nil {
				t.Fatal(err)
			}
			c.WaitForPods(t, ns, 0)
		})
	}
}

func TestHeldUntilTheLeaderIsReady(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, job(shape{pods: 3, podMeta: manual, meta: "annotations: {muster.dev/start: leader-ready}"})).Must(t)
	expect(t, ns, "job/train", pending("gated", "Muster holds pods until rank 0", "+--"))

	// The gate is only the effect of whatever is wrong with the leader.
	leader := &c.WaitForPods(t, ns, 3)[0]
	setContainer(t, leader, corev1.PodPending, waiting("ErrImagePull", "not found"))
	expect(t, ns, "job/train", answer{state: diagnosis.StatePending, cause: "image-pull", says: []string{"[gated]", "!--"}})
}
