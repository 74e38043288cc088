package gang_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/muster-dev/muster/e2e/cluster"
)

const noPodGroup = "the pod's PodGroup cannot be read"

// refuseEarlyPods stands in for the pod webhook of Volcano before 1.12, which refuses a pod whose PodGroup it cannot get.
func refuseEarlyPods(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		var pod corev1.Pod
		err := json.Unmarshal(request.Object.Raw, &pod)
		if name := cluster.Volcano.GroupOf(&pod); err == nil && name != "" && pod.Spec.SchedulerName == cluster.Volcano.SchedulerName {
			podGroup := cluster.Volcano.NewPodGroup(request.Namespace, name, 0)
			err = c.Client.Get(ctx, client.ObjectKeyFromObject(podGroup), podGroup)
		}
		if err != nil {
			return admission.Denied(fmt.Sprintf("%s: %v", noPodGroup, err))
		}
		return admission.Allowed("")
	})})
	t.Cleanup(server.Close)
	must(t, c.Client.Create(t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "old-volcano"},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "pods.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			ClientConfig: admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}},
		}},
	}))
	namespace := c.PlainNamespace(t)
	cluster.WaitFor(t, "the webhook is at work", func(context.Context) error {
		const early = "{apiVersion: v1, kind: Pod, metadata: {name: early, annotations: {scheduling.k8s.io/group-name: none}}, " +
			"spec: {schedulerName: volcano, containers: [{name: main, image: probe}]}}"
		if err := c.Create(t, namespace, early, cluster.DryRun).Err; err == nil || !strings.Contains(err.Error(), noPodGroup) {
			return errors.Join(errors.New("a pod was not refused for its PodGroup"), err)
		}
		return nil
	})
}

func TestVolcanoThatRefusesAPodBeforeItsPodGroup(t *testing.T) {
	backend.Only(t, cluster.Volcano)
	cluster.FullOnly(t)
	t.Parallel()
	c := ownCluster(t, cluster.Options{
		Components: []cluster.Component{controllers, cluster.Scheduler, cluster.JobSet, cluster.LWS, cluster.MPIOperator, cluster.TrainingOperator},
		Backend:    cluster.Volcano,
	})
	refuseEarlyPods(t, c)

	// The control: while the cluster looks like a later release, the PodGroup waits for the pod, and the pod for it.
	control := roomySite(t, c)
	control.waitForEvent(control.submit("train", job(2, 2)), "FailedCreate", noPodGroup)
	control.waitForGangs()

	hyperNodes := cluster.Parse(t, "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: hypernodes.topology.volcano.sh}}")[0]
	control.delete(hyperNodes)
	c.WaitUntilGone(t, hyperNodes)
	must(t, c.Muster.Restart(context.WithoutCancel(t.Context())))

	for _, k := range append([]kind{
		{name: "stages", manifest: jobSet("", "replicatedJobs: ["+replicatedJob("driver", 1, 1, "")+", "+
			replicatedJob("workers", 1, 2, "dependsOn: [{name: driver, status: Ready}]")+"]")},
		{name: "leader first", manifest: leaderWorkerSet("", 3, "startupPolicy: LeaderReady")},
	}, kinds...) {
		if k.elsewhere {
			continue
		}
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			s := roomySite(t, c)
			workload := s.submit("train", k.manifest)
			pods := s.waitForRunning(3)
			if k.name == "LeaderWorkerSet" {
				s.patch(workload, `{"spec":{"replicas":2,"leaderWorkerTemplate":{"size":2}}}`)
				s.waitForRunning(4, pods...)
				s.waitForGangs(2, 2)
			}
			s.remove(workload)
			s.waitForNone(s.Backend.PodGroup)
		})
	}
}
