// Command webhooks serves KAI's real admission handlers, with the plugins of a stock install. Upstream
// spreads them over three programs, each of which listens on every interface and has no flag against that.
package main

import (
	"errors"
	"flag"
	"log"

	"github.com/kai-scheduler/KAI-scheduler/pkg/admission/plugins"
	"github.com/kai-scheduler/KAI-scheduler/pkg/admission/webhook/queuehooks"
	"github.com/kai-scheduler/KAI-scheduler/pkg/admission/webhook/topologyhooks"
	"github.com/kai-scheduler/KAI-scheduler/pkg/admission/webhook/v1alpha2/gpusharing"
	"github.com/kai-scheduler/KAI-scheduler/pkg/admission/webhook/v1alpha2/podhooks"
	"github.com/kai-scheduler/KAI-scheduler/pkg/admission/webhook/v1alpha2/runtimeenforcement"
	"github.com/kai-scheduler/api/constants"
	kaiv1alpha1 "github.com/kai-scheduler/api/kai/v1alpha1"
	schedulingv2 "github.com/kai-scheduler/api/scheduling/v2"
	schedulingv2alpha2 "github.com/kai-scheduler/api/scheduling/v2alpha2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

func main() {
	options := webhook.Options{Host: "127.0.0.1"}
	flag.IntVar(&options.Port, "port", 0, "The webhooks' port on loopback.")
	flag.StringVar(&options.CertDir, "cert-dir", "", "The folder with tls.crt and tls.key.")
	flag.Parse()
	ctrl.SetLogger(zap.New())
	if err := run(options); err != nil {
		log.Fatal(err)
	}
}

func run(options webhook.Options) error {
	kinds := runtime.NewSchemeBuilder(kaiv1alpha1.AddToScheme, schedulingv2.AddToScheme, schedulingv2alpha2.AddToScheme)
	if err := kinds.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(options),
	})
	if err != nil {
		return err
	}
	client, podPlugins := manager.GetClient(), plugins.New()
	const sharesGPUs, usesNRI, validatesQuota = true, false, false
	podPlugins.RegisterPlugin(gpusharing.New(client, sharesGPUs, usesNRI))
	podPlugins.RegisterPlugin(runtimeenforcement.New(constants.DefaultRuntimeClassName))
	if err := errors.Join(
		ctrl.NewWebhookManagedBy(manager, &corev1.Pod{}).
			WithDefaulter(podhooks.NewPodMutator(client, podPlugins, constants.DefaultSchedulerName)).
			WithValidator(podhooks.NewPodValidator(client, podPlugins, constants.DefaultSchedulerName)).Complete(),
		ctrl.NewWebhookManagedBy(manager, &kaiv1alpha1.Topology{}).WithValidator(topologyhooks.NewTopologyValidator()).Complete(),
		ctrl.NewWebhookManagedBy(manager, &schedulingv2.Queue{}).WithValidator(queuehooks.NewQueueValidator(client, validatesQuota)).Complete(),
		new(schedulingv2alpha2.PodGroup).SetupWebhookWithManager(manager),
	); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}
