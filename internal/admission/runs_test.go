package admission_test

import (
	"encoding/json"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

func TestOnlyTheCronJobsOwnRunIsTakenAsAdmitted(t *testing.T) {
	admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies("limits: {requiredLabels: [team]}", "{match: {kinds: [CronJob]}, pod: {serviceAccountName: nightly}}")}
	parent, err := admitter.Offline(build.New("CronJob").Label("team", "a").Set("metadata.uid", `"1"`).Workload())
	var cronJob batchv1.CronJob
	if err != nil || json.Unmarshal(parent.Workload.JSON(), &cronJob) != nil {
		t.Fatalf("admit the CronJob: %v", err)
	}
	admitter.Parents = []*workload.Workload{parent.Workload}

	for _, test := range []struct {
		name string
		edit func(*batchv1.Job)
		run  bool
	}{
		{"as kubectl makes it", func(*batchv1.Job) {}, true},
		{"with the server's defaults", func(j *batchv1.Job) { j.Spec.BackoffLimit = new(int32(6)) }, true},
		{"with a generated selector", func(j *batchv1.Job) {
			j.Spec.Selector, j.Spec.Template.Labels[batchv1.JobNameLabel] = &metav1.LabelSelector{}, j.Name
		}, true},
		{"after Kueue's webhook", func(j *batchv1.Job) { j.Spec.Suspend, j.Labels[kueue.QueueLabel] = new(true), "default" }, true},
		{"with a label of the user's", func(j *batchv1.Job) { j.Labels["ticket"] = "7" }, true},
		{"with more pods", func(j *batchv1.Job) { j.Spec.Parallelism = new(int32(9)) }, false},
		{"with another image", func(j *batchv1.Job) { j.Spec.Template.Spec.Containers[0].Image = "other" }, false},
		{"with another plan", func(j *batchv1.Job) { j.Spec.Template.Annotations[api.AnnotationPlan] = "{}" }, false},
		{"in another queue", func(j *batchv1.Job) { j.Labels[kueue.QueueLabel] = "large" }, false},
		{"with one of Muster's annotations", func(j *batchv1.Job) { j.Annotations[api.AnnotationGang] = "true" }, false},
		{"without the template's labels", func(j *batchv1.Job) { j.Labels = map[string]string{"other": "x"} }, false},
		{"of an earlier CronJob of that name", func(j *batchv1.Job) { j.OwnerReferences[0].UID = "0" }, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			template := cronJob.Spec.JobTemplate.DeepCopy()
			job := &batchv1.Job{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
			job.Name, job.Annotations = "by-hand", map[string]string{workload.ManualRunAnnotation: "manual"}
			job.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(&cronJob, cronJob.GroupVersionKind())}
			test.edit(job)
			w := build.New("Job").Kind().Wrap(job, jsondoc.Marshal(job))

			offline, err := admitter.Offline(w)
			if err != nil {
				t.Fatal(err)
			}
			for step, untouched := range map[string]bool{
				"mutate":   len(admitter.Create(defaulting.Request{Workload: w, Served: true}).Patch()) == 0,
				"validate": len(admitter.Validate(validation.Input{Workload: w})) == 0,
				"check":    len(offline.Findings) == 0,
			} {
				if untouched != test.run {
					t.Errorf("%s takes it as a run: %t, want %t", step, untouched, test.run)
				}
			}
		})
	}
}
