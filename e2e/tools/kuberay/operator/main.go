// Command operator runs KubeRay's real controllers. Upstream's main would call Ray's dashboard in each
// head, where no container runs, so the stand-ins from upstream's own tests answer instead.
package main

import (
	"context"
	"errors"
	"log"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils/dashboardclient"
	raytypes "github.com/ray-project/kuberay/ray-operator/controllers/ray/utils/types"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

const workers = 4

func main() {
	ctrl.SetLogger(zap.New())
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if err := rayv1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	if err := errors.Join(
		ray.NewReconciler(manager, ray.RayClusterReconcilerOptions{}).SetupWithManager(manager, workers),
		ray.NewRayJobReconciler(ctx, manager, ray.RayJobReconcilerOptions{}, healthyRay{}).SetupWithManager(manager, workers),
		ray.NewRayServiceReconciler(ctx, manager, healthyRay{}).SetupWithManager(manager, workers),
	); err != nil {
		return err
	}
	return manager.Start(ctx)
}

// healthyRay reports every job and application as running.
type healthyRay struct{}

func (healthyRay) GetDashboardClient(context.Context, ctrl.Manager) func(*rayv1.RayCluster, string) (dashboardclient.RayDashboardClientInterface, error) {
	return func(*rayv1.RayCluster, string) (dashboardclient.RayDashboardClientInterface, error) {
		dashboard := &utils.FakeRayDashboardClient{}
		dashboard.SetMultiApplicationStatuses(map[string]*raytypes.ServeApplicationStatus{
			utils.DefaultServeAppName: {Status: rayv1.ApplicationStatusEnum.RUNNING},
		})
		return dashboard, nil
	}
}

func (healthyRay) GetHttpProxyClient(ctrl.Manager) func(string, string, string, int) utils.RayHttpProxyClientInterface { //nolint:revive // The name is upstream's.
	return func(string, string, string, int) utils.RayHttpProxyClientInterface {
		return &utils.FakeRayHttpProxyClient{IsHealthy: true}
	}
}
