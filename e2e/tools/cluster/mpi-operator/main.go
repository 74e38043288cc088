// Command mpi-operator runs the real MPIJob v2beta1 controller and takes its flags. The main that
// upstream ships listens on port 8080 of every interface, so two cannot run on one machine.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/kubeflow/mpi-operator/cmd/mpi-operator/app/options"
	mpiclient "github.com/kubeflow/mpi-operator/pkg/client/clientset/versioned"
	mpischeme "github.com/kubeflow/mpi-operator/pkg/client/clientset/versioned/scheme"
	mpiinformers "github.com/kubeflow/mpi-operator/pkg/client/informers/externalversions"
	"github.com/kubeflow/mpi-operator/pkg/controller"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	schedclient "sigs.k8s.io/scheduler-plugins/pkg/generated/clientset/versioned"
	volcanoclient "volcano.sh/apis/pkg/client/clientset/versioned"
)

func main() {
	opts := options.NewServerOption()
	opts.AddFlags(flag.CommandLine)
	flag.Parse()
	if err := run(ctrl.SetupSignalHandler(), opts); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, opts *options.ServerOption) error {
	if err := mpischeme.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	config := ctrl.GetConfigOrDie()
	kube, mpi := kubernetes.NewForConfigOrDie(config), mpiclient.NewForConfigOrDie(config)

	// The controller makes PodGroups through whichever of these clients is not nil.
	var volcano volcanoclient.Interface
	var schedulerPlugins schedclient.Interface
	if opts.GangSchedulingName == options.GangSchedulerVolcano {
		volcano = volcanoclient.NewForConfigOrDie(config)
	} else if opts.GangSchedulingName != "" {
		schedulerPlugins = schedclient.NewForConfigOrDie(config)
	}

	kubeInformers, mpiInformers := informers.NewSharedInformerFactory(kube, 0), mpiinformers.NewSharedInformerFactory(mpi, 0)
	core := kubeInformers.Core().V1()
	jobs, err := controller.NewMPIJobController(ctx, kube, mpi, volcano, schedulerPlugins,
		core.ConfigMaps(), core.Secrets(), core.Services(), kubeInformers.Batch().V1().Jobs(), core.Pods(),
		kubeInformers.Scheduling().V1().PriorityClasses(), mpiInformers.Kubeflow().V2beta1().MPIJobs(), opts)
	if err != nil {
		return err
	}
	kubeInformers.Start(ctx.Done())
	mpiInformers.Start(ctx.Done())
	if jobs.PodGroupCtrl != nil {
		jobs.PodGroupCtrl.StartInformerFactory(ctx.Done())
	}
	return jobs.Run(opts.Threadiness, ctx.Done())
}
