// Package payload builds the objects that the benchmarks and the stress tests send.
package payload

import (
	"fmt"

	mpi "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	lws "sigs.k8s.io/lws/api/leaderworkerset/v1"

	"github.com/muster-dev/muster/api"
)

// TeamLabel is the label that the policies require.
const TeamLabel = "team"

// Size is the size of a workload. Containers are per pod, Env per container and Pods per role.
type Size struct {
	Roles, Containers, Env int
	Pods                   int32
}

// The usual sizes.
var (
	Small   = Size{Roles: 1, Containers: 1, Pods: 2}
	Typical = Size{Roles: 1, Containers: 1, Env: 12, Pods: 16}
	Large   = Size{Roles: 8, Containers: 4, Env: 50, Pods: 2}
)

func meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: map[string]string{TeamLabel: "research", "app.kubernetes.io/name": "pretrain"}}
}

// JobSet returns a JobSet with one Job for each role.
func JobSet(name string, size Size) *jobset.JobSet {
	set := &jobset.JobSet{TypeMeta: metav1.TypeMeta{APIVersion: jobset.GroupVersion.String(), Kind: "JobSet"}, ObjectMeta: meta(name)}
	for i := range size.Roles {
		set.Spec.ReplicatedJobs = append(set.Spec.ReplicatedJobs, jobset.ReplicatedJob{
			Name: fmt.Sprint("role", i), Replicas: 1, Template: batchv1.JobTemplateSpec{Spec: jobSpec(size)},
		})
	}
	return set
}

// Job returns an Indexed Job that asks to be a gang.
func Job(name string, size Size) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: meta(name), Spec: jobSpec(size)}
	job.Annotations = map[string]string{api.AnnotationGang: "true"}
	return job
}

func jobSpec(size Size) batchv1.JobSpec {
	spec := batchv1.JobSpec{
		CompletionMode: new(batchv1.IndexedCompletion), Completions: new(size.Pods), Parallelism: new(size.Pods),
		Template: template("trainer", size),
	}
	spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return spec
}

// LeaderWorkerSet returns one group, whose leader and workers share a template.
func LeaderWorkerSet(name string, size Size) *lws.LeaderWorkerSet {
	return &lws.LeaderWorkerSet{ObjectMeta: meta(name), Spec: lws.LeaderWorkerSetSpec{
		Replicas:             new(int32(1)),
		LeaderWorkerTemplate: lws.LeaderWorkerTemplate{Size: new(size.Pods), WorkerTemplate: template("server", size)},
		RolloutStrategy:      lws.RolloutStrategy{Type: lws.RollingUpdateStrategyType},
		StartupPolicy:        lws.LeaderCreatedStartupPolicy,
	}}
}

// OtherKinds returns a workload of each kind but JobSet and LeaderWorkerSet, with the fewest roles
// that the kind needs. MPIJob v1 is missing, since its CRD has the name of MPIJob v2beta1's.
func OtherKinds(size Size) []client.Object {
	type roles = map[kubeflow.ReplicaType]*kubeflow.ReplicaSpec
	workers := func(container string) roles {
		return roles{"Worker": {Replicas: new(size.Pods), Template: template(container, size)}}
	}
	withMaster := func(container string) roles {
		all := workers(container)
		all["Master"] = &kubeflow.ReplicaSpec{Replicas: new(int32(1)), Template: template(container, size)}
		return all
	}
	return []client.Object{
		Job("job", size),
		&batchv1.CronJob{ObjectMeta: meta("cron"), Spec: batchv1.CronJobSpec{Schedule: "0 3 29 2 *", JobTemplate: batchv1.JobTemplateSpec{Spec: jobSpec(size)}}},
		&mpi.MPIJob{ObjectMeta: meta("mpi"), Spec: mpi.MPIJobSpec{MPIReplicaSpecs: map[mpi.MPIReplicaType]*mpi.ReplicaSpec{
			mpi.MPIReplicaTypeLauncher: {Replicas: new(int32(1)), Template: template("launcher", Small)},
			mpi.MPIReplicaTypeWorker:   {Replicas: new(size.Pods), Template: template("worker", size)},
		}}},
		&kubeflow.PyTorchJob{ObjectMeta: meta("torch"), Spec: kubeflow.PyTorchJobSpec{PyTorchReplicaSpecs: withMaster("pytorch")}},
		&kubeflow.TFJob{ObjectMeta: meta("tf"), Spec: kubeflow.TFJobSpec{TFReplicaSpecs: workers("tensorflow")}},
		&kubeflow.XGBoostJob{ObjectMeta: meta("xgboost"), Spec: kubeflow.XGBoostJobSpec{XGBReplicaSpecs: withMaster("xgboost")}},
		&kubeflow.PaddleJob{ObjectMeta: meta("paddle"), Spec: kubeflow.PaddleJobSpec{PaddleReplicaSpecs: workers("paddle")}},
		&kubeflow.JAXJob{ObjectMeta: meta("jax"), Spec: kubeflow.JAXJobSpec{JAXReplicaSpecs: workers("jax")}},
	}
}
