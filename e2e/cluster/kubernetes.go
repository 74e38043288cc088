package cluster

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/tools"
)

// GangScheduler is the scheduler name under which PodGroups are enforced. Under
// "default-scheduler" they are not.
const GangScheduler = "scheduler-plugins-scheduler"

var (
	// Controllers is kube-controller-manager. Without it a Job gets no pods and nothing is collected.
	Controllers = Component{name: "kube-controller-manager", programs: []tools.Tool{tools.ControllerManager}, start: startControllers}

	// Scheduler is kube-scheduler with coscheduling, the PodGroup CRD, and KWOK in place of the kubelets.
	Scheduler = Component{
		name: "scheduler", programs: []tools.Tool{tools.Scheduler, tools.KWOK}, start: startSchedulerAndKWOK,
		module: "sigs.k8s.io/scheduler-plugins", crds: []string{"config/crd/bases/scheduling.x-k8s.io_podgroups.yaml"},
	}

	// SchedulerWithoutKWOK is [Scheduler] for a cluster with a real kubelet.
	SchedulerWithoutKWOK = Component{
		name: Scheduler.name, programs: []tools.Tool{tools.Scheduler}, start: startScheduler, module: Scheduler.module, crds: Scheduler.crds,
	}
)

var controllers = []string{
	"clusterrole-aggregation", "cronjob", "deployment", "disruption", "endpointslice", "ephemeral-volume",
	"garbagecollector", "job", "namespace", "persistentvolume-binder", "podgc", "pv-protection", "pvc-protection",
	"replicaset", "resourcequota", "serviceaccount", "statefulset", "ttl-after-finished",
}

//go:embed config
var configs embed.FS

// writeConfig fills in a file of config/, and returns the path of the result.
func (l *launch) writeConfig(name string) (path string, err error) {
	content, err := configs.ReadFile("config/" + name)
	if err != nil {
		return "", err
	}
	filled := strings.NewReplacer(
		"$KUBECONFIG", l.kubeconfig,
		"$CERT_DIR", l.certificate.dir,
		"$WEBHOOK_PORT", fmt.Sprint(l.webhook.Port()),
	).Replace(string(content))
	return l.dir.write(name, []byte(filled))
}

// readConfig returns the objects in a file of config/.
func readConfig(name string) ([]*unstructured.Unstructured, error) {
	content, err := configs.ReadFile("config/" + name)
	if err != nil {
		return nil, err
	}
	return ParseManifest(content)
}

func startControllers(ctx context.Context, l *launch) error {
	process, err := l.main(ctx,
		"--kubeconfig="+l.kubeconfig,
		"--controllers="+strings.Join(controllers, ","),
		"--use-service-account-credentials", // Each controller has only its own rights, as in a real cluster.
		"--flex-volume-plugin-dir="+l.dir.path("flex-volumes"),
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=500",
		"--kube-api-burst=1000",
	)
	if err != nil {
		return err
	}
	return process.await(ctx, func(ctx context.Context) error {
		var edit rbacv1.ClusterRole
		if err := l.Client.Get(ctx, client.ObjectKey{Name: "edit"}, &edit); err != nil {
			return err
		}
		if len(edit.Rules) == 0 {
			return fmt.Errorf("the ClusterRole %s is not aggregated", edit.Name)
		}
		return l.Client.Get(ctx, client.ObjectKey{Namespace: "default", Name: "default"}, &corev1.ServiceAccount{})
	})
}

func startScheduler(ctx context.Context, l *launch) error {
	name := "scheduler.yaml"
	if l.Backend == Native {
		name = "native-scheduler.yaml"
	}
	config, err := l.writeConfig(name)
	if err != nil {
		return err
	}
	_, err = l.main(ctx, "--config="+config, "--secure-port=0")
	return err
}

func startSchedulerAndKWOK(ctx context.Context, l *launch) error {
	if err := startScheduler(ctx, l); err != nil {
		return err
	}
	podStages, err := l.writeConfig("kwok.yaml")
	if err != nil {
		return err
	}
	source, err := tools.KWOK.Source(ctx, "sigs.k8s.io/kwok")
	if err != nil {
		return err
	}
	_, err = l.spawn(ctx, "kwok", tools.KWOK, []string{
		"--kubeconfig=" + l.kubeconfig,
		"--config=" + podStages,
		"--config=" + filepath.Join(source, "kustomize/stage/node/fast/node-initialize.yaml"),
		"--manage-all-nodes",
		"--v=WARN",
		"--node-lease-duration-seconds=0",
		"--cidr=10.244.0.1/16",
	})
	return err
}
