package kinds

import (
	"github.com/tidwall/gjson"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

const madeJob = "in the Job made from this"

func (jobAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c := constraints{set}
	job := w.Roles[0].Job
	if ptr.Deref(job.ManualSelector, false) {
		c.Names = append(c.Names, constraint.Name{What: "name", Longest: w.Name(), Uses: 1, Limit: validation.DNS1123SubdomainMaxLength})
	} else {
		c.derive("job-name label", w.Name(), nil)
	}
	c.plainJob(w)
}

func (cronJobAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c := constraints{set}
	// The API server keeps room for a time of ten digits.
	c.derive("Job name", w.Name()+runSuffix+"00", nil)
	c.plainJob(w)
	job := w.Roles[0].Job
	c.Metadata = append(c.Metadata, constraint.Metadata{ObjectMeta: w.Run.ObjectMeta, Path: w.Run.Path.Field()})
	spec := *job.JobSpec
	spec.Selector, spec.ManualSelector = nil, nil // Refused above.
	c.Children = append(c.Children, jobChild(job, spec, madeJob))
}

// plainJob states what a Job and a CronJob have in common.
func (c constraints) plainJob(w *workload.Workload) {
	if role := w.Roles[0]; role.Indexes > 0 {
		c.NameSyntax, c.NameReason = validation.IsDNS1123Label, "the host names of indexed pods are made from it"
		c.derive("host name", role.Job.LongestName+"-"+itoa(role.Indexes-1), nil)
	}
	c.ownGang(w)
	if !c.Accepted {
		c.Children = append(c.Children, constraint.Child{Object: w.Object, Origins: []constraint.Origin{{Field: "spec", Path: specField}}})
	}
}

// ownGang bounds a field that is newer than our Go types, and so is no ground for an error.
func (c constraints) ownGang(w *workload.Workload) {
	if !w.Groups[0].OwnGang {
		return
	}
	job := w.Roles[0].Job
	path := job.Path.Child("scheduling", "schedulingPolicy", "gang", "minCount")
	if least, most := w.Written(path), int64(ptr.Deref(job.Parallelism, 1)); least.Type == gjson.Number && most > 0 {
		c.Bounds = append(c.Bounds, constraint.Bound{Path: path.Field(), Value: least.Int(), Min: 1, Max: most, Otherwise: "the gang can never form"})
	}
}

func jobChild(job *workload.JobSpec, spec batchv1.JobSpec, context string) constraint.Child {
	return constraint.Child{
		Object:  &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: job.LongestName}, Spec: spec},
		Context: context,
		Origins: []constraint.Origin{{Field: "spec", Path: job.Path.Field()}},
	}
}
