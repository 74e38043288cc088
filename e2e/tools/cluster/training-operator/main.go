// Command training-operator runs the real Kubeflow v1 controllers and their webhooks. The main
// that upstream ships serves on every interface, from a fixed certificate folder, so two cannot
// run on one machine.
package main

import (
	"flag"
	"log"

	kubeflowv1 "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"github.com/kubeflow/training-operator/pkg/config"
	controllers "github.com/kubeflow/training-operator/pkg/controller.v1"
	"github.com/kubeflow/training-operator/pkg/controller.v1/common"
	"github.com/kubeflow/training-operator/pkg/webhooks"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	schedulerplugins "sigs.k8s.io/scheduler-plugins/apis/scheduling/v1alpha1"
	volcano "volcano.sh/apis/pkg/apis/scheduling/v1beta1"
	volcanoclient "volcano.sh/apis/pkg/client/clientset/versioned"
)

const workers = 2

func main() {
	var kinds controllers.EnabledSchemes
	server := webhook.Options{Host: "127.0.0.1"}
	flag.Var(&kinds, "enable-scheme", "A kind to run. May be repeated.")
	flag.IntVar(&server.Port, "webhook-server-port", 0, "The port of the webhooks.")
	flag.StringVar(&server.CertDir, "cert-dir", "", "The folder with tls.crt and tls.key.")
	gangScheduler := flag.String("gang-scheduler-name", "", "volcano, or the name of a coscheduling scheduler.")
	flag.Parse()

	config.Config.PyTorchInitContainerImage = config.PyTorchInitContainerImageDefault
	config.Config.PyTorchInitContainerTemplateFile = config.PyTorchInitContainerTemplateFileDefault
	config.Config.PyTorchInitContainerMaxTries = config.PyTorchInitContainerMaxTriesDefault
	config.Config.MPIKubectlDeliveryImage = config.MPIKubectlDeliveryImageDefault

	ctrl.SetLogger(zap.New())
	if err := run(kinds, server, *gangScheduler); err != nil {
		log.Fatal(err)
	}
}

func run(kinds []string, server webhook.Options, gangScheduler string) error {
	types := runtime.NewSchemeBuilder(kubeflowv1.AddToScheme, volcano.AddToScheme, schedulerplugins.AddToScheme)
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
	for _, kind := range kinds {
		if err := controllers.SupportedSchemeReconciler[kind](mgr, gangSetup(mgr, gangScheduler), workers); err != nil {
			return err
		}
		if err := webhooks.SupportedSchemeWebhook[kind](mgr); err != nil {
			return err
		}
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}

func gangSetup(mgr ctrl.Manager, scheduler string) common.GangSchedulingSetupFunc {
	switch scheduler {
	case "":
		return common.GenNonGangSchedulerSetupFunc()
	case string(common.GangSchedulerVolcano):
		return common.GenVolcanoSetupFunc(volcanoclient.NewForConfigOrDie(mgr.GetConfig()))
	default:
		return common.GenSchedulerPluginsSetupFunc(mgr.GetClient(), scheduler)
	}
}
