package admission

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

func TestAControllersJobIsNotAdmittedAgain(t *testing.T) {
	t.Parallel()
	forEach(t, []kind{cronJob, jobSet, mpiJob}, func(t *testing.T, k kind) {
		ns := c.Namespace(t)
		wantPods(t, ns, k, c.Create(t, ns, k.good(t)).Must(t).GetName())
		// Admission leaves its record on each workload that it sees.
		if record := onlyJob(t, ns).Annotations[api.AnnotationPlan]; record != "" {
			t.Errorf("the child Job was admitted as a workload of its own: %s", record)
		}
	})
}

func TestAUsersJobIsAdmittedWhateverOwnerItClaims(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	parent := c.Create(t, ns, jobSet.good(t)).Must(t)
	c.WaitForPods(t, ns, len(jobSet.pods))
	parentsPlan := onlyJob(t, ns).Spec.Template.Annotations[api.AnnotationPlan]
	user := userWith(t, ns, "user", createJobs)
	asChild := func(object *unstructured.Unstructured) {
		object.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(parent, parent.GroupVersionKind())})
		must(t, unstructured.SetNestedField(object.Object, parentsPlan, "spec", "template", "metadata", "annotations", api.AnnotationPlan))
	}

	wantRefusal(t, c.Create(t, ns, job.good(t, asChild, annotated(api.AnnotationMinAvailable, "8")), user).Err, job.fault)

	honest := c.Create(t, ns, job.good(t), user, cluster.DryRun).Must(t)
	forged := c.Create(t, ns, job.good(t, asChild), user, cluster.DryRun).Must(t)
	if got, want := templatePlan(t, forged), templatePlan(t, honest); got != want || want == "" {
		t.Errorf("the Job has the plan %s, want its own: %s", got, want)
	}
}

// kubectl names the CronJob as the Job's controller, and copies the CronJob's plan into it.
func TestAJobMadeFromACronJobRuns(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	name := c.Create(t, ns, cronJob.good(t, annotated(api.AnnotationGang, "true"))).Must(t).GetName()
	c.Kubectl("create", "job", "-n", ns, "by-hand", "--from=cronjob/"+name).Must(t)

	for _, pod := range c.WaitForReadyPods(t, ns, len(cronJob.pods)) {
		if pod.Labels[api.LabelManaged] != "true" || pod.Labels[api.LabelRank] == "" || pod.Labels[api.LabelPodGroup] == "" {
			t.Errorf("pod %s has the labels %v, want a ranked member of a gang", pod.Name, pod.Labels)
		}
	}
}

func onlyJob(t *testing.T, ns string) batchv1.Job {
	t.Helper()
	var jobs batchv1.JobList
	must(t, c.Client.List(t.Context(), &jobs, client.InNamespace(ns)))
	if len(jobs.Items) != 1 {
		t.Fatalf("got %d Jobs, want 1", len(jobs.Items))
	}
	return jobs.Items[0]
}

func templatePlan(t *testing.T, job *unstructured.Unstructured) string {
	t.Helper()
	plan, _, err := unstructured.NestedString(job.Object, "spec", "template", "metadata", "annotations", api.AnnotationPlan)
	must(t, err)
	return plan
}
