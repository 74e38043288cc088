package explain

import (
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
)

func TestHealthyWorkloadsHaveNoCause(t *testing.T) {
	t.Parallel()
	kinds := map[string]func(shape) string{
		"jobs.batch": job, "JobSet": jobSet, "lws": leaderWorkerSet, "pytorchjobs.v1.kubeflow.org": pyTorchJob,
		"tfjob":      kubeflowJob("TFJob", "tfReplicaSpecs", "tensorflow", "Chief"),
		"xgboostjob": kubeflowJob("XGBoostJob", "xgbReplicaSpecs", "xgboost", "Master"),
		"paddlejob":  kubeflowJob("PaddleJob", "paddleReplicaSpecs", "paddle", "Master"),
		"jaxjob":     kubeflowJob("JAXJob", "jaxReplicaSpecs", "jax", ""),
	}
	for kind, manifest := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			c.Create(t, ns, manifest(shape{pods: 3})).Must(t)
			expect(t, ns, kind+"/train", healthy("3 of 3 pods ready", "###"))
		})
	}
}

func TestNamesakesThatMusterNeverTouched(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	for _, manifest := range makers {
		c.Create(t, ns, manifest(shape{pods: 3})).Must(t)
	}
	for kind := range makers {
		expect(t, ns, kind+"/train", healthy("3 of 3 pods ready"))
	}
}

// The two versions of MPIJob cannot be installed together, so this one test has all that needs either.
func TestBothVersionsOfMPIJob(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, mpiJob(shape{pods: 3})).Must(t)
	expect(t, ns, "mpijob/train", healthy("3 of 3 pods ready"))

	ns = c.PlainNamespace(t)
	c.Create(t, ns, mpiJob(shape{pods: 1})).Must(t)
	expect(t, ns, "mpijob/train", pending("invalid-spec", "The controller rejected the spec", "spec.mpiReplicaSpecs[Worker].replicas"))

	ns = c.PlainNamespace(t)
	enforceRestricted(t, ns)
	c.Create(t, ns, mpiJob(shape{})).Must(t)
	expect(t, ns, "mpijob/train", pending("pod-security"))

	c.Uninstall(t, cluster.MPIOperator)
	c.Install(t, cluster.MPIJobV1.CRDsOnly())
	ns = c.PlainNamespace(t)
	c.Create(t, ns, mpiJobV1(shape{pods: 3})).Must(t)
	expect(t, ns, "mpijob/train", pending("no-controller", "Check that the MPIJob controller runs"))

	c.Install(t, cluster.MPIJobV1)
	expect(t, ns, "mpijob/train", healthy("3 of 3 pods ready"))
}

func TestCronJobIsExplainedByItsLatestRun(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, cronJob(shape{})).Must(t)
	expect(t, ns, "cj/train", answer{state: diagnosis.StatePending, says: []string{"it has no run now"}})

	c.Kubectl("create", "job", "train-now", "--from=cronjob/train", "-n", ns).Must(t)
	expect(t, ns, "cj/train", healthy("its latest run, Job/train-now, is running: 2 of 2 pods"))
}

func TestSuspendedThenRunningThenSucceeded(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	c.Apply(t, ns, job(shape{spec: "suspend: true"})).Must(t)
	expect(t, ns, "job/train", answer{state: diagnosis.StateSuspended, cause: "suspended", only: true})

	c.Apply(t, ns, job(shape{spec: "suspend: false"})).Must(t)
	pods := c.WaitForReadyPods(t, ns, 2)
	c.SucceedPod(t, &pods[0])
	expect(t, ns, "job/train", healthy("=#"))

	c.SucceedPod(t, &pods[1])
	expect(t, ns, "job/train", answer{state: diagnosis.StateSucceeded, says: []string{"2 of 2 pods succeeded"}})
}

func TestLaterStageIsNoFault(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	first, second := shape{pods: 1, podMeta: manual}, shape{pods: 4}
	c.Create(t, ns, shape{}.object("jobset.x-k8s.io/v1alpha2", "JobSet", "replicatedJobs: ["+
		first.replicatedJob("prepare", "")+", "+second.replicatedJob("workers", "dependsOn: [{name: prepare, status: Complete}]")+"]")).Must(t)
	expect(t, ns, "jobset/train", answer{state: diagnosis.StateStarting, cause: "start-order", only: true})

	c.ReadyPod(t, &c.WaitForPods(t, ns, 1)[0])
	expect(t, ns, "jobset/train", healthy(`waits for "prepare" to complete before it creates 4 more pods`))
}

func TestMapShowsEachGroupsDomain(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, jobSet(shape{groups: 2, meta: "annotations: {muster.dev/exclusive-topology: example.com/rack}"})).Must(t)
	expect(t, ns, "jobset/train", healthy("##  rack=a", "##  rack=b"))
}
