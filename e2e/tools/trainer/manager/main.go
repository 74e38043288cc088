// Command manager runs Kubeflow Trainer's real controllers and webhooks. The main that upstream ships
// serves from a fixed certificate folder, so two cannot run on one machine.
package main

import (
	"context"
	"flag"
	"log"

	config "github.com/kubeflow/trainer/v2/pkg/apis/config/v1alpha1"
	trainer "github.com/kubeflow/trainer/v2/pkg/apis/trainer/v1alpha1"
	"github.com/kubeflow/trainer/v2/pkg/controller"
	"github.com/kubeflow/trainer/v2/pkg/runtime/core"
	"github.com/kubeflow/trainer/v2/pkg/webhooks"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	schedulerplugins "sigs.k8s.io/scheduler-plugins/apis/scheduling/v1alpha1"
	volcano "volcano.sh/apis/pkg/apis/scheduling/v1beta1"
)

const workers = 5

func main() {
	server := webhook.Options{Host: "127.0.0.1"}
	flag.IntVar(&server.Port, "webhook-server-port", 0, "The port of the webhooks.")
	flag.StringVar(&server.CertDir, "cert-dir", "", "The folder with tls.crt and tls.key.")
	flag.Parse()

	ctrl.SetLogger(zap.New())
	if err := run(ctrl.SetupSignalHandler(), server); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, server webhook.Options) error {
	types := runtime.NewSchemeBuilder(trainer.AddToScheme, jobset.AddToScheme, volcano.AddToScheme, schedulerplugins.AddToScheme)
	if err := types.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(server),
	})
	if err != nil {
		return err
	}
	runtimes, err := core.New(ctx, mgr.GetClient(), mgr.GetFieldIndexer(), &config.Configuration{})
	if err != nil {
		return err
	}
	if _, err := controller.SetupControllers(mgr, runtimes, ctrlcontroller.Options{MaxConcurrentReconciles: workers}); err != nil {
		return err
	}
	if _, err := webhooks.Setup(mgr, runtimes); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
