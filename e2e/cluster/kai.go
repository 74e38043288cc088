package cluster

import (
	"context"
	"fmt"

	"github.com/muster-dev/muster/e2e/tools"
)

const (
	kaiCRDs         = "deployments/kai-scheduler/crds/"
	kaiDefaultQueue = "default-queue"
)

// kai has KAI's scheduler, binder, pod grouper and webhooks. The files in config/ stand in for its chart and its operator.
var kai = Component{
	name: "kai", programs: []tools.Tool{tools.KAIScheduler, tools.KAIBinder, tools.KAIPodGrouper, tools.KAIWebhooks}, start: startKAI,
	module: "github.com/kai-scheduler/KAI-scheduler", ownWebhooks: "kai-webhooks.yaml",
	crds: []string{
		kaiCRDs + "scheduling.run.ai_podgroups.yaml", kaiCRDs + "scheduling.run.ai_queues.yaml",
		kaiCRDs + "scheduling.run.ai_bindrequests.yaml", kaiCRDs + "kai.scheduler_topologies.yaml",
	},
}

func startKAI(ctx context.Context, l *launch) error {
	webhooks, err := l.spawn(ctx, "kai-webhooks", tools.KAIWebhooks, []string{fmt.Sprint("--port=", l.webhook.Port()), "--cert-dir=" + l.certificate.dir})
	if err != nil {
		return err
	}
	config, err := l.writeConfig("kai-scheduler.yaml")
	if err != nil {
		return err
	}
	// Each program would otherwise listen on every interface.
	const noMetrics, noProbes = "--metrics-bind-address=0", "--health-probe-bind-address=0"
	if _, err := l.main(ctx, "--scheduler-conf="+config, "--listen-address="+loopback.String()+":0", "--plugin-server-port=0", "--v=1"); err != nil {
		return err
	}
	if _, err := l.spawn(ctx, "kai-binder", tools.KAIBinder, []string{noMetrics, noProbes}); err != nil {
		return err
	}
	if _, err := l.spawn(ctx, "kai-podgrouper", tools.KAIPodGrouper, []string{noMetrics, noProbes, "--generic-karta-fallback=false"}); err != nil {
		return err
	}
	if err := webhooks.await(ctx, l.servesTLS(l.webhook)); err != nil {
		return err
	}
	defaults, err := readConfig("kai-defaults.yaml")
	if err != nil {
		return err
	}
	// The webhook learns of a queue's parent from a cache.
	return webhooks.await(ctx, func(ctx context.Context) error {
		for _, object := range defaults {
			if err := l.ensure(ctx, object.DeepCopy()); err != nil {
				return err
			}
		}
		return nil
	})
}
