package cluster

import (
	"context"

	"github.com/muster-dev/muster/e2e/tools"
)

// Trainer runs TrainJobs, and needs [JobSet]. Of upstream's runtimes, it comes with torch-distributed.
var Trainer = Component{
	name: "trainer", programs: []tools.Tool{tools.Trainer}, start: startTrainer,
	module: tools.TrainerModule, crds: []string{"manifests/base/crds"}, role: "manifests/base/rbac/role.yaml",
	webhooks: "manifests/base/webhook/manifests.yaml",
}

func startTrainer(ctx context.Context, l *launch) error {
	if err := startTrainingOperator(ctx, l); err != nil {
		return err
	}
	paths, err := l.component.paths(ctx, "manifests/base/runtimes/torch_distributed.yaml")
	if err != nil {
		return err
	}
	runtimes, err := ReadManifests(paths...)
	if err != nil {
		return err
	}
	return l.ensure(ctx, runtimes[0])
}
