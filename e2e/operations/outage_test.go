package operations

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

func mergePatch(patch string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(patch))
}

func TestOutage(t *testing.T) {
	install(t)
	namespace := servedNamespace(t)
	kept, doomed := suspendedJob(namespace), suspendedJob(namespace)
	kept.Finalizers, doomed.Finalizers = []string{"example.com/hold"}, []string{"example.com/hold"}
	check(t, errors.Join(admit(t.Context(), kept), admit(t.Context(), doomed)))

	install(t, "--set=replicas=0")
	node.awaitExits(t)
	t.Run("only what needs Muster fails", func(t *testing.T) { testRequestsInAnOutage(t, kept) })
	t.Run("a workload can be deleted", func(t *testing.T) {
		check(t, c.Client.Delete(t.Context(), doomed, client.PropagationPolicy(metav1.DeletePropagationForeground)))
		check(t, c.Client.Patch(t.Context(), doomed, mergePatch(`{"metadata":{"finalizers":null,"labels":{"late":"edit"}}}`)))
		c.WaitUntilGone(t, doomed)
	})
	t.Run("only a parent's controller may skip Muster", func(t *testing.T) { testChildJobsInAnOutage(t, namespace) })
	t.Run("only the StatefulSets of a workload wait for Muster", func(t *testing.T) { testStatefulSetsInAnOutage(t, c.Namespace(t)) })

	install(t, "--set=replicas=0,webhook.failOpen=true")
	awaitBypass(t, namespace)
	unplanned := suspendedJob(namespace)
	t.Run("failing open admits new workloads", func(t *testing.T) {
		check(t, c.Client.Create(t.Context(), unplanned))
		check(t, c.Client.Patch(t.Context(), unplanned, mergePatch(`{"metadata":{"labels":{"team":"a"}}}`)))
		if err := c.Client.Patch(t.Context(), kept, mergePatch(`{"spec":{"suspend":false}}`)); !calledMuster(err) {
			t.Errorf("an edit of a planned workload must still fail closed; got %v", err)
		}
	})

	install(t)
	awaitAdmission(t, namespace)
	t.Run("they run once Muster is back", func(t *testing.T) {
		for _, job := range []*batchv1.Job{kept, unplanned} {
			check(t, c.Client.Patch(t.Context(), job, mergePatch(`{"metadata":{"finalizers":null},"spec":{"suspend":false}}`)))
		}
		c.WaitForReadyPods(t, namespace, 4)
		if planned(unplanned) {
			t.Error("the Job from the outage was changed afterwards")
		}
	})
}

func testRequestsInAnOutage(t *testing.T, stored *batchv1.Job) {
	create := func(object client.Object) error { return c.Client.Create(t.Context(), object, client.DryRunAll) }
	patch := func(patch string) error {
		return c.Client.Patch(t.Context(), stored.DeepCopy(), mergePatch(patch), client.DryRunAll)
	}
	other, managedElsewhere := c.PlainNamespace(t), podOf(stored)
	managedElsewhere.Namespace = other
	c.Enable(t, metav1.NamespaceSystem)

	for request, err := range map[string]error{
		"a Job in another namespace":          create(newJob(other)),
		"a managed pod in another namespace":  create(managedElsewhere),
		"a Job in kube-system, enabled":       create(newJob(metav1.NamespaceSystem)),
		"a Job in Muster's namespace":         create(newJob(home)),
		"an unlabelled pod":                   create(podOf(newJob(stored.Namespace))),
		"removing a finalizer":                patch(`{"metadata":{"finalizers":null}}`),
		"changing someone else's annotations": patch(`{"metadata":{"annotations":{"note":"x"}}}`),
		"a status update":                     c.Client.Status().Patch(t.Context(), stored.DeepCopy(), mergePatch(`{"status":{"ready":0}}`), client.DryRunAll),
	} {
		if err != nil {
			t.Errorf("%s must pass: %v", request, err)
		}
	}
	for request, err := range map[string]error{
		"a Job":                        create(newJob(stored.Namespace)),
		"a managed pod":                create(podOf(stored)),
		"changing the spec":            patch(`{"spec":{"suspend":false}}`),
		"changing a label":             patch(`{"metadata":{"labels":{"team":"a"}}}`),
		"adding Muster's annotation":   patch(`{"metadata":{"annotations":{"muster.dev/queue":"a"}}}`),
		"changing Muster's annotation": patch(`{"metadata":{"annotations":{"muster.dev/gang":"false"}}}`),
		"removing Muster's annotation": patch(`{"metadata":{"annotations":{"muster.dev/gang":null}}}`),
		"claiming to be terminating":   patch(`{"metadata":{"deletionTimestamp":"2030-01-01T00:00:00Z"},"spec":{"suspend":false}}`),
	} {
		if !calledMuster(err) {
			t.Errorf("%s must go to Muster; got %v", request, err)
		}
	}
}

// upstreamRoles installs an upstream project's own ClusterRoles.
func upstreamRoles(t *testing.T, tool tools.Tool, module, path string) {
	t.Helper()
	roles := must(os.ReadFile(filepath.Join(must(tool.Source(t.Context(), module)), path)))
	c.Apply(t, "", string(roles)).Must(t)
}

// holderOf returns a client with the rights of these ClusterRoles, in one namespace.
func holderOf(t *testing.T, namespace string, roles ...string) client.Client {
	t.Helper()
	for _, role := range roles {
		check(t, c.Client.Create(t.Context(), &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "holder-"},
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: roles[0]}},
		}))
	}
	return c.ClientAs(t, roles[0])
}

func testChildJobsInAnOutage(t *testing.T, namespace string) {
	upstreamRoles(t, tools.JobSet, "sigs.k8s.io/jobset", "config/components/rbac/role.yaml")
	upstreamRoles(t, tools.JobSet, "sigs.k8s.io/jobset", "config/components/rbac/jobset_editor_role.yaml")
	upstreamRoles(t, tools.MPIOperator, "github.com/kubeflow/mpi-operator", "manifests/base/cluster-role.yaml")
	editor := holderOf(t, namespace, "jobset-editor-role", "kubeflow-mpijobs-edit", "edit")
	owner := holderOf(t, namespace, "cluster-admin")

	for _, parent := range []struct{ apiVersion, kind, role string }{
		{"batch/v1", "CronJob", ""},
		{"jobset.x-k8s.io/v1alpha2", "JobSet", "manager-role"},
		{"kubeflow.org/v2beta1", "MPIJob", "mpi-operator"},
	} {
		create := func(requester client.Client, annotations map[string]string) error {
			job := newJob(namespace)
			job.Annotations = annotations
			job.OwnerReferences = []metav1.OwnerReference{{APIVersion: parent.apiVersion, Kind: parent.kind, Name: "parent", UID: "1", Controller: new(true)}}
			return requester.Create(t.Context(), job, client.DryRunAll)
		}
		controller := c.ClientAs(t, "system:serviceaccount:kube-system:cronjob-controller")
		if parent.role != "" {
			controller = holderOf(t, namespace, parent.role)
		}
		cluster.WaitFor(t, "the controller of a "+parent.kind+" creates its Job", func(context.Context) error { return create(controller, nil) })
		if err := create(editor, nil); !calledMuster(err) {
			t.Errorf("an editor's Job that names a %s must go to Muster; got %v", parent.kind, err)
		}
		if err := create(owner, nil); !calledMuster(err) {
			t.Errorf("the Job of the namespace's owner that names a %s must go to Muster; got %v", parent.kind, err)
		}
		if err := create(controller, map[string]string{"cronjob.kubernetes.io/instantiate": "manual"}); !calledMuster(err) {
			t.Errorf("a Job from \"kubectl create job --from\" must go to Muster; got %v", err)
		}
	}
}
