package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/tools"
)

const (
	volcanoInstaller = "installer/volcano-development.yaml"
	volcanoCRDs      = "config/crd/volcano/bases/"
	volcanoConfigs   = "installer/helm/chart/volcano/config/"
)

// volcano has the controllers of Volcano's Job, PodGroup and Queue, under their own ClusterRole, and the
// scheduler and the webhooks as its installer sets them up.
var volcano = Component{
	name: "volcano", programs: []tools.Tool{tools.VolcanoControllers, tools.VolcanoScheduler, tools.VolcanoWebhooks}, start: startVolcano,
	module: "volcano.sh/volcano", role: volcanoInstaller, roleName: "volcano-controllers", webhooks: volcanoInstaller,
	crds: []string{
		volcanoCRDs + "batch.volcano.sh_jobs.yaml", volcanoCRDs + "bus.volcano.sh_commands.yaml",
		volcanoCRDs + "nodeinfo.volcano.sh_numatopologies.yaml", volcanoCRDs + "topology.volcano.sh_hypernodes.yaml",
		volcanoCRDs + "scheduling.volcano.sh_podgroups.yaml", volcanoCRDs + "scheduling.volcano.sh_queues.yaml",
		volcanoCRDs + "shard.volcano.sh_nodeshards.yaml",
	},
}

func startVolcano(ctx context.Context, l *launch) error {
	// The scheduler creates its queues as it starts, which the webhooks must admit.
	if err := l.startVolcanoWebhooks(ctx); err != nil {
		return err
	}
	if _, err := l.main(ctx, "--kubeconfig="+l.kubeconfig, "--leader-elect=false",
		"--controllers=+job-controller,+pg-controller,+queue-controller,+gc-controller"); err != nil {
		return err
	}
	stock, err := l.component.paths(ctx, volcanoConfigs+"volcano-scheduler.conf")
	if err != nil {
		return err
	}
	config, err := os.ReadFile(stock[0])
	if err != nil {
		return err
	}
	if err := l.writeVolcanoConfig(config); err != nil {
		return err
	}
	scheduler, err := l.spawn(ctx, "volcano-scheduler", tools.VolcanoScheduler, []string{
		"--kubeconfig=" + l.Kubeconfig, "--leader-elect=false", "--cache-dumper=false", "--scheduler-conf=" + l.volcanoConfig(),
	}, "DEBUG_SOCKET_DIR="+l.dir.root)
	if err != nil {
		return err
	}
	return scheduler.await(ctx, l.volcanoQueueIsOpen)
}

func (l *launch) startVolcanoWebhooks(ctx context.Context) error {
	config, err := l.component.paths(ctx, volcanoConfigs+"volcano-admission.conf")
	if err != nil {
		return err
	}
	webhooks, err := l.spawn(ctx, "volcano-webhooks", tools.VolcanoWebhooks, []string{
		"--kubeconfig=" + l.Kubeconfig,
		"--enabled-admission=/jobs/mutate,/jobs/validate,/podgroups/validate,/queues/mutate,/queues/validate,/hypernodes/validate,/cronjobs/validate",
		"--admission-conf=" + config[0],
		"--listen-address=" + loopback.String(),
		fmt.Sprint("--port=", l.webhook.Port()),
		"--webhook-url=https://" + l.webhook.String(),
		"--ca-cert-file=" + l.certificate.certFile,
		"--tls-cert-file=" + l.certificate.certFile,
		"--tls-private-key-file=" + l.certificate.keyFile,
	})
	if err != nil {
		return err
	}
	return webhooks.await(ctx, l.servesTLS(l.webhook))
}

func (c *Cluster) volcanoQueueIsOpen(ctx context.Context) error {
	var queue unstructured.Unstructured
	queue.SetAPIVersion("scheduling.volcano.sh/v1beta1")
	queue.SetKind("Queue")
	if err := c.Client.Get(ctx, client.ObjectKey{Name: "default"}, &queue); err != nil {
		return err
	}
	if state, _, _ := unstructured.NestedString(queue.Object, "status", "state"); state != "Open" {
		return fmt.Errorf("the default queue is %q", state)
	}
	return nil
}

// volcanoConfig is alone in its folder, since the scheduler reads it again on any change there.
func (c *Cluster) volcanoConfig() string { return c.dir.path("volcano", "scheduler.conf") }

func (c *Cluster) writeVolcanoConfig(content []byte) error {
	if err := os.MkdirAll(filepath.Dir(c.volcanoConfig()), 0o750); err != nil {
		return err
	}
	whole, err := c.dir.write("volcano-scheduler.conf", content)
	if err != nil {
		return err
	}
	return os.Rename(whole, c.volcanoConfig())
}

// ParallelWithPreemption stands in for t.Parallel in a top-level test that needs preemption. Volcano's stock
// configuration has none. There the test runs alone, and has the action "preempt" for its duration.
func (c *Cluster) ParallelWithPreemption(t *testing.T) {
	t.Helper()
	if c.Backend != Volcano {
		t.Parallel()
		return
	}
	c.editVolcanoConfig(t, "allocate,", "allocate, preempt,")
}

// UseHyperNodes switches on the plugin by which Volcano heeds them, for a test that runs alone.
func (c *Cluster) UseHyperNodes(t testing.TB) {
	t.Helper()
	c.editVolcanoConfig(t, "  - name: binpack", "  - name: binpack\n  - name: network-topology-aware")
}

func (c *Cluster) editVolcanoConfig(t testing.TB, text, replacement string) {
	t.Helper()
	stock, err := os.ReadFile(c.volcanoConfig())
	must(t, err)
	must(t, c.writeVolcanoConfig(bytes.Replace(stock, []byte(text), []byte(replacement), 1)))
	t.Cleanup(func() { must(t, c.writeVolcanoConfig(stock)) })
}

// MakeRoomInQueue lets a gang preempt on a full cluster. Volcano tries no gang that its queue has no room
// for, and a queue is as large as the cluster. So it gets a node that no pod can use.
func (c *Cluster) MakeRoomInQueue(t testing.TB, capacity map[corev1.ResourceName]string) {
	t.Helper()
	if c.Backend == Volcano {
		c.AddNode(t, Node{Capacity: capacity, Taints: []corev1.Taint{{Key: "e2e.test/unusable", Effect: corev1.TaintEffectNoSchedule}}})
	}
}
